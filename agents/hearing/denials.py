"""Feelings that a message takes back, and the lines that go with them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from agents.hearing.feelings import FEELINGS, feeling_codes, feeling_words, is_taken_back, named_feelings, stands_alone
from agents.hearing.names import latest
from agents.hearing.remarks import LONGEST_REMARK, Clause
from agents.hearing.retraction import chance_taken_back
from agents.ontology import Ontology
from agents.state import Basis, Item
from agents.text import fold
from agents.vocabulary import Layer

LONGEST_CLAUSE = 200
_OBJECTING = {"slip", "wrong", "no", "rebuttal", "retracts", "joke"}
# The chance that the model must give to a word being taken back, without and with another sign of a correction.
_ALONE, _BACKED = 0.5, 0.35
_UNNAMED = 0.35  # more, if the message does not name the word
_LONGEST_RETRACTION = 30
_LONGEST_POINTING = 50


@dataclass
class Denials:
    words: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)  # feelings that the same message names and does not take back
    meant: list[str] = field(default_factory=list)  # those of them that stand in an aside: 把生气改成失望
    line_ids: list[str] = field(default_factory=list)
    asides: set[int] = field(default_factory=set)
    telling: set[int] = field(default_factory=set)  # clauses that name the feeling meant instead
    corrects: bool = False  # we had said or written one of the words; otherwise the user is just being exact


@dataclass(frozen=True)
class _Said:
    number: int
    text: str
    named: Sequence[tuple[int, str]]

    @property
    def words(self) -> list[str]:
        return [word for _, word in self.named]

    def marked(self, word: str = "") -> str:
        text = self.text
        for start, each in reversed(self.named):
            text = text[:start] + ("§" if each == word else "¤") + text[start + len(each) :]
        return text


def find_denials(
    clauses: Sequence[Clause],
    lines: Sequence[Item],
    offered: str,
    ontology: Ontology,
    kinds: set[str],
    *,
    guessed: bool,
) -> Denials:
    """`offered` is the folded text of the last reply and its options; `kinds` are the message's remarks."""
    message = _Message(clauses, lines, offered, ontology, kinds)
    words = message.named_and_taken_back() or ([] if guessed else message.pointed_at())
    denials = Denials(words, [word for word in message.words if word not in words])
    denials.telling = {
        said.number
        for said in message.said
        if any(word not in (*words, *message.at_stake) and feeling_codes(word, ontology) for word in said.words)
    }
    if words:
        denials.line_ids = [line.id for line in lines if _holds(line, denials, ontology)]
        denials.corrects = bool(denials.line_ids) or any(word in offered for word in words)
        message.set_aside(denials)
    return denials


