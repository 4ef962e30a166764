import pytest

from agents.state import Basis, Option, Question, Topic
from agents.vocabulary import Layer
from tests.hearing.scene import CHOICE, CLOSURE, GUESS, heard, line


def chosen(text, question):
    return [option.text for option in heard(text, question).chosen]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("后一个", ["累"]),
        ("第二个吧", ["静不下来"]),
        ("前两个", ["堵得慌", "静不下来"]),
        ("都有", ["堵得慌", "静不下来", "累"]),
        ("主要是累", ["累"]),
        ("静不下心", ["静不下来"]),
        ("不是前一个 是后一个", ["累"]),
        ("都不是", []),
        ("我妈也累", []),
        ("嗯", []),
    ],
)
def test_a_choice_is_read_against_its_options(text, options):
    assert chosen(text, CHOICE) == options


@pytest.mark.parametrize(
    "text", ["对", "是的是的", "還真是", "就是委屈", "说到点子上了", "嗯 对", "对啊我就是这么想的"]
)
def test_agreeing_takes_the_guess(text):
    assert heard(text, GUESS).calibration == "confirm"
    assert chosen(text, GUESS) == ["委屈"]


@pytest.mark.parametrize("text", ["嗯", "嗯嗯", "哦", "好的", "还好", "对方没理我", "不知道"])
def test_a_murmur_is_not_agreement(text):
    hearing = heard(text, GUESS)
    assert (hearing.calibration, hearing.chosen, hearing.denied_words) == (None, (), ())


@pytest.mark.parametrize("text", ["不是", "不太像", "不是这个意思", "你猜错了", "没有吧"])
def test_refusing_the_guess_denies_it(text):
    hearing = heard(text, GUESS)
    assert (hearing.calibration, hearing.denied_words, hearing.unresolved) == ("deny", ("委屈",), False)


def test_a_partial_yes_keeps_the_half_that_was_right():
    assert heard("有点", GUESS).calibration == "partly_confirm"
    two = Question(kind="guess", options=(Option(text="想被看见，怕出头", layer=Layer.NEED),))
    hearing = heard("前半句对", two)
    assert ([option.text for option in hearing.chosen], hearing.denied_words) == (["想被看见"], ("怕出头",))


def test_an_inference_is_agreed_to_only_if_the_reply_put_it():
    guess = line("失望", Layer.EMOTION, basis=Basis.INFERRED)
    assert heard("对", lines=[guess], reply="也许有点失望？").agreed_ids == ("失望",)
    assert heard("对", lines=[guess], reply="是昨天的事吗？").agreed_ids == ()


def test_an_objection_falls_on_inferences_or_stays_unresolved():
    guess = line("不被重视", Layer.MEANING, basis=Basis.INFERRED)
    assert heard("不是这个意思", lines=["他没回我", guess]).denied_ids == ("不被重视",)
    hearing = heard("不是这个意思", lines=["他没回我"])
    assert (hearing.denied_ids, hearing.unresolved) == ((), True)


@pytest.mark.parametrize(
    ("text", "accepts"),
    [
        ("好", True),
        ("整理一下", True),
        ("前一个", True),
        ("再说说", False),
        ("继续", False),
        ("嗯", False),
        ("对 他还骂了我", False),
    ],
)
def test_an_offer_to_finish(text, accepts):
    assert heard(text, CLOSURE).accepts_closure is accepts


def test_turning_to_a_later_topic():
    topics = (Topic(id="wedding", label="催婚", status="later"),)
    assert heard("说说催婚的事吧", topics=topics).topic_id == "wedding"
    assert heard("他从来不管催婚", topics=topics).topic_id is None
