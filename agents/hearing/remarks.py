"""Sorts a message's clauses into story and remarks about the conversation."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from agents.pattern_file import PatternFile
from agents.reading.cleaning import simplified
from agents.spans import Span
from agents.text import fold
from agents.vocabulary import Preference

REMARKS = PatternFile("hearing/remarks.yaml")
LONGEST_REMARK = 24
# People address the guide as they begin or end, so the middle of a long message is story.
CLAUSES_AT_EACH_END = 6
_ORNAMENT = re.compile(r"[^\w👍\"“”「」.]|_|(?<!\d)\.")
_ONLY_AS_AN_OPENING = ("yes", "okay", "no", "somewhat", "both", "neither", "enough")


@dataclass(frozen=True, slots=True)
class Clause:
    number: int
    text: str  # folded, without emoji and punctuation
    typed: str = ""  # simplified only


@dataclass
class Remarks:
    kinds: set[str] = field(default_factory=set)  # the group names of `remark`
    asides: set[int] = field(default_factory=set)
    preference: Preference | None = None


def clauses_of(spans: Sequence[Span]) -> list[Clause]:
    if len(spans) > 2 * CLAUSES_AT_EACH_END:
        spans = [*spans[:CLAUSES_AT_EACH_END], *spans[-CLAUSES_AT_EACH_END:]]
    return [Clause(span.number, _ORNAMENT.sub("", _respelled(span)), simplified(span.text)) for span in spans]


def before_speech(clauses: Sequence[Clause]) -> list[Clause]:
    """Without what the user would say to someone else: the 你 of “想说不是你的错” is not us."""
    for at, clause in enumerate(clauses):
        if REMARKS["would_say"].match(clause.text):
            speech = "，".join(each.text for each in clauses[at : at + 2])
            if "你" in speech and not REMARKS["about_us"].search(speech):
                return list(clauses[:at])
    return list(clauses)


def _respelled(span: Span) -> str:
    mark = REMARKS["proof_mark"].match(span.after)
    text = fold(span.text) + (mark[0] if mark else "")
    for typed, standard in REMARKS.pairs("spellings"):
        text = re.sub(typed, standard, text)
    return text


def find_remarks(clauses: Sequence[Clause]) -> Remarks:
    remarks = Remarks()
    before, opening = "", True
    for clause in clauses:
        if not REMARKS["introduces_speech"].search(before[-LONGEST_REMARK:]):
            kinds, is_aside = _read(clause.text, opening=opening)
            if opening or not kinds.intersection(_ONLY_AS_AN_OPENING):
                remarks.kinds |= kinds
            wish = _addressed(REMARKS["preference"], clause.text)
            if wish:
                remarks.preference = Preference(str(wish.lastgroup))
            if is_aside or (wish and _is_all_of(wish, clause.text)):
                remarks.asides.add(clause.number)
        opening = opening and clause.number in remarks.asides
        before = clause.text
    return remarks


def without_remarks(clauses: Sequence[Clause]) -> list[Clause]:
    """What is left when listed remarks are taken off: 是狗 in “啊打错了是狗”."""
    told = (
        clause
        for clause in clauses
        if not (len(clause.text) <= LONGEST_REMARK and REMARKS["remark"].fullmatch(clause.text))
    )
    rest = (replace(clause, text=REMARKS["opening_slip"].sub("", clause.text)) for clause in told)
    return [clause for clause in rest if clause.text]


def _read(text: str, *, opening: bool) -> tuple[set[str], bool]:
    if not text:
        return set(), True
    if len(text) <= LONGEST_REMARK and (whole := REMARKS["remark"].fullmatch(text)):
        return {str(whole.lastgroup)}, True
    kinds = {kind for kind in ("yes", "no") if opening and REMARKS[f"opening_{kind}"].match(text)}
    if within := _addressed(REMARKS["remark_within"], text):
        return {*kinds, str(within.lastgroup)}, _is_all_of(within, text)
    return kinds, False


def _addressed(pattern: re.Pattern[str], text: str) -> re.Match[str] | None:
    """A match near the start of the clause that is said to us, not retold."""
    match = pattern.search(text[: 2 * LONGEST_REMARK])
    return match if match and not REMARKS["reporting"].search(text, 0, match.start()) else None


def _is_all_of(match: re.Match[str], text: str) -> bool:
    rest = text[: match.start()] + text[match.end() :]
    return len(rest) <= LONGEST_REMARK and len(REMARKS["around_choice"].sub("", rest)) <= 3
