from datetime import timedelta

from django.utils import timezone

from conversations.models import RequestTrace
from evals.simulated import Text
from moodlens.operations import debug_text, review
from moodlens.operations.models import DebugText
from safety.models import AuditEntry
from tests.support.providers import STORY


def viewer():
    return f"/admin/operations/traces/{RequestTrace.objects.filter(kind='turn').latest('at').pk}/"


def test_it_is_off_by_default_and_announced_while_on(person, browsing, switch):
    person.say(STORY)
    assert not DebugText.objects.exists() and "调试记录已开启" not in browsing.get("/").text
    switch("debug_raw_text", True)
    assert all("调试记录已开启" in browsing.get(url).text for url in ("/", f"/c/{person.id}/", "/history"))


def test_it_shows_what_a_validator_refused_but_only_on_an_audited_request(model, person, switch, staff, operator):
    switch("debug_raw_text", True)
    with model.scripted(consultant=Text("你得了抑郁症。")):
        person.say(STORY)
    assert "小周" not in operator.get(viewer()).text
    assert staff("safety").post(viewer()).status_code == 403
    page = operator.post(viewer()).text
    assert STORY in page and "你得了抑郁症" in page and "抑郁症" not in person.reply
    assert AuditEntry.objects.filter(action="operations.debug_text.opened").count() == 1


def test_it_is_sealed_and_goes_with_the_conversation(person, switch):
    switch("debug_raw_text", True)
    person.say(STORY)
    assert "小周".encode() not in bytes(DebugText.objects.values_list("text", flat=True).get())
    person.request("delete", f"/conversations/{person.id}?confirm=true")
    assert not DebugText.objects.exists()


def test_hosted_keeps_it_only_between_opting_in_and_withdrawing(person, owner, switch, hosted):
    switch("debug_raw_text", True)
    review.choose(owner, review=True, debug=False)
    person.say(STORY)
    assert not DebugText.objects.exists()
    review.choose(owner, review=False, debug=True)
    person.say("后来我没再说话")
    assert "后来我没再说话" in DebugText.objects.get().text
    review.choose(owner, review=False, debug=False)
    assert not DebugText.objects.exists()


def test_it_expires_by_count_by_age_and_by_one_click(person, switch, operator, monkeypatch):
    monkeypatch.setattr(debug_text, "MOST_TURNS", 2)
    switch("debug_raw_text", True)
    person.say(STORY, "后来我没再说话", "回家也没睡好")
    assert DebugText.objects.count() == 2
    DebugText.objects.filter(pk=DebugText.objects.earliest("pk").pk).update(at=timezone.now() - timedelta(days=30))
    debug_text.expire()
    assert "回家也没睡好" in DebugText.objects.get().text
    operator.post("/admin/operations/switches/", {"do": "wipe"})
    assert not DebugText.objects.exists()
