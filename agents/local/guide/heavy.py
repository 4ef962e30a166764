"""The slower voice, for the rest of a conversation in which a death or a grave illness has come up."""

from collections.abc import Iterator
from dataclasses import replace

from agents.local.guide.observations import heavy_observations
from agents.local.guide.phrasebook import phrasebook
from agents.local.guide.plain import further_in_scene
from agents.local.guide.plan import Plan, plan
from agents.local.guide.slots import spoken
from agents.local.guide.thread import steps
from agents.local.guide.turn import Turn
from agents.vocabulary import Signal


def heavy(turn: Turn) -> Iterator[Plan]:
    particular = [*_steps(turn), *(replace(each, anchor="") for _, each in heavy_observations(turn))]
    if not turn.memory.heavy:
        if Signal.LONG_MESSAGE in turn.cues:
            yield from (replace(each, lead="heavy_outpouring", anchor="anchor") for each in particular)
            yield replace(plan("heavy_more"), lead="heavy_outpouring")
        if turn.replies:  # they have been telling it for a while, so inviting them to begin would be deaf
            yield from (replace(each, lead="heavy_late") for each in particular)
            yield replace(plan("heavy_feeling" if turn.feelings else "heavy_more"), lead="heavy_late")
        openings = [scene.opening for scene in turn.scenes_in_tone]
        yield from (replace(each, tail="heavy_invitation") for each in particular if each.script in openings)
        yield plan("loss_news" if turn.is_bereaved else "heavy_news")
    yield from particular
    if len(turn.feelings) > 1:
        yield plan("heavy_feelings", first=spoken(turn.feelings[-2].word), second=spoken(turn.feelings[-1].word))
    if Signal.ASKS_VERDICT in turn.cues:
        yield plan("heavy_verdict")
    if any(clause.asks for clause in turn.clauses):
        yield plan("heavy_question")
    if turn.feelings:
        yield plan("heavy_feeling")
    yield from (replace(each, anchor="") for each in further_in_scene(turn))
    yield plan("heavy_more")


def _steps(turn: Turn) -> Iterator[Plan]:
    """Of the user's own steps, those that have a wording for the slower voice."""
    for step in steps(turn):
        name = f"heavy_{step.script.name}"
        if name in phrasebook().scripts and turn.is_new(name):
            yield plan(name, **step.slots)
