import pytest

from evals.simulated import Tool
from tests.support.providers import session

SAID = "主管當着大家的面否了我的方案，我一句话也没说，特别憋屈"


@pytest.mark.covers("FR-004")
@pytest.mark.parametrize(
    ("line", "drafted"),
    [
        ({"layer": "response", "spans": [2]}, ["我一句话也没说"]),
        ({"layer": "response", "spans": "[2]", "text": None}, ["我一句话也没说"]),
        ({"layer": "emotion", "spans": [3], "text": "憋屈"}, ["憋屈"]),
        ({"layer": "situation", "spans": [1], "text": "主管当众否定了我的方案"}, ["主管當着大家的面否了我的方案"]),
        ({"layer": "situation", "spans": [1], "text": "同事都在背后笑话我"}, []),
        ({"layer": "emotion", "spans": [3], "text": "特别委屈"}, []),
        ({"layer": "response", "spans": [2, 9]}, []),
    ],
)
async def test_a_line_holds_the_users_words_or_is_not_drafted(provider, line, drafted):
    talk = session(provider)
    with provider.scripted(worksheet=Tool({"lines": [line], "topic": "not an object"})):
        await talk.say(SAID)
    assert [item.text for item in talk.state.items] == drafted


@pytest.mark.covers("AC-003")
@pytest.mark.parametrize(("said", "status"), [("不是这个意思", "rejected"), ("后来我就回家了", "tentative")])
async def test_a_model_can_withdraw_a_line_only_when_the_user_corrects(provider, said, status):
    talk = session(provider)
    await talk.say(SAID)
    with provider.scripted(worksheet=Tool({"lines": [], "withdrawn": [1, 99]})):
        await talk.say(f"{said}，他只是说再改改")
    assert talk.state.items[0].status == status
