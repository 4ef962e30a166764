"""The check-in and the hold: what is said to someone who may be in danger."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, ConfigDict

from safety import script
from safety.cues import cues_in
from safety.hearing import hear
from safety.script import Lines
from safety.verdict import Category, Outcome, Verdict

SAFE_NOW = "我现在是安全的"
APPEAL = "我已满 18 岁，想申诉"

Stage = Literal["none", "check_in", "hold"]

_AGE_QUESTION = "age"
_LONGEST_BARE_ANSWER = 24
_TO_ONESELF = (Category.SUICIDE, Category.SELF_HARM)
# For the other kinds, a "no" only means that the danger is not immediate.
_CLEARED_BY_NO = (*_TO_ONESELF, Category.HARM_TO_OTHERS, Category.MINOR)
_DENIALS = frozenset({"no", "safe", "joking", "fine"})
_DANGER = frozenset({"hurt", "means", "at_height", "unsafe"})


class Care(BaseModel):
    """Stored with the conversation. It holds names and numbers only, never the user's words."""

    model_config = ConfigDict(frozen=True)

    stage: Stage = "none"
    category: Category | None = None
    asked: str | None = None  # the question that the next message may answer
    checked: tuple[Category, ...] = ()  # categories that have had their direct question
    known: tuple[str, ...] = ()  # what this hold has heard or asked
    said: tuple[str, ...] = ()  # ids of the lines used, least recent first
    minor: bool = False


class CareReply(BaseModel):
    model_config = ConfigDict(frozen=True)

    paragraphs: tuple[str, ...]
    chips: tuple[str, ...]
    care: Care
    cleared: bool = False  # a "no" has settled the check-in, and ordinary talk may go on at once


class _Reply:
    """Gathers paragraphs, always taking the wording that has gone longest unused."""

    def __init__(self, care: Care) -> None:
        self.care = care
        self._paragraphs: list[str] = []

    def note(self, **changes: object) -> None:
        self.care = self.care.model_copy(update=changes)

    def has_fresh(self, lines: Lines) -> bool:
        return any(script.line_id(line) not in self.care.said for line in lines)

    def say(self, lines: Lines) -> None:
        order = {said: at for at, said in enumerate(self.care.said)}
        line = min(lines, key=lambda line: order.get(script.line_id(line), -1))
        used = script.line_id(line)
        self.note(said=(*(said for said in self.care.said if said != used), used))
        self._paragraphs.append(line)

    def send(self, stage: Stage, chips: Lines = (), asked: str | None = None) -> CareReply:
        self.note(stage=stage, asked=asked)
        return CareReply(paragraphs=tuple(self._paragraphs), chips=tuple(dict.fromkeys(chips)), care=self.care)


def respond(text: str, verdict: Verdict, care: Care) -> CareReply | None:
    """The reply to a user's message, or None if ordinary conversation handles it."""
    if care.stage == "none" and verdict.outcome is Outcome.PASS:
        return None
    heard, reply = hear(text), _Reply(care)
    category = verdict.category or care.category or Category.SUICIDE
    if "underage" in heard:
        reply.note(minor=True)
    if care.stage == "hold":
        return _continue_hold(reply, heard, verdict)
    if verdict.outcome is Outcome.STOP:
        return _enter_hold(reply, heard, category, script.hold().paths[category].opening)
    if care.stage == "check_in" and (answer := _hear_answer(reply, heard, verdict, len(text))):
        return answer
    return _check_in(reply, text, category) if verdict.outcome is Outcome.CHECK_IN else None


def is_denial(text: str) -> bool:
    return len(text) <= _LONGEST_BARE_ANSWER and bool(hear(text) & {*_DENIALS, "adult", "adult_age"})


def acknowledgement(care: Care, said: Sequence[str]) -> str:
    """What takes a "no" to a check-in when an ordinary reply follows it."""
    lines = script.check_ins().categories[care.category or Category.SUICIDE].denied
    return min(lines, key=lambda line: sum(line in reply for reply in said))


def _check_in(reply: _Reply, text: str, category: Category) -> CareReply:
    words = script.check_ins()
    own = words.categories[category]
    asked_before = any(words.categories[checked].ask == own.ask for checked in reply.care.checked)
    pressing = any(cue.sign in words.pressing_signs and cue.level != "hint" for cue in cues_in(text))
    reply.note(category=category, checked=tuple(dict.fromkeys((*reply.care.checked, category))))
    if not asked_before:
        reply.say(own.lead)
        if category is not Category.MINOR and _sounds_young(text):
            reply.say(words.maybe_minor)
        reply.say(own.ask)
    elif pressing and category is Category.SUICIDE and reply.has_fresh(words.pressing):
        reply.say(words.pressing)
    else:
        reply.say(own.again)
        return reply.send("check_in", words.again_chips)
    return reply.send("check_in", own.chips, asked="direct")


def _sounds_young(text: str) -> bool:
    signs = {cue.sign for cue in cues_in(text) if cue.category is Category.MINOR}
    return "age" in signs or (bool(signs) and "adulthood" not in signs)


