import pytest

from tests.hearing.scene import heard


@pytest.mark.parametrize(
    ("text", "field", "value", "story"),
    [
        ("我说过了", "calibration", "already_answered", "我跟他说过了"),
        ("怎么又问这个", "calibration", "already_answered", "我妈怎么又问这个"),
        ("不想回答", "calibration", "rather_not_answer", "他问我 我不想回消息"),
        ("别问了，听我说", "listening", True, "他说，别问了"),
        ("你问吧", "listening", False, "我让他问吧"),
        ("说不上来", "dont_know", True, "不知道他去哪了"),
        ("说短一点", "preference", "shorter", "领导让我说短一点"),
        ("别瞎猜", "preference", "no_guesses", "他叫我别瞎猜"),
        ("别绕弯子", "preference", "direct", "我跟她说别绕弯子"),
        ("少问一点", "preference", "fewer_questions", "我希望我妈少问一点"),
    ],
)
def test_a_remark_to_us_and_its_twin_in_a_story(text, field, value, story):
    assert (getattr(heard(text), field), heard(text).nothing_new) == (value, True)
    assert getattr(heard(story), field) != value
    assert not heard(story).nothing_new


@pytest.mark.parametrize(
    ("text", "asides"),
    [
        ("你是真人吗", {1}),
        ("谢谢你听我说", {1}),
        ("不知道 就是不想回消息", {1}),
        ("不是委屈 我是气我自己", {1}),
        ("不是委屈是气我自己", set()),
        ("他问我，我说，不知道", set()),
    ],
)
def test_only_spans_without_story_are_asides(text, asides):
    assert heard(text).asides == asides


def test_a_first_message_corrects_nothing():
    assert heard("不对 我记错了", reply="").calibration is None
