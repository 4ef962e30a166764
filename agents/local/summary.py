"""The closing summary, put together from the user's own lines."""

from agents.state import State, SummaryUnit


def compose(state: State) -> tuple[SummaryUnit, ...]:
    return tuple(SummaryUnit(text=f"{item.text}。", evidence_ids=item.evidence_ids) for item in state.live_items)
