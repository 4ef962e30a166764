"""Whether a feeling is stated, denied or only imagined."""

from collections.abc import Sequence
from dataclasses import replace

from agents.lexicon import has, pattern, words
from agents.reading.mentions import Mention
from agents.reading.types import Feeling, Stance, Whose
from agents.reading.voices import Passage


def stance_of(mention: Mention, passage: Passage) -> Stance:
    before, after = passage.bare[: mention.start], passage.bare[mention.end :]
    if _is_denied(mention, before, after, passage):
        return Stance.NEGATED
    return Stance.HYPOTHETICAL if _is_imagined(before, after, passage) else Stance.STATED


def stance_after(last: Feeling, mention: Mention, passage: Passage) -> Stance:
    """A feeling listed with another shares its stance, and what is feared is not yet felt: 怕见面尴尬."""
    between = passage.bare[last.end : mention.start]
    if has("listed_with", between):
        return last.stance
    feared = last.word in words("dreads") and not has("next_feeling", between)
    return Stance.HYPOTHETICAL if feared else Stance.STATED


def without_withdrawn(passages: Sequence[Passage], found: Sequence[tuple[Feeling, ...]]) -> list[tuple[Feeling, ...]]:
    """The next clause can take a feeling back: 有点生气，不对，是失望 or 要说后悔，其实也不后悔."""

    def is_withdrawn(feeling: Feeling, at: int) -> bool:
        if not feeling.is_own or at + 1 == len(passages) or feeling is not found[at][-1]:
            return False
        following = passages[at + 1].bare
        if has("takes_back", following):
            return at + 2 < len(passages) and any(each.is_own for each in found[at + 2])
        return any(
            (each.word, each.whose, each.stance) == (feeling.word, Whose.USER, Stance.NEGATED)
            and has("flatly_not", following[: each.start])
            and each.end == len(following)
            for each in found[at + 1]
        )

    return [
        tuple(replace(each, stance=Stance.NEGATED) if is_withdrawn(each, at) else each for each in feelings)
        for at, feelings in enumerate(found)
    ]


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
    if has("unhappy", mention.word) and has("not_at_all", before):  # 一点都不开心 denies 开心
        return True
    negation = pattern("negated").search(before)
    if not negation or has("not_negation", before):
        return False
    return not (negation["outer"] or has("denial_undone", after or following))


def _is_imagined(before: str, after: str, passage: Passage) -> bool:
    if has("even_so", before):
        return False
    if _is_foreseen(before, after, passage):
        return True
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
    if has("in_their_eyes", before) or (has("said_of_user", before) and not has("then_felt", before)):
        return True
    return by_other and has("ascribed", before) and not has("then_felt", before)


def _is_foreseen(before: str, after: str, passage: Passage) -> bool:
    """会 tells of a habit (每次都会难过) or of what has not happened (再拖下去会崩溃的)."""
    setting = f"{passage.before.bare}，{before}" if passage.before else before
    if has("habit", setting):
        return False
    if has("will", before) and (has("not_yet_so", setting) or has("predicts", after)):
        return True
    return has("once_it_comes", setting) and has("only_then", f"{before}§{after}")
