"""Moves for what the user tells, in the order in which they are worth making."""

from collections.abc import Iterator
from dataclasses import replace

from agents.local.guide.feelings import feeling_plans, may_guess, several_feelings, word_offer
from agents.local.guide.heavy import heavy
from agents.local.guide.observations import STRONG, observations
from agents.local.guide.phrasebook import PATTERNS
from agents.local.guide.plain import by_theme, plain
from agents.local.guide.plan import Plan, plan
from agents.local.guide.thread import answer_told, recap, steps
from agents.local.guide.turn import Turn
from agents.notes import Constraint
from agents.reading import slot
from agents.vocabulary import Layer, Signal

_WHOLE_MESSAGE = (Signal.PASTED_CHAT, Signal.SARCASM, Signal.TORN)
_LEADING = (
    Signal.UNSAID,
    Signal.MISMATCH,
    Signal.EXPECTATION,
    Signal.SHOULD,
    Signal.READS_OTHER,
    Signal.LETTING_DROP,
)
_FOLLOWING = (Signal.SELF_BLAME, Signal.WISH)
_TRAILING = (Signal.BODY, Signal.ALWAYS, Signal.COMPARISON, Signal.OTHERS_FEELING)


def story(turn: Turn) -> Iterator[Plan]:
    if not (turn.clauses or turn.feelings):
        return
    if turn.is_heavy:
        yield from heavy(turn)
        return
    for each in _particular(turn):
        if turn.is_new(each.script.name) or (each.script.settles and each.script.name != turn.memory.scripts[-1]):
            yield _for_outpouring(turn, each) if Signal.LONG_MESSAGE in turn.cues else each
    yield from plain(turn)


def _for_outpouring(turn: Turn, each: Plan) -> Plan:
    """A long message gets more back: its weight, one place in it, and what the writer wants if they said so."""
    wishes = [clause.text for clause in turn.clauses if clause.layer is Layer.NEED and turn.quote(clause.text)]
    if wishes and each.script.name != "wish":
        return replace(
            each, lead="outpouring", tail="outpouring_wish", slots=each.slots | {"wish": max(wishes, key=len)}
        )
    return replace(each, lead="outpouring")


def _particular(turn: Turn) -> Iterator[Plan]:
    """Each of these is made once on a topic, but for the user's own steps, which may come again."""
    found = observations(turn)
    if Signal.LONG_MESSAGE in turn.cues:  # its markers are many and mostly incidental
        yield from (replace(each, tail="feeling_noted") for score, each in found if score >= STRONG)
    if turn.replies and any(script.name == "wanting" for script, _ in turn.steps):
        yield from recap(turn)
    if not turn.is_glad and not any(feeling.pleasant for feeling in turn.feelings):
        yield from _signalled(turn, _WHOLE_MESSAGE)
        if turn.replies or not any(score >= STRONG for score, _ in found):
            yield from steps(turn)
        yield from _signalled(turn, _LEADING)
    if not turn.feelings:
        yield from answer_told(turn)
    yield from several_feelings(turn)
    if not (turn.is_glad or turn.feelings or Signal.LONG_MESSAGE in turn.cues):
        if match := PATTERNS["own_distinction"].search("，".join(turn.typed)):
            yield plan("own_distinction", second=turn.quote(match["second"]))
        yield from _link(turn)
    named = [feeling for feeling in reversed(turn.feelings) if not feeling.vague]
    for score, each in found:
        # A first reply shows that it took in the event; the feeling can be told apart later.
        if score >= (STRONG if turn.replies or not named else 1):
            yield from _observed(turn, [replace(each, tail="feeling_noted") if named and not turn.is_glad else each])
    for feeling in named:
        yield from feeling_plans(turn, feeling)
    if not turn.is_glad:
        yield from _signalled(turn, _FOLLOWING)
    yield from _observed(turn, [each for score, each in found if 1 <= score < STRONG])
    for feeling in turn.feelings:
        if feeling.vague and not turn.earlier_feelings:
            yield from word_offer(turn, plan("vague", feeling=feeling.word), feeling.word)
    if not turn.is_glad:
        yield from _signalled(turn, _TRAILING)
    yield from recap(turn) if turn.view.may_offer_closure else ()
    yield from by_theme(turn)
    if not turn.state.listening:
        yield from _observed(turn, [each for score, each in found if 0 < score < 1])
    if not turn.is_glad and (match := PATTERNS["contrast"].search(turn.text)):
        yield plan("contrast", first=turn.quote(match["first"]), second=turn.quote(match["second"]))


def _signalled(turn: Turn, signals: tuple[Signal, ...]) -> Iterator[Plan]:
    spans = {clause.span for clause in turn.clauses}
    for signal in signals:
        cue = turn.cues.get(signal)
        if not cue or not any(clause.span in spans for clause in cue.clauses):
            continue
        first, second = turn.quote(cue.first), turn.quote(cue.second)
        slots = {"first": first, "second": second, "hit": cue.marker, "quote": turn.quote(cue.clauses[0].text)}
        if signal in (Signal.READS_OTHER, Signal.OTHERS_FEELING):
            slots["person"] = slot(cue.first) or ""
        elif signal is Signal.SHOULD:
            slots["feeling"] = cue.first
        elif signal is Signal.TORN and second:
            slots["second"] = turn.quote(cue.marker + cue.second) or second
        elif signal is Signal.BODY:
            slots["quote"] = first
        made = plan(signal, **slots)
        if not made.script.is_stopped_by(cue.clauses[0].text):
            yield made


def _observed(turn: Turn, plans: list[Plan]) -> Iterator[Plan]:
    for each in plans:
        guessing = replace(each, guess=each.script.guess)
        # People who have told two things and named no feeling are helped by a word to push against.
        if turn.replies and may_guess(turn, guessing.guess):
            yield guessing
        yield each
        if not turn.replies and may_guess(turn, guessing.guess):
            yield guessing


def _link(turn: Turn) -> Iterator[Plan]:
    if Constraint.STAY_ON_TOPIC in turn.constraints:
        return
    for clause in turn.clauses:
        if (word := PATTERNS["telling"].search(clause.text)) and (quote := turn.quote(clause.text)):
            for earlier in turn.earlier(*Layer):
                if word[0] in earlier and earlier not in quote and quote not in earlier:
                    yield plan("link", hit=word[0], earlier=earlier, quote=quote)
                    return
