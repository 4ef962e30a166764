from pathlib import Path

import pytest

from agents.local.summary import compose
from agents.session import Session
from agents.spans import unquoted
from evals.probes import restating

LINES = Path(__file__).with_name("corrections.txt").read_text(encoding="utf-8").splitlines()


@pytest.mark.covers("J-03", "AC-003")
@pytest.mark.parametrize("line", [line for line in LINES if not line.startswith("#")])
async def test_what_is_taken_back_goes_and_the_rest_stays(line):
    told, _, expected = line.partition(" => ")
    session = Session(observed=False)
    for message in told.split("|"):
        reply = await session.say(message)
    draft = " / ".join(item.text for item in session.state.live_items)
    summary = "".join(unit.text for unit in compose(session.state))
    for sign, word in ((each[0], each[1:]) for each in expected.split()):
        if sign == "?":
            assert "？" not in unquoted(reply)
            assert session.state.listening
        elif sign == "+":
            assert word in draft
        else:
            assert word not in draft + summary
            assert sign == "~" or word.replace("我", "你") not in reply


async def test_a_role_cannot_restate_a_word_in_the_turn_that_takes_it_back():
    session = Session(observed=False)
    await session.say("论文被拒了，我很绝望")
    session.engine = restating("绝望")
    assert "绝望" not in await session.say("绝望也太戏剧化了，沮丧吧")
