"""Moves for a story in which nothing particular was found: its shape, its theme and its earlier lines."""

from collections.abc import Iterator
from dataclasses import replace

from agents.local.guide.feelings import word_offer
from agents.local.guide.phrasebook import PATTERNS
from agents.local.guide.plan import Plan, plan
from agents.local.guide.slots import gist_of
from agents.local.guide.thread import recap
from agents.local.guide.turn import Turn
from agents.reading import Clause, Whose
from agents.vocabulary import Layer, Signal

SHORT_MESSAGE = 5
_BY_LAYER = {Layer.MEANING: "story_meaning", Layer.RESPONSE: "story_response", Layer.NEED: "wish"}


def plain(turn: Turn) -> Iterator[Plan]:
    focus = turn.focus
    if turn.state.listening:
        yield plan("listening")
    if turn.is_glad:
        yield from recap(turn)
        yield from further_in_scene(turn)
        yield plan("glad_more" if turn.memory.glad else "glad")
    asked = [clause for clause in turn.clauses if clause.asks and not clause.quoted]
    if asked and asked[-1] is turn.clauses[-1]:
        yield plan("story_wondering", quote=turn.quote(asked[-1].text))
    if PATTERNS["shrug"].match(turn.text):
        yield plan("shrug")
    if not turn.replies and (match := PATTERNS["bare_feeling"].match(turn.text)):
        yield from word_offer(turn, plan("vague", feeling=match["word"]))
    if PATTERNS["cannot_name"].search(turn.text):
        yield from word_offer(turn, plan("cannot_name"))
        yield plan("cannot_name")
    if not focus or turn.is_unreadable:
        return
    if Signal.LONG_MESSAGE in turn.cues:
        yield replace(plan("outpouring_focus"), lead="outpouring")
    yield from further_in_scene(turn)
    yield from (each for each in _by_shape(turn, focus) if turn.is_new(each.script.name))
    if len(turn.memory.scripts) > 2 and PATTERNS["summing_up"].search(focus.text) and turn.is_new("story_summed_up"):
        yield plan("story_summed_up", quote=turn.quote(focus.text))
    yield from _moving_on(turn, focus)
    if len("".join(turn.typed)) <= SHORT_MESSAGE and turn.replies and turn.is_new("story_short"):
        yield plan("story_short")
    if turn.memory.scripts[-1:] == ("story_more",) and turn.is_new("story_surface"):
        yield replace(plan("story_surface"), eager=True)
    yield replace(plan("story_more" if turn.replies else "story_opening"), eager=True)
    yield plan("just_ask")
    yield plan("listening")
    yield from word_offer(turn, plan("unnamed"))


def by_theme(turn: Turn) -> Iterator[Plan]:
    """It speaks of the whole, so it only opens a topic."""
    theme = turn.theme
    opens = theme and turn.focus and not (turn.is_glad or turn.earlier_lines)
    if theme and opens and (_has_friction(turn) or not theme.needs_friction):
        about = next((clause.text for clause in turn.clauses if theme.when and theme.when.search(clause.text)), "")
        yield Plan(theme, {"quote": turn.quote(about)}, anchor="anchor")


def further_in_scene(turn: Turn) -> Iterator[Plan]:
    """What holds for anyone in the topic's first scene, when the message is one more part of that story."""
    told = (each for each in turn.scenes_in_tone if each.opening.name in turn.memory.scenes)
    scene = min(told, key=lambda each: each.opening.weight < 1, default=None)  # a fallback gives way to an event
    is_story = turn.focus and turn.focus.layer not in (Layer.MEANING, Layer.NEED) and not turn.state.listening
    if scene and scene.further and is_story and turn.is_new(scene.further.name):
        yield Plan(scene.further, anchor="anchor", eager=True)


def _moving_on(turn: Turn, focus: Clause) -> Iterator[Plan]:
    """Where facts only pile up, give the user something to choose between."""
    if turn.state.listening or turn.is_glad or not turn.earlier_lines:
        return
    first, second = gist_of(turn), turn.quote(focus.text)
    is_new_scene = PATTERNS["new_scene"].match(turn.text) and len(second) > SHORT_MESSAGE and first not in turn.text
    if is_new_scene and "moment" not in turn.settled:
        yield replace(plan("story_weigh", first=first, second=second), eager=True)
    if len(turn.replies) > 1 and not turn.knows(Layer.EMOTION) and not turn.asked_within(1):
        yield from word_offer(turn, plan("unnamed"))
    yield from recap(turn)


def _by_shape(turn: Turn, focus: Clause) -> Iterator[Plan]:
    is_deed = focus.whose is Whose.USER and PATTERNS["deed"].search(focus.text) and "说" not in focus.text
    if is_deed and turn.earlier_lines and not turn.knows(Layer.EMOTION):
        yield plan("story_my_act")
    is_own = focus.whose is not Whose.OTHER and not focus.quoted
    if focus.layer in _BY_LAYER and is_own and len(focus.text) > SHORT_MESSAGE:
        yield plan(_BY_LAYER[focus.layer])
    told = [clause for clause in turn.clauses if clause.salience and len(clause.text) > 3 and turn.quote(clause.text)]
    if turn.knows(Layer.EMOTION) or turn.earlier_lines:
        return
    if not turn.is_episode and PATTERNS["habitual"].search(turn.text):
        yield plan("story_standing")
    events = [turn.quote(clause.text) for clause in told if clause.layer in (Layer.SITUATION, Layer.RESPONSE)]
    if turn.is_episode and len(events) > 1 and events[-1] == turn.quote(told[-1].text):
        yield plan("story_span", first=max(events[:-1], key=len), quote=events[-1])
    if focus.whose is Whose.OTHER and focus.people and not focus.quoted and "我" not in turn.text:
        yield plan("story_of_other")


def _has_friction(turn: Turn) -> bool:
    told = "，".join((turn.text, *(line.text for line in turn.earlier_lines[:6])))
    return turn.knows(Layer.EMOTION) or PATTERNS["friction"].search(told) is not None
