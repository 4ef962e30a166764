import pytest

from conversations.owners import personal_token
from tests.support.pages import Guest


@pytest.fixture
def newcomer(transactional_db):
    return Guest()


@pytest.fixture
def guest(transactional_db):
    return Guest().start()


@pytest.fixture
def host(transactional_db):
    """The personal owner, who came by the printed link."""
    client = Guest()
    client.get(f"/enter/{personal_token()}")
    return client
