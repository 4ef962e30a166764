"""The feelings in each clause of a turn."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from agents.lexicon import has, is_all, pattern, words
from agents.ontology import Ontology
from agents.reading.attribution import experiencer
from agents.reading.irony import without_irony
from agents.reading.mentions import Mention, mentions_in
from agents.reading.passing import with_passed
from agents.reading.people import USER
from agents.reading.stance import stance_after, stance_of, without_withdrawn
from agents.reading.types import Feeling, Stance, Whose
from agents.reading.voices import Passage
from agents.vocabulary import Layer

_LONGEST_GRADED = 4  # 怕得要命; a longer phrase would no longer be matched to its code


def feelings_in(
    passages: Sequence[Passage], ontology: Ontology, *, sarcastic: bool, after_body: bool
) -> list[tuple[Feeling, ...]]:
    """`after_body` says that the last line drafted was a sensation, which a bare 有点酸 may go on describing."""
    found: list[tuple[Feeling, ...]] = []
    telling = sum(not is_all("beside_terse", passage.bare) for passage in passages)
    for passage in passages:
        other_felt = passage.before is not None and any(each.whose is Whose.OTHER for each in found[-1])
        mentions = mentions_in(passage.bare, ontology, alone=telling == 1 and not after_body)
        found.append(tuple(_read(passage, mentions, ontology, other_felt, sarcastic)))
    return _with_doubts(passages, without_irony(passages, with_passed(passages, without_withdrawn(passages, found))))


def _with_doubts(passages: Sequence[Passage], found: list[tuple[Feeling, ...]]) -> list[tuple[Feeling, ...]]:
    """Two feelings set against each other (是气还是委屈), or followed by “分不清”, are both left open."""
    own = [(at, feeling) for at, feelings in enumerate(found) for feeling in feelings if feeling.is_own]
    doubted: set[Feeling] = set()
    for (at, first), (to, second) in pairwise(own):
        if to - at > 1:
            continue
        between = passages[to].bare[first.end if at == to else 0 : second.start]
        around = passages[max(0, at - 1) : to + 2]
        if has("either", between) and (at == to or not has("graded", between) or first.uncertain):
            doubted.update((first, second))
        if any(has("cannot_tell", each.bare) for each in around):
            doubted.update((first, second))
    return [
        tuple(replace(each, uncertain=True, code=None) if each in doubted else each for each in feelings)
        for feelings in found
    ]


def _read(
    passage: Passage, mentions: Sequence[Mention], ontology: Ontology, other_felt: bool, sarcastic: bool
) -> Iterator[Feeling]:
    last: Feeling | None = None
    for mention in mentions:
        before, after = passage.bare[: mention.start], passage.bare[mention.end :]
        if (has("describes_thing", after) and not has("causative", before)) or _is_nausea(mention, passage):
            continue
        who = experiencer(mention, passage, other_felt)
        entries = [entry for entry in ontology.by_word.get(mention.word, ()) if entry.layer is Layer.EMOTION]
        pleasant = all(entry.pleasant for entry in entries) if entries else mention.word in words("unlisted_pleasant")
        stance = stance_of(mention, passage)
        if last and stance is Stance.STATED:
            stance = stance_after(last, mention, passage)
        if last and mention.word.startswith(last.word) and has("verb_copied", passage.bare[last.end : mention.start]):
            continue  # 恨我恨得要死 is one feeling
        if pleasant and who == USER and sarcastic:
            stance = Stance.NEGATED
        uncertain = has("unsure", before)
        at_self = has("aimed_at_self", after) or has("at_self_before", before)
        word = _bare(mention.word, ontology)
        last = Feeling(
            word=word,
            phrase=_phrase(word, mention, passage, vague=not entries, at_self=at_self),
            span=passage.span.number,
            whose=Whose.USER if who == USER else Whose.OTHER,
            stance=stance,
            person="" if who == USER else who,
            pleasant=pleasant,
            vague=not entries,
            at_self=at_self,
            uncertain=uncertain,
            code=entries[0].id if len(entries) == 1 and not uncertain else None,
            start=mention.start,
            end=mention.end,
        )
        yield last


def _is_nausea(mention: Mention, passage: Passage) -> bool:
    """恶心 beside another bodily complaint is one too."""
    near = (each.bare for each in (passage.before, passage, passage.next) if each)
    return mention.word in words("queasy") and any(has("body", text.replace(mention.word, "")) for text in near)


def _bare(word: str, ontology: Ontology) -> str:
    """烦死了 is 烦, but 受不了 is not 受不."""
    stem = pattern("intensifier").sub("", word)
    return stem if stem in ontology.by_word else word


def _phrase(word: str, mention: Mention, passage: Passage, *, vague: bool, at_self: bool) -> str:
    before, after = passage.text[: mention.start], passage.text[mention.end :]
    if at_self and word not in words("of_oneself"):
        return f"{word}自己" if has("aimed_at_self", after) or word == "气" else f"对自己{word}"
    if not mention.listed:
        heart = pattern("heart_noun").search(before)
        return passage.text[heart.start() if heart else mention.start :].removesuffix("了")
    if word == "压力" and (heavy := pattern("weight").match(after)):
        return word + heavy.group()
    if len(word) > 1 and not vague:
        return word
    if complement := pattern("complement").match(after):
        return word + complement.group()
    degree = pattern("last_degree").search(before)
    graded = (degree.group() if degree else "") + mention.word
    return graded if vague or len(graded) <= _LONGEST_GRADED else word
