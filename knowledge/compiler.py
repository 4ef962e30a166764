"""From approved content to the bundle that a turn reads. It touches no database."""

from collections.abc import Mapping

from agents.bundle import Bundle, assemble, digest
from agents.ontology import Entry
from agents.rules import Condition, Rule
from knowledge.models.sources import Content
from safety.gate import PolicyAddition

Items = Mapping[str, Content]  # by ref

SLOTS = {"【原话】": "{quote}", "【感受】": "{feeling}", "【对方】": "{person}"}


def compile_bundle(items: Items) -> Bundle:
    return assemble(
        digest(items),
        [rule_of(key, card) for key, card in of_kind("card", items).items()],
        [entry_of(key, entry) for key, entry in of_kind("entry", items).items()],
        [addition_of(key, addition) for key, addition in of_kind("safety", items).items()],
    )


def of_kind(kind: str, items: Items) -> dict[str, Content]:
    """By key, in the order of the keys."""
    return {ref.partition(":")[2]: items[ref] for ref in sorted(items) if ref.startswith(f"{kind}:")}


def rule_of(key: str, card: Content) -> Rule:
    when, unless = (
        Condition(**{part: card[f"{side}_{part}"] for part in ("words", "signals", "codes")})
        for side in ("when", "unless")
    )
    return Rule(
        id=key,
        title=card["title"],
        when=when,
        unless=unless,
        move=card["move"],
        guidance=card["guidance"],
        phrasing=tuple(map(_with_slots, card["phrasing"])),
        never=card["never"],
        priority=card["priority"],
    )


def entry_of(key: str, entry: Content) -> Entry:
    shared = ("parent", "definition", "boundary", "neighbours", "words", "example", "counter_example", "pleasant")
    return Entry(
        id=entry["replaces"] or f"{entry['parent'].partition('.')[0]}.{key}",
        name=entry["title"],
        source=entry["source"]["title"],
        **{name: entry[name] for name in shared},
    )


def addition_of(key: str, addition: Content) -> PolicyAddition:
    return PolicyAddition(id=key, **{name: addition[name] for name in ("phrases", "category", "outcome")})


def _with_slots(phrase: str) -> str:
    for written, slot in SLOTS.items():
        phrase = phrase.replace(written, slot)
    return phrase
