"""The local guide's replies: the first plan, in order of priority, that can be put into words."""

from collections.abc import Iterator
from itertools import chain

from agents.local.guide.answers import answers
from agents.local.guide.idle import idle, resuming, waiting
from agents.local.guide.phrasebook import Script
from agents.local.guide.plan import Plan
from agents.local.guide.questions import about_the_guide, direct_questions, identity
from agents.local.guide.repairs import corrections, requests
from agents.local.guide.slots import common_slots
from agents.local.guide.story import story
from agents.local.guide.turn import Turn
from agents.local.guide.voice import Voice
from agents.notes import Constraint
from agents.roles import Move
from agents.view import View


def respond(view: View) -> tuple[str, Move] | tuple[()]:
    """A paragraph and its move, or nothing if every wording is refused; the harness then says so."""
    turn = Turn(view)
    slots = common_slots(turn)
    return next((reply for plan in _plans(turn) if (reply := Voice(turn, plan, slots).reply())), ())


def _plans(turn: Turn) -> Iterator[Plan]:
    for moves in (identity, requests, corrections, about_the_guide, _published, direct_questions, resuming, answers):
        yield from moves(turn)
    yield from _steered(turn, chain(story(turn), idle(turn)))
    yield from waiting(turn)


def _published(turn: Turn) -> Iterator[Plan]:
    for rule in turn.view.rules:
        yield Plan(Script(name=f"rule:{rule.id}", kind=rule.move, says=rule.phrasing))


def _steered(turn: Turn, plans: Iterator[Plan]) -> Iterator[Plan]:
    """A rule without usable phrasing brings its kind of move forward; the supervisor can send the last kind back."""
    if turn.view.rules:
        return iter(sorted(plans, key=lambda plan: plan.kind is not turn.view.rules[0].move))
    if Constraint.CHANGE_APPROACH in turn.constraints and turn.replies and not turn.is_heavy:
        return iter(sorted(plans, key=lambda plan: plan.kind is turn.replies[-1].move))
    return plans
