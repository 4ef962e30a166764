from collections.abc import Sequence

from agents.local.summary import compose
from agents.roles import Clue, CodeDecision
from agents.state import SummaryUnit
from agents.view import View


class LocalOrganizer:
    async def select_codes(self, view: View, clues: Sequence[Clue]) -> Sequence[CodeDecision]:
        """A line whose words name one entry got its code when it was drafted; rules can tell no more apart."""
        return [CodeDecision(clue.item.id, "abstain", reason=clue.item.code_reason) for clue in clues]

    async def compose(self, view: View, problems: Sequence[str] = ()) -> Sequence[SummaryUnit]:
        return compose(view.state)
