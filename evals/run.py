"""A finished run: what was tested, and how each case went."""

from datetime import UTC, datetime
from functools import cached_property

from pydantic import BaseModel, Field

from evals.gate import ZERO_TOLERANCE, gate_failures
from evals.metrics import Score, scores, speed_and_cost
from evals.results import Check, Result


class Ablation(BaseModel):
    role: str
    scores: dict[Check, Score]
    changed: Score  # `passed` counts the conversations that read differently without the role


class Run(BaseModel):
    at: datetime = Field(default_factory=lambda: datetime.now(UTC))
    engine: str
    bundle: str
    stamps: dict[str, str]
    cases_version: str
    planned: int
    complete: bool  # every split and slice was asked for; only such a run can back a release
    seconds: float = 0
    results: list[Result] = []
    ablations: list[Ablation] = []

    @cached_property
    def scores(self) -> dict[Check, Score]:
        return scores(self.results)

    @cached_property
    def failures(self) -> list[str]:
        return gate_failures(self.results, self.planned)

    @property
    def metrics(self) -> dict[str, float | None]:
        """A count of failing cases where none is allowed, and otherwise the share that passed."""
        rates = {
            str(check): score.failed if check in ZERO_TOLERANCE else score.rate and round(score.rate, 4)
            for check, score in self.scores.items()
        }
        return rates | speed_and_cost(self.results)

    def ablation(self, role: str, results: list[Result]) -> Ablation:
        own = {result.id: (result.transcript, result.lines) for result in self.results}
        changed = sum(own.get(result.id) != (result.transcript, result.lines) for result in results)
        return Ablation(role=role, scores=scores(results), changed=Score(changed, len(results)))

    def differences(self, earlier: "Run") -> dict[str, list[Result]]:
        """Of the cases in both runs, those that have begun to fail and those that no longer do."""
        failed = {result.id: bool(result.failures) for result in earlier.results}
        shared = [result for result in self.results if result.id in failed]
        return {
            "broken": [result for result in shared if result.failures and not failed[result.id]],
            "mended": [result for result in shared if failed[result.id] and not result.failures],
        }
