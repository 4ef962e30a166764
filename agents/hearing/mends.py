"""Puts a fact right in the line that holds it, or withdraws the clause where rewording it would be a guess."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from rapidfuzz.distance import Hamming

from agents.hearing import names
from agents.hearing.feelings import FEELINGS, stands_alone
from agents.hearing.names import FACTS, Place, holding
from agents.hearing.remarks import Clause
from agents.hearing.types import Mend
from agents.state import Item
from agents.text import fold

LONGEST_CORRECTION = 80
LONGEST_RESTATEMENT = 24
_SHORTEST_LINE = 4
_OTHER_WORDS = (1, 3)  # characters that a restated deed may add, without and with “说错了”
_AROUND_VALUE = 7  # characters; a clause with more tells something new


@dataclass
class Repair:
    mends: list[Mend] = field(default_factory=list)
    denied_ids: list[str] = field(default_factory=list)
    wrong_words: list[str] = field(default_factory=list)
    asides: set[int] = field(default_factory=set)
    telling: set[int] = field(default_factory=set)  # clauses that say how it really was

    def __bool__(self) -> bool:
        return bool(self.mends or self.denied_ids)

    def drop(self, line: Item, clauses: Sequence[str]) -> None:
        """Takes these folded clauses out of the line, or the line itself if too little would be left."""
        rest = "，".join(clause for clause in line.text.split("，") if fold(clause) not in clauses)
        if len(rest) >= _SHORTEST_LINE:
            self.mends.append(Mend(line.id, rest, ()))
        else:
            self.denied_ids.append(line.id)


def repair(story: Sequence[Clause], lines: Sequence[Item], recent: Sequence[Item], kinds: set[str]) -> Repair:
    """`recent` are the lines from the user's previous message; `kinds` are this message's remarks."""
    done = _Correction(story, lines, recent, kinds).repair()
    if done:
        done.asides |= {clause.number for clause in story if FACTS["excuse"].fullmatch(clause.text)}
    return done


def without_feelings(words: Sequence[str], lines: Sequence[Item]) -> Repair:
    """A feeling taken back also leaves the lines in which the user said it of themselves: 我真后悔生二胎."""
    done = Repair()
    for line in lines:
        clauses = fold(line.text).split("，")
        if own := [clause for clause in clauses if any(_says_of_self(clause, word) for word in words)]:
            done.drop(line, own)
    return done


def _says_of_self(clause: str, word: str) -> bool:
    before, found, _ = clause.partition(word)
    return bool(found and FEELINGS["own_feeling"].fullmatch(before)) and stands_alone(clause, len(before), word)


def swap(recent: Sequence[Item], spans: tuple[int, ...]) -> Repair:
    """A bare “说反了”: safe only if one line has exactly two parties."""
    mends = [Mend(line.id, text, spans) for line in recent if (text := _exchanged(fold(line.text)))]
    return Repair(mends) if len(mends) == 1 else Repair()


def _exchanged(text: str) -> str:
    """The text with its two parties in each other's place; empty unless there are exactly two."""
    parties = list(dict.fromkeys(FACTS["party"].findall(text)))
    other = dict(zip(parties, reversed(parties), strict=True))
    return FACTS["party"].sub(lambda party: other[party[0]], text) if len(parties) == 2 else ""


