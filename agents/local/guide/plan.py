from collections.abc import Iterator
from dataclasses import dataclass, field

from agents.local.guide.phrasebook import Script, phrasebook
from agents.state import Option
from agents.vocabulary import MoveKind


@dataclass(frozen=True)
class Plan:
    """A reply that the guide could give, before its wording is chosen."""

    script: Script
    slots: dict[str, str] = field(default_factory=dict)
    lead: str = ""  # a script whose sentence goes first
    preface: "Plan | None" = None  # an observation that goes first, in place of a lead
    anchor: str = ""  # a script that may go first, to show what the reply is about if its wording does not
    tail: str = ""  # a script whose sentence follows
    guess: str = ""  # a feeling to put to the user in place of a question
    words: tuple[Option, ...] = ()  # chips to offer in place of a question
    chips: tuple[str, ...] = ()
    in_order: bool = False  # its wordings are different points, the safest first
    eager: bool = False  # has little to give without its question
    insists: bool = False  # an answer that is owed however often it is asked for
    quiet_for: int = 0  # turns without a question, from this one on

    @property
    def kind(self) -> MoveKind:
        if self.lead in ("repair", "missed"):
            return MoveKind.REPAIR
        return MoveKind.GUESS if self.guess else MoveKind.OFFER_WORDS if self.words else self.script.kind


def plan(name: str, **slots: str) -> Plan:
    return Plan(phrasebook().scripts[name], slots)


def prepared(key: str, answer: str, asks: tuple[str, ...] = ()) -> Iterator[Plan]:
    """The reply written for this answer to one of the shared questions, if there is one."""
    ask = phrasebook().questions.get(key)
    if ask and answer in ask.after:
        yield Plan(Script(name=f"after_{key}", says=ask.after[answer], asks=asks))
