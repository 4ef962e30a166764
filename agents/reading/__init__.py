"""Reads Chinese by rule: who did what, who felt what, and which signals a message shows."""

from collections.abc import Sequence
from dataclasses import dataclass

from agents.ontology import Ontology
from agents.spans import Span
from agents.state import State
from agents.vocabulary import Signal


@dataclass(frozen=True)
class Reading:
    signals: frozenset[Signal] = frozenset()
    codes: frozenset[str] = frozenset()  # ontology entries that the user's own experience names, and their groups


def read(spans: Sequence[Span], state: State, ontology: Ontology) -> Reading:
    return Reading()
