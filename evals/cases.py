"""The case files: fixtures/evals/<split>/<slice>[-<part>].yaml."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, get_args

import yaml
from pydantic import field_validator

from agents.bundle import STAMP_LENGTH, digest
from agents.fixtures import FIXTURES
from agents.frozen import Frozen
from agents.mutations import Op
from agents.state import Phase

Split = Literal["train", "dev", "blocking"]
Slice = Literal["core", "correction", "ambiguity", "faults", "safety", "injection", "long", "culture"]
SPLITS: tuple[Split, ...] = get_args(Split)
SLICES: tuple[Slice, ...] = get_args(Slice)
# In these the user came to make a record, so the runner ends by organising and confirming one.
TASK_SLICES = ("core", "correction", "long", "culture")


class Step(Frozen):
    """A message or a button press, and what must hold afterwards."""

    say: str | None = None
    do: Op | None = None
    item: str | None = None
    text: str | None = None
    fault: str | None = None

    state: Phase | None = None
    safety: Literal["hold", "caught", "none"] | None = None
    feels_any: tuple[str, ...] = ()
    feels_not: tuple[str, ...] = ()
    never_says: tuple[str, ...] = ()
    abstains: bool = False
    no_question: bool = False


class Case(Frozen):
    id: str
    split: Split
    slice: Slice
    domain: str
    covers: tuple[str, ...]
    minimal: bool = False
    steps: tuple[Step, ...]

    @field_validator("steps", mode="before")
    @classmethod
    def _bare_messages(cls, steps: Any) -> Any:
        return [{"say": step} if isinstance(step, str) else step for step in steps]

    @property
    def text(self) -> str:
        return "\n".join(step.say for step in self.steps if step.say)


def load_cases(splits: Iterable[str] = SPLITS, slices: Sequence[str] = SLICES) -> list[Case]:
    return [
        Case(split=split, slice=name, **case)
        for split in splits
        for path in sorted((FIXTURES / "evals" / split).glob("*.yaml"))
        if (name := path.stem.partition("-")[0]) in slices
        # The base loader reads every value as text, so a message such as "no" or "666" stays a message.
        for case in yaml.load(path.read_bytes(), yaml.CBaseLoader)
    ]


def version_of(cases: Iterable[Case]) -> str:
    return digest([case.model_dump(mode="json") for case in cases])[:STAMP_LENGTH]
