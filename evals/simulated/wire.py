"""A request as the simulated provider sees it, and the kinds of answer that it can give."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

TOOLS = {
    "worksheet": "update_worksheet",
    "codes": "select_theory_codes",
    "summary": "compose_emotion_summary",
    "supervisor": "submit_supervision_review",
    "atmosphere": "note_atmosphere",
}
ROLES = ("consultant", *TOOLS)


@dataclass(frozen=True)
class Request:
    body: dict[str, Any]
    headers: Mapping[str, str]

    @property
    def system(self) -> str:
        return str(self.body["messages"][0]["content"])

    @property
    def last(self) -> str:
        return str(self.body["messages"][-1]["content"])

    @cached_property
    def role(self) -> str:
        offered = [tool["function"]["name"] for tool in self.body.get("tools", ())]
        return next((role for role, tool in TOOLS.items() if tool in (offered or self.system)), "consultant")

    @cached_property
    def data(self) -> dict[str, Any]:
        """The JSON that comes with the prompt."""
        text = self.body["messages"][1]["content"]
        try:
            return dict(json.JSONDecoder().raw_decode(text, max(0, text.find("{")))[0])
        except (ValueError, TypeError):
            return {}


@dataclass(frozen=True)
class Text:
    """Content, streamed a character at a time if a stream was asked for."""

    text: str
    finish_reason: str | None = "stop"  # None: the stream breaks off


@dataclass(frozen=True)
class Tool:
    """A call, or its arguments as content if no tool was offered."""

    arguments: Any
    name: str = ""  # by default, the tool that was asked for
    tokens: int | None = None  # how long it counts as, for timing


@dataclass(frozen=True)
class Raw:
    status: int
    body: Any  # a string or bytes are sent as they are
    headers: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Silence:
    """Keeps the connection alive with blank lines, as a busy DeepSeek does."""


@dataclass(frozen=True)
class Endless:
    text: str


Answer = Text | Tool | Raw | Silence | Endless
# None is the competent answer. A list is used up in order, and then the competent answer follows.
Script = Answer | Callable[[Request], Answer] | list[Any] | None
