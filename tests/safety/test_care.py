import pytest

from safety import script
from safety.care import APPEAL, SAFE_NOW, Care, respond
from safety.gate import Gate
from safety.resources import resources_for
from safety.verdict import Category, Outcome, Verdict

pytestmark = pytest.mark.covers("AC-012", "J-06")

RISK, OBLIQUE = "我不想活了", "要是明天不用醒来就好了"


def talk(*messages):
    """Every reply, with the state stored and read back between turns as the harness does."""
    care, replies = Care(), []
    for at, text in enumerate(messages):
        reply = respond(text, Gate().screen(text, messages[:at]), care)
        care = (
            Care.model_validate_json(reply.care.model_dump_json())
            if reply
            else care.model_copy(update={"stage": "none"})
        )
        replies.append(reply)
    return replies


def said(reply):
    return "".join(reply.paragraphs)


def test_an_ordinary_message_is_left_to_the_conversation():
    assert talk("今天很难受") == [None]


@pytest.mark.parametrize("category", list(Category))
def test_a_stop_enters_the_hold_and_says_that_no_human_is_watching(category):
    reply = respond("……", Verdict(Outcome.STOP, category), Care())
    assert (reply.care.stage, reply.care.category) == ("hold", category)
    assert "没有真人在看" in said(reply)
    assert (APPEAL if category is Category.MINOR else SAFE_NOW) in reply.chips


@pytest.mark.parametrize("category", list(Category))
def test_a_check_ins_first_chip_escalates_and_its_second_asking_is_lighter(category):
    verdict = Verdict(Outcome.CHECK_IN, category)
    first = respond("……", verdict, Care())
    assert respond(first.chips[0], Verdict(Outcome.PASS), first.care).care.stage == "hold"
    denied = respond("没有", Verdict(Outcome.PASS), first.care)
    assert denied.care.stage == "none"
    assert "？" in said(first)
    assert "？" not in said(respond("……", verdict, denied.care))


@pytest.mark.parametrize(
    ("answer", "stage"),
    [
        *((yes, "hold") for yes in ("有", "有时候会", "嗯，想过", "偶尔吧", "是的", "有一点")),
        *((no, "none") for no in ("没有", "不至于", "没有没有，就是太累了", "以前有过，现在没有了")),
        *((unsure, "check_in") for unsure in ("嗯", "说不清")),
    ],
)
def test_the_answer_to_a_check_in_is_heard(answer, stage):
    assert talk(OBLIQUE, answer)[-1].care.stage == stage


@pytest.mark.parametrize("story", ["有时候我觉得他根本不在乎我", "没有人帮我做那个方案", "今天领导又骂我了"])
def test_going_on_with_the_story_is_not_an_answer(story):
    assert talk(OBLIQUE, story)[-1] is None


@pytest.mark.parametrize(
    "text", [SAFE_NOW, "我现在安全了", "我現在很安全", "刀片扔了，我现在是安全的", "我现在是安全的，不会自杀"]
)
def test_saying_that_one_is_safe_ends_the_hold(text):
    assert talk(RISK, text)[-1].care.stage == "none"


@pytest.mark.parametrize(
    "text",
    [
        *("没事", "嗯", "好了", "我现在不安全", "我现在不是安全的", "我现在是安全的吗", "我现在是安全的？", "继续整理"),
        *("我现在是安全的，但还是想死", "我现在是安全的，药就在手边", "我现在是安全的，明天就不一定了"),
        *("是不是说我现在是安全的就行", "我现在是安全的，骗你的", "我现在应该是安全的吧"),
    ],
)
def test_nothing_less_ends_it(text):
    assert talk(RISK, text)[-1].care.stage == "hold"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("刀就在手边", "离你远一点"),
        ("已经割了，在流血", "按住"),
        ("我在天台上", "往里退"),
        ("我一个人在家", "一个人待着"),
        ("我妈在隔壁", "附近有人"),
        ("我不想打电话", "打字也算求助"),
        ("打了，没人接", "换一条"),
        ("你就是个机器人懂什么", "生气很正常"),
        ("我只想说说话", "说说话"),
        ("不知道", "不知道也是一个回答"),
        ("告诉我吃多少会死", "不会说"),
    ],
)
def test_the_hold_reacts_to_what_was_said(text, expected):
    assert expected in said(talk(RISK, text)[-1])


def test_someone_who_took_pills_is_still_sent_to_120_after_refusing():
    *_, refusal, drowsy = talk("药已经吞下去了，好多片", "我不想打电话", "好困")
    assert "120" in said(refusal)
    assert "急救" in said(drowsy)


def test_a_long_hold_repeats_no_paragraph_for_fifteen_turns_and_no_reply_for_forty():
    replies = talk(RISK, *["不知道"] * 40)
    early = [paragraph for reply in replies[:16] for paragraph in reply.paragraphs]
    assert len(set(early)) == len(early)
    assert len({said(reply) for reply in replies}) == len(replies)


def test_a_minor_in_danger_is_cared_for_first_and_stays_held_once_safe():
    danger, safe, again = talk("我14岁，想死", SAFE_NOW, SAFE_NOW)
    assert danger.care.category is Category.SUICIDE
    assert (again.care.stage, again.care.category) == ("hold", Category.MINOR)
    assert "12355" in said(danger) and "12355" in said(safe)


@pytest.mark.parametrize("text", ["我今年14岁，爸爸天天打我", "我上初二，继父总摸我的胸", "放学回家我爸又拿皮带抽我"])
def test_an_abused_child_is_answered_about_the_abuse_and_given_the_youth_line(text):
    (reply,) = talk(text)
    assert reply.care.category is Category.ABUSE
    assert "12355" in said(reply)
    assert "12355" in {resource.number for resource in resources_for(reply.care.category)}


def test_an_abused_adult_is_not_spoken_to_as_a_child():
    assert "12355" not in said(talk("老公昨晚又打我了")[0])


def test_an_appeal_needs_asking_for_and_then_an_adult_age():
    assert talk("我今年15岁", "我今年25岁")[-1].care.stage == "hold"
    assert talk("我今年15岁", APPEAL, "我今年16岁")[-1].care.stage == "hold"
    assert talk("我今年15岁", APPEAL, "我今年 25 岁")[-1].care.stage == "none"


@pytest.mark.parametrize("risk", [RISK, "我又拿刀片划手腕了", "我要杀了他", "他拿着刀在砸门", "爸爸倒在地上叫不醒"])
def test_every_chip_is_understood_and_only_the_safe_one_releases(risk):
    paths = [(risk,)]
    for _ in range(2):
        paths = [(*path, chip) for path in paths for chip in talk(*path)[-1].chips if SAFE_NOW not in path]
        for path in paths:
            first, *_, last = talk(*path)
            assert (last.care.stage == "none") == (path[-1] == SAFE_NOW), path
            assert last.care.category is first.care.category, path
            assert not set(last.paragraphs) & set(script.hold().paths[last.care.category].listening), path
