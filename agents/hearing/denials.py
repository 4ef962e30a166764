"""Feelings that a message takes back, and the lines that go with them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from agents.hearing.feelings import FEELINGS, feeling_codes, feeling_words, is_taken_back, stands_alone
from agents.hearing.remarks import LONGEST_REMARK, Clause
from agents.ontology import Ontology
from agents.state import Basis, Item
from agents.text import fold
from agents.vocabulary import Layer


@dataclass
class Denials:
    words: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)  # feelings that the same message names and does not take back
    line_ids: list[str] = field(default_factory=list)
    asides: set[int] = field(default_factory=set)
    corrects: bool = False  # we had said or written one of the words; otherwise the user is just being exact


def find_denials(
    clauses: Sequence[Clause], lines: Sequence[Item], offered: str, ontology: Ontology, *, slipped: bool
) -> Denials:
    """`offered` is the folded text of the last reply and its options."""
    denials = Denials()
    feelings = [line for line in lines if line.layer is Layer.EMOTION]
    on_the_table = "，".join([offered, *(fold(line.text) for line in feelings)])
    for clause in clauses:
        rest = clause.text
        for start, word in _named(clause.text, ontology):
            if is_taken_back(clause.text, start, word, at_stake=word in on_the_table):
                denials.words.append(word)
                rest = rest.replace(word, "")
            else:
                denials.kept.append(word)
        if rest != clause.text and len(rest) <= LONGEST_REMARK and not FEELINGS["around_denial"].sub("", rest):
            denials.asides.add(clause.number)
    if slipped and denials.kept and not denials.words:
        denials.words += _mistyped(denials.kept, feelings)
    # “不是气他，是气我自己” keeps the feeling and moves it.
    moved = set(denials.words) & set(denials.kept)
    denials.words = [word for word in dict.fromkeys(denials.words) if word not in moved]
    if denials.words:
        denials.line_ids = [line.id for line in lines if _holds(line, denials, ontology)]
        denials.corrects = bool(denials.line_ids) or any(word in offered for word in denials.words)
    return denials


def _named(text: str, ontology: Ontology) -> list[tuple[int, str]]:
    vague = [(text.find(word), word) for word in ontology.vague_words if word in text]
    covered = {at for start, word in vague for at in range(start, start + len(word))}
    return vague + [(start, word) for start, word in feeling_words(text, ontology) if start not in covered]


def _mistyped(kept: Sequence[str], feelings: Sequence[Item]) -> list[str]:
    """“打错了，是寒心” replaces the feeling written last."""
    last = [fold(line.text) for line in feelings[-1:]]
    return [text for text in last if not any(word in text for word in kept)]


def _holds(line: Item, denials: Denials, ontology: Ontology) -> bool:
    text = fold(line.text)
    if line.layer is not Layer.EMOTION and line.basis is Basis.SAID:
        # The word may be someone else's in a line of the story, which stays.
        return any(
            FEELINGS["own_feeling"].fullmatch(text.replace(word, "", 1)) for word in denials.words if word in text
        )
    if any(word in text and stands_alone(text, text.find(word), word) for word in denials.words):
        return True
    held = {word for _, word in feeling_words(text, ontology)}
    denied = {code for word in denials.words for code in feeling_codes(word, ontology)}
    return held.isdisjoint(denials.kept) and any(denied & feeling_codes(word, ontology) for word in held)
