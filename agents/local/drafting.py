"""Chooses the few lines that a message adds to the draft."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import rjieba
from rapidfuzz import fuzz
from rapidfuzz.distance import LCSseq

from agents.lexicon import has, pattern
from agents.local.lines import LONGEST_REMARK, SHORTEST_EVENT, Line, events, remarks
from agents.reading import Clause, Whose
from agents.reading.learned import model
from agents.roles import Proposal
from agents.state import State
from agents.vocabulary import Layer, Signal

MOST_LINES = 8
MOST_FEELINGS = 4
_MOST = {Layer.SITUATION: 4, Layer.MEANING: 3, Layer.NEED: 2, Layer.RESPONSE: 2, Layer.BODY: 2}
_SHORTEST_EVENTS = (3, 5, 5, 6, 7)  # the more events the draft holds, the more a new one has to say
_SAME_THOUGHT = 70
_LONGEST_NAME = 6
_SAME = 88  # of 100: two lines this alike say one thing
_REPEATED = 0.85  # of a clause's characters, in order, are in an earlier one
_REMARK = (0.85, 0.4, 0.1, 0.05)  # the chance that the model must give, by the number of other signs
_EVENTS_ONLY = 3  # turns
_SURELY_EVENT, _HARDLY_EVENT = 0.7, 0.5
_COMPARED_LINES = 30
_SHORT_MESSAGE = 3
_LONG_MESSAGE = 5  # clauses


def draft(main: Sequence[Clause], all_told: Sequence[Clause], state: State, *, replaces: bool) -> tuple[Proposal, ...]:
    """Lines for the main topic, and feelings from any, in the order in which they were said."""
    recent = state.live_items[-_COMPARED_LINES:]
    told = sum(item.layer is Layer.SITUATION for item in state.open_items)
    # What replaces a withdrawn line is kept however short it is.
    shortest = _SHORTEST_EVENTS[0 if replaces else min(told, len(_SHORTEST_EVENTS) - 1)]
    known = [item.text for item in recent if item.layer is not Layer.EMOTION]
    found = _lines(_news(main, known), state, event_told=told > 0)
    felt = list(_feelings(all_told, [item.text for item in recent if item.layer is Layer.EMOTION]))[:MOST_FEELINGS]

    kept: list[Line] = []
    counts: Counter[Layer] = Counter()
    opening = next((line for line in found if line.layer is Layer.SITUATION and not line.is_background), None)
    for line in sorted(found, key=lambda line: -_worth(line, opens=line is opening)):
        text = line.text
        slight = line.layer is Layer.SITUATION and len(text) < shortest
        if slight or counts[line.layer] == _MOST[line.layer] or any(_says_no_more(text, each) for each in known):
            continue
        counts[line.layer] += 1
        known.append(text)
        kept.append(line)
    # Every layer keeps its best line before any keeps a second.
    best = {line.layer: line for line in reversed(kept)}
    kept.sort(key=lambda line: (best[line.layer] is not line, line.layer is not Layer.SITUATION))
    chosen = [*(line.proposal() for line in kept[: MOST_LINES - len(felt)]), *felt]
    return tuple(
        sorted(
            chosen, key=lambda each: (each.spans[0], each.layer is not Layer.SITUATION, each.layer is not Layer.EMOTION)
        )
    )


def _news(clauses: Sequence[Clause], known: Sequence[str]) -> list[Clause]:
    """In a short message, a clause that only repeats the draft or points at something in it gets no line."""
    if not known or len(clauses) > _LONG_MESSAGE:
        return list(clauses)
    earlier = [part for text in known for part in text.split("，")]

    def is_old(clause: Clause) -> bool:
        if clause.layer is Layer.EMOTION or clause.quoted or has("dangling", clause.text):
            return False
        if _is_bare_name(clause.text) and (has("points", clause.text) or clause.people or len(clauses) == 1):
            return True
        gist = pattern("repeat_frame").sub("", clause.text)
        alike = (part for part in earlier if has("negator", part) >= has("negator", gist))
        return len(gist) > 2 - has("points", clause.text) and any(
            LCSseq.similarity(gist, part) >= _REPEATED * len(gist) for part in alike
        )

    return [replace(clause, layer=None) if is_old(clause) else clause for clause in clauses]


def _is_bare_name(text: str) -> bool:
    """It names a person or a thing and says nothing of it: 我老公, 就是那两个字."""
    name = pattern("points").sub("", text)
    return len(name) <= _LONGEST_NAME and all(tag[0] in "nrmq" or word == "的" for word, tag in rjieba.tag(name))


def _says_no_more(text: str, known: str) -> bool:
    return text in known or fuzz.ratio(text, known) >= (
        _SAME_THOUGHT if text[:2] == known[:2] and has("fears", text) else _SAME
    )


def _worth(line: Line, *, opens: bool) -> float:
    """A dated episode is the event that a long post turns on; failing that, people begin with what happened."""
    if line.layer is not Layer.SITUATION:
        return line.weight
    return line.weight + 1.0 * has("episode", line.text[:8]) + 0.8 * opens - line.is_background


def _feelings(clauses: Sequence[Clause], known: list[str]) -> Iterator[Proposal]:
    own = [feeling for clause in clauses for feeling in clause.feelings if feeling.is_own]
    named = sum(not feeling.vague for feeling in own)
    for feeling in sorted(own, key=lambda feeling: (feeling.vague, not feeling.at_self)):
        repeats = any(feeling.word in text and (not feeling.at_self or "自己" in text) for text in known)
        if not repeats and not (feeling.vague and named >= MOST_FEELINGS - 1):
            known.append(feeling.phrase)
            yield Proposal(Layer.EMOTION, feeling.phrase, (feeling.span,), uncertain=feeling.uncertain)


def _lines(clauses: Sequence[Clause], state: State, *, event_told: bool) -> list[Line]:
    if event_told and (remark := _as_one_remark([clause for clause in clauses if clause.layer], state)):
        return [remark]
    torn = tuple(clause for clause in clauses if Signal.TORN in clause.signals)[:_SHORT_MESSAGE]
    found = [Line(Layer.MEANING, torn)] if torn and torn[-1].span - torn[0].span < len(torn) else []
    found += remarks(_without(clauses, found))
    happened = events(_without(clauses, found))
    if not happened and not event_told:
        # With no plain event in an opening message, something that the user did is the event.
        deed = next((line for line in found if line.layer is Layer.RESPONSE and _is_deed(line)), None)
        return [replace(line, layer=Layer.SITUATION) if line is deed else line for line in found]
    felt = any(clause.layer in (Layer.EMOTION, Layer.MEANING, Layer.BODY) for clause in clauses)
    if not felt and len(clauses) >= _LONG_MESSAGE and (remark := _closing_remark(clauses)):
        return [*found, remark, *events(_without(clauses, [*found, remark]))]
    return found + happened


def _is_deed(line: Line) -> bool:
    return has("happened", line.text) or any(clause.people for clause in line.clauses)


def _closing_remark(clauses: Sequence[Clause]) -> Line | None:
    """A long account with no feeling in it mostly has a place where the user says what they make of it."""
    whole = [
        clause
        for clause in clauses[1:]
        if clause.layer is Layer.SITUATION and clause.salience and len(clause.text) > SHORTEST_EVENT
        if not (clause.quoted or has("dangling", clause.link + clause.text))
    ]
    marked = [clause for clause in whole if clause.whose is Whose.USER and has("reflection", clause.text)]
    likeliest = min(whole, key=lambda clause: clause.narrates, default=None)
    if marked:
        return Line(Layer.MEANING, (marked[-1],))
    return Line(Layer.MEANING, (likeliest,)) if likeliest and likeliest.narrates < _HARDLY_EVENT else None


def _without(clauses: Sequence[Clause], lines: Sequence[Line]) -> list[Clause]:
    used = {clause.span for line in lines for clause in line.clauses if clause.layer is not Layer.EMOTION}
    return [replace(clause, layer=None) if clause.span in used else clause for clause in clauses]


def _as_one_remark(clauses: Sequence[Clause], state: State) -> Line | None:
    """Once the event is told, a short message is often one thought about it, or the answer to what was asked."""
    whole = Line(Layer.MEANING, tuple(clauses))
    layers = {clause.layer for clause in clauses}
    if not 0 < len(clauses) <= _SHORT_MESSAGE or not layers <= {Layer.SITUATION, Layer.MEANING}:
        return None
    if not 3 <= len(whole.text) <= LONGEST_REMARK or has("dangling", clauses[-1].text):
        return None
    if any(clause.quoted or has("heavy", clause.text) or has("narrates", clause.text) for clause in clauses):
        return None
    if clauses[-1].span - clauses[0].span >= len(clauses):
        return None
    # Someone who has told only events for several turns is likelier to have come to what they make of them.
    due = state.turn >= _EVENTS_ONLY and all(item.layer is Layer.SITUATION for item in state.live_items)
    signs = due + (Layer.MEANING in layers) + has("reflection", whole.text)
    chance = model("remark").judge(*(clause.link + clause.text for clause in clauses))["remark"]
    if layers == {Layer.MEANING} or chance >= _REMARK[signs]:
        return whole
    question = state.question
    asked = question.layer if question and question.kind == "open" else None
    own = clauses[-1].whose is not Whose.OTHER and clauses[-1].narrates < _SURELY_EVENT
    if own and asked in (Layer.MEANING, Layer.NEED, Layer.RESPONSE) and has(f"answers_{asked}", whole.text):
        return replace(whole, layer=asked)
    return None
