"""Moves for what the user tells, in the order in which they are worth making."""

from collections.abc import Iterator
from dataclasses import replace

from agents.local.guide.feelings import feeling_plans, may_guess, several_feelings, word_offer
from agents.local.guide.observations import heavy_observations, observations
from agents.local.guide.phrasebook import PATTERNS, phrasebook
from agents.local.guide.plan import Plan, plan, prepared
from agents.local.guide.turn import Turn
from agents.notes import Constraint
from agents.reading import Clause, Whose, slot
from agents.vocabulary import Layer, Signal

STRONG = 1.4  # an observation this telling comes before a named feeling or a weaker signal
SHORT_MESSAGE = 5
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
_BY_LAYER = {Layer.MEANING: "story_meaning", Layer.RESPONSE: "story_response", Layer.NEED: "wish"}


def story(turn: Turn) -> Iterator[Plan]:
    if not (turn.clauses or turn.feelings):
        return
    if turn.is_heavy:
        yield from _heavy(turn)
        return
    for each in _particular(turn):
        if turn.is_new(each.script.name):
            yield _for_outpouring(turn, each) if Signal.LONG_MESSAGE in turn.cues else each
    yield from _general(turn)


def _for_outpouring(turn: Turn, each: Plan) -> Plan:
    """A long message gets more back: its weight, one place in it, and what the writer wants if they said so."""
    wishes = [clause.text for clause in turn.clauses if clause.layer is Layer.NEED and turn.quote(clause.text)]
    if wishes and each.script.name != "wish":
        return replace(
            each, lead="outpouring", tail="outpouring_wish", slots=each.slots | {"wish": max(wishes, key=len)}
        )
    return replace(each, lead="outpouring")


def _heavy(turn: Turn) -> Iterator[Plan]:
    found = [replace(each, anchor="") for _, each in heavy_observations(turn)]
    particular = [each for each in found if each.script.name != "loss_news"]
    if not turn.memory.heavy:
        if Signal.LONG_MESSAGE in turn.cues:
            yield from (replace(each, lead="heavy_outpouring", anchor="anchor") for each in particular)
            yield replace(plan("heavy_more"), lead="heavy_outpouring")
        yield plan("loss_news" if len(particular) < len(found) else "heavy_news")
    yield from particular
    if len(turn.feelings) > 1:
        yield plan("heavy_feelings", first=turn.feelings[-2].word, second=turn.feelings[-1].word)
    if Signal.ASKS_VERDICT in turn.cues:
        yield plan("heavy_verdict")
    if any(clause.asks for clause in turn.clauses):
        yield plan("heavy_question")
    if turn.feelings:
        yield plan("heavy_feeling")
    yield plan("heavy_more")


def _particular(turn: Turn) -> Iterator[Plan]:
    """Each of these is made once on a topic."""
    found = observations(turn)
    if Signal.LONG_MESSAGE in turn.cues:  # its markers are many and mostly incidental
        yield from (replace(each, tail="feeling_noted") for score, each in found if score >= STRONG)
    if not turn.is_glad:
        yield from _signalled(turn, _LEADING)
    yield from several_feelings(turn)
    if not (turn.is_glad or turn.feelings) and (match := PATTERNS["own_distinction"].search(turn.text)):
        yield plan("own_distinction", second=turn.quote(match["second"]))
    if not (turn.is_glad or turn.feelings):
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
        yield from _theme(turn)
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
        yield plan(signal, **slots)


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


def _general(turn: Turn) -> Iterator[Plan]:
    """For a story in which nothing particular was found."""
    focus = turn.focus
    if turn.state.listening:
        yield from _theme(turn)
        yield plan("listening")
    if turn.is_glad:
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
    yield from (each for each in _by_shape(turn, focus) if turn.is_new(each.script.name))
    if turn.theme and turn.is_new(turn.theme.name):
        yield from _theme(turn)
    if len(turn.memory.scripts) > 2 and PATTERNS["summing_up"].search(focus.text) and turn.is_new("story_summed_up"):
        yield plan("story_summed_up")
    if len(turn.earlier_lines) > 2 and turn.is_new("story_pile") and focus.layer is Layer.SITUATION:
        yield plan("story_pile")
    if turn.theme and turn.has_friction and len(turn.earlier_lines) > 2 and not turn.knows(Layer.EMOTION):
        yield from word_offer(turn, plan("unnamed"))
    if not turn.is_new("story_more"):
        yield from _theme(turn)
    if len(turn.text) <= SHORT_MESSAGE and turn.replies and turn.is_new("story_short"):
        yield plan("story_short")
    yield plan("story_more" if turn.earlier_lines else "story_opening")
    yield from _theme(turn)
    yield plan("just_ask")
    yield plan("listening")
    yield from word_offer(turn, plan("unnamed"))


def _theme(turn: Turn) -> Iterator[Plan]:
    """Never twice running: it speaks of the whole, and the user has just said something particular."""
    theme = turn.theme
    if not (theme and turn.focus) or turn.is_glad or turn.memory.scripts[-1:] == (theme.name,):
        return
    if turn.has_friction or not theme.needs_friction:
        yield Plan(theme, in_order=True, anchor="theme_anchor" if turn.earlier_lines else "")


def _by_shape(turn: Turn, focus: Clause) -> Iterator[Plan]:
    is_deed = focus.whose is Whose.USER and PATTERNS["deed"].search(focus.text)
    if is_deed and turn.earlier_lines and not turn.knows(Layer.EMOTION):
        yield plan("story_my_act")
    if focus.layer in _BY_LAYER and len(focus.text) > SHORT_MESSAGE:
        yield plan(_BY_LAYER[focus.layer])
    told = [clause for clause in turn.clauses if clause.salience and len(clause.text) > 3 and turn.quote(clause.text)]
    mine = [clause.text for clause in told if clause.whose is Whose.USER and clause.text.startswith("我")]
    theirs = [clause.text for clause in told if clause.whose is Whose.OTHER and clause.people and not clause.quoted]
    if mine and theirs:
        yield plan("story_both_sides", first=turn.quote(mine[-1]), second=turn.quote(theirs[-1]))
    if turn.knows(Layer.EMOTION) or turn.earlier_lines:
        return
    events = [turn.quote(clause.text) for clause in told if clause.layer in (Layer.SITUATION, Layer.RESPONSE)]
    if len(events) > 1 and events[-1] == turn.quote(told[-1].text):
        yield plan("story_span", first=events[0], quote=events[-1])
    if focus.text in theirs and "我" not in turn.text:
        yield plan("story_of_other")


def _answer_told(turn: Turn) -> Iterator[Plan]:
    """The story answers the open question that the last reply asked."""
    if turn.is_glad or turn.feelings or len(turn.clauses) > CLAUSES_OF_AN_ANSWER:
        return
    key = turn.state.question.key if turn.state.question else ""
    ask = phrasebook().questions.get(key)
    for clause in reversed(turn.clauses):
        names_moment = PATTERNS["names_moment"].search(clause.text)
        if names_moment or (ask and ask.when and ask.when.search(clause.link + clause.text)):
            quote = turn.quote(clause.text[names_moment.end() :] if names_moment else clause.text)
            for each in prepared("moment" if names_moment else key, "told", asks=("closure", "feeling", "wish")):
                yield replace(each, slots={"quote": quote})
