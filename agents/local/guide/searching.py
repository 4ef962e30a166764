"""Finds where a script's wording occurs in a turn."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from agents.local.guide.phrasebook import PATTERNS, Script
from agents.reading import Clause, Whose
from agents.text import fold

_LEAD_IN = 6


class Searchable:
    """Clauses on a line each, so that a script costs one search however many there are."""

    def __init__(self, clauses: Sequence[Clause]) -> None:
        self.clauses = clauses
        self.text = fold("\n".join(clause.text for clause in clauses))
        self.ends = list(accumulate(len(clause.text) + 1 for clause in clauses))

    def find(self, script: Script) -> tuple[Clause, str] | None:
        """The first clause in which it really happens, and the words that matched."""
        if not (script.when and script.when.search(self.text)):  # true of nearly all, and cheaper than the loop
            return None
        for hit in script.when.finditer(self.text):
            clause = self.clauses[bisect_right(self.ends, hit.start())]
            before = self.text[max(0, hit.start() - _LEAD_IN) : hit.start()].rpartition("\n")[2]
            if "\n" not in hit[0] and not PATTERNS["unreal"].search(before) and self.fits(script, clause):
                return clause, hit[0]
        return None

    def fits(self, script: Script, clause: Clause) -> bool:
        if script.is_stopped_by(clause.text) or (script.undone and script.undone.search(self.text)):
            return False
        if script.is_opening and PATTERNS["figurative"].match(clause.text):
            return False
        own = True if script.name.startswith(("response.", "body.")) else script.own
        return own is None or clause.whose is not (Whose.OTHER if own else Whose.USER)
