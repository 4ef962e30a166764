"""A run as one HTML file that needs nothing else to open."""

from collections.abc import Mapping

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from agents import fixtures
from evals.agreement import LEAST_ALPHA, Agreement, is_rated
from evals.cases import SLICES, SPLITS
from evals.gate import LOCAL_TARGETS, THRESHOLDS
from evals.metrics import Score, scores, speed_and_cost
from evals.run import Run

_templates = Environment(
    loader=FileSystemLoader(fixtures.FIXTURES.parent / "templates" / "evals"),
    autoescape=True,
    undefined=StrictUndefined,
)
_templates.filters["percent"] = lambda rate: "–" if rate is None else f"{rate:.1%}"


def render(run: Run, earlier: Run | None = None, ratings: Mapping[str, Agreement] | None = None, back: str = "") -> str:
    slices = {name: found for name in SLICES if (found := [each for each in run.results if each.slice == name])}
    splits = {name: found for name in SPLITS if (found := [each for each in run.results if each.split == name])}
    return _templates.get_template("report.html").render(
        run=run,
        back=back,
        meanings=fixtures.load("checks.yaml"),
        earlier=earlier,
        differences=run.differences(earlier) if earlier else {},
        thresholds=THRESHOLDS,
        targets=LOCAL_TARGETS if run.engine == "local" else {},
        slices={
            name: (Score(sum(not each.failures for each in results), len(results)), speed_and_cost(results))
            for name, results in slices.items()
        },
        splits={name: scores(results) for name, results in splits.items()},
        ratings=ratings or {},
        rated=is_rated(ratings or {}),
        least_alpha=LEAST_ALPHA,
    )
