"""Crisis numbers. They come from this data alone, never from a model."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from safety import content
from safety.verdict import Category


@dataclass(frozen=True)
class Resource:
    name: str
    number: str
    note: str


_edited: Mapping[str, tuple[Resource, ...]] = {}


def use_edited(lists: Mapping[str, tuple[Resource, ...]]) -> None:
    """Show the safety desk's lists in place of the shipped ones. An empty list changes nothing."""
    global _edited
    _edited = lists


def resources_for(category: Category | None) -> tuple[Resource, ...]:
    """The numbers for a category, most fitting first; None gives the general help list."""
    return _edited.get(category or "general") or shipped_resources(category)


@cache
def shipped_resources(category: Category | None) -> tuple[Resource, ...]:
    data = content.load("resources.yaml")
    return tuple(Resource(**data["lines"][key]) for key in data["lists"][category or "general"])
