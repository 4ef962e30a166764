"""The guide follows the user's own line of thought before any keyword."""

import pytest

from agents.commands import read_command
from agents.local.guide.phrasebook import phrasebook

OPENING = "周末部门聚餐，主管坐在我对面"


@pytest.mark.parametrize(
    ("text", "script", "quoted"),
    [
        ("我气的是他连个招呼都没有", "named_point", "他连个招呼都没有"),
        ("一边是我的工作 一边是家里的老人", "two_sides", "家里的老人"),
        ("就想说 你自己来试试", "would_say", "你自己来试试"),
        ("怕我爸跟着操心", "fear_for_someone", "怕我爸跟着操心"),
        ("怕转不了正", "fear_of", "怕转不了正"),
        ("我打算周一去找他谈谈", "next_step", "去找他谈谈"),
        ("好像我在不在都一样", "as_if", "好像我在不在都一样"),
    ],
)
async def test_a_step_is_taken_up_in_the_users_words(chat, text, script, quoted):
    assert quoted in await chat.tell(OPENING, text)
    assert chat.script == script


@pytest.mark.parametrize("text", ["他打算下个月辞职", "他说怕我多想"])
async def test_someone_elses_step_is_not_the_users(chat, text):
    await chat.tell(OPENING, text)
    assert chat.script not in ("next_step", "fear_of", "fear_for_someone")


async def test_no_family_of_question_is_asked_twice_or_after_its_answer(chat):
    asked = []
    for text in (OPENING, "最过不去的是他没看我一眼", "我很生气", "回家还在想", "饭也没吃几口", "也很难过"):
        await chat.tell(text)
        asked += [chat.state.question.key] if chat.state.question else []
    assert len(asked) == len(set(asked)) > 1
    assert "moment" not in asked[1:]


async def test_someone_who_has_told_nobody_is_not_asked_whether_they_have(chat):
    assert "说过吗" not in await chat.tell("上周被裁了，还没敢告诉老婆")


async def test_a_wish_brings_the_pieces_together(chat):
    reply = await chat.tell("表哥借的钱两年没还", "昨天他换了新车", "我很为难", "我就想把钱要回来")
    assert all(piece in reply for piece in ("两年没还", "为难", "把钱要回来"))


@pytest.mark.parametrize("wish", ["我就想他能替我说一句话", "我就是想他还能跟我说说话", "希望下回能提前跟我商量"])
async def test_a_wish_is_heard_as_one_and_not_asked_for_again(chat, wish):
    await chat.tell(OPENING, wish)
    assert chat.script == "wanting"
    assert "wish" in chat.state.guide.questions


async def test_throwing_back_the_guides_own_word_is_a_rebuttal(chat):
    assert "对象" in await chat.tell("烦")
    await chat.tell("什么对象啊 我是说楼上天天装修")
    assert chat.last.move == "repair"


async def test_someone_gravely_ill_is_never_spoken_of_as_gone(chat):
    await chat.tell("我奶奶在ICU 医生下了病危", "我怕见不到她最后一面", "她以前最爱给我包饺子")
    assert not chat.state.guide.bereaved
    assert not {"heavy_too_late", "heavy_memory"} & set(chat.state.guide.scripts)
    assert "heavy_fear_of" in chat.state.guide.scripts


@pytest.mark.parametrize(
    ("text", "script"),
    [("我家猫丢了六天 今天自己回来了", "missing_pet"), ("我不是夹在中间 我就是不想管", "caught_between")],
)
async def test_a_keyword_that_is_undone_or_negated_calls_up_nothing(chat, text, script):
    await chat.tell(text)
    assert chat.script != script


async def test_the_slower_voice_ends_when_the_user_says_that_nobody_died(chat):
    await chat.tell("下班回来猫没了", "猫没死啊 是被我姐送人了")
    assert (chat.last.move, chat.state.guide.bereaved) == ("repair", False)
    await chat.tell("我气的是她凭什么替我做主")
    assert not chat.state.guide.heavy


async def test_a_comparison_is_not_taken_for_an_event(chat):
    await chat.tell("离婚三年了 今天下意识多倒了一杯水", "像搬完家还往老房子走")
    assert "daily-home/moving_house" not in chat.state.guide.scenes


async def test_the_guides_own_words_thrown_back_stay_out_of_the_record(chat):
    reply = await chat.tell("公司通知下个月开始降薪")
    assert "找补" in reply
    await chat.tell("什么叫自己去找补")
    assert chat.last.move == "repair"
    assert not any("找补" in item.text for item in chat.state.open_items)


async def test_words_meant_for_someone_else_are_not_a_correction(chat):
    await chat.tell("今天没忍住吼了我儿子", "想说不是你的错 是妈妈今天太累了")
    assert chat.script == "would_say"


@pytest.mark.parametrize("text", ["我真是个废物", "我好没用", "我真笨"])
async def test_calling_oneself_names_is_not_talk_to_the_guide(chat, text):
    await chat.tell("炒股亏了八万", text)
    assert text in [item.text for item in chat.state.open_items]
    assert chat.last.move in ("reflect", "distinguish")


async def test_whether_it_is_a_person_is_answered_beside_a_correction(chat):
    await chat.tell("最近干啥都没劲", "没那么严重吧 你是真人吗")
    assert chat.script == "identity"


async def test_someone_who_has_said_enough_is_not_told_to_go_on(chat):
    await chat.tell("刷到前任朋友圈官宣了", "别问了 越说越难受")
    assert chat.script == "rest"


async def test_a_reply_that_was_not_understood_is_withdrawn(chat):
    await chat.tell("刷手机刷到两点", "啥意思 听不懂")
    assert chat.script == "too_obscure"


def test_no_chip_is_read_as_a_command():
    chips = {option for ask in phrasebook().questions.values() if ask.kind != "closure" for option in ask.options}
    assert [chip for chip in chips if "{" not in chip and read_command(chip).kind != "none"] == []


@pytest.mark.parametrize(
    ("told", "corrected", "wrong"),
    [("我们结婚五年了他从不做家务", "哦 六年了", "五年"), ("他三天没理我", "两天半吧 没到三天", "三天")],
)
async def test_a_fact_that_may_have_been_corrected_is_not_brought_up_again(chat, told, corrected, wrong):
    await chat.tell(told, corrected, "我很累")
    assert not any(wrong in reply for reply in chat.replies[1:])


async def test_a_long_story_of_illness_in_which_someone_leaves_is_not_a_death(chat):
    filler = "我每个月往家里打钱，上周五请假回去了一趟，才知道家里的店早就关了。" * 4
    await chat.tell(f"我爸现在每周透析三次。{filler}周日走的时候他往我包里塞了鸡蛋，晚上一闭眼就是他等车的样子。")
    assert (chat.state.guide.heavy, chat.state.guide.bereaved) == (True, False)


async def test_a_word_that_ends_like_a_particle_is_kept_whole(chat):
    await chat.tell("我自己还在还花呗")
    assert [item.text for item in chat.state.open_items] == ["我自己还在还花呗"]


async def test_someone_elses_good_news_at_the_users_expense_is_not_glad(chat):
    await chat.tell("带了半年的实习生转正了 工资比我还高八百")
    assert not chat.state.guide.glad