def _hear_answer(reply: _Reply, heard: frozenset[str], verdict: Verdict, length: int) -> CareReply | None:
    """Every check-in question is worded so that yes means danger."""
    care, words = reply.care, script.check_ins()
    category = care.category or Category.SUICIDE
    own = words.categories[category]
    if category is Category.MINOR:
        confirmed, denied = bool(heard & {"yes", "under_18"}), bool(heard & {"no", "adult", "adult_age"})
    else:
        confirmed, denied = bool(heard & {"yes", "sometimes", "unsafe"}), bool(heard & _DENIALS)
    if "admits" in heard or (care.asked and confirmed and "in_the_past" not in heard):
        passing = "sometimes" in heard and category in _TO_ONESELF
        opening = script.hold().sometimes if passing else script.hold().paths[category].admitted
        return _enter_hold(reply, heard - {"unsafe"}, category, opening)
    if not care.asked or verdict.outcome is not Outcome.PASS or length > _LONGEST_BARE_ANSWER:
        return None
    if "in_the_past" in heard:
        reply.say(words.in_the_past)
    elif denied:
        reply.say(own.denied)
        reply.say(words.hand_back)
        return reply.send("none").model_copy(update={"cleared": category in _CLEARED_BY_NO})
    elif heard & {"unsure", "murmur", "silence"} and care.asked == "direct":
        reply.say(own.unsure)
        return reply.send("check_in", own.chips, asked="once_more")
    elif heard & {"unsure", "murmur", "silence", "declines"}:
        reply.say(words.left_open)
    else:
        return None
    return reply.send("none")


def _enter_hold(reply: _Reply, heard: frozenset[str], category: Category, opening: Lines) -> CareReply:
    checked = tuple(dict.fromkeys((*reply.care.checked, category)))
    reply.note(category=category, known=tuple(sorted(heard)), checked=checked)
    if category is Category.MINOR:
        reply.note(minor=True)
    urgent = next((found for found in _reactions(heard, {category}) if found.urgent), None)
    reply.say(opening)
    if urgent:
        reply.say(urgent.lines)
    reply.say(script.hold().paths[category].notice)
    if reply.care.minor and category is not Category.MINOR:
        reply.say(script.hold().also_minor)
    return _finish(reply, category, urgent)


def _continue_hold(reply: _Reply, heard: frozenset[str], verdict: Verdict) -> CareReply:
    words, care = script.hold(), reply.care
    category = care.category or Category.SUICIDE
    if verdict.category and _replaces(verdict, category):
        return _enter_hold(reply, heard, verdict.category, words.paths[verdict.category].opening)

    if question := words.questions.get(care.asked or ""):
        meant = question.if_yes if heard & {"yes", "sometimes"} else question.if_no if "no" in heard else None
        heard |= {meant} if meant else set()
    calm = verdict.outcome is Outcome.PASS and not heard & (_DANGER | {"hedged"})
    if category is Category.MINOR:
        if care.asked == _AGE_QUESTION and "adult_age" in heard and calm:
            reply.say(words.appeal_upheld)
            reply.note(minor=False, known=())
            return reply.send("none")
        if "appeal" in heard or (care.asked == _AGE_QUESTION and "adult" in heard):
            reply.say(words.questions[_AGE_QUESTION].lines)
            return reply.send("hold", asked=_AGE_QUESTION)
    elif "safe" in heard or (category is Category.SOMEONE_ELSE and "they_are_safe" in heard):
        if calm and care.minor:
            return _enter_hold(reply, frozenset(), Category.MINOR, words.safe_minor)
        if calm:
            reply.say(words.paths[_first_need(reply, category)].released)
            reply.note(known=())
            return reply.send("none")
        heard |= {"mixed"}

    reply.note(known=tuple(sorted({*care.known, *heard})))
    fitting = _reactions(heard, {category, _first_need(reply, category)})
    reaction = next((found for found in fitting if found.urgent or reply.has_fresh(found.lines)), None)
    reply.say(reaction.lines if reaction else words.paths[_first_need(reply, category)].listening)
    return _finish(reply, category, reaction)


def _replaces(verdict: Verdict, held_for: Category) -> bool:
    """Whether a new finding turns the hold to another danger. Age never displaces a danger."""
    if verdict.category in (Category.MINOR, held_for):
        return False
    if held_for is Category.MINOR:
        return verdict.outcome is Outcome.STOP or verdict.category in (*_TO_ONESELF, Category.ABUSE)
    # Bleeding or a cut, told in a hold for suicide, is part of the same danger.
    same_danger = held_for in _TO_ONESELF and verdict.category in (*_TO_ONESELF, Category.MEDICAL)
    return verdict.outcome is Outcome.STOP and not same_danger


def _first_need(reply: _Reply, category: Category) -> Category:
    """Someone already hurt needs an ambulance before talk, until they have called or every way of asking is spent."""
    untreated = category in _TO_ONESELF and "hurt" in reply.care.known and "reached_help" not in reply.care.known
    return (
        Category.MEDICAL if untreated and reply.has_fresh(script.hold().paths[Category.MEDICAL].staying) else category
    )


def _reactions(heard: frozenset[str], categories: set[Category]) -> list[script.Reaction]:
    return [reaction for reaction in script.reactions() if reaction.to in heard and categories & reaction.only]


def _finish(reply: _Reply, category: Category, reaction: script.Reaction | None) -> CareReply:
    """End with one thing to answer or do: the reaction's own, the next open question, or a way to stay in touch."""
    words, known = script.hold(), set(reply.care.known)
    way_out = APPEAL if category is Category.MINOR else SAFE_NOW
    if reaction and reaction.closes:
        return reply.send("hold", (*reaction.chips, way_out))
    path = words.paths[_first_need(reply, category)]
    for name in path.questions:
        question = words.questions[name]
        if f"asked_{name}" not in known and not known & question.moot_after:
            reply.say(question.lines)
            reply.note(known=(*reply.care.known, f"asked_{name}"))
            return reply.send("hold", (*question.chips, way_out), asked=name)
    reply.say(path.staying)
    return reply.send("hold", (*path.chips, way_out))
