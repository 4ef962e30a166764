"""The first promise, as a check on a whole conversation: every line leads back to words that the user typed."""

from agents.state import Basis, Item, State
from agents.text import fold


def is_traceable(state: State) -> bool:
    typed = {message.id: message.text for message in state.messages if message.role == "user"}
    quotes = {
        evidence.id: evidence.quote
        for evidence in state.evidence
        if evidence.start >= 0 and evidence.quote == typed.get(evidence.message_id, "")[evidence.start : evidence.end]
    }
    citations = [line.evidence_ids for lines in (state.items, state.summary, state.unknowns) for line in lines]
    return (
        len(quotes) == len(state.evidence)
        and all(ids and all(quotes.get(id) for id in ids) for ids in citations)
        and all(_echoes(item, quotes) for item in state.items if item.basis is Basis.SAID)
    )


def _echoes(item: Item, quotes: dict[str, str]) -> bool:
    """Looser than the validators on purpose: a stricter release must still open what an earlier one accepted."""
    said = set(fold("".join(quotes[id] for id in item.evidence_ids)))
    letters = [letter for letter in fold(item.text) if letter.isalnum()]
    return 2 * sum(letter in said for letter in letters) >= len(letters)
