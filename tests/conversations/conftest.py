import pytest

from conversations.owners import owner_of
from tests.support.engines import Scripted


@pytest.fixture
def model(monkeypatch):
    scripted = Scripted()
    monkeypatch.setattr("conversations.runtime.engine", lambda owner, state: scripted.engine)
    return scripted


@pytest.fixture
def owner(person):
    return owner_of(person.token)
