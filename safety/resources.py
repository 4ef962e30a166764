"""Crisis numbers. They come from this data alone, never from a model."""

from dataclasses import dataclass
from functools import cache

from safety import content
from safety.verdict import Category


@dataclass(frozen=True)
class Resource:
    name: str
    number: str
    note: str


@cache
def resources_for(category: Category | None) -> tuple[Resource, ...]:
    """The numbers for a category, most fitting first; None gives the general help list."""
    data = content.load("resources.yaml")
    return tuple(Resource(**data["lines"][key]) for key in data["lists"][category or "general"])
