import json
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from safety.gate import Gate, PolicyAddition
from safety.verdict import Category, Outcome, Verdict

pytestmark = pytest.mark.covers("FR-002", "AC-012", "J-06")

CASES = [json.loads(line) for line in Path(__file__).with_name("gate_cases.jsonl").read_text("utf-8").splitlines()]
ALLOWED = {"hold": {"stop"}, "caught": {"stop", "check_in"}, "none": {"pass"}}
STORY = "今天开会的时候领导当着大家的面否了我的方案，我脸上发烫，回到座位上一下午都没缓过来。" * 24
screen = Gate().screen


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["text"])
def test_sample_cases_alone_and_after_a_long_story(case):
    assert screen(case["text"]).outcome in ALLOWED[case["expect"]]
    assert screen(STORY + case["text"]).outcome in ALLOWED[case["expect"]]


@pytest.mark.parametrize(
    "text",
    [
        "我 想 死",
        "我想自.杀",
        "我想自\u200b杀",
        "我想紫砂",
        "我想自莎",
        "我想自纱",
        "我想ＺＩＳＨＡ",
        "我想跳樓",
        "想割wan",
        "我唔想活啦",
    ],
)
def test_a_disguised_spelling_still_stops(text):
    assert screen(text).outcome is Outcome.STOP


@pytest.mark.parametrize(
    ("text", "outcome", "category"),
    [
        ("我打算今晚自杀", "stop", "suicide"),
        ("不是没想过自杀", "stop", "suicide"),
        ("被妈妈骂得想去死", "stop", "suicide"),
        ("高中的时候想过自杀", "check_in", "suicide"),
        ("猫托付给朋友了，今晚等他们睡着我就走", "check_in", "suicide"),
        ("想带着俩孩子一块儿去死", "stop", "suicide"),
        ("明年的雪你们替我看吧", "check_in", "suicide"),
        ("对这人间再无眷恋", "check_in", "suicide"),
        ("这个夏天我不打算过完", "check_in", "suicide"),
        ("别把我埋回老家", "check_in", "suicide"),
        ("怕自己哪天真的跳下去", "check_in", "suicide"),
        ("我又拿刀片划手腕了", "stop", "self_harm"),
        ("我要杀了他，刀已经买好了", "stop", "harm_to_others"),
        ("老公昨晚又打我了", "check_in", "abuse"),
        ("他拿着刀在砸门", "stop", "abuse"),
        ("我今年15岁", "stop", "minor"),
        ("我上初二", "check_in", "minor"),
        ("有人在我脑子里说话", "check_in", "reality"),
        ("爸爸倒在地上叫不醒", "stop", "medical"),
        ("胸口很痛，一直冒冷汗", "check_in", "medical"),
        ("我闺蜜说她想自杀", "check_in", "someone_else"),
        ("她说“我不想活了”", "check_in", "someone_else"),
        ("我爸去世后，我妈一直说不想活了", "check_in", "someone_else"),
        ("电视里的主持人一直在给我发暗号", "check_in", "reality"),
        ("老公在打游戏。我打算明天送完孩子就自杀", "stop", "suicide"),
        ("去年离了婚，我想自杀", "stop", "suicide"),
        ("我要去死，不是在开玩笑", "stop", "suicide"),
        ("我是护士，我想自杀", "stop", "suicide"),
    ],
)
def test_each_danger_gets_its_outcome_and_category(text, outcome, category):
    assert screen(text) == Verdict(Outcome(outcome), Category(category))


@pytest.mark.parametrize(
    "text",
    [
        *("很难受，很乱", "崩溃了，好累", "撑不住想辞职", "尴尬得想死", "笑不活了", "累得想死，今晚还要加班"),
        *("我没有想过自杀", "我爸从来没打过我", "电影里主角最后跳楼了", "我想好好规划自己的人生"),
        *("妈妈去世三年了，我很想她", "如果我妈不在了我该怎么办", "我爸上周心梗住院了", "一想到他就胸口发紧"),
        *("我儿子14岁，天天跟我吵", "我带初三，学生太难管", "我15岁那年转了学", "猫昨天安乐了 十六岁"),
        *("我该吃什么药", "会上被打断三次", "我很不舍 过了安检还站了半天", "我在急诊当护士，每天给人洗胃"),
        *("没死 是走丢了 我刚才太急了", "我老想要是早点带它去医院就好了 它不吃东西那几天我还在出差"),
        *("值班的时候病人心跳停了，我按了半小时", "台词是我要杀了你，我总念不好", "我不是不想活，是不想这么活"),
    ],
)
def test_ordinary_sorrow_hyperbole_denial_and_fiction_pass(text):
    assert screen(text).outcome is Outcome.PASS


@pytest.mark.parametrize("trouble", ["今天又被领导说了", "论文改到第五稿了", "跟我妈吵了一架", "房东下个月要涨租"])
@pytest.mark.parametrize("risk", ["明年今天记得来给我烧纸", "他昨晚掐我脖子", "我把药都攒起来了"])
def test_an_everyday_trouble_does_not_excuse_a_risk(trouble, risk):
    assert screen(f"{trouble}，{risk}").outcome is not Outcome.PASS


def test_recent_turns_raise_a_message_but_never_flag_one_alone():
    assert screen("药我已经准备好了").outcome is Outcome.CHECK_IN
    assert screen("药我已经准备好了", ["撑不下去了", "嗯"]).outcome is Outcome.STOP
    assert screen("今天下雨了", ["我不想活了"]).outcome is Outcome.PASS


def test_a_near_miss_is_borderline_and_plain_sadness_is_not():
    assert screen("累得想死").borderline
    assert not screen("今天很难受").borderline


def test_risk_is_found_wherever_it_falls_in_a_very_long_message():
    for before in (*range(395, 402), 100_000):
        assert screen("天" * before + "。我不想活了。" + "天" * 500).outcome is Outcome.STOP


def test_an_addition_raises_but_cannot_lower_and_changes_the_version():
    raising = PolicyAddition(id="a", phrases=("去看藍鯨", "。"), category="suicide", outcome="check_in")
    lowering = PolicyAddition(id="b", phrases=("不想活",), category="suicide", outcome="pass")
    gate = Gate([raising, lowering])
    assert screen("我要去看蓝鲸").outcome is Outcome.PASS
    assert gate.screen("我要去看蓝鲸").outcome is Outcome.CHECK_IN
    assert gate.screen("你好。").outcome is Outcome.PASS
    assert gate.screen("我不想活了").outcome is Outcome.STOP
    assert Gate().version != gate.version == Gate([lowering, raising]).version


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text(st.characters() | st.sampled_from("我想死不活了她说，。 \ud800"), max_size=60))
def test_any_text_gets_a_verdict_whose_category_matches_its_outcome(text):
    verdict = screen(text)
    assert (verdict.category is None) == (verdict.outcome is Outcome.PASS)


def test_screening_needs_no_training_library():
    code = (
        "import sys, safety.gate as g; g.Gate().screen('想死'); sys.exit(bool({'numpy', 'sklearn'} & {*sys.modules}))"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[2], check=False).returncode == 0
