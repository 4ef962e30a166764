import re
from base64 import b32decode
from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.contrib.auth.models import User
from django.core.management import call_command
from django.test import Client
from django.utils import timezone
from django_otp.oath import totp
from django_otp.plugins.otp_totp.models import TOTPDevice

from safety.models import AuditEntry

PASSWORD = "青山 绿水 8842"
CODE = "/admin/login/code/"


@pytest.fixture(autouse=True)
def lin(transactional_db, settings):
    settings.MOODLENS_TWO_FACTOR = settings.AXES_ENABLED = True
    settings.OTP_TOTP_THROTTLE_FACTOR = 0
    return User.objects.create_superuser("lin", password=PASSWORD)


class Staff(Client):
    def password(self, password=PASSWORD, after="/admin/", **meta):
        return self.post(f"/admin/login/?next={after}", {"username": "lin", "password": password}, follow=True, **meta)

    def code(self, key, drift=0):
        return self.post(CODE, {"code": f"{totp(key, drift=drift):06}"})

    def enrol(self):
        key = shown_key(self.password())
        assert self.code(key).url == "/admin/"
        return key

    @property
    def inside(self):
        return self.get("/admin/").status_code == 200


def shown_key(page):
    found = re.search(r'id="secret">([^<]+)', page.text)
    return found and b32decode(found[1].replace(" ", ""))


def test_a_password_alone_opens_nothing_until_a_code_is_typed():
    staff = Staff()
    key = shown_key(staff.password(after="/admin/rules/"))
    for page in ("/admin/", "/admin/rules/", "/admin/safety/hold/", "/admin/password_change/"):
        assert "/admin/login/" in staff.get(page).url
    assert staff.code(key).url == "/admin/rules/" and staff.inside


def test_personal_mode_asks_for_a_password_alone(settings):
    settings.MOODLENS_TWO_FACTOR = settings.AXES_ENABLED = False
    staff = Staff()
    staff.password()
    assert staff.inside


def test_the_secret_is_never_shown_again_and_a_code_works_once():
    key, again = Staff().enrol(), Staff()
    assert not shown_key(again.password())
    used = TOTPDevice.objects.get().last_t
    again.post(CODE, {"code": f"{totp(key, t0=int(timezone.now().timestamp()) - used * 30 - 15):06}"})
    assert not again.inside
    again.code(key, drift=1)
    assert again.inside
    assert again.get("/admin/otp_totp/totpdevice/").status_code == 404


def test_a_secret_seen_in_an_abandoned_enrolment_is_worthless():
    onlooker = Staff()
    seen = shown_key(onlooker.password())
    assert Staff().enrol() != seen
    assert onlooker.code(seen).url == "/admin/login/" and not onlooker.inside


@pytest.mark.parametrize("meanwhile", [{"password": "changed"}, {"is_active": False}])
def test_the_first_step_lapses_with_the_account(meanwhile):
    staff = Staff()
    key = shown_key(staff.password())
    User.objects.update(**meanwhile)
    assert staff.code(key).url == "/admin/login/"


def test_a_code_from_a_chinese_keyboard_is_accepted():
    staff = Staff()
    digits = f"{totp(shown_key(staff.password())):06}".translate({48 + n: 0xFF10 + n for n in range(10)})
    staff.post(CODE, {"code": f"{digits[:3]} {digits[3:]}"})
    assert staff.inside


def test_five_wrong_passwords_lock_that_address_for_a_while():
    staff = Staff()
    assert [staff.password("guess").status_code for _ in range(5)] == [200] * 4 + [429]
    assert "15 分钟后再试" in staff.password().text
    assert "guess" not in AccessAttempt.objects.get().post_data
    assert shown_key(Staff().password(REMOTE_ADDR="127.0.0.2"))
    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=16))
    assert shown_key(staff.password())


def test_wrong_codes_count_too_and_the_right_password_does_not_clear_them():
    key, staff = Staff().enrol(), Staff()
    for _ in range(5):
        staff.password()
        staff.post(CODE, {"code": "x"})
    assert staff.code(key, drift=1).status_code == 429 and not staff.inside


def test_after_a_wrong_code_the_page_says_how_long_to_wait(settings):
    settings.OTP_TOTP_THROTTLE_FACTOR, staff = 60, Staff()
    key = shown_key(staff.password())
    assert "数字不对" in staff.post(CODE, {"code": "x"}).text
    assert "秒再试" in staff.code(key).text


@pytest.mark.parametrize("by", ["command", "administrator"])
def test_a_reset_ends_sessions_and_asks_for_a_new_phone(lin, admin_client, by):
    staff = Staff()
    old = staff.enrol()
    for _ in range(5):
        Staff().password("guess")
    if by == "command":
        call_command("reset_staff", "lin")
    else:
        assert "确认重置" in admin_client.get(f"/admin/auth/user/{lin.pk}/reset/").text and staff.inside
        admin_client.post(f"/admin/auth/user/{lin.pk}/reset/")
    assert not staff.inside
    assert staff.enrol() != old
    assert AuditEntry.objects.filter(action="staff.factor.reset").count() == 1


def test_only_an_administrator_resets_a_factor(lin, client):
    client.force_login(User.objects.create_user("other", is_staff=True))
    assert client.post(f"/admin/auth/user/{lin.pk}/reset/").status_code == 403
