"""Puts the user's words into a sentence of the guide's."""

import re

from agents.lexicon import has
from agents.spans import unquoted

LONGEST_SLOT = 22
_FIRST_PERSON = re.compile(r"(?<![自忘])[我俺]|咱们?")


def to_you(text: str) -> str:
    """我 becomes 你, except inside quotation marks."""
    bare = unquoted(text)

    def turned(found: re.Match[str]) -> str:
        if bare[found.start()] != text[found.start()]:
            return found.group()
        return "你们" if found.group().startswith("咱") else "你"

    return _FIRST_PERSON.sub(turned, text)


def slot(text: str, longest: int = LONGEST_SLOT) -> str | None:
    """The text as the guide can say it, or None if it will not cut cleanly: then quote it whole, or change move.

    It will not if it is empty, long or broken off, or has a 你 of its own, which would read as the user.
    """
    if not text or len(text) > longest or has("unclean", unquoted(text)):
        return None
    return to_you(text)
