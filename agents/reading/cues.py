"""Which signals a turn shows, where, and their parts."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

from agents import fixtures
from agents.lexicon import READING, has, pattern
from agents.reading.cleaning import core
from agents.reading.types import Clause, Cue, Feeling, Stance, Whose
from agents.spans import unquoted
from agents.vocabulary import Layer, Signal

LONG_MESSAGE = 150
_SHORTEST_STORY = 4
ASKING = frozenset(signal for signal in Signal if signal.startswith("asks_"))
_MARKED = (Signal.MISMATCH, Signal.EXPECTATION, Signal.TORN, Signal.UNSAID, Signal.WISH, Signal.HEAVY_NEWS, *ASKING)


class _Text:
    """A turn's clauses as one string, so that a pattern can reach across them."""

    def __init__(self, clauses: Sequence[Clause]) -> None:
        self.clauses = [clause for clause in clauses if clause.text]
        following = [*(clause.sentence for clause in self.clauses[1:]), -1]
        pieces = [
            clause.link + clause.text + ("，" if clause.sentence == sentence else "。")
            for clause, sentence in zip(self.clauses, following, strict=False)
        ]
        self.starts = [0, *accumulate(map(len, pieces))]
        self.shown = "".join(pieces)
        self.bare = unquoted(self.shown)

    def index(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1

    def under(self, match: re.Match[str]) -> tuple[Clause, ...]:
        return tuple(self.clauses[self.index(match.start()) : self.index(match.end() - 1) + 1])

    def part(self, match: re.Match[str], group: str) -> str:
        return self.shown[slice(*match.span(group))] if match.groupdict().get(group) else ""


def marked_cues(clauses: Sequence[Clause]) -> Iterator[Cue]:
    """Every instance of the signals that have a wording of their own; a signal's best shape comes first."""
    text = _Text(clauses)
    for name, whose in fixtures.load("reading/cues.yaml")["whose"].items():
        signal = Signal(name)
        for shape in READING.each(f"shows_{name}"):
            for match in reversed(list(shape.finditer(text.bare))):
                at = text.index(match.start("marker") if match.groupdict().get("marker") else match.start())
                lead = text.bare[text.starts[at] : max(text.starts[at], match.start())]
                if _fits(signal, whose, text.clauses[at], lead):
                    yield _cue(signal, match, text, text.clauses[at])


def _fits(signal: Signal, whose: str, clause: Clause, lead: str) -> bool:
    if whose == "all":
        return not clause.quoted
    if clause.quoted or has("told_by_other", lead):
        return False
    if signal in ASKING and has("asked_by_other", lead):
        return False
    if signal is Signal.WISH and clause.asks:
        return False
    if whose == "user":
        return (
            clause.whose is not Whose.OTHER
            or has("user_just_before", lead)
            or (signal is Signal.LETTING_DROP and not lead)
        )
    return whose == "any" or clause.whose is Whose.OTHER or has("other_just_before", lead)


def _cue(signal: Signal, match: re.Match[str], text: _Text, clause: Clause) -> Cue:
    marker, first, second = (text.part(match, group) for group in ("marker", "first", "second"))
    if signal is Signal.MISMATCH:
        first = first.replace("明明", "", 1)
    elif signal in (Signal.READS_OTHER, Signal.ASKS_MOTIVE):
        first = clause.subject if clause.whose is Whose.OTHER else next(iter(clause.people), "")
    elif signal is Signal.SHOULD:
        first = next((feeling.word for feeling in clause.feelings), "")
    elif signal is Signal.UNSAID:
        first, second = (part.strip('：:“”「」"') for part in (first, second))
    elif "first" not in match.re.groupindex:
        first = clause.text
    return Cue(signal, text.under(match), marker, core(first), core(second))


def felt_cues(clauses: Sequence[Clause]) -> Iterator[Cue]:
    """The signals that follow from the feelings and layers already read; the latest instance comes first."""
    own: list[tuple[Clause, Feeling]] = []
    for clause in reversed(clauses):
        if clause.layer in (Layer.BODY, Layer.EMOTION) and (sensation := sensation_in(clause)):
            yield Cue(Signal.BODY, (clause,), "", sensation)
        for feeling in reversed(clause.feelings):
            cue = Cue(Signal.NAMED_FEELING, (clause,), "", feeling.word, feeling.phrase)
            if feeling.is_own:
                own.append((clause, feeling))
                yield replace(cue, signal=Signal.VAGUE_FEELING) if feeling.vague else cue
                if feeling.pleasant and not feeling.uncertain:
                    yield replace(cue, signal=Signal.PLEASANT)
            elif feeling.whose is Whose.OTHER and feeling.stance is Stance.STATED:
                yield Cue(Signal.OTHERS_FEELING, (clause,), "", feeling.person, feeling.word)
    named = list({feeling.word: (clause, feeling) for clause, feeling in own if not feeling.vague}.values())
    if len(named) > 1 and not any(feeling.uncertain for _, feeling in named[:2]):
        (later, second), (earlier, first) = named[:2]
        yield Cue(
            Signal.TWO_FEELINGS, (earlier,) if earlier is later else (earlier, later), "", first.word, second.word
        )


def sensation_in(clause: Clause) -> str:
    """What the clause says of the user's body: all of it, or 手都在抖 of 气得手都在抖."""
    if clause.layer is Layer.BODY:
        return clause.text
    tail = pattern("so_that").match(clause.text, clause.feelings[-1].end) if clause.feelings else None
    return tail["result"] if tail and has("body", tail["result"]) else ""


def plain_story(clauses: Sequence[Clause], shown: Sequence[Signal]) -> Iterator[Cue]:
    events = [clause for clause in clauses if clause.layer in (Layer.SITUATION, Layer.RESPONSE)]
    if not events or any(clause.layer is Layer.EMOTION for clause in clauses) or set(shown) & set(_MARKED):
        return
    if not any(len(clause.text) >= _SHORTEST_STORY or has("happened", clause.text) for clause in events):
        return
    whole = [clause for clause in events if not has("dangling", clause.text) and not clause.quoted] or events
    first = max(whole[:-1] or whole, key=lambda clause: clause.salience)
    yield Cue(Signal.PLAIN_STORY, tuple(events), "", first.text, whole[-1].text if len(whole) > 1 else "")
