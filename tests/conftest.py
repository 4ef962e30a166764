import shutil

import pytest
from django.conf import settings
from hypothesis import settings as hypothesis_settings

import conversations.tasks  # noqa: F401  (registers the tasks, which a worker does for itself)
from tests.support.api import Person
from tests.support.server import serving

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(scope="session")
def django_db_keepdb(request):
    """PostgreSQL will not drop a database that the database threads still hold open."""
    return settings.MOODLENS_HOSTED or request.config.getvalue("reuse_db")


@pytest.fixture
def person(transactional_db):
    return Person()


@pytest.fixture
def stranger(transactional_db):
    return Person()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("data"), MOODLENS_TURNS_PER_MINUTE="1000") as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not path:
        pytest.skip("no Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)
