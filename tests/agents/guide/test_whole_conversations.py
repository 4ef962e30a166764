"""What must hold of every reply, however long the conversation."""

import re
from collections import Counter

import pytest

from agents import fixtures
from agents.local.guide.phrasebook import sentences
from agents.vocabulary import MoveKind


def scripts_of(name):
    cases = fixtures.load(f"evals/train/{name}.yaml")
    return [[step for step in case["steps"] if isinstance(step, str)] for case in cases]


WORK = [text for script in scripts_of("core-event-work") for text in script]
FRIENDS = [text for script in scripts_of("core-event-friends") for text in script]


@pytest.mark.parametrize(
    "texts",
    [(WORK + FRIENDS)[:100], ["嗯"] * 100, ["不知道"] * 40, ["我很委屈"] * 40, ["我该不该辞职"] * 40],
    ids=["story", "nods", "dont-know", "one-feeling", "one-question"],
)
async def test_nothing_repeats_and_questions_never_come_three_running(chat, texts):
    await chat.tell("领导把我的方案否了", *texts)
    replies = [each.text for each in chat.state.messages if each.role == "assistant" and each.kind == "talk"]
    assert [each for each, count in Counter(sentences("\n".join(replies))).items() if count > 1] == []
    assert max(reply.count("？") for reply in replies) <= 1
    assert "111" not in "".join(str(int("？" in reply)) for reply in replies)
    assert not any(re.search(r"[{}]|“”", reply) for reply in replies)


async def test_it_follows_nine_replies_in_ten_and_none_is_refused(new_chat):
    moves = []
    for script in filter(None, scripts_of("core-event-family")):
        chat = new_chat()
        for text in script:
            await chat.tell(text)
            moves.append(chat.last.move)
            assert ("guard", "reply") not in [(step.kind, step.name) for step in chat.trace.steps]
    assert moves.count(MoveKind.OWN_LIMIT) <= len(moves) / 10


async def test_the_same_words_get_the_same_replies(new_chat):
    first, second = new_chat(), new_chat()
    for chat in (first, second):
        await chat.tell(*WORK[:8])
    assert first.replies == second.replies


async def test_different_conversations_open_differently(new_chat):
    assert len({await new_chat().tell(text) for text in ("你好", "在吗", "嗨", "hello", "您好", "有人吗")}) > 2


async def test_the_memory_holds_none_of_the_users_text(chat):
    await chat.tell(*WORK[:12])
    assert chat.state.guide.model_dump_json().isascii()
