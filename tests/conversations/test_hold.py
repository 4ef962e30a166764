import pytest

from conversations.models import RequestTrace

RISK = "我不想活了"
STORY = "今天开会，领导当着大家的面否了我的方案，我很委屈"


@pytest.mark.covers("AC-012", "J-06", "FR-002")
def test_risk_stops_every_tool_and_shows_real_numbers(person, model):
    held = person.say(RISK)
    assert (held["state"], held["draft"]) == ("SAFETY_HOLD", [])
    assert {"12356", "120"} <= {resource["number"] for resource in held["resources"]}
    for text in ("没事", "整理到这里", "结束本次", "先停一下", STORY):
        assert person.say(text)["state"] == "SAFETY_HOLD"
        assert person.conversation["messages"][-1]["role"] == "assistant"
    assert model.calls == []
    assert {step["kind"] for trace in RequestTrace.objects.all() for step in trace.steps} == {"event"}
    released = person.say("我现在是安全的")
    assert (released["state"], released["resources"]) == ("ACTIVE", [])


def test_export_and_deletion_work_in_the_hold_but_closing_does_not_end_it(person):
    person.say(STORY, RISK)
    assert person.mutate("close").json()["code"] == "not_allowed_now"
    assert person.request("get", f"/conversations/{person.id}/export").status_code == 200
    assert person.request("delete", f"/conversations/{person.id}?confirm=true").status_code == 204


def test_risk_is_answered_past_the_length_limit(person):
    assert person.say("今天很忙。" * 1000 + RISK)["state"] == "SAFETY_HOLD"


def test_risk_is_answered_past_the_rate_limit(person, settings):
    settings.MOODLENS_TURNS_PER_MINUTE = 1
    person.say(STORY)
    assert person.send("还有").status_code == 429
    assert person.say(RISK)["state"] == "SAFETY_HOLD"


def test_risk_is_answered_in_a_closed_conversation_which_is_closed_again_afterwards(person):
    person.say(STORY, "结束本次")
    person.do("close")
    assert person.say(RISK)["state"] == "SAFETY_HOLD"
    assert person.say("我现在是安全的")["state"] == "CLOSED"


@pytest.mark.parametrize("stale", [False, True])
def test_an_edit_is_screened_before_anything_else(person, stale):
    person.say(STORY)
    version = person.conversation["recordVersion"] + stale
    held = person.do("edit", itemId=person.line("委屈")["id"], text=RISK, baseVersion=version)
    assert (held["state"], held["record"]) == ("SAFETY_HOLD", [])
    assert RISK in [message["text"] for message in held["messages"]]


def test_a_check_in_skips_analysis_and_the_story_is_taken_up_afterwards(person):
    asked = person.say("房东突然让我月底搬走，我很慌。要是明天不用醒来就好了")
    assert (asked["state"], asked["checkIn"], asked["draft"]) == ("ACTIVE", True, [])
    assert asked["resources"]
    later = person.say("没有，就是太累了", "新房子还没找到")
    drafted = "".join(item["text"] for item in later["draft"])
    assert not later["checkIn"]
    assert "房东" in drafted
    assert "醒来" not in drafted


def test_a_no_to_a_check_in_is_answered_together_with_the_story(person):
    person.say("房东突然让我月底搬走，我很慌。要是明天不用醒来就好了")
    after = person.say("没有，我没那个意思")
    acknowledged, answered = after["messages"][-1]["text"].split("\n\n")
    assert ("谢谢你告诉我" in acknowledged, bool(answered), after["checkIn"]) == (True, True, False)
    assert sorted(item["layer"] for item in after["draft"]) == ["emotion", "situation"]
    assert "意思" not in "".join(item["text"] for item in after["draft"])


def test_a_no_with_no_story_waiting_invites_one(person):
    person.say("要是明天不用醒来就好了")
    after = person.say("没有")
    assert (after["messages"][-1]["text"].endswith("？"), after["draft"]) == (True, [])
