"""Moves for what the user asks of the guide."""

from collections.abc import Iterator
from dataclasses import replace

from agents.local.guide.observations import observations
from agents.local.guide.phrasebook import PATTERNS, phrasebook
from agents.local.guide.plan import Plan, plan
from agents.local.guide.turn import Turn
from agents.reading import Cue, Whose, slot
from agents.vocabulary import Layer, MoveKind, Signal

LONGEST_REMARK = 40
REMARKS_READ = 8
CLAUSES_OF_A_STORY = 2
CLAUSES_OF_AN_ENDING = 3
_MUSINGS = (Signal.ASKS_VERDICT, Signal.ASKS_MOTIVE)
_BARE = ("advice", "decision", "do_or_not", "verdict", "verdict_on_self", "motive")  # they say little about the story


def identity(turn: Turn) -> Iterator[Plan]:
    """Whatever else a message says, this question is answered."""
    if Signal.ASKS_IDENTITY in turn.cues:
        yield replace(plan("identity"), insists=True)


def about_the_guide(turn: Turn) -> Iterator[Plan]:
    reported = {clause.span for clause in turn.reading.clauses if clause.quoted}
    spans = [(number, text) for number, text in enumerate(turn.typed, 1) if number not in reported]
    if len(spans) > REMARKS_READ:  # in a long story, only its ends speak to the guide
        spans = [spans[0], *spans[-2:]]
    for script in phrasebook().files["talk"]:
        hits = {number for number, text in spans if script.when and script.when.search(text[:LONGEST_REMARK])}
        told = any(clause.span not in hits and clause.salience and len(clause.text) > 3 for clause in turn.clauses)
        if hits and not (script.alone and (told or any(each.span not in hits for each in turn.feelings))):
            quiet = 2 if script.kind is MoveKind.REPAIR else 0
            yield Plan(script, insists=script.kind is MoveKind.ANSWER, quiet_for=quiet, eager=True)


def direct_questions(turn: Turn) -> Iterator[Plan]:
    for each in _direct(turn):
        answer = replace(each, insists=each.script.kind is MoveKind.ANSWER, eager=True)
        yield from _after_the_story(turn, answer) if each.script.name in _BARE else ()
        yield replace(answer, lead="outpouring") if Signal.LONG_MESSAGE in turn.cues else answer


def _after_the_story(turn: Turn, answer: Plan) -> Iterator[Plan]:
    """Someone who tells a story and then asks what to do hears something about the story first."""
    if not turn.is_brief and sum(not clause.asks for clause in turn.clauses) >= CLAUSES_OF_A_STORY:
        for score, observed in observations(turn)[:1]:
            if score >= 1:
                yield replace(answer, preface=observed)


def _direct(turn: Turn) -> Iterator[Plan]:
    cues = _still_asked(turn)
    asked = [cues[signal] for signal in (Signal.ASKS_DIAGNOSIS, Signal.ASKS_DECISION) if signal in cues]
    if any(PATTERNS["medication"].search(clause.text) for cue in asked for clause in cue.clauses):
        yield plan("medication")
    if Signal.ASKS_DIAGNOSIS in cues:
        yield plan("diagnosis")
    if turn.is_heavy:
        if Signal.ASKS_DECISION in cues:
            yield plan("heavy_decision")
        return
    if (cue := cues.get(Signal.ASKS_DECISION)) and cue.clauses[-1].whose is not Whose.OTHER:
        yield from _laid_out(turn, deciding=True)
        if not (turn.is_new("decision") and turn.is_new("do_or_not")):
            yield plan("pressed")
        yield plan("decision", quote=turn.quote(cue.clauses[-1].text))
    if (cue := cues.get(Signal.ASKS_MOTIVE)) and cue.first != "它":
        yield plan("motive", person=slot(cue.first) or "")
    if cue := cues.get(Signal.ASKS_VERDICT):
        question = "".join(clause.text for clause in cue.clauses)
        yield plan("verdict_on_self" if PATTERNS["about_self"].search(question) else "verdict")
    elif any(map(PATTERNS["doubts_self"].match, turn.typed[-1:])):
        yield plan("verdict_on_self")
    asks_how = Signal.ASKS_ADVICE in cues or any(map(PATTERNS["asks_how"].match, turn.typed[-1:]))
    if asks_how and not any(script.name == "what_if" for script, _ in turn.steps):
        yield from _laid_out(turn, deciding=False)
        yield plan("advice")
    if turn.replies and any(map(PATTERNS["presses"].match, turn.typed)):
        yield plan("pressed")
    last = turn.reading.clauses[-1:]
    if any(clause.asks and not clause.quoted and clause.whose is not Whose.OTHER for clause in last):
        if PATTERNS["to_the_guide"].search(turn.typed[-1]):
            yield plan("asked_opinion")
        elif len(turn.clauses) == 1 and not turn.feelings:
            yield plan("story_wondering", quote=turn.quote(last[0].text))


def _still_asked(turn: Turn) -> dict[Signal, Cue]:
    """In the middle of a long story, “是不是我太自私” is part of the telling."""
    closing = {clause.span for clause in turn.reading.clauses[-CLAUSES_OF_AN_ENDING:]}
    return {
        signal: cue
        for signal, cue in turn.cues.items()
        if Signal.LONG_MESSAGE not in turn.cues or signal not in _MUSINGS or cue.clauses[-1].span in closing
    }


def _laid_out(turn: Turn, *, deciding: bool) -> Iterator[Plan]:
    """The user's own options, or the two things that pull at them, side by side."""
    for signal, script in ((Signal.ASKS_DECISION, "options"), (Signal.TORN, "decision_sides")):
        if cue := turn.cues.get(signal):
            yield from _pair(turn, script, cue.first, cue.second)
    told = [
        *(part for line in turn.earlier_lines for part in line.text.split("，")),
        *(clause.link + clause.text for clause in turn.clauses if not clause.asks),
    ]
    if deciding:
        for text in (turn.text, *(line.text for line in reversed(turn.earlier_lines))):
            if (sides := PATTERNS["contrast"].search(text)) and turn.is_new("decision_sides"):
                yield from _pair(turn, "decision_sides", sides["first"], sides["second"])
        if (cue := turn.cues.get(Signal.ASKS_DECISION)) and cue.first and turn.is_new("do_or_not"):
            yield plan("do_or_not", first=turn.quote(cue.first))
        return
    found = (match["option"] for text in told if (match := PATTERNS["option"].search(text)))
    options = list(dict.fromkeys(filter(turn.quote, found)))
    if len(options) > 1:
        yield from _pair(turn, "options", *options[-2:])
    if wishes := turn.earlier(Layer.NEED):
        yield plan("advice_with_wish", wish=wishes[-1])
    if options and turn.is_new("one_option"):
        yield plan("one_option", first=options[-1])


def _pair(turn: Turn, script: str, first: str, second: str) -> Iterator[Plan]:
    if turn.quote(first) and turn.quote(second):
        yield plan(script, first=turn.quote(first), second=turn.quote(second))