class _Message:
    def __init__(
        self, clauses: Sequence[Clause], lines: Sequence[Item], offered: str, ontology: Ontology, kinds: set[str]
    ) -> None:
        self.kinds, self.ontology = kinds, ontology
        self.felt = [line for line in lines if line.layer is Layer.EMOTION]
        written = [fold(line.text) for line in self.felt]
        texts = (_rejoined(clause.text[:LONGEST_CLAUSE]) for clause in clauses)
        self.said = [
            _Said(clause.number, text, named_feelings(text, ontology, written))
            for clause, text in zip(clauses, texts, strict=True)
        ]
        self.words = list(dict.fromkeys(word for said in self.said for word in said.words))
        self.on_the_table = "，".join([offered, *written])
        # The draft may have the word in a shorter form: 气 for 生气.
        stems = {stem for text in written for _, stem in feeling_words(text, ontology)} if self.words else set()
        self.at_stake = {
            word for word in self.words if word in self.on_the_table or any(stem in word for stem in stems)
        }
        self.new = [word for word in self.words if word not in self.at_stake]
        self.needed = _BACKED if kinds & _OBJECTING else _ALONE

    def named_and_taken_back(self) -> list[str]:
        words = [word for word in self.words if self._is_taken_back(word)]
        return [word for word in words if not self._only_moves(word, words)]

    def _is_taken_back(self, word: str) -> bool:
        uses = [(said, start) for said in self.said for start, each in said.named if each == word]
        at_stake = word in self.at_stake
        if any(is_taken_back(said.text, start, word, at_stake=at_stake) for said, start in uses):
            return True
        if not at_stake or any(FEELINGS["still_felt"].search(said.marked(word)) for said, _ in uses):
            return False
        pairs = (f"{said.marked(word)}，{then.text}" for said, then in pairwise(self.said))
        if any(map(FEELINGS["weighed"].fullmatch, pairs)):
            return True
        if all(len(said.marked()) > _LONGEST_RETRACTION for said, _ in uses):
            return False
        # In “憋屈对，害怕不对” each word has its own clause.
        about_it = (said for said in self.said if word in said.words or self.at_stake.isdisjoint(said.words))
        return chance_taken_back([said.marked(word) for said in about_it]) >= self.needed

    def _only_moves(self, word: str, denied: Sequence[str]) -> bool:
        """“不是气他，是气我自己” turns the feeling towards someone else and keeps it."""
        uses = [(said, start, each) for said in self.said for start, each in said.named if word in each or each in word]
        return any(FEELINGS["aimed"].search(said.marked(word)) for said, _, _ in uses) and any(
            each not in denied or FEELINGS["asserted"].search(said.text, 0, start) for said, start, each in uses[1:]
        )

    def pointed_at(self) -> list[str]:
        """What “打错了，是寒心” or “后一个不算” takes back without naming it."""
        text = "，".join(said.marked() for said in self.said)
        if not self.felt or len(text) > _LONGEST_POINTING:
            return []
        last = [fold(line.text) for line in latest(self.felt)]
        unnamed = [each for each in last if not any(word in each for word in self.words)]
        if (place := FEELINGS["by_place"].search(text)) and len(last) > 1:
            places = {"first": last[:1], "middle": last[1:-1], "last": last[-1:], "both": last}
            return [each for each in places[str(place.lastgroup)] if each in unnamed]
        if (echo := FEELINGS["echoed"].search(text)) and (echoed := [each for each in unnamed if echo["echo"] in each]):
            return echoed
        if len(last) == 2 and (halves := self.kinds & {"first_half", "second_half"}):
            return [each for each in (last[1:] if "first_half" in halves else last[:1]) if each in unnamed]
        if unnamed != last and FEELINGS["the_other"].search(text):
            return unnamed
        if FEELINGS["that_word"].search(text) or FEELINGS["softens"].search(text):
            return unnamed[-1:]
        if not self.new or unnamed != last or FEELINGS["adding"].search(text):
            return []
        if FEELINGS["done_to_someone"].search(text) or FEELINGS["anothers"].search(text.partition("¤")[0]):
            return []
        if "slip" in self.kinds or FEELINGS["rewording"].search(text):
            return last[-1:]
        if self.kinds & {"wrong", "retracts"} and FEELINGS["restated"].search(text):
            return last[-1:]
        return last[-1:] if chance_taken_back(text.split("，")) >= self.needed + _UNNAMED else []

    def set_aside(self, denials: Denials) -> None:
        """Finds the clauses that are about the word and not about what happened."""
        if not denials.corrects:
            denials.asides = {said.number for said in self.said if self._only_denies(said, denials.words)}
            return
        for said in self.said:
            text = said.marked()
            denied = [word for word in said.words if word in denials.words]
            others = [(start, word) for start, word in said.named if word not in denied]
            if denied:
                # What follows may be the feeling meant, in words that no list holds.
                is_aside = not FEELINGS["goes_on" if others else "gives_instead"].search(text)
            else:
                is_aside = bool(FEELINGS["about_wording"].search(text) and not FEELINGS["of_someone"].search(text))
            if is_aside and len(text) <= _LONGEST_RETRACTION:
                denials.asides.add(said.number)
                denials.meant += [word for start, word in others if not self._is_anothers(said, start)]

    def _only_denies(self, said: _Said, words: Sequence[str]) -> bool:
        """Unprompted, “不是委屈” only prepares for what follows, but “我不伤心” is something that the user tells."""
        if not said.words or not set(said.words) <= set(words) or len(said.text) > LONGEST_REMARK:
            return False
        rest = said.marked().replace("¤", "")
        return not FEELINGS["around_denial"].sub("", rest) and not FEELINGS["plain_statement"].fullmatch(rest)

    @staticmethod
    def _is_anothers(said: _Said, start: int) -> bool:
        return FEELINGS["anothers"].search(said.text, 0, start) is not None


def _rejoined(text: str) -> str:
    text = FEELINGS["split_word"].sub(r"生气\g<target>", text)
    return FEELINGS["split_by_scorn"].sub(r"\g<head>\g<tail>个啥", text)


def _holds(line: Item, denials: Denials, ontology: Ontology) -> bool:
    text = fold(line.text)
    if line.layer is not Layer.EMOTION and line.basis is Basis.SAID:
        return False  # the word may be someone else's there; `mends.without_feelings` decides
    if any(word in text and stands_alone(text, text.find(word), word) for word in denials.words):
        return True
    held = {word for _, word in feeling_words(text, ontology)}
    if not held.isdisjoint(denials.kept):
        return False
    denied = {code for word in denials.words for code in feeling_codes(word, ontology)}
    # 气 for 气愤, and 怕得要命 for 害怕.
    shortens = any(each in word or word in each for each in held for word in denials.words)
    mistyped = any(
        text[0] == word[0] and not feeling_codes(word, ontology) for word in denials.words if len(word) == len(text)
    )
    return shortens or mistyped or any(denied & feeling_codes(word, ontology) for word in held)
