"""Whether a feeling is stated, denied, only imagined, or over."""

from agents.lexicon import has, pattern
from agents.reading.mentions import Mention
from agents.reading.types import Stance
from agents.reading.voices import Passage

_CLAUSES_AHEAD = 3


def stance_of(mention: Mention, passage: Passage) -> Stance:
    before, after = passage.bare[: mention.start], passage.bare[mention.end :]
    if _is_denied(mention, before, after, passage):
        return Stance.NEGATED
    if _is_imagined(before, after, passage):
        return Stance.HYPOTHETICAL
    return Stance.PAST if _is_over(before, passage) else Stance.STATED


def _is_denied(mention: Mention, before: str, after: str, passage: Passage) -> bool:
    if has("denied_before", before) or has("denied_after", after):
        return True
    following = passage.next.bare if passage.next else passage.answer
    if has("waved_off", following) and (not after or has("raised", after)):
        return True
    if mention.word.startswith("不") and has("denied_twice", before):
        return True
    negation = pattern("negated").search(before)
    if not negation or has("not_negation", before):
        return False
    return not (negation["outer"] or has("denial_undone", after or following))


def _is_imagined(before: str, after: str, passage: Passage) -> bool:
    if has("even_so", before):
        return False
    if has("supposes", before) or (passage.supposed and has("would", before)):
        return True
    if has("imagined", before) and not has("thinking_of_it", before):
        return True
    if has("imagined_after", after) and not has("negated", before):
        return True
    by_other = passage.about_other or has("hearsay", before)
    return by_other and has("ascribed", before) and not has("then_felt", before)


def _is_over(before: str, passage: Passage) -> bool:
    if has("still", before):
        return False
    earlier = passage.before.bare if passage.before else ""
    long_ago = has("long_past", before) or pattern("long_past").fullmatch(earlier) is not None
    if not long_ago and not has("just_past", before):
        return False
    later = passage.next
    for _ in range(_CLAUSES_AHEAD):
        if not later:
            break
        if has("now", later.bare) and has("still", later.bare):
            return False
        if has("now", later.bare) and has("over", later.bare):
            return True
        later = later.next
    return long_ago
