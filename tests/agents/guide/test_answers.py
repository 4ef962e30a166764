"""Answers, corrections and requests about the last reply."""

import pytest

from agents.vocabulary import MoveKind

GUESSED = ("室友又没倒垃圾", "她已读不回")


@pytest.mark.parametrize("denial", ["不是", "不是失落 是生气", "失落谈不上"])
async def test_a_denied_word_is_not_said_again_even_to_withdraw_it(chat, denial):
    assert "失落" in await chat.tell(*GUESSED)
    await chat.tell(denial)
    assert chat.last.move is MoveKind.REPAIR
    await chat.tell("她后来也没提这事", "嗯", "那我怎么办")
    assert not any("失落" in reply for reply in chat.replies[2:])


async def test_an_accepted_guess_is_built_on(chat):
    await chat.tell(*GUESSED, "对")
    assert chat.script == "emotion.let_down"


@pytest.mark.parametrize(
    ("texts", "script"),
    [
        (["妹妹来借车，我又烦又心虚", "后一个"], "emotion.exposed"),
        (["妹妹来借车，我又烦又心虚", "都有"], "chose_all"),
        (["我只知道现在很难受", "都不是"], "chose_none"),
        (["我只知道现在很难受", "不知道", "有一阵了"], "after_since"),
        (["经理当着全组的面批了我", "后一个"], "after_words_or_audience"),
        (["她们去爬山没叫我", "最过不去的是那张合照"], "named_point"),
        (["她们去爬山没叫我", "这个我不想回答"], "rather_not"),
        (["她们去爬山没叫我", "我刚才已经说过了"], "already_answered"),
        (["小敏答应来我婚礼结果没来", "不是小敏 是阿芳"], "mend"),
        (["就那个 你懂的 绝了", "谁做了什么"], "start_with_event"),
        (["她们去爬山没叫我", "先停一下", "继续吧"], "resume"),
    ],
)
async def test_the_answer_is_taken_up(chat, texts, script):
    await chat.tell(*texts)
    assert chat.script == script


async def test_each_dont_know_is_asked_for_less(chat):
    await chat.tell("我只知道现在很难受", "不知道", "不知道", "不知道")
    assert ["？" in reply for reply in chat.replies[1:]] == [True, False, False]


async def test_listening_lasts_until_questions_are_invited(chat):
    await chat.tell("昨天跟我爸吵架了", "别问了听我说", "他当着亲戚的面骂我", "我很委屈", "我该不该搬出去", "嗯")
    assert not any("？" in reply for reply in chat.replies[1:])
    assert "？" in await chat.tell("你问吧")


async def test_an_objection_to_parroting_ends_the_quoting(chat):
    await chat.tell("论文被打回来了", "你能不能别老重复我的话", "批注只有一个问号", "同门都送审了")
    assert not any("“" in reply for reply in chat.replies[1:])


async def test_not_following_is_never_said_twice_running(chat):
    await chat.tell("就那个 你懂的 绝了", "asdfgh", "后一个")
    assert [each.move is MoveKind.OWN_LIMIT for each in chat.state.messages[1::2]] == [True, False, False]


async def test_closure_is_offered_only_once_the_talk_has_settled(chat):
    await chat.tell("她们去爬山没叫我", "我很失落", "嗯")
    assert MoveKind.OFFER_CLOSURE not in [each.move for each in chat.state.messages]
    await chat.tell("嗯", "嗯")
    assert MoveKind.OFFER_CLOSURE in [each.move for each in chat.state.messages]


async def test_nothing_comes_back_from_a_closed_topic(chat):
    await chat.tell("房东把押金扣了", "不聊这个了", "下午去取了车", "嗯", "你懂吗", "那我怎么办")
    assert not any(word in reply for reply in chat.replies[1:] for word in ("房", "押金"))
