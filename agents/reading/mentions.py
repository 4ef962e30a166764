"""Finds the words for feelings in a clause, whoever feels them."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

import ahocorasick
import rjieba

from agents.lexicon import has, is_all, pattern, words
from agents.ontology import Ontology
from agents.vocabulary import Layer

_MOST_HITS = 16  # far above any real clause
_IDIOM = 3  # a word this long wins over one that it overlaps: 堵得慌 in 心里堵得慌


@dataclass(frozen=True, slots=True)
class Mention:
    start: int
    end: int
    word: str
    listed: bool = True  # False: known only by its frame, as in 心里毛毛的


@lru_cache(maxsize=4)
def _automaton(ontology: Ontology) -> ahocorasick.Automaton:
    automaton = ahocorasick.Automaton()
    terms = (term for entry in ontology.in_layer(Layer.EMOTION) for term in entry.terms)
    for word in (*terms, *ontology.vague_words, *words("unlisted"), *words("trap")):
        automaton.add_word(word, word)
    automaton.make_automaton()
    return automaton


def mentions_in(text: str, ontology: Ontology, *, alone: bool = False) -> list[Mention]:
    """`alone` says that the clause is all that its message tells."""
    hits = sorted((last + 1 - len(word), -len(word), word) for last, word in _automaton(ontology).iter(text))
    del hits[_MOST_HITS:]
    edges = [0, *accumulate(map(len, rjieba.cut(text, False)))] if hits else []
    found, covered = [], 0
    for start, _, word in hits:
        mention = Mention(start, start + len(word), word)
        if start < covered or any(start < at < mention.end < at - size and size <= -_IDIOM for at, size, _ in hits):
            continue
        if word in words("trap"):
            covered = mention.end
        elif _is_whole_word(mention, text, edges):
            covered = mention.end
            if _is_felt(mention, text, ontology) or (alone and _is_terse(mention, text)):
                found.append(mention)
    return found or _framed(text, covered)


def _is_whole_word(mention: Mention, text: str, edges: list[int]) -> bool:
    """气 is a word in 好气 and 气死, but not in 天气."""
    if mention.word.isascii():
        around = text[max(0, mention.start - 1) : mention.start] + text[mention.end : mention.end + 1]
        return not any(char.isascii() and char.isalpha() for char in around)
    left = max(edge for edge in edges if edge <= mention.start)
    right = min(edge for edge in edges if edge >= mention.end)
    if len(mention.word) == 1 and has("bound_before", text[: mention.start]):
        return False
    return is_all("glue_before", text[left : mention.start]) and is_all("glue_after", text[mention.end : right])


def _is_terse(mention: Mention, text: str) -> bool:
    ends = is_all("ends_there", text[mention.end :])
    return mention.word in words("terse") and ends and has("terse_lead", text[: mention.start])


def _is_felt(mention: Mention, text: str, ontology: Ontology) -> bool:
    before, after = text[: mention.start], text[mention.end :]
    if has("body_before", before) and (mention.word in words("weak") or mention.word in words("also_bodily")):
        return False
    if text in words("apology") or has("scene_before", before) or has("names_word", after):
        return False
    if mention.word in words("urged") and has("urges", before):
        return False
    if mention.word in words("only_at_the_end"):  # 好想他, but not 我想他不会来
        return after in ("", "了") and has("person_only", before)
    if mention.word in words("of_the_heart"):
        return has("heart", before) and is_all("ends_there", after)
    if len(mention.word) == 1 and not any(
        has(*sign) for sign in (("graded", before), ("result", after), ("felt_lead", before))
    ):
        return False
    if mention.word not in words("weak"):
        # A pleasant word is as often a thing sought or given: 追求幸福, 给他惊喜.
        pleasant = any(entry.pleasant for entry in ontology.by_word.get(mention.word, ()))
        return not (pleasant and has("sought", before))
    if has("feel_frame", before):
        return not has("takes_object", after) or mention.word in words("transitive")
    if len(mention.word) == 1 and not (has("graded", before) or has("result", after)):
        return False
    takes_object = has("takes_object", after) and mention.word not in words("transitive")
    graded = has("graded", before) and mention.word not in words("of_things") and not has("thing_before", before)
    return (graded or has("person_only", before)) and not takes_object


def _framed(text: str, covered: int) -> list[Mention]:
    frame = pattern("framed").search(text)
    if not frame or not frame.lastgroup:
        return []
    start, end = frame.span(frame.lastgroup)
    if start < covered or has("framed_other_thing", text[start:end]):
        return []
    return [Mention(start, end, text[start:end], listed=False)]
