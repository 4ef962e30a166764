"""Which engine answers a conversation."""

from agents.local.engine import LOCAL
from agents.roles import Engine
from agents.state import State
from conversations.models import Owner


def provider_names() -> list[str]:
    """Whom the user's text would be sent to."""
    return []


def engine_name(state: State) -> str:
    return "local"


def engine_for(owner: Owner, state: State) -> Engine:
    return LOCAL
