"""Puts a fact right in the line that holds it, or withdraws the line where rewording it would be a guess."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import rjieba

from agents.hearing.remarks import Clause
from agents.hearing.types import Mend
from agents.pattern_file import PatternFile
from agents.state import Item
from agents.text import fold

FACTS = PatternFile("hearing/facts.yaml")
LONGEST_CORRECTION = 80
LONGEST_RESTATEMENT = 16
_MIRROR = str.maketrans("左右", "右左")


@dataclass
class Repair:
    mends: list[Mend] = field(default_factory=list)
    denied_ids: list[str] = field(default_factory=list)
    wrong_words: list[str] = field(default_factory=list)
    asides: set[int] = field(default_factory=set)

    def __bool__(self) -> bool:
        return bool(self.mends or self.denied_ids)


def repair(story: Sequence[Clause], lines: Sequence[Item], recent: Sequence[Item], kinds: set[str]) -> Repair:
    """`recent` are the lines from the user's previous message; `kinds` are this message's remarks."""
    text = "，".join(clause.text for clause in story)[:LONGEST_CORRECTION]
    flagged = bool(kinds & {"slip", "wrong", "swapped"} or FACTS["exactly"].search(text))
    for pattern in FACTS.each("replacement"):
        if (match := pattern.search(text)) and (done := _replace(match, story, lines, recent, flagged=flagged)):
            return done
    if len(text) == LONGEST_CORRECTION:  # in a long message, likeness to an earlier line means nothing
        return Repair()
    if match := FACTS["other_side"].match(text):
        wrong = match["right"].translate(_MIRROR)
        return (
            _reword([(line, wrong) for line in _holding(wrong, recent)], match["right"], story[:1], match[0])
            or Repair()
        )
    match = FACTS["withdrawal"].search(text) or (FACTS["bare_denial"].search(text) if flagged else None)
    if match and (held := _holding(match["wrong"], recent)):
        return Repair(denied_ids=[held[-1].id])
    if flagged and (done := _replace_like(story, recent)):
        return done
    if "swapped" in kinds:
        return _withdraw_restated(text, recent, 1)
    restates = "slip" in kinds or ("wrong" in kinds and text.startswith("是"))
    return _withdraw_restated(text, recent, 2) if restates else Repair()


def swap(recent: Sequence[Item], spans: tuple[int, ...]) -> Repair:
    """A bare “说反了”: safe only if one line has exactly two parties, the user and another."""
    mends = []
    for line in recent:
        text = fold(line.text)
        parties = list(dict.fromkeys(FACTS["party"].findall(text)))
        if len(parties) == 2 and "我" in parties:
            other = dict(zip(parties, reversed(parties), strict=True))
            mends.append(Mend(line.id, FACTS["party"].sub(lambda party: other[party[0]], text), spans))  # noqa: B023
    return Repair(mends) if len(mends) == 1 else Repair()


def _holding(words: str, lines: Sequence[Item]) -> list[Item]:
    return [line for line in lines if words in fold(line.text)]


def _replace(
    match: re.Match[str], story: Sequence[Clause], lines: Sequence[Item], recent: Sequence[Item], *, flagged: bool
) -> Repair:
    wrong, right = match["wrong"], match["right"]
    cited = [clause for clause in story if wrong in clause.text or right in clause.text]
    for kind in FACTS.words("kinds"):
        old, new = FACTS[kind].match(wrong), FACTS[kind].match(right)
        if old and new and old[0] != new[0] and _only_names(old) and _only_names(new):
            targets = _people(old[0], lines, recent) if kind == "person" else _mentions(old[0], FACTS[kind], lines)
            return _reword(targets, new[0], cited, match[0])
    if not (held := _holding(wrong, lines if flagged else recent)) or len(wrong) < 2:
        return Repair()
    if (flagged and len(wrong) == len(right)) or (_is_thing(wrong) and _is_thing(right)):
        return _reword([(line, wrong) for line in held], right, cited, match[0])
    # Without “说错了”, “不是加班，是他的态度” says what matters, and the overtime still happened.
    return Repair(denied_ids=[held[-1].id]) if flagged else Repair()


def _is_thing(words: str) -> bool:
    return len(words) <= 4 and not FACTS["point"].search(words) and rjieba.tag(words)[-1][1].startswith("n")


def _only_names(match: re.Match[str]) -> bool:
    return bool(FACTS["after_name"].fullmatch(match.string, match.end()))


def _mentions(words: str, kind: re.Pattern[str], lines: Sequence[Item]) -> list[tuple[Item, str]]:
    """The lines that hold the words as a whole: 三天 is not in 十三天."""
    found = ((line, name) for line in lines for name in kind.findall(fold(line.text)))
    return list(
        {
            line.id: (line, words) for line, name in found if words in (name, FACTS["relative_week"].sub("", name))
        }.values()
    )


def _people(wrong: str, lines: Sequence[Item], recent: Sequence[Item]) -> list[tuple[Item, str]]:
    bare = wrong.removeprefix("我")
    for among in (recent, lines):
        for line in among:
            for name in FACTS["person"].findall(fold(line.text)):
                if name.removeprefix("我") == bare:
                    return [(line, name)]
    if not FACTS["pronoun"].fullmatch(wrong):
        return []
    named = [(line, name[0]) for line in recent if (name := FACTS["someone"].search(fold(line.text)))]
    return named[:1] if len({name for _, name in named}) == 1 else []


def _reword(targets: Sequence[tuple[Item, str]], right: str, cited: Sequence[Clause], correction: str) -> Repair:
    spans = tuple(clause.number for clause in cited)
    return Repair(
        mends=[Mend(line.id, fold(line.text).replace(wrong, right, 1), spans) for line, wrong in targets],
        wrong_words=[wrong for _, wrong in targets if len(wrong) > 1 and wrong not in right],
        asides={clause.number for clause in cited if clause.text.rstrip("的了啊呀") in correction},
    )


def _replace_like(story: Sequence[Clause], recent: Sequence[Item]) -> Repair:
    """“看错了，二等奖” names only the right thing; the wrong one is the only thing of its kind."""
    for clause in story[:2]:
        for kind in FACTS.words("kinds"):
            if not (new := FACTS[kind].search(clause.text)):
                continue
            found = [(line, old) for line in recent for old in FACTS[kind].findall(fold(line.text))]
            alike = [
                (line, old) for line, old in found if old != new[0] and (kind != "amount" or old[-1] == new[0][-1])
            ]
            if len(alike) == 1 and len(clause.text) <= len(new[0]) + 3:
                return _reword(alike, new[0], [clause], clause.text)
    return Repair()


def _withdraw_restated(text: str, recent: Sequence[Item], fewest_shared: int) -> Repair:
    said = set(FACTS["common"].sub("", text[:LONGEST_RESTATEMENT]))
    shared = {line.id: len(said.intersection(fold(line.text))) for line in recent}
    closest = max(shared, key=shared.__getitem__, default=None)
    return Repair(denied_ids=[closest]) if closest and shared[closest] >= fewest_shared else Repair()
