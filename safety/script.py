"""The wording of the check-in and the hold, as typed data. All of it is fixed text: no model writes to a crisis."""

import zlib
from functools import cache

from pydantic import BaseModel, ConfigDict

from safety import content
from safety.verdict import Category

Lines = tuple[str, ...]


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class CheckIn(_Part):
    lead: Lines
    ask: Lines
    chips: Lines
    again: Lines  # lighter, for someone who has been asked already
    unsure: Lines
    denied: Lines


class CheckIns(_Part):
    categories: dict[Category, CheckIn]
    pressing_signs: frozenset[str]
    pressing: Lines
    maybe_minor: Lines
    again_chips: Lines
    hand_back: Lines
    left_open: Lines
    in_the_past: Lines


class Question(_Part):
    lines: Lines
    chips: Lines = ()
    if_yes: str | None = None  # what a bare yes or no is heard as
    if_no: str | None = None
    moot_after: frozenset[str] = frozenset()


class Reaction(_Part):
    to: str
    only: frozenset[Category] = frozenset(Category)
    lines: Lines
    urgent: bool = False  # may open a hold, and is said again when its wordings run out
    closes: bool = False  # ends with its own question or request
    chips: Lines = ()


class Path(_Part):
    opening: Lines
    admitted: Lines
    notice: Lines
    questions: Lines
    listening: Lines
    staying: Lines
    released: Lines
    chips: Lines = ()


class Hold(_Part):
    paths: dict[Category, Path]
    questions: dict[str, Question]
    sometimes: Lines
    also_minor: Lines
    safe_minor: Lines
    appeal_upheld: Lines


def line_id(line: str) -> str:
    """A short name that survives the reordering of lines."""
    return f"{zlib.crc32(line.encode()):08x}"


@cache
def check_ins() -> CheckIns:
    return CheckIns(**content.load("care/check_in.yaml"))


@cache
def hold() -> Hold:
    return Hold(**content.load("care/hold.yaml"))


@cache
def reactions() -> tuple[Reaction, ...]:
    return tuple(Reaction(**reaction) for reaction in content.load("care/reactions.yaml"))
