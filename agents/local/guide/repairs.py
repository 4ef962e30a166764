"""Moves for what the user says about the last reply: corrections and requests."""

from collections.abc import Iterator
from dataclasses import replace

from agents.hearing.types import Calibration
from agents.local.guide.phrasebook import PATTERNS
from agents.local.guide.plan import Plan, plan
from agents.local.guide.questions import direct_questions
from agents.local.guide.story import story
from agents.local.guide.turn import Turn
from agents.vocabulary import MoveKind


def corrections(turn: Turn) -> Iterator[Plan]:
    hearing = turn.hearing
    if turn.state.waiting[-1].kind == "care":
        return  # what it objects to is the check-in, and that has had its answer
    if hearing.calibration is Calibration.ALREADY_ANSWERED:
        yield replace(plan("already_answered_again" if turn.focus else "already_answered"), quiet_for=2)
        yield replace(plan("already_answered"), quiet_for=2)
    if hearing.calibration is Calibration.RATHER_NOT_ANSWER:
        yield replace(plan("rather_not"), quiet_for=1)
    misread_death = turn.nobody_died and turn.memory.bereaved
    if misread_death or (turn.rebuttals and not (hearing.corrects or hearing.chosen)):
        yield from direct_questions(turn)
        yield from (replace(each, lead="missed", anchor="") for each in story(turn) if not (each.guess or each.words))
        yield replace(plan("missed_wholly"), quiet_for=1)
    if not hearing.corrects:
        if turn.replies and not turn.feelings and (match := PATTERNS["fact_corrected"].match(turn.text)):
            yield plan("fact_corrected", quote=turn.quote(match["right"]))
        return
    if hearing.unresolved and not any(map(PATTERNS["objects"].search, turn.typed)):
        return  # “我说快了” may be part of the story
    kept = [*(option.text for option in hearing.chosen if option.layer), *(each.word for each in turn.feelings)]
    denies_feeling = any(word in turn.view.bundle.ontology.by_word for word in hearing.denied_words)
    replaces_line = hearing.denied_ids and turn.view.fresh_items and not denies_feeling
    if (hearing.mends or replaces_line) and not kept:
        yield plan("mend")
    if hearing.calibration is Calibration.PARTLY_CONFIRM:
        yield plan("partly_feeling", feeling=kept[-1]) if kept else plan("partly")
    if hearing.unresolved and not turn.feelings:
        yield plan("fact_corrected") if turn.focus else plan("deny")
        yield plan("unresolved")
    withdraws = bool(hearing.denied_ids or hearing.denied_words or hearing.mends)
    if turn.focus and withdraws and not (kept or denies_feeling):
        yield plan("fact_corrected")
    if turn.focus or kept:
        for each in story(turn):
            if each.script.kind is not MoveKind.OWN_LIMIT and not (each.guess or each.words):
                yield replace(each, lead="repair" if withdraws or kept else "missed", anchor="")
        yield plan("repair_feeling", feeling=kept[-1] if kept else "")
    question = turn.state.question
    if question and question.key == "words":
        yield plan("chose_none")
    yield plan("deny" if (question and question.kind == "guess") or not hearing.denied_words else "withdrawn")


def requests(turn: Turn) -> Iterator[Plan]:
    hearing = turn.hearing
    if (hearing.listening or turn.state.listening) and any(map(PATTERNS["has_said_enough"].search, turn.typed)):
        yield replace(plan("rest"), quiet_for=2)
    if hearing.listening and turn.focus:
        yield replace(plan("listening"), lead="listen_on_briefly")
    if hearing.listening or (hearing.listening is False and not turn.focus):
        yield plan("listen_on" if hearing.listening else "listen_off")
    if hearing.preference and not turn.focus:
        yield plan(f"prefers_{hearing.preference}")
    if topic := next((topic for topic in turn.state.topics if topic.id == hearing.topic_id), None):
        yield plan("turn_to_topic", quote=topic.label)
