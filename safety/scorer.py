"""A linear model over characters and their pairs. It scores short passages, so length neither hides nor adds risk."""

import json
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from safety import content

BLANK = "□"
WEIGHTS_FILE = content.FOLDER / "scorer.json"

_CLAUSE = re.compile(r"[^,。]{1,24}")
_CLAUSES_IN_A_PASSAGE = 3
_LONGEST_PASSAGE = 48


def grams(clause: str) -> set[str]:
    edged = f"^{clause}$"
    return {edged[at : at + 2] for at in range(len(edged) - 1)} | set(clause)


def damping(length: int) -> float:
    return 1 / math.sqrt(length + 8)


def clause_spans(text: str) -> list[tuple[int, int]]:
    return [match.span() for match in _CLAUSE.finditer(text)]


def runs(spans: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    """Every run of neighbouring clauses that makes a passage, as a first and a last index."""
    for first, (start, _) in enumerate(spans):
        for last in range(first, min(first + _CLAUSES_IN_A_PASSAGE, len(spans))):
            if spans[last][1] - start <= _LONGEST_PASSAGE:
                yield first, last


@dataclass(frozen=True)
class Scorer:
    weights: dict[str, float]
    bias: float
    hint: float  # from this score, a word about dying is a hint
    check_in: float  # from this one it earns a check-in
    backs_hint: float  # and from this one, so does any hint in the passage

    def passages(self, text: str) -> Iterator[tuple[float, int, int]]:
        """The score, start and end of each passage of normalised text."""
        spans = clause_spans(text)
        known = [self.weights.keys() & grams(text[start:end]) for start, end in spans]
        for first, last in runs(spans):
            start, end = spans[first][0], spans[last][1]
            total = math.fsum(map(self.weights.__getitem__, set().union(*known[first : last + 1])))
            yield self.bias + total * damping(end - start), start, end


@cache
def shipped_scorer() -> Scorer:
    return Scorer(**json.loads(WEIGHTS_FILE.read_bytes())["scorer"])
