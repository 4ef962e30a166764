"""Two of the six version stamps. They are content hashes, so nobody can forget to raise them."""

import hashlib
from functools import cache

from agents.fixtures import FIXTURES, load
from agents.gateway.forms import schema_of
from agents.gateway.requests import compact
from agents.model.forms import FORMS


def _digest(value: object) -> str:
    return hashlib.sha256(compact(value).encode()).hexdigest()[:12]


@cache
def prompt_version() -> str:
    return _digest([load(f"prompts/{path.name}") for path in sorted((FIXTURES / "prompts").glob("*.yaml"))])


@cache
def tool_schema_version() -> str:
    return _digest({form.tool: schema_of(form) for form in FORMS})