class _Correction:
    def __init__(self, story: Sequence[Clause], lines: Sequence[Item], recent: Sequence[Item], kinds: set[str]) -> None:
        self.story, self.lines, self.recent, self.kinds = story, lines, recent, kinds
        self.text = "，".join(clause.text for clause in story)[:LONGEST_CORRECTION]
        # The user says that it is a correction, so it may be of any line and need not be of a like for a like.
        self.flagged = bool(kinds & {"slip", "wrong", "swapped"} or FACTS["flags"].search(self.text))
        self.among = lines if self.flagged else recent

    def repair(self) -> Repair:
        if FACTS["retold"].search(self.text):
            return Repair()
        if len(self.text) < LONGEST_CORRECTION and (done := self._by_reversal()):
            return done
        for pair in (match for pattern in FACTS.each("like_for_like") for match in pattern.finditer(self.text)):
            if names.of_one_kind(pair["wrong"], pair["right"]) and (done := self._replace(pair)):
                return done
        for pattern in FACTS.each("replacement"):
            if (match := pattern.search(self.text)) and (done := self._replace(match)):
                return done
        if len(self.text) == LONGEST_CORRECTION:  # in a long message, likeness to an earlier line means nothing
            return Repair()
        by_value = self._by_right_words() or self._by_new_value() or self._by_twin()
        return by_value or self._by_denial() or self._by_restatement()

    def _by_reversal(self) -> Repair:
        """The same deed, with the user now on the other side of it."""
        objects = self.flagged or "no" in self.kinds
        if not self.flagged and FACTS["besides"].search(self.text):
            return Repair()
        for new in self.story:
            signed = objects or FACTS["hints"].search(self.text) or FACTS["insists"].search(new.text)
            if not signed or not FACTS["takes_sides"].search(new.text) or len(new.text) > LONGEST_RESTATEMENT:
                continue
            deed = set(FACTS["common"].sub("", FACTS["party"].sub("", FACTS["unstressed"].sub("", new.text))))
            for line, old in self._clauses():
                opposed = {names.user_acts(old), names.user_acts(new.text)} == {True, False}
                # “是我先骂的” leaves it true that he did too.
                adds_order = "先" in new.text and "先" not in old and not objects
                same_deed = deed.intersection(old) and len(deed.difference(old)) <= _OTHER_WORDS[self.flagged]
                if opposed and same_deed and not adds_order:
                    return self._restate(line, old, new)
        return Repair()

    def _by_new_value(self) -> Repair:
        """A correction that holds one new date, amount or person puts it in place of the only one like it."""
        if FACTS["besides"].search(self.text) or not (self.flagged or FACTS["hints"].search(self.text)):
            return Repair()
        found = [(clause, value) for clause in self.story for value in names.new_values(clause.text, self.lines)]
        if len(found) != 1 or len(found[0][0].text) > len(found[0][1]) + _AROUND_VALUE:
            return Repair()
        clause, value = found[0]
        if not (like := names.only_one_like(value, self.recent) or names.only_one_like(value, self.among)):
            return Repair()
        (_, wrong), is_person = like[0], FACTS["person"].fullmatch(value)
        cleared = FACTS["cleared"].search(self.text.replace(wrong, "§"))
        alone = FACTS["value_alone"].fullmatch(clause.text.replace(value, "§"))
        if not (self.flagged or (cleared if is_person else alone)):
            return Repair()
        done = self._reword([like[0]], like[1], clause.text)
        done.asides |= {
            each.number for each in self.story if wrong in each.text or FACTS["only_objects"].fullmatch(each.text)
        }
        return done

    def _by_twin(self) -> Repair:
        """An opening name or number that differs in one character from one just given."""
        twin = FACTS["twin"].fullmatch(self.story[0].text) if self.story else None
        if not twin or FACTS["besides"].search(self.text):
            return Repair()
        new, kind = twin[str(twin.lastgroup)], FACTS["named" if twin["person"] else "numeral"]
        found = ((line, old.removeprefix("我")) for line in self.recent for old in kind.findall(fold(line.text)))
        places = [(line, old) for line, old in found if len(old) == len(new) > 1 and Hamming.distance(old, new) == 1]
        return self._reword(places, new, twin[0]) if len(places) == 1 and not holding(new, self.lines) else Repair()

    def _clauses(self) -> list[Place]:
        return [(line, clause) for line in (*self.recent, *self.among) for clause in fold(line.text).split("，")]

    def _restate(self, line: Item, old: str, new: Clause) -> Repair:
        """If the new clause is the old one with its parties exchanged, the line keeps its other details."""
        exchanged, gist = _exchanged(old), FACTS["unstressed"].sub("", new.text)
        if len(gist) >= _SHORTEST_LINE - 1 and gist in FACTS["unstressed"].sub("", exchanged):
            done = self._reword([(line, old)], exchanged, new.text)
        else:
            done = self._withdraw(line, old)
        before = (clause for clause in self.story if clause.number < new.number)
        done.asides |= {clause.number for clause in before if FACTS["only_objects"].fullmatch(clause.text)}
        return done

    def _replace(self, match: re.Match[str]) -> Repair:
        wrong, right = match["wrong"], match["right"]
        if alike := names.of_one_kind(wrong, right):
            kind, old, new = alike
            is_person = kind == "person"
            places = names.people(old, self.lines, self.recent) if is_person else names.mentions(old, kind, self.lines)
            return self._reword(places, new, match[0])
        if wrong[0] == right[0] and FACTS["preposition"].match(wrong):
            wrong, right = wrong[1:], right[1:]
        if not wrong or not (held := holding(wrong, self.among)):
            return Repair()
        right = right if wrong.endswith("的") else right.removesuffix("的")
        are_things = names.is_thing(wrong) and names.is_thing(right)
        if are_things or (self.flagged and len(wrong) == len(right) > 1 and not FACTS["point"].search(right)):
            return self._reword([(line, wrong) for line in held], right, match[0])
        # Without “说错了”, “不是加班，是他的态度” says what matters, and the overtime still happened.
        if self.flagged or (len(wrong) > 1 and not FACTS["point"].search(FACTS["own_deed"].sub("", right))):
            return self._withdraw(held[-1], wrong)
        return Repair()

    def _by_right_words(self) -> Repair:
        for clause in self.story[:3]:
            match = FACTS["right_words"].fullmatch(clause.text)
            if not match or not (self.flagged or self._corrects_unflagged(clause)):
                continue
            deed = FACTS["common"].sub("", (match["deed"] or "") + (match["deed_after"] or ""))
            among = [line for line in self.among if not deed or set(deed) & set(fold(line.text))]
            for lines in ([line for line in among if line in self.recent], among):
                if found := names.only_one_like(match["right"], lines):
                    return self._reword([found[0]], found[1], clause.text)
        return Repair()

    def _corrects_unflagged(self, clause: Clause) -> bool:
        excused = "no" in self.kinds or ("courtesy" in self.kinds and clause.text.startswith("是"))
        after_no = excused and clause is self.story[0] and FACTS["bare_name"].fullmatch(clause.text)
        return bool(after_no or FACTS["sure_alone"].fullmatch(clause.text))

    def _by_denial(self) -> Repair:
        patterns = (*FACTS.each("withdrawal"), *(FACTS.each("bare_denial") if self.flagged else ()))
        for match in (match for pattern in patterns for match in pattern.finditer(self.text)):
            for line in reversed(self.among):
                if wrong := _asserted(match["wrong"], fold(line.text)):
                    return self._withdraw(line, wrong)
        for line in reversed(self.recent if self.flagged else ()):
            for denied in FACTS["denied_deed"].finditer(fold(line.text)):  # 她没来 … 其实她来了
                if re.search(f"(?<![没不]){denied['deed']}[了过]", self.text):
                    return self._withdraw(line, denied[0])
        return Repair()

    def _by_restatement(self) -> Repair:
        """The clause most like the new words goes, since they take its place."""
        own_deed = FACTS["own_deed"].search(self.text) if FACTS["in_fact"].search(self.text) else None
        swapped = "swapped" in self.kinds
        restates = swapped or "slip" in self.kinds or FACTS["flags"].search(self.text)
        if not (own_deed or restates or ("wrong" in self.kinds and self.text.startswith("是"))):
            return Repair()
        told = "，".join(clause.text for clause in self.story if "你" not in clause.text)
        said = set(FACTS["common"].sub("", told[:LONGEST_RESTATEMENT]))
        closest = max(self._clauses(), key=lambda place: len(said.intersection(place[1])), default=None)
        fewest = 1 if swapped or FACTS["cleft"].search(self.text) else 2
        if not closest or len(self.text) < _SHORTEST_LINE or len(said.intersection(closest[1])) < fewest:
            return Repair()
        return self._restate(*closest, self.story[-1])

    def _reword(self, places: Sequence[Place], right: str, correction: str) -> Repair:
        cited = [each for each in self.story if right in each.text or _is_part(each.text, correction)]
        spans = tuple(clause.number for clause in cited)
        typed = next((found for each in cited if (found := _as_typed(right, each.typed))), right)
        return Repair(
            mends=[
                Mend(line.id, line.text.replace(_as_typed(wrong, line.text), typed, 1), spans) for line, wrong in places
            ],
            wrong_words=[wrong for _, wrong in places if len(wrong) > 1 and wrong not in right],
            asides={clause.number for clause in cited if _is_part(clause.text, correction)},
        )

    def _withdraw(self, line: Item, wrong: str) -> Repair:
        """A clause of the message that does nothing but deny gets no line."""
        denying = {
            clause.number
            for clause in self.story
            if (found := FACTS["only_denies"].fullmatch(clause.text))
            and _asserted(found["before"] or found["after"], fold(line.text))
        }
        restated = any(wrong in clause.text for clause in self.story if clause.number not in denying)
        done = Repair(wrong_words=[wrong] if len(wrong) > 1 and not restated else [], asides=denying)
        done.telling = {clause.number for clause in self.story if FACTS["tells"].search(clause.text)} - denying
        manners = (found[0] for found in FACTS["manner"].finditer(line.text) if found[0].startswith(wrong))
        if manner := next(manners, ""):
            done.mends.append(Mend(line.id, line.text.replace(manner, "", 1), ()))
        else:
            done.drop(line, [clause for clause in fold(line.text).split("，") if wrong in clause])
        return done


def _as_typed(folded: str, text: str) -> str:
    start = fold(text).find(folded)
    return text[start : start + len(folded)] if start >= 0 else ""


def _is_part(clause: str, correction: str) -> bool:
    """Whether the clause ends within the correction, and so tells nothing further."""
    clause = clause.rstrip("的了啊呀")
    return clause in correction or clause.endswith(correction.partition("，")[0].rstrip("的了啊呀") or "，")


def _asserted(denied: str, line: str) -> str:
    """The words with which the line asserts what is now denied: 提了分手 for 提分手."""
    letters = FACTS["aspect"].sub("", denied)
    found = re.search("[了过着]?".join(map(re.escape, letters)), line) if letters else None
    if not found or FACTS["negated"].search(line, 0, found.start()) or FACTS["common"].fullmatch(letters):
        return ""
    return found[0]
