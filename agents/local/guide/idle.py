"""Moves for a message with nothing to take up."""

from collections.abc import Iterator
from dataclasses import replace

from agents.local.guide.phrasebook import PATTERNS, Script, phrasebook
from agents.local.guide.plan import Plan, plan
from agents.local.guide.slots import listed
from agents.local.guide.thread import recap
from agents.local.guide.turn import Turn
from agents.notes import Constraint
from agents.vocabulary import Layer, MoveKind


def resuming(turn: Turn) -> Iterator[Plan]:
    latest = turn.state.waiting[-1].id
    said = [text for span, text in zip(turn.view.spans, turn.typed, strict=True) if span.message_id == latest]
    if not said:
        return
    if turn.view.resumed and all(map(PATTERNS["resume"].match, said)):
        yield plan("resume")
    elif turn.replies and all(map(PATTERNS["goes_on"].match, said)):
        yield plan("keep_talking")


def idle(turn: Turn) -> Iterator[Plan]:
    state = turn.state
    if not any(char.isalnum() for text in turn.typed for char in text) or all(map(PATTERNS["sigh"].match, turn.typed)):
        yield plan("wordless" if turn.replies else "wordless_opening")
    elif not (turn.hearing.nothing_new or (turn.focus and not turn.is_unreadable) or turn.is_heavy or state.listening):
        if turn.may_own_limit:
            yield plan("unread")
        yield plan("kept_as_written")
    if not turn.replies:
        yield plan("cannot_start")
    if turn.view.resumed:
        yield plan("resume")
    later = tuple(topic.label for topic in state.topics if topic.status == "later" and turn.is_sayable(topic.label))
    if later and turn.is_new("later_offer") and Constraint.STAY_ON_TOPIC not in turn.constraints:
        yield replace(plan("later_offer", topics=listed(later)), chips=later)
    if (
        turn.view.may_offer_closure
        and all(map(PATTERNS["nod"].match, turn.typed))
        and (turn.knows(Layer.EMOTION) or turn.state.turn > 4)
    ):
        yield from recap(turn)
        yield plan("closure")
    if turn.is_glad:
        yield plan("glad_nod")
    yield plan("heavy_nod" if turn.is_heavy else "listening" if state.listening else "nod")


def waiting(turn: Turn) -> Iterator[Plan]:
    starts, ends = (phrasebook().scripts[f"waiting_{half}"].says for half in ("start", "end"))
    # The lists' lengths share no factor, so stepping through both at once reaches every pair.
    steps = range(turn.state.turn, turn.state.turn + len(starts) * len(ends))
    for step in steps:
        sentence = starts[step % len(starts)] + ends[step % len(ends)]
        yield Plan(Script(name="waiting", kind=MoveKind.LISTEN, says=(sentence,)))
