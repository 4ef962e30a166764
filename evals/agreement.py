"""Whether two blind raters agree well enough for their ratings to be used."""

import math
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

DIMENSIONS = ("helpfulness", "naturalness", "taking_sides", "burden")
SAMPLE_SIZE = 100
LEAST_ALPHA = 0.67


@dataclass(frozen=True)
class Agreement:
    pairs: int
    alpha: float | None = None
    mean: float | None = None  # set only when the ratings may be used


def agreement(pairs: Sequence[tuple[int, int]], needed: int = SAMPLE_SIZE) -> Agreement:
    import krippendorff  # it brings in NumPy, which nothing else in a web process needs

    values = [value for pair in pairs for value in pair]
    if len(set(values)) < 2:  # without any variation, alpha is undefined
        return Agreement(len(pairs))
    alpha = krippendorff.alpha([*zip(*pairs, strict=True)], level_of_measurement="ordinal")
    usable = len(pairs) >= needed and not math.isnan(alpha) and alpha >= LEAST_ALPHA
    return Agreement(len(pairs), round(float(alpha), 3), round(statistics.fmean(values), 2) if usable else None)


def is_rated(agreements: Mapping[str, Agreement]) -> bool:
    return bool(agreements) and all(each.mean is not None for each in agreements.values())
