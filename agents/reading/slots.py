"""Puts the user's words into a sentence of the guide's."""

import re

LONGEST_SLOT = 22
_QUOTATION_OR_PRONOUN = re.compile(r"“[^“”]{0,80}”|「[^「」]{0,80}」|\"[^\"]{0,80}\"|自我|忘我|[我俺]|咱们?")
_QUOTATION = re.compile(r"“[^“”]{0,80}”|「[^「」]{0,80}」|\"[^\"]{0,80}\"")
_YOU = {"我": "你", "俺": "你", "咱": "你们", "咱们": "你们"}
_UNCLEAN = re.compile(
    r"[你您“”「」\"：:？?<>{}\[\]（）()]|^[的了得地着过吗呢吧]|(?:[把被跟和与而但或]|因为|如果|就是)$"
)


def to_you(text: str) -> str:
    """我 becomes 你, except inside quotation marks."""
    return _QUOTATION_OR_PRONOUN.sub(lambda found: _YOU.get(found.group(), found.group()), text)


def slot(text: str, longest: int = LONGEST_SLOT) -> str | None:
    """The text as the guide can say it, or None if it will not cut cleanly: then quote it whole, or change move.

    It will not if it is empty, long or broken off, or has a 你 of its own, which would read as the user.
    """
    if not text or len(text) > longest or _UNCLEAN.search(_QUOTATION.sub("话", text)):
        return None
    return to_you(text)
