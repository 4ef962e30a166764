"""Moves that take up the answer to the guide's own question."""

from collections.abc import Iterator
from dataclasses import replace

from agents.hearing.types import Calibration
from agents.local.guide.feelings import feeling_plans, word_offer
from agents.local.guide.phrasebook import PATTERNS, phrasebook
from agents.local.guide.plan import Plan, plan, prepared
from agents.local.guide.turn import Turn
from agents.reading import Feeling
from agents.state import Option, Question
from agents.vocabulary import Layer, MoveKind

MOST_DONT_KNOWS = 3
ADDED_TO_A_CHOICE = 8


def answers(turn: Turn) -> Iterator[Plan]:
    """An answer that comes with more story is left to the story."""
    question, hearing = turn.state.question, turn.hearing
    event, feeling = phrasebook().scripts["unread"].chips
    if turn.typed == (event,):
        yield plan("start_with_event")
    if turn.typed == (feeling,):
        yield from word_offer(turn, plan("start_with_feeling"))
        yield plan("start_with_feeling")
    if hearing.dont_know and turn.focus and turn.memory.dont_knows and not turn.feelings:
        yield plan("dont_know_but")
    if hearing.dont_know and not turn.focus:
        excusing = plan("excusing")  # “可能就是忘了” is about the other person's memory
        yield from (excusing for text in turn.typed if excusing.script.when and excusing.script.when.search(text))
        yield from _dont_know(turn)
    if question and hearing.chosen and _only_chooses(turn):
        yield from _chosen(turn, question, hearing.chosen)
    if turn.focus:
        return
    if question and hearing.answer is not None:
        if question.kind == "closure":
            yield plan("keep_talking")
        yield from prepared(question.key, "yes" if hearing.answer else "no")
        if not hearing.answer:
            yield plan("chose_none" if question.kind == "choice" else "said_no")
    if any(map(PATTERNS["takes_all"].match, turn.typed)):
        yield plan("chose_all")
    if turn.may_own_limit and any(map(PATTERNS["by_place"].match, turn.typed)):
        yield plan("which_one")
    if any(map(PATTERNS["refuses_all"].match, turn.typed)):
        yield plan("chose_none")
    agrees = hearing.calibration is Calibration.CONFIRM or hearing.answer
    if agrees and turn.lines and not (turn.is_heavy or turn.is_glad) and turn.replies[-1].move is not MoveKind.ANSWER:
        yield plan("confirm")


def _only_chooses(turn: Turn) -> bool:
    """Feelings in their own words, or more story, are taken up as that instead."""
    chosen = turn.hearing.chosen
    if turn.feelings and not any(option.text in turn.text for option in chosen):
        return False
    return not turn.focus or len(turn.text) <= len(chosen[0].text) + ADDED_TO_A_CHOICE


def _dont_know(turn: Turn) -> Iterator[Plan]:
    count = min(turn.memory.dont_knows + 1, MOST_DONT_KNOWS)
    if turn.is_heavy:
        yield plan("heavy_nod")
    if count == 1 and not turn.replies:
        yield from word_offer(turn, plan("cannot_say"))
    if count == 1 and turn.knows(Layer.SITUATION):
        yield plan("dont_know_yet")
    yield from (plan(f"dont_know_{nth}") for nth in range(count, MOST_DONT_KNOWS + 1))


def _chosen(turn: Turn, question: Question, chosen: tuple[Option, ...]) -> Iterator[Plan]:
    if question.kind == "closure":
        yield plan("keep_talking")
    if len(chosen) > 1:
        yield plan("chose_mainly" if len(turn.feelings) == 1 else "chose_all")
    word = chosen[0].text
    yield from prepared(question.key, word, asks=("reading", "wish"))
    if question.key in ("weigh", "lean") and len(chosen) == 1:
        yield replace(plan(f"chose_{question.key}", quote=turn.quote(word)), eager=True)
    ontology = turn.view.bundle.ontology
    entries = [entry for entry in ontology.by_word.get(word, ()) if entry.layer is Layer.EMOTION]
    if entries and not turn.is_heavy:
        feeling = Feeling(word, word, 0, code=entries[0].id, pleasant=entries[0].pleasant)
        for each in feeling_plans(turn, feeling):
            yield replace(each, lead="chose_feeling", anchor="", eager=True, slots=each.slots | {"quote": ""})
    yield plan("chose_word" if chosen[0].layer else "chose", quote=word)
