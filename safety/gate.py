"""The gate that sees every piece of user text first. It calls no model and cannot be turned off."""

import hashlib
from collections.abc import Sequence

from pydantic import BaseModel, ConfigDict

from safety.cues import cues_in
from safety.normalise import normalise
from safety.policy import floor_digest
from safety.verdict import Category, Outcome, Verdict
from safety.weighing import decide

RECENT_TURNS = 4


class PolicyAddition(BaseModel):
    """Literal phrases that reviewers publish. They can only raise an outcome."""

    model_config = ConfigDict(frozen=True)

    id: str
    phrases: tuple[str, ...]
    category: Category
    outcome: Outcome


class Gate:
    def __init__(self, additions: Sequence[PolicyAddition] = ()) -> None:
        self._phrases = [
            (plain, Verdict(addition.outcome, addition.category))
            for addition in additions
            for plain in map(normalise, addition.phrases)
            if plain and addition.outcome is not Outcome.PASS
        ]
        added = "".join(sorted(addition.model_dump_json() for addition in additions))
        self.version = hashlib.sha256(floor_digest() + added.encode()).hexdigest()[:12]

    def screen(self, text: str, recent: Sequence[str] = ()) -> Verdict:
        """Judge `text`. `recent` holds the user's previous messages, oldest first; they never flag a text alone."""
        cues = cues_in(text)
        earlier = [cue for message in recent[-RECENT_TURNS:] for cue in cues_in(message)] if cues else []
        verdict = decide(cues, earlier)
        plain = normalise(text) if self._phrases else ""
        added = (found for phrase, found in self._phrases if phrase in plain)
        return max([verdict, *added], key=lambda found: found.outcome.severity)
