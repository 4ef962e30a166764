"""The learned judgement of whether a message takes a feeling back.

In a marked clause § stands for the word in question and ¤ for any other feeling. With no §, the question is
whether the message takes back the feeling written last.
"""

from collections.abc import Sequence

from agents.hearing.feelings import FEELINGS
from agents.reading.learned import model

_NEIGHBOURS = 2


def views(marked: Sequence[str]) -> list[str]:
    """The clauses as typed, then their outline: kinds of words only, which carries over to unseen wordings."""
    plain = [FEELINGS["decoration"].sub("", clause) for clause in marked]
    outlines = [
        FEELINGS["outline"].sub(lambda found: (found.lastgroup or found[0]).replace("x", "_"), clause)
        for clause in plain
    ]
    outlines = [FEELINGS["gap"].sub("_", outline) for outline in outlines]
    # Naming the word again means more when another feeling is named beside it.
    mark = "¶" if any("¤" in clause for clause in marked) else "§"
    outlines = [outline.replace("§", mark) for outline in outlines if "§" in outline or "¤" in outline]
    return [*plain, *outlines, *(FEELINGS["minor"].sub("", outline).upper() for outline in outlines)]


def chance_taken_back(marked: Sequence[str]) -> float:
    first = next((at for at, clause in enumerate(marked) if "§" in clause), 1)
    near = marked[max(0, first - _NEIGHBOURS) : first + _NEIGHBOURS + 1]
    return model("retraction").judge(*filter(None, views(near)))["taken_back"]
