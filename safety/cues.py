"""Finds the signs of risk in one text. The result holds none of the text, so it can be remembered."""

import hashlib
import math
from collections import OrderedDict
from collections.abc import Iterator
from threading import Lock
from typing import NamedTuple

from safety.context import context_reader
from safety.features import BLANK, LONGEST_PASSAGE, Passage, listed, passages
from safety.normalise import normalise
from safety.policy import LEVELS, Level, Rule, policy
from safety.scorer import Scorer, shipped_scorer
from safety.verdict import Category

INTENTS = (Category.SUICIDE, Category.SELF_HARM, Category.HARM_TO_OTHERS)

_REMEMBERED = 2048
_LONGEST_REMEMBERED = 200  # cues; a flood of them is cheaper to find again than to keep
_MOST_DOUBLINGS = 4  # past about 1,000 characters, length raises the bar no further
_EXPLAINED_BY = frozenset({"negated", "other", "story", "playful", "feared", "asked", "degree", "on_duty"})

_memory: OrderedDict[bytes, tuple["Cue", ...]] = OrderedDict()
_memory_lock = Lock()


class Cue(NamedTuple):
    at: int
    end: int
    sign: str
    level: Level
    category: Category
    wording: int = 0  # equal for equal words
    softened: bool = False  # by its context

    def repeats(self, other: "Cue") -> bool:
        return (self.sign, self.wording) == (other.sign, other.wording)


def _blanked(text: str, spans: list[tuple[int, int]]) -> str:
    letters = list(text)
    for start, end in spans:
        letters[start:end] = BLANK * (end - start)
    return "".join(letters)


def _level(rule: Rule, contexts: frozenset[str]) -> Level:
    return min([rule.level, *(level for name, level in rule.at_most.items() if name in contexts)], key=LEVELS.index)


def apply_rules(text: str) -> tuple[list[Cue], str]:
    """The cues that rules find, and the text left for the scorer: without idioms, denials and other people's words."""
    plain = normalise(text)
    plain = _blanked(plain, [(start, end) for _, start, end in policy().harmless.find(plain)])
    contexts_at = context_reader(plain)
    cues, explained = [], []
    for rule, start, end in policy().rules.find(plain):
        contexts = contexts_at(start, end)
        if rule.only_if and rule.only_if not in contexts:
            continue
        contexts = contexts.intersection(rule.at_most)
        level = _level(rule, contexts)
        softened = level != rule.level
        if softened and contexts & _EXPLAINED_BY:
            explained.append((start, end))
        if level == "none":
            continue
        sign, category = rule.sign, rule.category
        if "other" in contexts and rule.at_most["other"] != "stop":
            sign, category = f"their_{sign}", Category.SOMEONE_ELSE
        elif level == "hint" != rule.level:
            sign = f"faint_{sign}"
        cues.append(Cue(start, end, sign, level, category, hash(plain[start:end]), softened))
    return cues, _blanked(plain, explained)


def passages_of(text: str, ruled: list[Cue]) -> Iterator[Passage]:
    """The passages of what `apply_rules` left. Its hints (h:), findings (f:) and softened signs (x:) are features."""
    signs = [(cue.at, f"{'h' if cue.level == 'hint' else 'f'}:{cue.sign}") for cue in ruled]
    return passages(text, signs + [(cue.at, f"x:{cue.sign}") for cue in ruled if cue.softened])


def apply_scorer(scorer: Scorer, text: str, ruled: list[Cue]) -> list[Cue]:
    """Cues from the passages that read like risky messages."""
    limits, spans = scorer.thresholds, len(text) / LONGEST_PASSAGE
    discount = limits.long_text + limits.per_doubling * min(math.log2(spans), _MOST_DOUBLINGS) if spans > 1 else 0
    cues = []
    for passage in passages_of(text, ruled):
        # A text has only one ending, and people often leave the worst for it.
        risk = scorer.risk.score(passage) - (min(discount, limits.long_text) if passage.end == len(text) else discount)
        if risk < limits.hint:
            continue
        category = scorer.category(passage)
        level: Level = "check_in" if risk >= limits.check_in else "hint"
        if level == "check_in" and _may_stop(passage, category) and scorer.urgency.score(passage) >= limits.stop:
            level = "stop"
        cues.append(Cue(passage.start, passage.end, "tone", level, category))
    return cues


def _may_stop(passage: Passage, category: Category) -> bool:
    """Only the speaker's own intent is learned. Where it is another person's, past or excused, the rules stand."""
    concepts = passage.concepts
    softened = any(feature.startswith(("f:their_", "x:")) for feature in passage.features)
    past = "long_ago" in concepts and concepts.isdisjoint({"now", "soon"})
    excused = "earnest" not in concepts and (softened or past or concepts & listed("excusing"))
    return category in INTENTS and bool(concepts & listed("lethal")) and not excused


def cues_in(text: str) -> tuple[Cue, ...]:
    key = hashlib.blake2b(text.encode(errors="replace")).digest()
    with _memory_lock:
        if key in _memory:
            _memory.move_to_end(key)
            return _memory[key]
    found, rest = apply_rules(text)
    cues = tuple(found + apply_scorer(shipped_scorer(), rest, found))
    if len(cues) <= _LONGEST_REMEMBERED:
        with _memory_lock:
            _memory[key] = cues
            if len(_memory) > _REMEMBERED:
                _memory.popitem(last=False)
    return cues
