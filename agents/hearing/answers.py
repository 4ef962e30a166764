"""Reads a message against the question that is waiting for it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from agents.hearing.feelings import feeling_codes, feeling_words
from agents.hearing.remarks import LONGEST_REMARK, REMARKS, Clause
from agents.ontology import Ontology
from agents.state import Option, Topic
from agents.text import fold

_PARAPHRASE_OVERLAP = 0.6


@dataclass
class Choice:
    taken: list[Option] = field(default_factory=list)
    refused: list[Option] = field(default_factory=list)
    asides: set[int] = field(default_factory=set)


def choose(clauses: Sequence[Clause], options: Sequence[Option], kinds: set[str], ontology: Ontology) -> Choice:
    real = [option for option in options if not REMARKS["way_out"].fullmatch(fold(option.text))]
    choice = Choice()
    if "both" in kinds:
        choice.taken += real
    elif "neither" in kinds:
        choice.refused += real
    for clause in clauses:
        if len(clause.text) > LONGEST_REMARK:
            continue
        if placed := _by_place(clause.text, real):
            (choice.refused if REMARKS["refusing"].match(clause.text) else choice.taken).extend(placed)
            choice.asides.add(clause.number)
        else:
            _by_wording(clause, real, choice, ontology)
    choice.taken = [option for option in dict.fromkeys(choice.taken) if option not in choice.refused]
    return choice


def _by_place(text: str, options: Sequence[Option]) -> Sequence[Option]:
    match = REMARKS["choice_by_place"].fullmatch(text)
    if not match or len(options) < 2:
        return ()
    if match["nth"]:
        place = next(at for at, names in enumerate(REMARKS.words("places")) if match["nth"] in names)
        return options[place : place + 1]
    places = {
        "first": options[:1],
        "last": options[-1:],
        "middle": options[1:2] if len(options) == 3 else (),
        "front_two": options[:2],
        "back_two": options[-2:],
    }
    return places[str(match.lastgroup)]


def _by_wording(clause: Clause, options: Sequence[Option], choice: Choice, ontology: Ontology) -> None:
    # We say 你 where the user says 我.
    text = rest = clause.text.replace("我", "你")
    for option in options:
        wording = fold(option.text).replace("我", "你")
        if (start := text.find(wording)) < 0:
            continue
        if REMARKS["double_negation"].search(text, 0, start):
            return
        if REMARKS["negated_choice"].search(text, 0, start) or REMARKS["refused_after"].match(
            text, start + len(wording)
        ):
            choice.refused.append(option)
        elif not REMARKS["other"].search(text, 0, start):
            choice.taken.append(option)
        rest = rest.replace(wording, "")
    if rest == text:
        choice.taken += _paraphrased(text, options, ontology)
    elif not REMARKS["around_choice"].sub("", rest):
        choice.asides.add(clause.number)


def _paraphrased(text: str, options: Sequence[Option], ontology: Ontology) -> list[Option]:
    """The one option that the clause says in other words. It loses its layer: the user's wording goes on the draft."""
    gist = set(REMARKS["around_choice"].sub("", text))
    codes = {code for _, word in feeling_words(text, ontology) for code in feeling_codes(word, ontology)}

    def resembles(option: Option) -> bool:
        wording = fold(option.text)
        if bool(REMARKS["negation"].search(text)) != bool(REMARKS["negation"].search(wording)):
            return False
        own = set(REMARKS["around_choice"].sub("", wording))
        shared = len(gist & own)
        is_close = (
            shared >= 2 and shared >= _PARAPHRASE_OVERLAP * min(len(own), len(gist)) and len(gist) <= 2 * len(own)
        )
        return is_close or bool(codes & feeling_codes(wording, ontology) and not REMARKS["other"].search(text))

    close = [option.but(layer=None) for option in options if resembles(option)]
    return close if len(close) == 1 else []


def later_topic(clauses: Sequence[Clause], topics: Sequence[Topic]) -> tuple[Topic, int] | None:
    """A topic set aside that a clause does nothing but name, with that clause's number."""
    for topic in (topic for topic in topics if topic.status == "later"):
        label = fold(topic.label)
        for clause in (clause for clause in clauses if len(clause.text) <= LONGEST_REMARK + len(label)):
            gist = REMARKS["around_choice"].sub("", clause.text.replace(label, ""))
            if label in clause.text and not gist:
                return topic, clause.number
            if (
                REMARKS["turns_to"].match(clause.text)
                and len(gist) >= 2
                and gist in REMARKS["around_choice"].sub("", label)
            ):
                return topic, clause.number
    return None
