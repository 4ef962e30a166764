"""The closing summary, put together from the user's own lines."""

from agents.state import State, Status, SummaryUnit
from agents.vocabulary import Layer


def compose(state: State) -> tuple[SummaryUnit, ...]:
    return tuple(SummaryUnit(text=f"{item.text}。", evidence_ids=item.evidence_ids) for item in state.live_items)


def lines_to_say(state: State) -> tuple[SummaryUnit, ...]:
    """A few lines to say to the other person, made only of confirmed items."""
    felt = (item for item in state.items_with(Status.CONFIRMED) if item.layer is Layer.EMOTION)
    return tuple(SummaryUnit(text=f"我觉得{item.text}。", evidence_ids=item.evidence_ids) for item in felt)
