"""Whether a feeling is stated, denied or only imagined."""

from agents.lexicon import has, pattern
from agents.reading.mentions import Mention
from agents.reading.types import Stance
from agents.reading.voices import Passage


def stance_of(mention: Mention, passage: Passage) -> Stance:
    before, after = passage.bare[: mention.start], passage.bare[mention.end :]
    if _is_denied(mention, before, after, passage):
        return Stance.NEGATED
    return Stance.HYPOTHETICAL if _is_imagined(before, after, passage) else Stance.STATED


def _is_denied(mention: Mention, before: str, after: str, passage: Passage) -> bool:
    if has("denied_before", before) or has("denied_after", after):
        return True
    following = passage.next.bare if passage.next else passage.answer
    if has("waved_off", following) and (not after or has("raised", after)):
        return True
    if has("none_before", before) and has("none_after", after):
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
    condition = before if not passage.before or has("on_condition", before) else passage.before.bare
    if has("on_condition", condition) and before.endswith("就") and after.startswith("了"):
        return True
    if has("narrowly", before) and passage.next and has("escaped", passage.next.bare):
        return True
    if passage.before and has("escaped", passage.before.bare) and has("would_have", before):
        return True
    if has("imagined", before) and not has("thinking_of_it", before):
        return True
    if has("imagined_after", after) and not has("negated", before):
        return True
    by_other = passage.about_other or has("hearsay", before) or (not passage.subject and has("other", before))
    if has("in_their_eyes", before):
        return True
    return by_other and has("ascribed", before) and not has("then_felt", before)
