"""Trims what a clause does not need in order to be read back."""

from agents.lexicon import has, is_all, pattern
from agents.spans import unquoted
from agents.text import fold


def simplified(text: str) -> str:
    """Folded, but with capitals kept, since it will be shown."""
    folded = fold(text)
    if text == text.lower():
        return folded
    return "".join(
        new.upper() if old.isupper() and new.isascii() else new for old, new in zip(text, folded, strict=True)
    )


def trimmed(text: str) -> tuple[str, str]:
    """The connective that opens a clause, and the clause without it, its fillers or its closing particles."""
    opening = pattern("opening").match(text)
    assert opening  # every part of the pattern is optional
    whole = text[opening.end() :]
    core = whole if has("retold_question", whole) else pattern("closing").sub("", whole)
    if len(core) > 1 and pattern("done").match(whole, len(core)) and not is_all("person", core):
        core += "了"
    if has("quote_mark", core) and has("quote_mark", unquoted(core)):  # part of a long quotation
        core = pattern("quote_mark").sub("", core)
    return opening["link"] or "", core.strip()


def core(text: str) -> str:
    return trimmed(text)[1]
