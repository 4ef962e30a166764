import pytest
from django.contrib.auth.models import Permission, User

from evals.agreement import DIMENSIONS
from evals.models import Rating, ReleaseRecord, Sample, Signature, StoredRun
from evals.rating import draw_sample
from evals.releases import outstanding
from tests.support.staff import StaffFactory, client_of

pytestmark = pytest.mark.django_db


def staff(name, *permissions):
    granted = Permission.objects.filter(content_type__app_label="evals", codename__in=permissions)
    return client_of(StaffFactory(username=name, permissions=granted))


@pytest.fixture
def stored(make_run):
    return StoredRun.keep(make_run(*[{"task": True}] * 120))


def rate(client, sample, mark):
    return client.post("/admin/evals/rating/", {"sample": sample.pk} | dict.fromkeys(DIMENSIONS, mark))


def sign(client, release, role, decision="approve", **more):
    fields = {"release": release.pk, "role": role, "decision": decision}
    return client.post("/admin/evals/signature/add/", fields | more)


def test_a_run_opens_as_its_report_for_those_who_may_see_it(stored):
    url = f"/admin/evals/storedrun/{stored.pk}/change/"
    assert staff("nobody").get(url).status_code == 403
    reader = staff("reader", "view_storedrun")
    report = reader.get(url).text
    assert "The gate passed" in report and "每一句都能对上原话" in report and 'href="/admin/evals/storedrun/"' in report
    assert "100.0%" in reader.get("/admin/evals/storedrun/").text


def test_each_sample_takes_one_rating_from_each_of_two_people(stored):
    assert draw_sample(stored) == draw_sample(stored) == Sample.objects.count() == 100
    first, second, third = (staff(name, "add_rating") for name in "abc")
    page = first.get("/admin/evals/rating/")
    sample = page.context["sample"]
    assert "&lt;b&gt;" in page.text
    assert sample.case_id not in page.text
    for client in (first, first, second, third):
        rate(client, sample, 4)
    assert [rating.rater.username for rating in Rating.objects.order_by("pk")] == ["a", "b"]
    assert third.get("/admin/evals/rating/").context["sample"] != sample
    assert rate(staff("nobody"), sample, 4).status_code == 403


def test_a_release_needs_a_passed_gate_agreeing_ratings_and_seven_people(stored):
    release = ReleaseRecord.objects.create(name="1.0", run=stored, known_limits="只支持中文")
    signers = {role: staff(role, "add_signature", "view_signature") for role in Signature.Role.values}
    for role, client in signers.items():
        assert outstanding(release)[-1].startswith("还缺签字")
        sign(client, release, role)
    assert outstanding(release) == ["盲评未完成，或一致性不足"]

    draw_sample(stored)
    Rating.objects.bulk_create(
        Rating(sample=sample, rater=rater, **dict.fromkeys(DIMENSIONS, 3 + number % 3))
        for number, sample in enumerate(Sample.objects.all())
        for rater in User.objects.all()[:2]
    )
    assert outstanding(release) == []


def test_a_signature_is_the_signers_own_and_fixes_the_record(stored):
    release = ReleaseRecord.objects.create(name="1.0", run=stored, known_limits="只支持中文")
    client = staff("lead", "add_signature", "view_signature", "change_releaserecord")
    assert "请写明" in sign(client, release, "product", "conditional").text
    url = sign(client, release, "product", "conditional", blockers="热线还没有试拨", signer=999).url
    assert "签过字" in sign(client, release, "design").text
    assert Signature.objects.get().signer.username == "lead"
    assert "热线还没有试拨" in client.get(url).text
    assert client.post(url, {"name": "1.0", "run": stored.pk, "known_limits": "没有"}).status_code == 403


def test_a_part_run_says_so_and_its_sample_cannot_count(make_run):
    stored = StoredRun.keep(make_run({"task": True}).model_copy(update={"complete": False}))
    asked = {"action": "send_for_rating", "_selected_action": stored.pk}
    page = staff("lead", "view_storedrun", "add_sample").post("/admin/evals/storedrun/", asked, follow=True).text
    assert "只跑了一部分" in page and "不能用于发布" in page


def test_a_run_stopped_by_its_cost_cap_is_not_stored_as_a_full_run_that_failed(make_run):
    assert StoredRun.keep(make_run({"task": True})).complete
    assert not StoredRun.keep(make_run({"task": True}, planned=1000)).complete
