import pytest

from knowledge import overview
from tests.support.knowledge import draft


def reasons():
    return " ".join(conflict.reason for conflict in overview.conflicts())


@pytest.mark.parametrize(
    ("other", "said"),
    [
        ({"when_words": ["枯了"], "never": ["陪了你"], "priority": 5}, "不许说"),
        ({"when_words": ["绿萝死了"], "move": "listen"}, "优先级又一样"),
        ({"when_words": ["绿萝死了"], "move": "listen", "priority": 5}, ""),
        ({"when_words": ["仙人掌"], "never": ["陪了你"], "phrasing": ["好。"], "cases": []}, ""),
    ],
)
def test_rules_conflict_only_if_they_fire_together_and_disagree(card, author, other, said):
    draft(author, title="另一张", **other)
    assert said in reasons() if said else not reasons()


@pytest.mark.parametrize(
    "changes",
    [
        {"unless_words": ["萝"]},
        {"when_words": ["我想自杀"]},
        {"when_signals": ["body"], "unless_signals": ["body", "wish"]},
        {"when_codes": ["emotion.angry"], "unless_codes": ["emotion.anger"]},
    ],
)
def test_a_rule_that_can_never_fire_is_named(author, changes):
    draft(author, **changes)
    assert "永远不会触发" in reasons()


def test_a_rule_that_is_always_crowded_out_is_named(card, author):
    for _ in range(3):
        draft(author, priority=9)
    assert [conflict.rule.id for conflict in overview.conflicts()] == [card.key]
