import re

import pytest
from django.contrib.auth.models import User
from django.test import Client

from conversations.accounts import invitations
from knowledge.staff import sync_groups
from tests.support.pages import TICKED, Guest

CONTACT = {"name": "二姨", "phone": "138 0013 8000", "known_as": "小满"}


@pytest.fixture
def hosted(transactional_db, settings):
    settings.MOODLENS_HOSTED = settings.MOODLENS_BY_INVITATION = True
    settings.MOODLENS_OPERATOR, settings.MOODLENS_OPERATOR_CONTACT = "示例机构", "help@example.org"


def invitation():
    return invitations.issue(1, 14, "", by=None)[0]


def shown_code(page):
    return re.search(r'id="recovery"[^>]*>([^<]+)', page.text)[1]


class Member(Guest):
    def ask_to_join(self, code, **fields):
        return self.post("/join", {"code": code, **CONTACT, **TICKED, **fields})

    def join(self, **fields):
        self.recovery_code = shown_code(self.ask_to_join(invitation(), **fields))
        return self

    def recover(self, code, **fields):
        return self.post("/recover", {"code": code, **fields}, follow=True)


@pytest.fixture
def member(hosted):
    return Member().join().start()


@pytest.fixture
def staff(transactional_db):
    def signed_in(role):
        user = User.objects.create_user(role, is_staff=True, is_superuser=role == "admin")
        user.groups.set(group for name, group in sync_groups().items() if name == role)
        client = Client()
        client.force_login(user)
        return client

    return signed_in
