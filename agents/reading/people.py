"""The people in a clause, and which of them it is about."""

from dataclasses import dataclass

from agents.lexicon import has, is_all, pattern

USER = "我"
_LOOK_BACK = 6
_LONGEST_LEAD = 12


@dataclass(frozen=True, slots=True)
class Person:
    name: str
    start: int
    end: int
    is_user: bool


def people_in(text: str) -> list[Person]:
    return [
        Person(match["other"] or USER, *match.span(), is_user=not match["other"])
        for match in pattern("person").finditer(text)
    ]


def follows(kind: str, person: Person, text: str) -> bool:
    return has(f"after_{kind}", text[max(0, person.start - _LOOK_BACK) : person.start])


def is_object(person: Person, text: str) -> bool:
    return person.start > 0 and any(
        follows(kind, person, text) for kind in ("preposition", "causative", "perception", "transitive")
    )


def _leads_in(text: str) -> bool:
    return len(text) <= _LONGEST_LEAD and is_all("lead_in", text)


def subject_of(text: str, people: list[Person]) -> Person | None:
    """The first person named, if they stand where a subject does."""
    if has("perceives", text):  # 看着同学发朋友圈: the one who looks is the teller
        people = [person for person in people if person.is_user]
    for person in people[:2]:
        if is_all("addressee", person.name) or is_object(person, text):
            continue
        if person.is_user or pattern("acts").match(text, person.end) or _leads_in(text[: person.start]):
            return person
    return None
