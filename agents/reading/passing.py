"""Whether a feeling is over: set at an earlier time, and since ended or replaced."""

from collections.abc import Sequence
from dataclasses import replace

from agents.lexicon import has
from agents.reading.types import Feeling, Stance, Whose
from agents.reading.voices import Passage

_CLAUSES_BACK, _CLAUSES_AHEAD = 2, 4
_LONGEST_DATE = 6  # a longer clause about the past may only explain a feeling of today

Felt = Sequence[tuple[Feeling, ...]]  # for each passage


def with_passed(passages: Sequence[Passage], found: Felt) -> list[tuple[Feeling, ...]]:
    def dated(feeling: Feeling, at: int) -> Feeling:
        ahead = slice(at + 1, at + 1 + _CLAUSES_AHEAD)
        is_over = feeling.stance is Stance.STATED and _is_over(feeling, passages[at], passages[ahead], found[ahead])
        return replace(feeling, stance=Stance.PAST) if is_over else feeling

    return [tuple(dated(feeling, at) for feeling in feelings) for at, feelings in enumerate(found)]


def _is_over(feeling: Feeling, passage: Passage, later: Sequence[Passage], felt_later: Felt) -> bool:
    before, after = passage.bare[: feeling.start], passage.bare[feeling.end :]
    if has("still", before):
        return False
    if has("over_after", after):
        return True
    setting = _setting(before, passage)
    long_ago = has("long_past", setting)
    earlier = long_ago or has("just_past", setting) or has("lasted", after)
    for then, feelings in zip(later, felt_later, strict=True):
        text = then.link + then.bare
        own = [each for each in feelings if each.whose is Whose.USER and each.stance is not Stance.HYPOTHETICAL]
        if then.quoted or (then.named_subject and then.about_other and not (own or has("user_recovers", text))):
            continue
        same = [each for each in own if each.word in feeling.word or feeling.word in each.word]
        if has("lingers", text) or any(each.is_own for each in same):
            return False
        ended = has("recovered", text) and not has("not_yet", text)
        if (earlier and (ended or same)) or (ended and has("by_now", text) and not has("at_present", before)):
            return True
        if earlier and has("by_now", text) and (has("over", text) or any(each.is_own for each in own)):
            return True
        if (long_ago or has("a_while_ago", setting)) and has("turns_to_now", then.bare):
            return True
        if earlier and any(each.is_own and each.pleasant and not feeling.pleasant for each in own):
            return not has("as_well", text)
    dating = before if len(setting) > len(before) + _LONGEST_DATE else setting
    return has("long_past", dating) and not has("all_along", before)


def _setting(before: str, passage: Passage) -> str:
    """The words before a feeling that can date it, back to the last that speak of the present."""
    earlier = passage.before
    for _ in range(_CLAUSES_BACK):
        if not earlier or has("at_present", before):
            break
        before, earlier = f"{earlier.bare}，{before}", earlier.before
    return "" if has("at_present", before.rpartition("，")[2]) and not has("looking_back", before) else before
