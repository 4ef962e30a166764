"""Finds the words of a line that a corrected name, date, amount or thing can safely replace."""

import re
from collections.abc import Iterator, Sequence

import rjieba

from agents.pattern_file import PatternFile
from agents.state import Item
from agents.text import fold

FACTS = PatternFile("hearing/facts.yaml")
_LONGEST_THING = 5
_MIRROR = str.maketrans("左右", "右左")

Place = tuple[Item, str]  # a line, and the words in it that are wrong


def holding(words: str, lines: Sequence[Item]) -> list[Item]:
    return [line for line in lines if words in fold(line.text)]


def latest(lines: Sequence[Item]) -> list[Item]:
    """The lines from the latest message that gave any."""
    source = lines[-1].evidence_ids[-1].rpartition("-")[0] if lines else ""
    return [line for line in lines if line.evidence_ids[-1].startswith(source)]


def is_thing(words: str) -> bool:
    if not 0 < len(words) <= _LONGEST_THING or FACTS["point"].search(words):
        return False
    return bool(FACTS["place"].fullmatch(words)) or rjieba.tag(words)[-1][1].startswith(("n", "j", "eng"))


def of_one_kind(wrong: str, right: str) -> tuple[str, str, str] | None:
    """The kind, if both are a date, an hour, an amount or a person, and the two without what trails them."""
    for kind in FACTS.words("kinds"):
        old, new = FACTS[kind].match(wrong), FACTS[kind].match(right)
        if old and new and old[0] != new[0] and _only_names(old) and _only_names(new):
            return kind, old[0], new[0]
    return None


def _only_names(match: re.Match[str]) -> bool:
    return bool(FACTS["after_name"].fullmatch(match.string, match.end()))


def mentions(words: str, kind: str, lines: Sequence[Item]) -> list[Place]:
    """The lines that hold the words as a whole: 三天 is not in 十三天."""
    return [
        (line, words)
        for line in lines
        if any(words in (name, FACTS["relative_week"].sub("", name)) for name in FACTS[kind].findall(fold(line.text)))
    ]


def people(wrong: str, lines: Sequence[Item], recent: Sequence[Item]) -> list[Place]:
    bare = wrong.removeprefix("我")
    for line in (*recent, *lines):
        for name in FACTS["person"].findall(fold(line.text)):
            if name.removeprefix("我") == bare:
                return [(line, name)]
    if not FACTS["pronoun"].fullmatch(wrong):
        return []
    named = [(line, name[0]) for line in recent if (name := FACTS["someone"].search(fold(line.text)))]
    return named[:1] if len({name for _, name in named}) == 1 else []


def only_one_like(right: str, lines: Sequence[Item]) -> tuple[Place, str] | None:
    """“看错了，二等奖” names only the right thing; the wrong one is the only thing of its kind."""
    for found, new in _alike(right, lines):
        if len(places := [(line, old) for line, old in found if old != new]) == 1:
            return places[0], new
    return None


def _alike(right: str, lines: Sequence[Item]) -> Iterator[tuple[list[Place], str]]:
    """Ways of being alike, the surest first."""
    texts = [(line, fold(line.text)) for line in lines]
    for kind in FACTS.words("kinds"):
        if (new := FACTS[kind].match(right)) and _only_names(new):
            found = [(line, old) for line, text in texts for old in FACTS[kind].findall(text)]
            if kind == "amount":
                yield [(line, old) for line, old in found if old[-1] == new[0][-1]], new[0]
                measure = FACTS["duration" if FACTS["duration"].search(right) else "sum"]
                found = [(line, old) for line, old in found if measure.search(old) and measure.search(right)]
            yield found, new[0]
            if kind == "person":  # of several people, the one with a like name, or else the one who acted
                yield [(line, old) for line, old in found if old[0] == right[0] != "我"], new[0]
                yield [(line, old) for line, old in found if fold(line.text).startswith(old)], new[0]
    if number := FACTS["numeral"].fullmatch(right.removeprefix("第")):
        yield [(line, old) for line, text in texts for old in re.findall(r"\d+", text) if right.isdigit()], number[0]
        yield [(line, old) for line, text in texts for old in FACTS["numeral"].findall(text)], number[0]
    if (mirrored := right.translate(_MIRROR)) != right:
        yield [(line, mirrored) for line in holding(mirrored, lines)], right
    if is_thing(right) and not FACTS["person"].fullmatch(right):
        tag = rjieba.tag(right)[-1][1]
        tagged = [(line, word, kind) for line, text in texts for word, kind in rjieba.tag(text)]
        things = [each for each in tagged if is_thing(each[1]) and not FACTS["person"].fullmatch(each[1])]
        yield [(line, word) for line, word, _ in things if set(word) & set(right)], right
        yield [(line, word) for line, word, kind in things if kind == tag], right
        yield [(line, word) for line, word, _ in things], right


def new_values(clause: str, lines: Sequence[Item]) -> list[str]:
    """The dates, amounts and named people in a clause that no line holds."""
    found = (match[0] for match in FACTS["value"].finditer(clause))
    return [value for value in found if not FACTS["pronoun"].fullmatch(value) and not holding(value, lines)]


def user_acts(clause: str) -> bool | None:
    """Whether the user is the one who does it, or None if the clause does not say."""
    if "不是" in clause:
        return False if FACTS["disowns_deed"].fullmatch(clause) else None
    last, first = FACTS["doer_named_last"].search(clause), FACTS["party"].search(clause)
    doer = last["doer"] if last else first[0] if first else ""
    return (doer in ("我", "我们")) != ("被" in clause) if doer else None
