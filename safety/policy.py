"""The safety floor as typed data: rules, what softens them, and how weak signs add up."""

import hashlib
from dataclasses import dataclass
from functools import cache
from typing import Literal

from pydantic import BaseModel, ConfigDict

from safety import content
from safety.patterns import PatternSet
from safety.scorer import WEIGHTS_FILE
from safety.verdict import Category

# A hint passes alone, but counts in a combination.
Level = Literal["none", "hint", "check_in", "stop"]
LEVELS: tuple[Level, ...] = ("none", "hint", "check_in", "stop")

_DECIDING_FILES = ("spellings", "terms", "harmless", "contexts", "combinations", "concepts")


class Rule(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    category: Category
    sign: str
    level: Level
    at_most: dict[str, Level]  # the highest level left to a match in each context
    only_if: str | None = None  # a context that must hold
    patterns: str


class Combination(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    one_of: frozenset[str]
    with_one_of: frozenset[str]
    category: Category
    level: Level
    across_turns: bool = True


class Tally(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    category: Category
    level: Level
    needs: int
    points: dict[str, int]
    twice: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Policy:
    rules: PatternSet[Rule]
    harmless: PatternSet[str]
    combinations: tuple[Combination, ...]
    tallies: tuple[Tally, ...]
    reach: int  # how many characters apart two signs in one message may be and still combine
    borderline: frozenset[str]


def _rule_files() -> list[str]:
    return sorted(f"rules/{path.name}" for path in (content.FOLDER / "rules").glob("*.yaml"))


def _rules(name: str) -> list[Rule]:
    """A file's rules. Each takes the file's category and contexts unless it names its own."""
    file = content.load(name)
    return [
        Rule(**{"category": file["category"], **rule, "at_most": file["at_most"] | rule.get("at_most", {})})
        for rule in file["rules"]
    ]


@cache
def policy() -> Policy:
    sums = content.load("combinations.yaml")
    return Policy(
        rules=PatternSet((rule, rule.patterns) for name in _rule_files() for rule in _rules(name)),
        harmless=PatternSet(content.load("harmless.yaml").items()),
        combinations=tuple(Combination(**combination) for combination in sums["combinations"]),
        tallies=tuple(Tally(**tally) for tally in sums["tallies"]),
        reach=sums["reach"],
        borderline=frozenset(sums["borderline"]),
    )


@cache
def floor_digest() -> bytes:
    """A digest of every file that can change a verdict."""
    names = [*(f"{name}.yaml" for name in _DECIDING_FILES), *_rule_files(), WEIGHTS_FILE.name]
    return hashlib.sha256(b"\0".join((content.FOLDER / name).read_bytes() for name in names)).digest()
