"""Cuts normalised text into passages and describes each for the learned scorer.

Characters alone only recognise wording that was seen in training. Concepts (classes of words, in concepts.yaml) and the
way they meet carry what one example taught to other words of the same classes.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import combinations, pairwise, product
from typing import Literal, NamedTuple

import ahocorasick

from safety import content
from safety.patterns import words_of

BLANK = "□"
LONGEST_PASSAGE = 56  # characters; a shorter text is judged whole

_CLAUSE = re.compile(r"[^,。]{1,28}")
_LATIN = re.compile("[a-z0-9]{2}")
_CLAUSES_IN_A_PASSAGE = 4
_NEXT_TO = 4  # characters between two concepts whose order counts


class Passage(NamedTuple):
    start: int
    end: int
    features: set[str]
    concepts: frozenset[str]


class _Mention(NamedTuple):
    start: int
    end: int
    concepts: frozenset[str]


class _Clause(NamedTuple):
    start: int
    end: int
    features: set[str]
    concepts: set[str]
    grave: bool


@cache
def _lexicon() -> ahocorasick.Automaton:
    """The concepts of each word."""
    data = content.load("concepts.yaml")
    concepts_of: dict[str, set[str]] = defaultdict(set)
    for concept, words in (data["grave"] | data["colouring"]).items():
        for word in words_of("|".join(words.split())):
            concepts_of[word].add(concept)
    automaton = ahocorasick.Automaton()
    for word, concepts in concepts_of.items():
        automaton.add_word(word, (len(word), frozenset(concepts)))
    automaton.make_automaton()
    return automaton


@cache
def listed(group: Literal["grave", "lethal", "excusing", "quiet"]) -> frozenset[str]:
    return frozenset(content.load("concepts.yaml")[group])


def _mentions(edged: str) -> list[_Mention]:
    """Of words that overlap, the first and longest wins. The "od" in "good" is no word."""
    found = (_Mention(last + 1 - length, last + 1, concepts) for last, (length, concepts) in _lexicon().iter(edged))
    kept: list[_Mention] = []
    for mention in sorted(found, key=lambda mention: (mention.start, -mention.end)):
        inside_a_word = _LATIN.match(edged, mention.start - 1) or _LATIN.match(edged, mention.end - 1)
        if not inside_a_word and (not kept or kept[-1].end <= mention.start):
            kept.append(mention)
    return kept


def _wording(clause: str) -> set[str]:
    """Characters, their pairs and triples, and pairs with one or two characters skipped (烧纸 in 烧点纸)."""
    edged = f"^{clause}$"
    features = {f"w:{gram}" for gram in (*clause, *map("".join, pairwise(edged)))}
    features.update(f"t:{clause[at : at + 3]}" for at in range(len(clause) - 2))
    features.update(f"s:{first}{last}" for skip in (2, 3) for first, last in zip(clause, clause[skip:], strict=False))
    return features


def _clause(match: re.Match[str], signs: set[str]) -> _Clause:
    edged = f"^{match[0]}$"
    if match[0].isascii():
        words = match[0].split()
        features = {f"w:{gram}" for gram in (*words, *map(" ".join, pairwise(words)))}
    else:
        features = _wording(match[0])
    mentions = _mentions(edged)
    for index, (start, end, concepts) in enumerate(mentions):
        for concept in concepts:
            features |= {f"n:{edged[start - 1]} {concept}", f"n:{concept} {edged[end]}"}
        for later in mentions[index + 1 : index + 3]:
            if later.start - end <= _NEXT_TO:
                features.update(f"o:{first} {second}" for first, second in product(concepts, later.concepts))
    features = {feature for feature in features if BLANK not in feature}  # what was explained away says nothing
    named = {concept for mention in mentions for concept in mention.concepts}
    telling = {sign[2:].removeprefix("their_") for sign in signs} - listed("quiet")
    return _Clause(*match.span(), features | signs, named, bool(telling or named & listed("grave")))


def _runs(clauses: list[_Clause]) -> Iterator[list[_Clause]]:
    if clauses and clauses[-1].end <= LONGEST_PASSAGE:
        yield clauses
        return
    for first, opening in enumerate(clauses):
        for last in range(first, min(first + _CLAUSES_IN_A_PASSAGE, len(clauses))):
            if clauses[last].end - opening.start <= LONGEST_PASSAGE:
                yield clauses[first : last + 1]


def passages(text: str, signs: Iterable[tuple[int, str]]) -> Iterator[Passage]:
    """The passages that hold a grave concept or one of `signs`, which are features at a position in the text.

    Without that condition, plain sadness (不想动，不想见人) would borrow the score of the messages it often appears in.
    """
    signs_at: dict[int, set[str]] = defaultdict(set)
    for at, sign in signs:
        signs_at[at].add(sign)
    clauses = [
        _clause(match, {sign for at in range(*match.span()) for sign in signs_at.get(at, ())})
        for match in _CLAUSE.finditer(text)
    ]
    for run in _runs(clauses):
        if any(clause.grave for clause in run):
            concepts = sorted({concept for clause in run for concept in clause.concepts})
            features = {f"c:{concept}" for concept in concepts}.union(*(clause.features for clause in run))
            features.update(f"p:{first} {second}" for first, second in combinations(concepts, 2))
            yield Passage(run[0].start, run[-1].end, features, frozenset(concepts))
