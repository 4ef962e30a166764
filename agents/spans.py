"""Numbered pieces of the user's messages. A role cites a number, so it cannot misquote."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from agents.state import Evidence, Message

_CLAUSE = re.compile(r"[^\s，。！？；,!?;…]+")


@dataclass(frozen=True, slots=True)
class Span:
    number: int  # from 1, across the messages of one turn
    message_id: str
    start: int
    end: int
    text: str  # exactly as typed

    @property
    def evidence_id(self) -> str:
        return f"{self.message_id}-{self.start}"

    def as_evidence(self) -> Evidence:
        return Evidence(
            id=self.evidence_id, message_id=self.message_id, start=self.start, end=self.end, quote=self.text
        )


def cut(messages: Iterable[Message]) -> tuple[Span, ...]:
    found = ((message, match) for message in messages for match in _CLAUSE.finditer(message.text))
    return tuple(
        Span(number, message.id, match.start(), match.end(), match.group())
        for number, (message, match) in enumerate(found, 1)
    )
