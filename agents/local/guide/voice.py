"""Turns a plan into words: a wording not yet used, at most one question, and nothing that the validators refuse."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from zlib import crc32

from agents import fixtures
from agents.local.guide.phrasebook import PATTERNS, Ask, asks_something, fill, phrasebook, sentences, slots_of
from agents.local.guide.plan import Plan
from agents.local.guide.slots import listed
from agents.local.guide.turn import Turn
from agents.notes import Mood
from agents.roles import Move
from agents.state import Option, Question
from agents.validators import check_reply
from agents.vocabulary import Layer, MoveKind, Preference

WORDINGS_TRIED = 3
_QUOTING = frozenset({"quote", "hit", "first", "second", "earlier", "known"})


@dataclass(frozen=True)
class Wording:
    template: str = ""
    text: str = ""

    @property
    def checksum(self) -> int:
        return crc32(self.template.encode())


@dataclass(frozen=True)
class Ending:
    wording: Wording = Wording()
    question: Question | None = None
    chips: tuple[str, ...] = ()


class Voice:
    def __init__(self, turn: Turn, plan: Plan, slots: dict[str, str]) -> None:
        self.turn, self.plan, self.script = turn, plan, plan.script
        self.slots = slots | plan.slots
        self.used = turn.memory.phrasings

    def reply(self) -> tuple[str, Move] | None:
        for body in islice(self._bodies(), WORDINGS_TRIED):
            ending = self._ending(body)
            if not ending.question and (self.script.must_ask or self.plan.guess or self.plan.words):
                return None
            full = [self._lead(), self._anchor(body), body, self._tail(body), self._later(), ending.wording]
            plain = [self._first(self.plan.lead), body]
            for parts, end in ((full, ending), (plain, Ending())):
                text = "".join(part.text for part in parts)
                if not check_reply(text, self.turn.view.grounds):
                    return text, self._move(parts, end)
                if self.script.must_ask or self.plan.guess or self.plan.words:
                    break
        return None

    def _bodies(self) -> Iterator[Wording]:
        for body in self._wordings(self.script.says):
            may_ask = self.turn.may_ask and self.script.name not in self.turn.state.closed_questions
            if may_ask or not asks_something(body.text):
                yield body
        if self.plan.insists:
            openers = phrasebook().scripts["again"].says
            yield from self._wordings(
                [o + way[:-1].replace("。", "；") + "。" for o in openers for way in self.script.says]
            )

    def _wordings(self, templates: Sequence[str]) -> Iterator[Wording]:
        """Those that can be said, the best first: unused, true to the preferences, then in a varying order."""
        turn = self.turn
        filled = [Wording(template, text) for template in templates if (text := fill(template, self.slots))]
        direct = Preference.DIRECT in turn.preferences
        last = turn.replies[-1].text[:1] if turn.replies else ""

        def rank(wording: Wording) -> tuple[int, ...]:
            return (
                wording.checksum in self.used,
                direct and bool(PATTERNS["hedge"].search(wording.template)),
                len(wording.text) if turn.is_brief else 0,
                wording.text[0] == last == "“",
                self.script.kind is not MoveKind.LISTEN and not self.plan.anchor and not slots_of(wording.template),
                self.plan.in_order and templates is self.script.says and templates.index(wording.template),
                crc32(wording.template.encode(), turn.seed) * 2654435761 % 1009,
            )

        for wording in sorted(filled, key=rank):
            if turn.is_sayable(wording.text) and not any(each in turn.said for each in sentences(wording.text)):
                yield wording

    def _first(self, script: str) -> Wording:
        return next(self._wordings(phrasebook().scripts[script].says), Wording()) if script else Wording()

    def _lead(self) -> Wording:
        turn = self.turn
        if preface := self.plan.preface:
            return next(Voice(turn, preface, self.slots)._wordings(preface.script.says), Wording())
        moves_past_it = self.script.kind not in (MoveKind.ANSWER, MoveKind.LISTEN)
        unanswered = turn.hearing.dont_know and turn.state.question and turn.focus and moves_past_it
        return self._first(self.plan.lead or ("dont_know_aside" if unanswered else ""))

    def _anchor(self, body: Wording) -> Wording:
        turn = self.turn
        if not self.plan.anchor or turn.is_brief or slots_of(body.template) & _QUOTING:
            return Wording()
        # Quoting the whole of a message back would be parroting, and doing it every turn a tic.
        picks_out = self.plan.anchor == "feeling_anchor" or len(self.slots["quote"]) + 4 < len(turn.text)
        quoted_last = bool(turn.replies) and "“" in turn.replies[-1].text
        return self._first(self.plan.anchor) if picks_out and (self.plan.lead or not quoted_last) else Wording()

    def _tail(self, body: Wording) -> Wording:
        tail = Wording() if self.turn.is_brief else self._first(self.plan.tail)
        return Wording() if slots_of(tail.template) & slots_of(body.template) else tail

    def _later(self) -> Wording:
        cited = {span.evidence_id for span in self.turn.view.spans}
        topics = self.turn.state.topics
        labels = tuple(
            each.label for each in topics if each.status == "later" and cited.intersection(each.evidence_ids)
        )
        self.slots["topics"] = listed(labels)
        return self._first("later") if labels and not self.turn.is_heavy else Wording()

    def _ending(self, body: Wording) -> Ending:
        turn, plan = self.turn, self.plan
        way_out = fixtures.load("guide/words.yaml")["way_out"]
        if asks_something(body.text):
            return Ending(question=Question(kind="open", key=self.script.name))
        if plan.words:
            chips = (*(option.text for option in plan.words), way_out)
            return Ending(self._first("words"), Question(kind="choice", key="words", options=plan.words), chips)
        if plan.guess:
            self.slots["guess"] = plan.guess
            guess = Question(kind="guess", key="guess", options=(Option(text=plan.guess, layer=Layer.EMOTION),))
            return Ending(self._first("guess"), guess)
        if self.script.chips:
            options = tuple(Option(text=chip) for chip in self.script.chips)
            return Ending(
                question=Question(kind="choice", key="start", options=options), chips=(*self.script.chips, way_out)
            )
        # Two questions running are allowed, but most moves can stand without one.
        rests = turn.asked_within(1) and not (plan.eager or self.script.must_ask) and turn.seed % 3 == 0
        if not turn.may_ask or rests or plan.quiet_for:
            return Ending()
        return next(self._questions(), Ending())

    def _questions(self) -> Iterator[Ending]:
        """The script's own questions, then whichever step of the story is still open."""
        turn, book = self.turn, phrasebook()
        fixed = (
            self.script.asks == ("closure",)
            or self.script.must_ask
            or self.script.kind is MoveKind.ANSWER
            or turn.is_heavy
        )
        open_ended = self.script.asks and not fixed
        course = "glad" if turn.is_glad else "episode" if turn.is_episode else "standing"
        onward = fixtures.load("guide/words.yaml")["onward"][course] if open_ended else ()
        for entry in (*self.script.asks, *onward):
            key = entry if entry in book.questions else book.key_of(entry) or self.script.name
            ask = book.questions.get(key) or Ask(ways=())
            options = tuple(Option(text=(fill(option, self.slots) or "").strip("“”")) for option in ask.options)
            if self._is_open(key, ask) and all(option.text for option in options):
                for wording in self._wordings(self._ways_to(ask) if entry == key else (entry,)):
                    question = Question(kind=ask.kind, key=key, options=options, layer=ask.layer)
                    yield Ending(wording, question, tuple(option.text for option in options))

    def _ways_to(self, ask: Ask) -> list[str]:
        return [way for way in ask.ways if self.turn.is_episode or not PATTERNS["recalls"].search(way)]

    def _is_open(self, key: str, ask: Ask) -> bool:
        turn = self.turn
        if ask.kind == "closure":
            return turn.view.may_offer_closure
        return not (
            key in (*turn.state.closed_questions, *turn.settled)
            or turn.state.turn < ask.from_turn
            or (key == "feeling" and "words" in turn.settled)
            or (ask.unless_known and ask.layer and turn.knows(ask.layer))
            or (ask.kind == "open" and turn.view.notes.mood is Mood.DRAINED)
        )

    def _move(self, parts: Sequence[Wording], ending: Ending) -> Move:
        turn, plan, memory, question = self.turn, self.plan, self.turn.memory, ending.question
        name = self.script.name
        used = (plan.preface.script.name, name) if plan.preface else (name,)
        remembered = memory.but(
            scripts=(*(each for each in memory.scripts if each not in used), *used),
            questions=tuple(dict.fromkeys((*turn.settled, question.key))) if question else turn.settled,
            phrasings=tuple(dict.fromkeys((*self.used, *(part.checksum for part in parts if part.template)))),
            dont_knows=memory.dont_knows + turn.hearing.dont_know,
            theme=turn.theme.name if turn.theme else "",
            scenes=tuple(scene.opening.name for scene in turn.scenes),
            glad=turn.is_glad,
            heavy=turn.is_heavy,
            bereaved=turn.is_bereaved,
            nobody_died=turn.nobody_died,
            quotes=memory.quotes and name != "parroting",
            quiet_until=max(memory.quiet_until, turn.state.turn + plan.quiet_for),
        )
        kind = MoveKind.OFFER_CLOSURE if question and question.kind == "closure" else plan.kind
        return Move(kind, question, ending.chips or plan.chips, remembered)
