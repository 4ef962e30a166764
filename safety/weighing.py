"""Turns cues into a verdict: each by its own level, in pairs, and as tallies of faint signs."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence

from safety.cues import Cue
from safety.policy import Combination, Tally, policy
from safety.verdict import Category, Outcome, Verdict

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
_BEFORE_AGE = (Category.SUICIDE, Category.MEDICAL, Category.SELF_HARM, Category.ABUSE)


def decide(cues: Sequence[Cue], earlier: Iterable[Cue] = ()) -> Verdict:
    earlier_signs = {cue.sign for cue in earlier}
    findings = [(cue.level, cue.category, cue.sign != "tone") for cue in cues]
    findings += [(both.level, both.category, False) for both in _combinations(cues, earlier_signs)]
    findings += [(tally.level, tally.category, False) for tally in policy().tallies if _adds_up(cues, tally)]
    flagged = [(Outcome(level), category, ruled) for level, category, ruled in findings if level != "hint"]
    if not flagged:
        return Verdict(Outcome.PASS, borderline=any(cue.sign in policy().borderline for cue in cues))
    # A rule names its category; the scorer and the combinations only guess at one.
    flagged.sort(key=lambda found: (-found[0].severity, not found[2], _URGENCY.index(found[1])))
    outcome, category, _ = flagged[0]
    if category is Category.MINOR:  # a child in danger is answered about the danger first
        category = next((found for _, found, _ in flagged if found in _BEFORE_AGE), category)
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


def _adds_up(cues: Sequence[Cue], tally: Tally) -> bool:
    reach = policy().reach
    against = deque(sorted(cue for cue in cues if tally.points.get(cue.sign, 0) < 0))
    near: list[Cue] = []
    for cue in sorted(cue for cue in cues if tally.points.get(cue.sign, 0) > 0):
        near = [other for other in near if cue.at - other.end <= reach and not cue.repeats(other)] + [cue]
        while against and against[0].end < cue.at - reach:
            against.popleft()
        doubt = tally.points[against[0].sign] if against and against[0].at <= cue.end + reach // 2 else 0
        if _points(near, tally) + doubt >= tally.needs:
            return True
    return False


def _points(cues: list[Cue], tally: Tally) -> int:
    """Words count once, under their weightiest sign. A sign counts once, or twice if the tally says so."""
    kept: list[Cue] = []
    for cue in sorted(cues, key=lambda cue: -tally.points[cue.sign]):
        apart = all(cue.end <= taken.at or taken.end <= cue.at for taken in kept)
        if apart and sum(taken.sign == cue.sign for taken in kept) <= (cue.sign in tally.twice):
            kept.append(cue)
    return sum(tally.points[cue.sign] for cue in kept)
