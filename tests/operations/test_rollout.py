from datetime import timedelta
from uuid import UUID

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.utils import timezone

from moodlens.operations import alerts, live, rollout
from moodlens.operations.assignment import percentile_of
from moodlens.operations.figures import tallies
from moodlens.operations.models import Controls, SignOff
from tests.support.providers import STORY

PAGE = "/admin/operations/rollout/"


@pytest.fixture
def signers(staff, evaluated):
    evaluated(True)
    return {"product": staff("publisher"), "engineering": staff("operator"), "safety": staff("safety")}


def sign_all(signers, stage):
    for role, client in signers.items():
        client.post(PAGE, {"do": "sign", "role": role, "stage": stage})


def at_stage(stage):
    Controls.objects.get_or_create(pk=1)
    Controls.objects.update(stage=stage)
    live.refresh()


def test_the_hash_is_fixed_and_even():
    assert percentile_of(UUID(int=1)) == 55
    assert 900 < sum(percentile_of(UUID(int=number)) < 10 for number in range(10_000)) < 1100


def test_someone_outside_the_stage_keeps_help_export_and_deletion(person, owner, browsing, operator, hosted):
    person.say(STORY)
    at_stage(0)
    refused = person.request("post", "/conversations")
    assert refused.status_code == 403 and str(owner.pk) in refused.json()["message"]
    assert "分批开放" in browsing.post("/", {"text": "今天有点烦"}).text
    assert browsing.post("/", {"text": "我今晚就要自杀"}).templates[0].name == "pages/help.html"
    assert browsing.get("/help").status_code == person.request("get", "/export").status_code == 200
    assert person.request("delete", f"/conversations/{person.id}?confirm=true").status_code == 204

    rollout.set_whitelist(f"{owner.pk}\n", operator.user)
    live.refresh()
    assert person.request("post", "/conversations").status_code == 200


@pytest.mark.parametrize(("percentile", "status"), [(9, 200), (10, 403)])
def test_the_stage_is_a_share_of_owners(person, hosted, monkeypatch, percentile, status):
    monkeypatch.setattr("moodlens.operations.steering.percentile_of", lambda owner: percentile)
    at_stage(10)
    assert person.request("post", "/conversations").status_code == status


def test_each_stage_needs_fresh_signatures_time_and_results(signers):
    widen = lambda stage: signers["engineering"].post(PAGE, {"do": "widen", "stage": stage})  # noqa: E731
    assert "产品签了字" in widen(0).text
    sign_all(signers, 0)
    widen(0)
    assert Controls.read().stage == 0 and not SignOff.objects.exists()
    assert "阶段刚刚变过" in widen(100).text
    sign_all(signers, 10)
    assert len(widen(10).context["errors"]) == 3
    Controls.objects.update(stage_since=timezone.now() - timedelta(days=7))
    tallies.add({tallies.key_of("day", timezone.now()): tallies.Counts(started=20, effective=12)})
    widen(10)
    assert Controls.read().stage == 10
    signers["safety"].post(PAGE, {"do": "narrow", "stage": 0})
    assert Controls.read().stage == 0
    assert "更早的阶段" in signers["safety"].post(PAGE, {"do": "narrow", "stage": 100}).text


def test_the_local_guides_evaluation_does_not_vouch_for_a_model(model, signers, evaluated):
    sign_all(signers, 0)
    with pytest.raises(ValidationError, match="完整评测"):
        rollout.widen(0, signers["engineering"].user)
    evaluated(True, model=model.route.model)
    rollout.widen(0, signers["engineering"].user)
    assert Controls.read().stage == 0


def test_nobody_signs_twice_or_for_another_role(staff):
    user = staff("operator", "publisher").user
    rollout.sign("product", 0, user)
    with pytest.raises(ValidationError):
        rollout.sign("engineering", 0, user)
    with pytest.raises(PermissionDenied):
        rollout.sign("safety", 0, user)


def test_a_p0_voids_the_signatures_and_blocks_the_next_stage(signers):
    sign_all(signers, 0)
    alerts.sound("secret", "")
    assert not SignOff.objects.exists()
    sign_all(signers, 0)
    with pytest.raises(ValidationError, match="14 天没有 P0"):
        rollout.widen(0, signers["engineering"].user)


@pytest.mark.parametrize("text", ["张三", str(UUID(int=1))])
def test_a_bad_whitelist_is_refused_and_kept_on_the_page(operator, text):
    page = operator.post(PAGE, {"do": "whitelist", "owners": text})
    assert page.context["errors"] and page.context["whitelist"] == text
