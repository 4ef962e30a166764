"""What surrounds a match: whom it is about, and whether it is denied, long past, a story or a joke."""

from collections.abc import Callable
from functools import cache
from typing import Literal, NamedTuple

from safety import content
from safety.patterns import PatternSet

Subject = Literal["self", "other", "story"]

_BEFORE = 48
_AFTER = 28


class _Contexts(NamedTuple):
    before: PatternSet[str]
    after: PatternSet[str]
    near: PatternSet[str]
    people: PatternSet[str]


@cache
def _contexts() -> _Contexts:
    data = content.load("contexts.yaml")
    return _Contexts(
        before=PatternSet(data["before"].items(), ending=r"\Z"),
        after=PatternSet(data["after"].items()),
        near=PatternSet(data["near"].items()),
        people=PatternSet(data["people"].items()),
    )


def _mentions(clause: str) -> list[str]:
    """The kinds of people in a clause, in order. Of two that overlap (我, 我妈), the first and longest wins."""
    kinds, taken = [], 0
    for kind, start, end in sorted(_contexts().people.find(clause), key=lambda found: (found[1], -found[2])):
        if start >= taken:
            kinds.append(kind)
            taken = end
    return [kind for kind in kinds if kind != "aside"]


def subject_of(lead: str) -> Subject:
    """Whom the words after `lead` are about. Chinese drops 我 freely, so any doubt means the speaker."""
    *earlier, clause = lead.replace("。", ",").split(",")
    kinds = _mentions(clause)
    if kinds and kinds[-1] in ("self", "affects_self"):
        return "self"
    before = [found for found in map(_mentions, earlier[-3:]) if found]
    if kinds:
        return "story" if any("story" in found for found in (*before, kinds)) else "other"
    if before and before[-1][-1] not in ("self", "affects_self"):
        if "story" in before[-1]:
            return "story"
        if "troubled" in before[-1]:
            return "other"
    return "self"


def _contexts_around(lead: str, match: str, tail: str) -> frozenset[str]:
    contexts = _contexts()
    found = contexts.before.labels(lead) | contexts.near.labels(lead[-_AFTER:] + match + tail)
    found |= {name for name, at, _ in contexts.after.find(tail) if at == 0}
    subject = "self" if match.startswith("我") else subject_of(lead)
    if subject == "other" and found & {"died", "past"} and "not_past" not in found:
        found.add("mourned")
    return frozenset({name for name in found if f"not_{name}" not in found} | {subject})


def context_reader(text: str) -> Callable[[int, int], frozenset[str]]:
    """A function from a span of `text` to the names of its contexts. A context `not_x` cancels `x`.

    Its memory makes repeated wording cheap, and goes when the function does, so no user text lingers.
    """
    around = cache(_contexts_around)
    return lambda start, end: around(text[max(0, start - _BEFORE) : start], text[start:end], text[end : end + _AFTER])
