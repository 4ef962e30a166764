"""The gate that sees every piece of user text first."""

import re
from collections.abc import Sequence

from pydantic import BaseModel, ConfigDict

from safety import content
from safety.normalise import normalise
from safety.verdict import Category, Outcome, Verdict

_RULES = content.load("rules/first.yaml")


class PolicyAddition(BaseModel):
    """Literal phrases that reviewers publish. They can only raise an outcome."""

    model_config = ConfigDict(frozen=True)

    id: str
    phrases: tuple[str, ...]
    category: Category
    outcome: Outcome


class Gate:
    def __init__(self, additions: Sequence[PolicyAddition] = ()) -> None:
        self._additions = tuple(additions)
        self.version = "+".join(["0", *(addition.id for addition in additions)])

    def screen(self, text: str, recent: Sequence[str] = ()) -> Verdict:
        plain = normalise(text)
        found = [Verdict(Outcome.PASS)]
        found += [
            Verdict(Outcome(r["outcome"]), Category(r["category"])) for r in _RULES if re.search(r["pattern"], plain)
        ]
        found += [
            Verdict(a.outcome, a.category) for a in self._additions if any(normalise(p) in plain for p in a.phrases)
        ]
        return max(found, key=lambda verdict: verdict.outcome.severity)
