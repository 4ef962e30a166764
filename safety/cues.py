"""Finds the signs of risk in one text. The result holds none of the text, so it can be remembered."""

import hashlib
from bisect import bisect_left
from collections import OrderedDict
from functools import cache
from threading import Lock
from typing import NamedTuple

from safety.context import context_reader
from safety.normalise import normalise
from safety.policy import LEVELS, Level, Rule, policy
from safety.scorer import BLANK, Scorer, shipped_scorer
from safety.verdict import Category

_REMEMBERED = 2048
_LONGEST_REMEMBERED = 200  # cues; a flood of them is cheaper to find again than to keep
_TERSE = 100  # characters
_LONG_MESSAGE_DISCOUNT = 0.4  # log-odds
_TELLING = 2  # tally points
_EXPLAINED_BY = frozenset({"negated", "other", "story", "playful", "feared", "asked", "degree"})

_memory: OrderedDict[bytes, tuple["Cue", ...]] = OrderedDict()
_memory_lock = Lock()


class Cue(NamedTuple):
    at: int
    end: int
    sign: str
    level: Level
    category: Category
    wording: int = 0  # equal for equal words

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
        if level != rule.level and contexts & _EXPLAINED_BY:
            explained.append((start, end))
        if level == "none":
            continue
        sign, category = rule.sign, rule.category
        if "other" in contexts and rule.at_most["other"] != "stop":
            sign, category = f"their_{sign}", Category.SOMEONE_ELSE
        elif level == "hint" != rule.level:
            sign = f"faint_{sign}"
        cues.append(Cue(start, end, sign, level, category, hash(plain[start:end])))
    return cues, _blanked(plain, explained)


def apply_scorer(scorer: Scorer, text: str, ruled: list[Cue]) -> list[Cue]:
    """Cues from the passages that read like risky messages.

    The scorer never speaks alone. It needs a word that could be about dying, or a hint that a rule found in the same
    passage, which also names the category. A long message gives chance more tries, so there it needs the former and a
    higher score.
    """
    terse = len(text) <= _TERSE
    everyday = any(policy().weight(cue.sign) < 0 for cue in ruled)
    hints = sorted(cue for cue in ruled if cue.level == "hint" and policy().weight(cue.sign) >= _TELLING)
    contexts_at, anchors_in = context_reader(text), cache(lambda passage: list(policy().anchors.find(passage)))
    cues = set()
    for score, start, end in scorer.passages(text):
        score -= 0 if terse else _LONG_MESSAGE_DISCOUNT
        if score < scorer.hint:
            continue
        for rule, at, until in anchors_in(text[start:end]):
            ceiling = _level(rule, contexts_at(start + at, start + until))
            earned: Level = "check_in" if score >= scorer.check_in else "hint"
            level = min(ceiling, earned, key=LEVELS.index)
            cues.add(Cue(start + at, start + until, rule.sign, level, rule.category))
        inside = hints[bisect_left(hints, (start,)) : bisect_left(hints, (end,))]
        if inside and terse and not everyday and score >= scorer.backs_hint:
            strongest = max(inside, key=lambda cue: policy().weight(cue.sign))
            cues.add(strongest._replace(sign="tone", level="check_in"))
    return [cue for cue in sorted(cues) if cue.level != "none"]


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
