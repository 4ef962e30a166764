import pytest

from evals.simulated import SimulatedProvider
from tests.support.pages import DESKTOP
from tests.support.server import serving


@pytest.fixture
def new_page(browser):
    """Opens pages in fresh browsers, and fails the test on a script error or a breach of the security policy."""
    contexts, faults = [], []

    def open_page(viewport=DESKTOP, **options):
        context = browser.new_context(viewport=viewport, permissions=["clipboard-read", "clipboard-write"], **options)
        contexts.append(context)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", lambda note: "Content Security Policy" in note.text and faults.append(note.text))
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture(scope="module")
def provider():
    with SimulatedProvider() as running:
        yield running


@pytest.fixture(scope="module")
def model_server(tmp_path_factory, provider):
    with serving(tmp_path_factory.mktemp("data"), MOODLENS_TURNS_PER_MINUTE="1000", **provider.env) as running:
        yield running
