"""Moves that follow the user's own line of thought: what they single out, fear or want, and how it adds up."""

from collections.abc import Iterator
from dataclasses import replace

from agents.local.guide.phrasebook import PATTERNS, phrasebook
from agents.local.guide.plan import Plan, plan, prepared
from agents.local.guide.slots import gist_of, spoken
from agents.local.guide.turn import Turn
from agents.reading import Whose
from agents.vocabulary import Layer

CLAUSES_OF_AN_ANSWER = 3
TURNS_BEFORE_RECAP = 3
LONGEST_OPENING = 80  # a longer one begins with background, which is not what happened
_ABOUT_OTHERS = ("moment", "act", "recent", "event")  # questions that someone else's words or deeds can answer


def steps(turn: Turn) -> Iterator[Plan]:
    for script, match in turn.steps:
        slots = {name: turn.quote(text or "") for name, text in match.groupdict().items()}
        yield Plan(script, slots, eager=True)


def answer_told(turn: Turn) -> Iterator[Plan]:
    """The story answers the open question that the last reply asked."""
    key = turn.state.question.key if turn.state.question else ""
    ask = phrasebook().questions.get(key)
    ways = [turn.quote(clause.text) for clause in turn.clauses if not clause.link.startswith(("可", "但", "不过"))]
    if key == "ways" and len(ways) > 1:
        yield plan("options", first=ways[0], second=ways[-1])
    if not (ask and ask.when) or len(turn.clauses) > CLAUSES_OF_AN_ANSWER:
        return
    for clause in turn.clauses:
        is_anothers = clause.quoted or clause.whose is Whose.OTHER
        declines = PATTERNS["pushes_back"].search(clause.text)
        if (key in _ABOUT_OTHERS or not is_anothers) and not declines and ask.when.search(turn.typed[clause.span - 1]):
            for each in prepared(key, "told", asks=ask.then):
                yield replace(each, slots={"quote": turn.quote(clause.text)})


def recap(turn: Turn) -> Iterator[Plan]:
    """Their own pieces in a row, once there are three. People seldom hear them together."""
    named = [line.text for line in turn.lines if line.layer is Layer.EMOTION and turn.is_sayable(line.text)]
    feelings = [word for word in named if len(word) > 1] or named  # 怕 alone is often only the start of a worry
    wanted = next((match["hit"] for script, match in turn.steps if script.name == "wanting"), "")
    slots = {
        "event": gist_of(turn) if len(turn.state.messages[0].text) <= LONGEST_OPENING else "",
        "felt": "、".join(list(dict.fromkeys(map(spoken, feelings)))[-2:]),
        "thought": _latest(turn, Layer.MEANING, "is_a_thought"),
        "wish": turn.quote(wanted) or _latest(turn, Layer.NEED, "is_a_wish"),
    }
    if turn.state.turn >= TURNS_BEFORE_RECAP and turn.is_new("recap") and not turn.state.listening:
        yield replace(plan("glad_recap" if turn.is_glad else "recap", **slots), in_order=True, eager=True)


def _latest(turn: Turn, layer: Layer, form: str) -> str:
    """The guide names what kind of thing a clause is only when its own wording shows it."""
    clauses = (clause for line in reversed(turn.lines) if line.layer is layer for clause in line.text.split("，"))
    return next((turn.quote(clause) for clause in clauses if PATTERNS[form].search(clause)), "")
