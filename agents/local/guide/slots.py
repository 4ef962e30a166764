"""The user's words that any phrasing may use. A plan's own slots go on top."""

from collections.abc import Iterable

from agents import fixtures
from agents.local.guide.phrasebook import PATTERNS
from agents.local.guide.turn import Turn
from agents.reading import slot
from agents.vocabulary import Layer

LONGEST_GIST = 36
WHOLE_QUOTE = 20  # a message this short is quoted whole, since its fragments say little alone
OPENING_EVENTS = 4
COMPARED_LENGTH = 60


def common_slots(turn: Turn) -> dict[str, str]:
    events = turn.earlier(Layer.SITUATION, Layer.RESPONSE)
    gist = gist_of(turn)
    last_reply = turn.replies[-1].text if turn.replies else ""
    candidates = (*_akin(turn, events), gist, *events[:OPENING_EVENTS])
    earlier = next((event for event in candidates if event not in last_reply), "")
    whole = turn.quote(turn.text) if len(turn.text) <= WHOLE_QUOTE else ""
    people = (name for name in turn.reading.people if not PATTERNS["nameless"].match(name) and turn.is_sayable(name))
    return {
        "quote": whole or turn.quote(turn.focus.text) if turn.focus else "",
        "feeling": _last(spoken(feeling.word) for feeling in turn.feelings),
        "person": slot(next(people, "")) or "",
        "known": gist or _last(turn.quote(line.text) for line in turn.settled_lines if _tells(line.text)),
        "earlier": earlier,
        "latest": _last(event for event in events if event != earlier),
        "earlier_feeling": spoken(_last(turn.earlier_feelings)),
    }


def spoken(word: str) -> str:
    """A feeling as it can stand in a sentence: a long expression needs quotation marks."""
    word = PATTERNS["intensifier"].sub("", word) or word
    return f"“{word}”" if len(word) > 3 else fixtures.load("guide/words.yaml")["spoken"].get(word, word)


def listed(labels: Iterable[str]) -> str:
    return "、".join(labels)


def gist_of(turn: Turn) -> str:
    """What the topic's first line says happened: whole if it is short enough, else its fullest clause."""
    opening = next((line for line in turn.earlier_lines if line.layer in (Layer.SITUATION, Layer.RESPONSE)), None)
    told = opening.text if opening and opening in turn.settled_lines else ""
    first = "，".join(clause for clause in told.split("，") if _tells(clause))
    named = turn.view.bundle.ontology.named_by
    clauses = filter(turn.quote, first.split("，"))
    return turn.quote(first, LONGEST_GIST) or max(
        clauses, key=lambda text: (bool(named(Layer.SITUATION, text)), "我" in text[1:], len(text)), default=""
    )


def _tells(text: str) -> bool:
    return not any(map(PATTERNS["not_an_event"].search, text.split("，")))


def _akin(turn: Turn, events: list[str]) -> list[str]:
    """Earlier events that share a word with this message without repeating it."""
    pairs = {turn.text[at : at + 2] for at in range(min(len(turn.text), COMPARED_LENGTH) - 1)}
    words = [pair for pair in pairs if not PATTERNS["function_word"].search(pair)]
    return [event for event in events if event not in turn.text and any(word in event for word in words)]


def _last(texts: Iterable[str]) -> str:
    return next((text for text in reversed(list(texts)) if text), "")
