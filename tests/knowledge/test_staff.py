import io

import pytest
from django.contrib.auth import authenticate
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.urls import reverse

from knowledge.setup import prepare_knowledge
from knowledge.staff import sync_groups
from safety.desk.alerts import team
from tests.support.knowledge import staff

PASSWORD = "青山 绿水 8842"


@pytest.fixture
def create(transactional_db, monkeypatch):
    def run(*arguments, password=PASSWORD):
        monkeypatch.setattr("sys.stdin", io.StringIO(f"{password}\n"))
        call_command("staff", *arguments, stdout=io.StringIO())
        return authenticate(username=arguments[0], password=password)

    return run


def test_there_is_no_account_until_someone_makes_one(db, monkeypatch):
    monkeypatch.setattr("knowledge.starter.load_if_changed", lambda: None)
    prepare_knowledge()
    assert not User.objects.exists()


def test_the_first_account_administers_and_later_ones_need_a_role(create):
    assert create("管理").is_superuser
    with pytest.raises(CommandError, match="--role"):
        create("审核")
    second = create("审核", "--role", "reviewer")
    assert second.has_perm("knowledge.review") and not second.has_perm("knowledge.publish")


def test_an_email_address_is_checked_and_puts_them_on_the_desks_list(create):
    with pytest.raises(CommandError, match="地址"):
        create("值班", "--role", "safety", "--email", "lin")
    create("值班", "--role", "safety", "--email", "lin@example.org")
    assert [user.email for user in team()] == ["lin@example.org"]


@pytest.mark.parametrize("password", ["", "password123"])
def test_a_weak_password_is_refused(create, password):
    with pytest.raises(CommandError, match="密码"):
        create("管理", password=password)


def test_only_the_safety_group_opens_attached_text(db):
    assert [role for role in sync_groups() if staff(role, role).has_perm("safety.open_attachment")] == ["safety"]


def test_an_administrator_adds_a_reviewer_on_one_page(admin_client):
    data = {"username": "新人", "password1": PASSWORD, "password2": PASSWORD, "groups": [sync_groups()["reviewer"].pk]}
    assert admin_client.post(reverse("admin:auth_user_add"), data).status_code == 302
    user = User.objects.get(username="新人")
    assert user.is_staff and user.has_perm("knowledge.review")

    url = reverse("admin:auth_user_change", args=[user.pk])
    assert "重设密码" in admin_client.get(url).text
    assert admin_client.post(url, {"username": "新人", "is_active": "on"}).status_code == 302
    assert not authenticate(username="新人", password=PASSWORD).has_perm("knowledge.review")
