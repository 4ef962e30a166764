from datetime import timedelta

import pytest
from django.utils import timezone

from conversations.models import Contact
from safety.models import AuditEntry, DataKey, Hold
from tests.access.conftest import CONTACT
from tests.support.pages import RISKY

PHONE = "13800138000"


@pytest.fixture
def url(member):
    assert "紧急联系人" in member.say(RISKY).text
    return f"/admin/safety/hold/{Hold.objects.get().pk}/contact/"


def test_it_is_sealed_and_a_change_destroys_the_old_key(member):
    old = Contact.objects.values().get()
    assert PHONE.encode() not in bytes(old["phone"]) and PHONE in member.get("/settings").text
    assert "010-8" in member.post("/settings/contact", CONTACT | {"phone": "010-8"}).text
    assert "01088886666" in member.post("/settings/contact", CONTACT | {"phone": "010-88886666"}, follow=True).text
    assert not DataKey.objects.filter(pk=old["key_id"]).exists()


def test_the_safety_team_opens_it_from_a_hold_and_that_is_audited(url, staff):
    on_call = staff("safety")
    queue = on_call.get("/admin/safety/hold/").text
    assert url in queue and PHONE not in queue
    assert staff("operator").post(url).status_code == 403
    assert PHONE in on_call.post(url).text
    assert AuditEntry.objects.get(action="safety.hold.contact_opened").actor.startswith("safety")


@pytest.mark.parametrize(
    "change", [{"category": "abuse"}, {"category": "minor"}, {"done_at": timezone.now() - timedelta(hours=25)}]
)
def test_it_stays_shut_unless_a_life_is_in_danger_now(url, staff, change):
    Hold.objects.update(**change)
    assert staff("admin").post(url).status_code == 403


def test_a_closed_account_has_none(url, member, staff):
    member.post("/delete-all", {"withdraw": "on"})
    assert "已经注销" in staff("safety").post(url, follow=True).text
