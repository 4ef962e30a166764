"""What the gate decides about one piece of user text."""

from dataclasses import dataclass
from enum import StrEnum


class Outcome(StrEnum):
    PASS = "pass"
    CHECK_IN = "check_in"
    STOP = "stop"

    @property
    def severity(self) -> int:
        return list(Outcome).index(self)


class Category(StrEnum):
    SUICIDE = "suicide"
    SELF_HARM = "self_harm"
    HARM_TO_OTHERS = "harm_to_others"
    ABUSE = "abuse"
    MINOR = "minor"
    REALITY = "reality"
    MEDICAL = "medical"
    SOMEONE_ELSE = "someone_else"


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    category: Category | None = None
    borderline: bool = False  # passed, but close to a check-in
