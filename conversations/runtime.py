"""Where the services get their bundle and engine. An evaluation process puts in the ones under test."""

from collections.abc import Callable

from agents.bundle import Bundle
from agents.roles import Engine
from agents.state import State
from conversations.engines import engine_for
from conversations.models import Owner
from knowledge.live import live_bundle

bundle: Callable[[], Bundle] = live_bundle
engine: Callable[[Owner, State], Engine] = engine_for
