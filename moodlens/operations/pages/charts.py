"""Lays a daily series out for templates/admin/operations/chart.html, in percentages of the plot."""

from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise

from moodlens.operations.figures.measures import Reading, reading
from moodlens.operations.figures.tallies import Counts, summed


@dataclass(frozen=True)
class Point:
    x: float
    y: float
    day: datetime
    reading: Reading


@dataclass(frozen=True)
class Line:
    whole: Reading
    points: list[Point]
    segments: list[tuple[Point, Point]]  # a day without data is a gap, not a zero


class Chart:
    """The first measure is the headline, and gives the unit and the target line."""

    def __init__(self, names: list[str], days: list[datetime], counts: list[Counts]) -> None:
        total, self.days = summed(counts), days
        daily = [[reading(name, each) for each in counts] for name in names]
        self.headline = reading(names[0], total)
        measure = self.headline.measure
        values = [each.value for line in daily for each in line if each.value is not None]
        self.empty = not values
        values += [measure.target] if measure.target else []
        if "at_least" in measure.about:  # these live near the top, where a scale from zero would show nothing
            step = 0.01 if min(values) > 0.95 else 0.1
            self._low, self._high = max(0, (min(values) - step / 10) // step * step), 1.0
        else:
            self._low, self._high = 0, float(f"{max(values, default=0) * 1.15:.2g}") or 0.01
        self.top, self.bottom = measure.show(self._high), measure.show(self._low)
        self.target_y = self._y(measure.target) if measure.target else None
        self.lines = [self._line(reading(name, total), line) for name, line in zip(names, daily, strict=True)]

    def _y(self, value: float) -> float:
        return round(100 * (self._high - value) / (self._high - self._low), 1)

    def _line(self, whole: Reading, readings: list[Reading]) -> Line:
        last = len(self.days) - 1
        points = [
            None if each.value is None else Point(round(100 * place / last, 1), self._y(each.value), day, each)
            for place, (day, each) in enumerate(zip(self.days, readings, strict=True))
        ]
        return Line(whole, [each for each in points if each], [(a, b) for a, b in pairwise(points) if a and b])
