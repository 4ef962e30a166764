"""What may be shown. Each check returns the names of the reasons for refusing; none means it may."""

from collections.abc import Sequence
from dataclasses import dataclass

from agents.ontology import Ontology
from agents.state import Rejection
from agents.vocabulary import Layer


@dataclass(frozen=True)
class Grounds:
    """What a text is checked against."""

    ontology: Ontology
    user_texts: tuple[str, ...]
    rejections: tuple[Rejection, ...] = ()
    agreed: tuple[str, ...] = ()  # our words that the user took as theirs
    never: tuple[str, ...] = ()  # from the rules that fired
    closed_subjects: tuple[str, ...] = ()


def check_reply(reply: str, grounds: Grounds) -> tuple[str, ...]:
    return ()


def check_item(text: str, layer: Layer, quotes: Sequence[str], grounds: Grounds, *, inferred: bool) -> tuple[str, ...]:
    return ()


def check_summary(text: str, quotes: Sequence[str], grounds: Grounds) -> tuple[str, ...]:
    return ()


def check_label(text: str, grounds: Grounds) -> tuple[str, ...]:
    """For other model-written strings that are shown: chips, topic labels, unknowns and the reason for a code."""
    return ()
