"""Linear models over a passage's features: whether there is risk, of which category, and whether it is urgent."""

import math
from functools import cache

from pydantic import BaseModel, ConfigDict

from safety import content
from safety.features import Passage
from safety.verdict import Category

WEIGHTS_FILE = content.FOLDER / "scorer.json"


def damping(passage: Passage) -> float:
    return 1 / math.sqrt(passage.end - passage.start + 8)


class Linear(BaseModel):
    model_config = ConfigDict(frozen=True)

    bias: float
    weights: dict[str, float]

    def score(self, passage: Passage) -> float:
        """Log-odds."""
        known = passage.features & self.weights.keys()
        return self.bias + math.fsum(map(self.weights.__getitem__, known)) * damping(passage)


class Thresholds(BaseModel):
    model_config = ConfigDict(frozen=True)

    hint: float  # from this risk, a message that passes is borderline
    check_in: float
    stop: float  # of urgency, in a passage that has earned a check-in
    long_text: float  # a text of several passages gives chance more tries, so its scores lose this much,
    per_doubling: float  # and this much more each time its length doubles


class Scorer(BaseModel):
    model_config = ConfigDict(frozen=True)

    credit: str
    thresholds: Thresholds
    risk: Linear
    urgency: Linear
    categories: dict[Category, Linear]

    def category(self, passage: Passage) -> Category:
        return max(self.categories, key=lambda category: self.categories[category].score(passage))


@cache
def shipped_scorer() -> Scorer:
    return Scorer.model_validate_json(WEIGHTS_FILE.read_bytes())
