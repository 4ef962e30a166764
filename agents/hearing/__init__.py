"""Hears answers and corrections, for both engines."""

from collections.abc import Sequence
from functools import cached_property

from agents.hearing import mends
from agents.hearing.answers import Choice, choose, later_topic
from agents.hearing.denials import find_denials
from agents.hearing.names import latest
from agents.hearing.remarks import REMARKS, Clause, before_speech, clauses_of, find_remarks, without_remarks
from agents.hearing.talk import add_talk
from agents.hearing.types import Calibration, Hearing, Remark
from agents.ontology import Ontology
from agents.reading.voices import pasted_lines
from agents.spans import Span
from agents.state import Basis, Item, Option, Question, State
from agents.text import fold
from agents.vocabulary import Layer

_NO_QUESTION = Question(kind="open")
RETRACTED_LINES = 2
_REMEMBERED = 6  # messages
_HALVES = {"first_half", "second_half"}


def hear(spans: Sequence[Span], state: State, ontology: Ontology) -> Hearing:
    clauses = before_speech(clauses_of(spans))
    return _Listener(spans, clauses, state, ontology).hearing() if clauses else Hearing()


class _Listener:
    def __init__(self, spans: Sequence[Span], clauses: list[Clause], state: State, ontology: Ontology) -> None:
        self.spans, self.state = spans, state
        self.question = state.question or _NO_QUESTION
        self.lines = state.live_items
        self.recent_lines = latest(self.lines)
        self.last_reply = next((fold(each.text) for each in reversed(state.messages) if each.role == "assistant"), "")
        self.clauses = clauses
        self.remarks = find_remarks(self.clauses)
        current = {span.message_id for span in spans}
        self.earlier = [each for each in state.messages if each.role == "user" and each.id not in current]
        said = fold("，".join(each.text for each in self.earlier[-_REMEMBERED:]))
        if not pasted_lines(spans):
            add_talk(self.remarks, self.clauses, self.last_reply, said)
        # Before we have said anything, there is nothing to agree with or correct.
        self.kinds = self.remarks.kinds if self.last_reply else self.remarks.kinds & {"listen", "dont_know"}
        options = self.question.options
        offered = "，".join([self.last_reply, *(fold(option.text) for option in options)])
        self.denials = find_denials(self.clauses, self.lines, offered, ontology, self.kinds, guessed=self._has_guess)
        self.remarks.asides -= self.denials.telling
        self.meant = [Option(text=word, layer=Layer.EMOTION) for word in self.denials.meant]
        self.choice = choose(self.clauses, options, self.kinds, ontology) if options else Choice()

    def hearing(self) -> Hearing:
        kinds, repair = self.kinds, self.repair
        topic = later_topic(self.clauses, self.state.topics)
        asides = (self.remarks.asides - repair.telling) | self.denials.asides | self.choice.asides | repair.asides
        if topic:
            asides.add(topic[1])
        nothing_new = len(asides) == len(self.spans)
        calibration = self._calibration(has_story=bool(self.meant) or not nothing_new)
        refused = [fold(option.text) for option in self.refused if option.layer and not self._is_users_own(option)]
        words = (*self.denials.words, *refused, *self._wrong_facts())
        denied_ids = (*self.denials.line_ids, *repair.denied_ids, *(line.id for line in self.doubted_lines))
        return Hearing(
            calibration=calibration,
            chosen=tuple(dict.fromkeys((*self.chosen, *self.meant))),
            answer=self.answer if self.state.question else None,
            agreed_ids=tuple(line.id for line in self.guessed_lines if self.answer and line.id not in denied_ids),
            denied_ids=tuple(dict.fromkeys(denied_ids)),
            denied_words=tuple(dict.fromkeys(words)),
            mends=tuple(repair.mends),
            unresolved=self.objects and not (words or denied_ids or repair or self.refused),
            asides=frozenset(asides),
            remarks=frozenset(remark for remark in Remark if remark in kinds),
            nothing_new=nothing_new,
            dont_know="dont_know" in kinds and self.clauses[0].number in asides and not self.chosen,
            listening=True if "listen" in kinds else False if "ask" in kinds else None,
            preference=self.remarks.preference,
            topic_id=topic[0].id if topic else None,
            accepts_closure=self._accepts_closure(nothing_new),
        )

    def _calibration(self, *, has_story: bool) -> Calibration | None:
        if self.kinds & _HALVES or ("somewhat" in self.kinds and self._has_guess):
            return Calibration.PARTLY_CONFIRM
        refuses_guess = any(option.layer for option in self.refused) or (self._has_guess and self.answer is False)
        if self.denials.corrects or self.repair or self.objects or refuses_guess or "rebuttal" in self.kinds:
            if self.answer:
                return Calibration.PARTLY_CONFIRM
            return Calibration.CORRECT if has_story or self.repair.mends or self.chosen else Calibration.DENY
        if "answered" in self.kinds:
            return Calibration.ALREADY_ANSWERED
        if "declines" in self.kinds and "listen" not in self.kinds:
            return Calibration.RATHER_NOT_ANSWER
        if self.answer and (self._has_guess or not self.state.question):
            return Calibration.CONFIRM
        return None

    @cached_property
    def answer(self) -> bool | None:
        if self.kinds & {"no", "wrong", "neither"}:
            return False
        if self.kinds & {"yes", "somewhat"} or ("okay" in self.kinds and self.question.kind in ("yes_no", "closure")):
            return True
        if any(fold(option.text) in self.denials.words for option in self.question.options):
            return False
        if self.question.kind == "guess" and (self.choice.taken or self.choice.refused):
            return bool(self.choice.taken)
        return False if self.question.kind == "closure" and "go_on" in self.kinds else None

    @cached_property
    def objects(self) -> bool:
        """The user says that something is wrong. A “不对” that only answers a yes-or-no question does not."""
        plain_answer = self.question.kind == "yes_no" and not self.guessed_lines and len(self.clauses[0].text) <= 3
        return bool(self.kinds & {"slip", "swapped", *_HALVES}) or ("wrong" in self.kinds and not plain_answer)

    @cached_property
    def chosen(self) -> list[Option]:
        options = self.question.options
        if self.halves:
            return self.halves[:1]
        taken = self.choice.taken or (list(options) if self.answer and len(options) == 1 else [])
        return [
            option for option in taken if option not in self.refused and fold(option.text) not in self.denials.words
        ]

    @cached_property
    def halves(self) -> list[Option]:
        """After “前半句对”: the half that the user keeps, then the other. Empty if we did not say two things."""
        parts = [option.but(text=text) for option in self.question.options for text in option.text.split("，")]
        if len(parts) != 2 or not self.kinds & _HALVES:
            return []
        return parts if "first_half" in self.kinds else parts[::-1]

    @cached_property
    def refused(self) -> list[Option]:
        if self.halves:
            return self.halves[1:]
        if self.question.kind == "guess" and self.answer is False and not self.choice.taken and not self.repair:
            return list(self.question.options)
        return self.choice.refused

    @cached_property
    def guessed_lines(self) -> list[Item]:
        """Our inferences that the last reply put to the user."""
        return [line for line in self.lines if line.basis is Basis.INFERRED and fold(line.text) in self.last_reply]

    @cached_property
    def doubted_lines(self) -> list[Item]:
        """The inferences that an objection naming nothing must mean."""
        if self.answer is not False or self.denials.words or self.repair:
            return []
        if self.guessed_lines or self.refused or "wrong" not in self.kinds:
            return self.guessed_lines
        return [line for line in self.recent_lines if line.basis is Basis.INFERRED]

    @cached_property
    def repair(self) -> mends.Repair:
        facts, recent = (
            [line for line in among if line.layer is not Layer.EMOTION] for among in (self.lines, self.recent_lines)
        )
        if not self.lines or self.denials.words:
            return mends.without_feelings(self.denials.words, facts)
        if "retracts" in self.kinds:
            return mends.Repair(denied_ids=[line.id for line in self.recent_lines[-RETRACTED_LINES:]])
        if "joke" in self.kinds and len(self.earlier) > 1:
            joked = self.earlier[-1].id
            return mends.Repair(denied_ids=[line.id for line in self.lines if line.evidence_ids[0].startswith(joked)])
        if "swapped" in self.kinds and all(clause.number in self.remarks.asides for clause in self.clauses):
            return mends.swap(recent, tuple(span.number for span in self.spans))
        return mends.repair(without_remarks(self.clauses), facts, recent, self.kinds)

    @property
    def _has_guess(self) -> bool:
        return self.question.kind == "guess" or bool(self.guessed_lines)

    def _is_users_own(self, option: Option) -> bool:
        return any(line.text == option.text and line.basis is Basis.SAID for line in self.lines)

    def _wrong_facts(self) -> list[str]:
        """A mistaken name or date is never repeated, unless another line rightly holds it."""
        mended = {mend.item_id for mend in self.repair.mends}
        return [
            word
            for word in self.repair.wrong_words
            if not any(word in fold(line.text) for line in self.lines if line.id not in mended)
        ]

    def _accepts_closure(self, nothing_new: bool) -> bool:
        if self.question.kind != "closure" or "go_on" in self.kinds or not nothing_new:
            return False
        if self.chosen:
            return all(REMARKS["closure_accepting"].search(option.text) for option in self.chosen)
        return "enough" in self.kinds or ("somewhat" not in self.kinds and self.answer is True)
