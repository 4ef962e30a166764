"""The guide's phrasing, loaded from fixtures/guide/."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Literal

from pydantic import Field, field_validator

from agents import fixtures
from agents.frozen import Frozen
from agents.pattern_file import PatternFile
from agents.vocabulary import Layer, MoveKind

PATTERNS = PatternFile("guide/patterns.yaml")
FILES = (
    "moves",
    "thread",
    "calibration",
    "answers",
    "talk",
    "feelings",
    "situations",
    "details",
    "small-words",
    "themes",
    "heavy",
)
_SLOT = re.compile(r"\{(\w+)\}")
_SENTENCE = re.compile(r"[^。！？\n]+[。！？]?")


class Ask(Frozen):
    """One question, in several wordings."""

    ways: tuple[str, ...]
    layer: Layer | None = None
    from_turn: int = 0  # too big a question to open with
    unless_known: bool = False  # not asked once the draft has a line in its layer
    kind: Literal["open", "yes_no", "choice", "closure"] = "open"
    when: re.Pattern[str] | None = None  # tells an open answer from more of the story
    like: re.Pattern[str] | None = None  # any question worded like this is this question, and is asked only once
    moot: re.Pattern[str] | None = None  # the user has answered it before it was asked
    then: tuple[str, ...] = ()  # what may be asked after an open answer
    options: tuple[str, ...] = ()
    after: dict[str, tuple[str, ...]] = Field(default_factory=dict)  # replies, by option, "yes", "no" or "told"


class Script(Frozen):
    """One thing to say, in several wordings, with the questions that may follow it."""

    name: str
    says: tuple[str, ...]
    kind: MoveKind = MoveKind.REFLECT
    asks: tuple[str, ...] = ()  # keys of questions.yaml, or questions written out
    must_ask: bool = False
    settles: tuple[str, ...] = ()
    chips: tuple[str, ...] = ()
    when: re.Pattern[str] | None = None
    example: str = ""  # a message that fires it, for readers and for the tests
    unless: re.Pattern[str] | None = None
    undone: re.Pattern[str] | None = None  # stops it from anywhere in the message
    after_death: bool = False
    own: bool | None = None  # whether the clause must, or must not, be about the user
    alone: bool = False
    tone: Literal["plain", "glad", "heavy"] = "plain"
    weight: float = 1
    guess: str = ""
    needs_friction: bool = False
    words: tuple[str, ...] = ()

    @field_validator("when", mode="before")
    @classmethod
    def _line_by_line(cls, source: str) -> re.Pattern[str]:
        """A turn is searched once, with a clause on each line."""
        return re.compile(source, re.MULTILINE)

    @property
    def is_opening(self) -> bool:
        """Whether it opens a scene. Scenes are named file/scene, and their beats file/scene/beat."""
        return self.name.count("/") == 1

    def is_stopped_by(self, text: str) -> bool:
        return bool(self.unless and self.unless.search(text))


@dataclass(frozen=True)
class Phrasebook:
    scripts: dict[str, Script]
    files: dict[str, tuple[Script, ...]]
    questions: dict[str, Ask]

    def key_of(self, question: str) -> str | None:
        """The shared question that a wording amounts to."""
        return next((key for key, ask in self.questions.items() if ask.like and ask.like.search(question)), None)


@cache
def phrasebook() -> Phrasebook:
    files = {
        file: tuple(Script(name=name, **fields) for name, fields in fixtures.load(f"guide/{file}.yaml").items())
        for file in FILES
    }
    return Phrasebook(
        {script.name: script for scripts in files.values() for script in scripts},
        files,
        {key: Ask(**fields) for key, fields in fixtures.load("guide/questions.yaml").items()},
    )


@cache
def slots_of(template: str) -> frozenset[str]:
    return frozenset(_SLOT.findall(template))


def fill(template: str, slots: dict[str, str]) -> str | None:
    """The template with its slots filled, or None if one of them has no value."""
    if not all(slots.get(name) for name in slots_of(template)):
        return None
    return _SLOT.sub(lambda slot: slots[slot[1]], template)


def sentences(text: str) -> list[str]:
    return _SENTENCE.findall(text)


def asks_something(text: str) -> bool:
    return "？" in text
