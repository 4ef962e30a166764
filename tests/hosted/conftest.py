from tests.conversations.conftest import model, owner  # noqa: F401
