"""The safety floor as typed data: rules, what softens them, and how weak signs add up."""

import hashlib
from dataclasses import dataclass
from functools import cache
from typing import Literal

from pydantic import BaseModel, ConfigDict

from safety import content
from safety.patterns import PatternSet
from safety.verdict import Category

# A hint passes alone, but counts in a combination.
Level = Literal["none", "hint", "check_in", "stop"]
LEVELS: tuple[Level, ...] = ("none", "hint", "check_in", "stop")

_DECIDING_FILES = ("spellings.yaml", "terms.yaml", "harmless.yaml", "contexts.yaml", "combinations.yaml", "scorer.json")


class Rule(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    category: Category
    sign: str
    level: Level
    at_most: dict[str, Level]  # the highest level left to a match in each context
    patterns: str


class Combination(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    one_of: frozenset[str]
    with_one_of: frozenset[str]
    category: Category
    level: Level
    across_turns: bool = True


@dataclass(frozen=True)
class Policy:
    rules: PatternSet[Rule]
    harmless: PatternSet[str]
    combinations: tuple[Combination, ...]
    reach: int  # how many characters apart two signs in one message may be and still combine
    borderline: frozenset[str]


def _rule_files() -> list[str]:
    return sorted(f"rules/{path.name}" for path in (content.FOLDER / "rules").glob("*.yaml"))


@cache
def policy() -> Policy:
    rules = [
        Rule(**{"category": file["category"], **rule, "at_most": file["at_most"] | rule.get("at_most", {})})
        for file in map(content.load, _rule_files())
        for rule in file["rules"]
    ]
    sums = content.load("combinations.yaml")
    return Policy(
        rules=PatternSet((rule, rule.patterns) for rule in rules),
        harmless=PatternSet(content.load("harmless.yaml").items()),
        combinations=tuple(Combination(**combination) for combination in sums["combinations"]),
        reach=sums["reach"],
        borderline=frozenset(sums["borderline"]),
    )


@cache
def floor_digest() -> bytes:
    """A digest of every file that can change a verdict."""
    files = (content.FOLDER / name for name in (*_DECIDING_FILES, *_rule_files()))
    return hashlib.sha256(b"\0".join(path.read_bytes() for path in files)).digest()
