"""Moves for what the user tells, in the order in which they are worth making."""

from collections.abc import Iterator
from dataclasses import replace

from agents.local.guide.feelings import feeling_plans, may_guess, several_feelings, word_offer
from agents.local.guide.heavy import heavy
from agents.local.guide.observations import observations
from agents.local.guide.phrasebook import PATTERNS, phrasebook
from agents.local.guide.plain import by_theme, plain
from agents.local.guide.plan import Plan, plan, prepared
from agents.local.guide.turn import Turn
from agents.notes import Constraint
from agents.reading import Whose, slot
from agents.vocabulary import Layer, Signal

STRONG = 1.4  # an observation this telling comes before a named feeling or a weaker signal
CLAUSES_OF_AN_ANSWER = 3
_LEADING = (
    Signal.PASTED_CHAT,
    Signal.SARCASM,
    Signal.TORN,
    Signal.UNSAID,
    Signal.MISMATCH,
    Signal.EXPECTATION,
    Signal.SHOULD,
    Signal.READS_OTHER,
    Signal.LETTING_DROP,
)
_FOLLOWING = (Signal.SELF_BLAME, Signal.WISH)
_TRAILING = (Signal.BODY, Signal.ALWAYS, Signal.COMPARISON, Signal.OTHERS_FEELING)
_ABOUT_OTHERS = ("moment", "act", "recent", "event")  # questions that someone else's words or deeds can answer


def story(turn: Turn) -> Iterator[Plan]:
    if not (turn.clauses or turn.feelings):
        return
    if turn.is_heavy:
        yield from heavy(turn)
        return
    for each in _particular(turn):
        if turn.is_new(each.script.name):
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
    """Each of these is made once on a topic."""
    found = observations(turn)
    if Signal.LONG_MESSAGE in turn.cues:  # its markers are many and mostly incidental
        yield from (replace(each, tail="feeling_noted") for score, each in found if score >= STRONG)
    if not turn.is_glad:
        yield from _signalled(turn, _LEADING)
    yield from several_feelings(turn)
    if not (turn.is_glad or turn.feelings):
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
    yield from _answer_told(turn)
    if not turn.is_glad:
        yield from _signalled(turn, _FOLLOWING)
    yield from _observed(turn, [each for score, each in found if 1 <= score < STRONG])
    for feeling in turn.feelings:
        if feeling.vague and not turn.earlier_feelings:
            yield from word_offer(turn, plan("vague", feeling=feeling.word), feeling.word)
    if not turn.is_glad:
        yield from _signalled(turn, _TRAILING)
    if not turn.earlier_lines:
        yield from by_theme(turn)
    if not turn.state.listening:
        yield from _observed(turn, [each for score, each in found if score < 1])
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
        if not (made.script.unless and made.script.unless.search(cue.clauses[0].text)):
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


def _answer_told(turn: Turn) -> Iterator[Plan]:
    """The story answers the open question that the last reply asked."""
    if turn.is_glad or turn.feelings or len(turn.clauses) > CLAUSES_OF_AN_ANSWER:
        return
    key = turn.state.question.key if turn.state.question else ""
    ask = phrasebook().questions.get(key)
    for clause in reversed(turn.clauses):
        if key not in _ABOUT_OTHERS and (clause.quoted or clause.whose is Whose.OTHER):
            continue
        names_moment = PATTERNS["names_moment"].search(clause.text)
        if names_moment or (ask and ask.when and ask.when.search(clause.link + clause.text)):
            quote = turn.quote(clause.text[names_moment.end() :] if names_moment else clause.text)
            for each in prepared("moment" if names_moment else key, "told", asks=("closure", "feeling", "wish")):
                yield replace(each, slots={"quote": quote})
