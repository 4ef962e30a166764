"""Hears answers and corrections, for both engines."""

from collections.abc import Sequence

from agents.hearing.types import Hearing
from agents.ontology import Ontology
from agents.spans import Span
from agents.state import State


def hear(spans: Sequence[Span], state: State, ontology: Ontology) -> Hearing:
    return Hearing()
