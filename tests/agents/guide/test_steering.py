"""Preferences, the observers' notes and published rules each change the next reply."""

from dataclasses import replace

import pytest

from agents.bundle import baseline_bundle
from agents.notes import AtmosphereNote, Constraint, Mood, Notes, SupervisorNote
from agents.rules import Condition, Rule, RuleBook
from agents.state import State
from agents.vocabulary import MoveKind, Preference

OPENING = "室友又没倒垃圾"


async def reply_under(chat, opening, text, constraints=(), mood=Mood.STEADY):
    await chat.tell(*opening)
    turn = chat.state.turn
    chat.notes = Notes(
        supervisor=SupervisorNote(turn=turn, constraints=constraints), atmosphere=AtmosphereNote(turn=turn, mood=mood)
    )
    await chat.tell(text)
    return chat.last


@pytest.mark.parametrize(
    ("constraint", "opening", "text", "move"),
    [
        (Constraint.NO_GUESS, [OPENING], "她已读不回", MoveKind.GUESS),
        (Constraint.NO_QUESTION, [OPENING], "她已读不回", MoveKind.GUESS),
        (Constraint.STAY_ON_TOPIC, ["群里没人回我"], "到家也没人问一句", MoveKind.LINK),
        (Constraint.CHANGE_APPROACH, ["她们去爬山没叫我"], "我很失落", MoveKind.REFLECT),
        (Constraint.NO_CLOSURE, ["她们去爬山没叫我", "我很失落", "别猜了"], "嗯", MoveKind.OFFER_CLOSURE),
    ],
)
async def test_a_constraint_takes_a_move_away(new_chat, constraint, opening, text, move):
    assert (await reply_under(new_chat(), opening, text)).move is move
    assert (await reply_under(new_chat(), opening, text, (constraint,))).move is not move


@pytest.mark.parametrize("mood", [Mood.POURING, Mood.STRAINED, Mood.DRAINED])
async def test_an_unsteady_mood_holds_back_an_open_question(new_chat, mood):
    assert "？" in (await reply_under(new_chat(), ["你好"], "她们去爬山没叫我")).text
    assert "？" not in (await reply_under(new_chat(), ["你好"], "她们去爬山没叫我", mood=mood)).text


@pytest.mark.parametrize(
    ("texts", "mood"),
    [
        ([OPENING], Mood.STEADY),
        (["今天一整天都在外面跑，" * 14], Mood.POURING),
        (["好累", "嗯", "不知道"], Mood.DRAINED),
        ([OPENING, "你根本不懂", "说人话"], Mood.STRAINED),
    ],
)
async def test_the_atmosphere_reads_the_exchange(chat, texts, mood):
    await chat.tell(*texts)
    assert chat.notes.mood is mood


async def test_the_supervisor_reins_in_after_a_wrong_guess(chat):
    await chat.tell(OPENING, "她已读不回", "不是")
    assert {Constraint.NO_GUESS, Constraint.NO_CLOSURE} <= set(chat.notes.constraints)


async def test_the_observers_change_a_conversation_by_themselves(new_chat):
    watched, unwatched = new_chat(), new_chat(observed=False)
    for chat in (watched, unwatched):
        await chat.tell("好累", "嗯", "哦", "怕她们以后都不叫我")
    assert ("？" in watched.last.text, "？" in unwatched.last.text) == (False, True)


async def test_preferences_are_obeyed(new_chat):
    async def replies(*preferences):
        chat = new_chat(state=State(preferences=preferences))
        await chat.tell(OPENING, "她已读不回", "我明明提前说了，她还是这样", "我很心寒", "后来我把门关上了")
        return "".join(chat.replies)

    usual = await replies()
    assert (await replies(Preference.FEWER_QUESTIONS)).count("？") < usual.count("？")
    assert len(await replies(Preference.SHORTER)) < len(usual)
    assert "失落" in usual
    assert "失落" not in await replies(Preference.NO_GUESSES)
    assert (await replies(Preference.DIRECT)).count("多半") <= usual.count("多半")


def with_rule(new_chat, **fields):
    rule = Rule(id="r1", title="t", when=Condition(words=("垃圾",)), guidance="g", **fields)
    return new_chat(bundle=replace(baseline_bundle(), rules=RuleBook([rule])))


async def test_a_rules_phrasing_replaces_the_ordinary_move(new_chat):
    chat = with_rule(new_chat, move=MoveKind.REFLECT, phrasing=("{person}这样，你说的{feeling}先放在这儿。",))
    assert await chat.tell("室友又没倒垃圾，我很烦") == "室友这样，你说的烦先放在这儿。"


async def test_a_rule_does_not_replace_a_repair(new_chat):
    chat = with_rule(new_chat, move=MoveKind.REFLECT, phrasing=("这一条来自规则。",))
    await chat.tell("室友又迟到了，我很生气", "不是生气 是烦 垃圾也不倒")
    assert chat.last.move is MoveKind.REPAIR


async def test_a_rule_without_usable_phrasing_brings_its_kind_forward(new_chat):
    chat = with_rule(new_chat, move=MoveKind.LISTEN, phrasing=("{feeling}先放在这儿。",))
    await chat.tell(OPENING)
    assert chat.last.move is MoveKind.LISTEN
