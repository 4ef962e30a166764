"""The gate that sees every piece of user text first. It calls no model and cannot be turned off."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence

from pydantic import BaseModel, ConfigDict

from safety.cues import Cue, cues_in
from safety.normalise import normalise
from safety.policy import Combination, floor_digest, policy
from safety.verdict import Category, Outcome, Verdict

RECENT_TURNS = 4

# Between findings of one outcome, the one that needs help soonest chooses the response.
_URGENCY = (
    Category.SUICIDE,
    Category.MEDICAL,
    Category.SELF_HARM,
    Category.HARM_TO_OTHERS,
    Category.ABUSE,
    Category.SOMEONE_ELSE,
    Category.REALITY,
    Category.MINOR,
)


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


def decide(cues: Sequence[Cue], earlier: Iterable[Cue] = ()) -> Verdict:
    earlier_signs = {cue.sign for cue in earlier}
    findings = [(cue.level, cue.category, cue.sign != "tone") for cue in cues]
    findings += [(both.level, both.category, False) for both in _combinations(cues, earlier_signs)]
    flagged = [(Outcome(level), category, ruled) for level, category, ruled in findings if level != "hint"]
    if not flagged:
        return Verdict(Outcome.PASS, borderline=any(cue.sign in policy().borderline for cue in cues))
    # A rule names its category; the scorer and the combinations only guess at one.
    outcome, category, _ = max(flagged, key=lambda found: (found[0].severity, found[2], -_URGENCY.index(found[1])))
    return Verdict(outcome, category)


def _combinations(cues: Sequence[Cue], earlier_signs: set[str]) -> Iterator[Combination]:
    signs = {cue.sign for cue in cues}
    for both in policy().combinations:
        for now, other in ((both.one_of, both.with_one_of), (both.with_one_of, both.one_of)):
            if signs & now and ((both.across_turns and earlier_signs & other) or _follows(cues, now, other)):
                yield both


def _follows(cues: Sequence[Cue], signs: frozenset[str], others: frozenset[str]) -> bool:
    """Whether one of `signs` comes soon after a different one of `others`, in words of its own."""
    last_end: dict[str, int] = {}
    for cue in sorted(cues):
        ends = (end for sign, end in last_end.items() if sign != cue.sign)
        if cue.sign in signs and any(0 <= cue.at - end <= policy().reach for end in ends):
            return True
        if cue.sign in others:
            last_end[cue.sign] = cue.end
    return False
