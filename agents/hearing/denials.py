"""Feelings that a message takes back, and the lines that go with them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from agents.hearing.feelings import FEELINGS, feeling_codes, feeling_words, is_taken_back, stands_alone
from agents.hearing.remarks import LONGEST_REMARK, Clause
from agents.ontology import Ontology
from agents.reading.learned import model
from agents.state import Basis, Item
from agents.text import fold
from agents.vocabulary import Layer

LONGEST_CLAUSE = 200
_OBJECTING = {"slip", "wrong", "no", "rebuttal", "retracts", "joke"}
# The chance that the model must give to a word being taken back, without and with another sign of a correction.
_ALONE, _BACKED = 0.7, 0.45
_LONGEST_RETRACTION = 18


@dataclass
class Denials:
    words: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)  # feelings that the same message names and does not take back
    line_ids: list[str] = field(default_factory=list)
    asides: set[int] = field(default_factory=set)
    telling: set[int] = field(default_factory=set)  # clauses that name the feeling meant instead
    corrects: bool = False  # we had said or written one of the words; otherwise the user is just being exact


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
    denials = Denials()
    written = [fold(line.text) for line in lines if line.layer is Layer.EMOTION]
    on_the_table = "，".join([offered, *written])
    aimed, restated = set(), False
    texts = [FEELINGS["split_word"].sub(r"生气\g<target>", clause.text[:LONGEST_CLAUSE]) for clause in clauses]
    named = [_named(text, written, ontology) for text in texts]
    at_stake = {word for found in named for _, word in found if _is_at_stake(word, on_the_table, written, ontology)}
    backed = bool(kinds & _OBJECTING) or any(word not in at_stake for found in named for _, word in found)
    for at, (clause, text) in enumerate(zip(clauses, texts, strict=True)):
        rest, learned = text, False
        following = texts[at + 1] if at + 1 < len(texts) and not named[at + 1] else ""
        for start, word in named[at]:
            marked = text.replace(word, "§")
            if FEELINGS["aimed"].search(marked):
                aimed.add(word)
            by_rule = is_taken_back(text, start, word, at_stake=word in at_stake)
            if by_rule or (
                word in at_stake and _retraction(marked, named[at], following) >= (_BACKED if backed else _ALONE)
            ):
                learned = word in at_stake
                denials.words.append(word)
                rest = rest.replace(word, "")
            else:
                denials.kept.append(word)
                restated |= bool(FEELINGS["restated"].fullmatch(marked))
                if word not in at_stake and feeling_codes(word, ontology):
                    denials.telling.add(clause.number)
        is_all_denial = rest != text and len(rest) <= LONGEST_REMARK and not FEELINGS["around_denial"].sub("", rest)
        if learned and len(text) <= _LONGEST_RETRACTION and all(word in denials.words for _, word in named[at]):
            denials.asides.add(clause.number)
            if FEELINGS["verdict_on_word"].fullmatch(following):
                denials.asides.add(clauses[at + 1].number)
        # Unprompted, “我不伤心” is something that the user has to tell.
        if is_all_denial and (denials.words[-1] in on_the_table or not FEELINGS["plain_statement"].fullmatch(rest)):
            denials.asides.add(clause.number)
    rewords = "slip" in kinds or any(FEELINGS["rewording"].search(text) for text in texts)
    replaces = (rewords and denials.telling) or (restated and kinds & {"slip", "wrong"} and not guessed)
    if replaces and not denials.words and not any(FEELINGS["adding"].search(text) for text in texts):
        # “打错了，是寒心” replaces the feeling written last.
        denials.words += [text for text in written[-1:] if not any(word in text for word in denials.kept)]
    moved = {
        word for word in denials.words if word in aimed and any(word in kept or kept in word for kept in denials.kept)
    }
    denials.words = [word for word in dict.fromkeys(denials.words) if word not in moved]
    if moved and not denials.words:
        denials.asides.clear()
    if denials.words:
        denials.line_ids = [line.id for line in lines if _holds(line, denials, ontology)]
        denials.corrects = bool(denials.line_ids) or any(word in offered for word in denials.words)
    return denials


def _is_at_stake(word: str, on_the_table: str, written: Sequence[str], ontology: Ontology) -> bool:
    """We wrote or offered the word, or the draft has it in a shorter form: 生气 for 气."""
    return word in on_the_table or any(each in word for text in written for _, each in feeling_words(text, ontology))


def _retraction(marked: str, named: Sequence[tuple[int, str]], following: str) -> float:
    """How likely it is that the clause takes back the word marked §."""
    for _, other in named:
        marked = marked.replace(other, "¤")
    marked = FEELINGS["quote_marks"].sub("", marked)
    if FEELINGS["verdict_on_word"].fullmatch(following) and FEELINGS["raised"].fullmatch(marked):
        return 1
    if len(marked) > _LONGEST_RETRACTION or FEELINGS["still_felt"].search(marked):
        return 0
    return model("retraction").judge(marked)["taken_back"]


def _named(text: str, written: Sequence[str], ontology: Ontology) -> list[tuple[int, str]]:
    """The feeling words in a clause: the ontology's, the vague ones, and whatever the draft calls a feeling."""
    others = ((text.find(word), word) for word in (*ontology.vague_words, *written) if len(word) > 1 and word in text)
    named, covered = [], 0
    for start, word in sorted({*others, *feeling_words(text, ontology)}, key=lambda hit: (hit[0], -len(hit[1]))):
        if start >= covered:
            named.append((start, word))
            covered = start + len(word)
    return named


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
