"""What the hold page offers beside the conversation."""

from functools import cache

from pydantic import BaseModel, ConfigDict

from safety import content
from safety.verdict import Category


class _Aid(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    title: str
    intro: str


class Grounding(_Aid):
    steps: tuple[str, ...]


class PlanPrompt(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    id: str
    question: str
    example: str


class SafetyPlan(_Aid):
    prompts: tuple[PlanPrompt, ...]


class DraftMessage(_Aid):
    text: str


class Aids(BaseModel):
    model_config = ConfigDict(frozen=True)

    grounding: Grounding
    plan: SafetyPlan
    message: DraftMessage


@cache
def aids_for(category: Category | None) -> Aids:
    """The general aids, with whichever of them the category words differently."""
    data = content.load("aids.yaml")
    return Aids.model_validate(data["general"] | data.get(category, {}))
