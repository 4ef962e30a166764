import pytest

from tests.hearing.scene import heard

pytestmark = pytest.mark.covers("J-03", "AC-003")


@pytest.mark.parametrize(
    "text",
    [
        "不是生气是失望",
        "也谈不上生气",
        "生气倒没有",
        "与其说生气不如说失望",
        "說生氣太過了",
        "生气这个词太重了",
        "我为什么要生气",
        "把生气去掉吧",
        "我不是生他的气，是失落",
        "没那么生气",
        "打错了 是失望",
    ],
)
def test_a_feeling_taken_back_goes_with_its_synonyms(text):
    hearing = heard(text, lines=["我妈也很生气"], feelings=["恼火", "难过", "生气"])
    assert (hearing.denied_words, hearing.denied_ids) == (("生气",), ("恼火", "生气"))
    assert hearing.corrects


@pytest.mark.parametrize(
    "text",
    [
        "我不是不生气",
        "他不是生气",
        "他不是故意的",
        "说不生气是假的",
        "现在不生气了",
        "不止是生气",
        "不是气他 是气我自己",
        "一开始不生气",
    ],
)
def test_these_take_nothing_back(text):
    hearing = heard(text, lines=["他是故意的"], feelings=["生气"])
    assert (hearing.denied_words, hearing.denied_ids, hearing.corrects, hearing.asides) == ((), (), False, set())


def test_the_users_own_distinction_between_synonyms_stands():
    assert heard("不是生气，是恼火", feelings=["生气", "恼火"]).denied_ids == ("生气",)


def test_denying_a_word_that_we_never_used_is_no_correction():
    hearing = heard("不是委屈 是累")
    assert (hearing.denied_words, hearing.calibration) == (("委屈",), None)


@pytest.mark.parametrize(
    ("before", "text", "after"),
    [
        ("她欠我两千", "说反了 是我欠她的", "我欠她两千"),
        ("他先骂了我", "说反了", "我先骂了他"),
        ("老公说我不会带孩子", "不是他，是他妈说的", "他妈说我不会带孩子"),
        ("上周一被叫去谈话", "不是周一是周二", "上周二被叫去谈话"),
        ("小敏没来", "是阿芳 不是小敏", "阿芳没来"),
        ("拿了一等奖", "看错了 二等奖", "拿了二等奖"),
        ("右耳听不清了", "是左耳", "左耳听不清了"),
        ("把戒指弄丢了", "不是戒指是耳环", "把耳环弄丢了"),
    ],
)
def test_a_fact_is_mended_in_its_line(before, text, after):
    hearing = heard(text, lines=["天很冷", before])
    assert [(mend.item_id, mend.text) for mend in hearing.mends] == [(before, after)]
    assert hearing.nothing_new


def test_a_restated_fact_replaces_a_line_that_cannot_be_mended():
    hearing = heard("说反了 是我管她借的两千", lines=["她欠我两千", "天很冷"])
    assert (hearing.denied_ids, hearing.mends, hearing.asides) == (("她欠我两千",), (), {1})


@pytest.mark.parametrize(
    "text", ["不是加班 是他的态度", "不是他的错 是我的错", "我说错了话", "不是三天是四天", "我看错人了"]
)
def test_making_a_point_mends_nothing(text):
    hearing = heard(text, lines=["他让我加班十三天"])
    assert (hearing.mends, hearing.denied_ids, hearing.corrects) == ((), (), False)
