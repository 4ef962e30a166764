from datetime import timedelta
from uuid import uuid4

import pytest
from django.utils import timezone

from conversations import store
from conversations.tasks import sweep

pytestmark = pytest.mark.covers("FR-008")


@pytest.fixture
def feeling(person):
    person.say("今天开会，领导当着大家的面否了我的方案，我很委屈", "整理到这里")
    return person.line("委屈")


def shown(conversation):
    return "".join(line["text"] for part in ("draft", "record", "summary") for line in conversation[part])


def test_confirming_moves_one_line_to_the_record(person, feeling):
    version = person.conversation["recordVersion"]
    after = person.do("confirm", itemId=feeling["id"])
    assert after["record"] == [feeling | {"status": "confirmed"}]
    assert after["draft"]
    assert after["recordVersion"] == version + 1


def test_a_repeated_mutation_is_applied_once_and_a_stale_one_never(person, feeling):
    request = {"itemId": feeling["id"], "mutationId": str(uuid4()), "baseVersion": person.conversation["recordVersion"]}
    first = person.do("remove", **request)
    assert person.do("remove", **request) == first
    stale = person.mutate("confirm_all", baseVersion=request["baseVersion"])
    assert (stale.status_code, stale.json()["code"]) == (409, "stale_version")
    assert person.read() == first


def test_an_edit_is_its_own_evidence_and_rewrites_the_summary(person, feeling):
    after = person.do("edit", itemId=feeling["id"], text="不甘心")
    [line] = after["record"]
    assert line["text"] == "不甘心"
    assert [entry["quote"] for entry in after["evidence"] if entry["id"] in line["evidenceIds"]] == ["不甘心"]
    assert "委屈" not in shown(after)
    assert "不甘心" in "".join(unit["text"] for unit in after["summary"])


def test_accepting_a_part_keeps_it_and_rejects_the_rest(person, owner, feeling):
    event = person.line("方案")
    assert person.mutate("accept_part", itemId=event["id"], text="夸了我").json()["code"] == "not_a_part"
    after = person.do("accept_part", itemId=event["id"], text="否了我的方案")
    assert [line["text"] for line in after["record"]] == ["否了我的方案"]
    assert "当着大家的面" not in shown(after)
    assert "当着大家的面" in store.load(owner, person.id).state.do_not_restate[0].text


@pytest.mark.parametrize(("op", "fields"), [("remove", {}), ("reject", {}), ("edit", {"text": "不甘心"})])
def test_undo_puts_a_line_back_as_it_was(person, owner, feeling, op, fields):
    before = person.conversation
    assert "委屈" not in shown(person.do(op, itemId=feeling["id"], **fields))
    after = person.do("undo")
    assert [after[part] for part in ("draft", "record", "summary")] == [
        before[part] for part in ("draft", "record", "summary")
    ]
    assert store.load(owner, person.id).state.do_not_restate == ()


def test_undoing_an_earlier_change_also_undoes_what_was_built_on_it(person, feeling):
    draft = person.conversation["draft"]
    person.do("edit", itemId=feeling["id"], text="不甘心")
    person.do("edit", itemId=person.line("不甘心")["id"], text="憋屈")
    after = person.do("undo", itemId=feeling["id"])
    assert (after["draft"], after["record"]) == (draft, [])


def test_after_30_seconds_a_removed_line_is_purged(person, owner, feeling, monkeypatch):
    person.do("edit", itemId=feeling["id"], text="说不出口的那种酸")
    person.do("remove", itemId=person.line("说不出口")["id"])
    later = timezone.now() + timedelta(seconds=31)
    monkeypatch.setattr(timezone, "now", lambda: later)
    assert person.mutate("undo").json()["code"] == "nothing_to_undo"
    sweep()
    assert "说不出口" not in store.load(owner, person.id).state.model_dump_json()


@pytest.mark.parametrize(
    ("op", "fields", "code"),
    [
        ("confirm", {}, "item_required"),
        ("confirm", {"itemId": "none"}, "item_not_found"),
        ("add", {"text": "胸口发紧"}, "layer_required"),
        ("add", {"text": " ", "layer": "body"}, "empty_text"),
        ("add_afterword", {"text": "后来好了"}, "not_allowed_now"),
    ],
)
def test_an_incomplete_mutation_changes_nothing(person, feeling, op, fields, code):
    assert person.mutate(op, **fields).json()["code"] == code
    assert person.read() == person.conversation


def test_a_closed_record_takes_an_afterword_and_no_rewriting(person, feeling):
    person.do("confirm_all")
    record = person.do("close")["record"]
    assert person.mutate("edit", itemId=feeling["id"], text="还好").json()["code"] == "conversation_closed"
    after = person.do("add_afterword", text="后来他单独找我聊了")
    assert (after["record"], after["afterwords"][0]["text"]) == (record, "后来他单独找我聊了")
