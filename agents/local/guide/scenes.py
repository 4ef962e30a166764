"""Kinds of event that people often bring, each with what can be said as its story unfolds."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from agents import fixtures
from agents.local.guide.phrasebook import Script

OPENING_WEIGHT = 1.35
BEAT_WEIGHT = 1.5  # within its scene, a beat knows more than a detail that fits any story
_FURTHER_ASKS = {"plain": ("feeling", "thought", "wish"), "glad": ("keep", "worth"), "heavy": ("company",)}


@dataclass(frozen=True)
class Scene:
    """Its beats are compiled when a conversation first reaches it, which keeps the start quick."""

    opening: Script
    needs: re.Pattern[str] | None  # must also have come up, in any of the topic's messages
    further: Script | None  # for a later message that has nothing of its own to take up
    beat_fields: dict[str, dict[str, Any]]

    @cached_property
    def beats(self) -> tuple[Script, ...]:
        shared = {"weight": BEAT_WEIGHT, "tone": self.opening.tone}
        return tuple(
            Script(name=f"{self.opening.name}/{name}", **shared | fields) for name, fields in self.beat_fields.items()
        )

    def scripts(self) -> Iterator[Script]:
        yield from filter(None, (self.opening, *self.beats, self.further))


@cache
def scenes() -> dict[str, Scene]:
    files = sorted((fixtures.FIXTURES / "guide" / "scenes").glob("*.yaml"))
    written = {
        f"{file.stem}/{name}": fields
        for file in files
        for name, fields in fixtures.load(f"guide/scenes/{file.name}").items()
    }
    return {name: _scene(name, **fields) for name, fields in written.items()}


def _scene(
    name: str,
    *,
    needs: str = "",
    further: tuple[str, ...] = (),
    beats: dict[str, Any] | None = None,
    **fields: Any,
) -> Scene:
    opening = Script(name=name, **{"weight": OPENING_WEIGHT} | fields)
    onward = Script(name=f"{name}/further", says=further, asks=_FURTHER_ASKS[opening.tone]) if further else None
    return Scene(opening, re.compile(needs) if needs else None, onward, beats or {})
