"""The closing summary, put together from the user's own lines. It adds no cause and no word of judgement."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from agents import fixtures
from agents.lexicon import has, is_all, pattern, words
from agents.local.lines import whole_clause
from agents.reading.cleaning import core, simplified, trimmed
from agents.reading.people import people_in
from agents.state import Basis, Evidence, Item, State, Status, SummaryUnit
from agents.vocabulary import Layer
from agents.wording import wording

_LONGEST_SENTENCE = 50
_SHORTEST_STORY = 4
_MOST_TO_SAY = 2


def _say(form: str, **parts: str) -> str:
    return str(fixtures.load("reading/summary.yaml")["say"][form]).format(**parts)


@dataclass(frozen=True)
class _Part:
    """A sentence, or a piece of one."""

    text: str
    items: tuple[Item, ...]

    def unit(self) -> SummaryUnit:
        ids = tuple(dict.fromkeys(id for item in self.items for id in item.evidence_ids))
        return SummaryUnit(text=self.text if has("finished", self.text) else f"{self.text}。", evidence_ids=ids)


class _Writer:
    def __init__(self, state: State) -> None:
        self.evidence = {entry.id: entry for entry in state.evidence}
        self.typed = {message.id for message in state.messages if message.kind == "edit"}
        self.texts = {message.id: message.text for message in state.messages}
        self.rejected = [rejection.text for rejection in state.do_not_restate]

    def source(self, item: Item) -> Evidence | None:
        return self.evidence.get(item.evidence_ids[0])

    def message_of(self, item: Item) -> str:
        source = self.source(item)
        return source.message_id if source else item.id

    def allowed(self, text: str) -> str:
        """The text without any clause that holds what the user took back."""
        return "，".join(
            clause for clause in text.split("，") if not any(_restates(clause, word) for word in self.rejected)
        )

    def line(self, item: Item) -> str:
        """A line other than a feeling, with 我 put in where it lacks a subject."""
        text = item.text.strip().rstrip("，,、；;") if self.message_of(item) in self.typed else self.allowed(item.text)
        if item.layer is Layer.SITUATION or has("names_subject", text) or not has("starts_with_verb", text):
            return text
        return _say("own", text=text)

    def feelings(self, items: Sequence[Item]) -> str:
        felt = [item.text.rstrip("。") for item in items]
        if all(item.code_reason == wording("code.uncertain") for item in items):
            return _say("unsure" if len(felt) > 1 else "one_unsure", words=_say("or").join(felt))
        if len(felt) == 2 and all(is_all("bare_feeling", word) and not has("not_gradable", word) for word in felt):
            return _say("own", text=_say("both", first=felt[0], second=felt[1]))
        return "，".join([self.feeling(items[0]), *map(_also, felt[1:])])

    def feeling(self, item: Item) -> str:
        """In the user's own clause, if that says nothing but the feeling."""
        word, source = item.text.rstrip("。"), self.source(item)
        clause = core(simplified(source.quote)) if source else ""
        before, found, after = clause.partition(word)
        plain = found and before and is_all("plain_feeling", before) and is_all("plain_tail", after)
        if plain and not has("answer_frame", before) and self.allowed(clause):
            return clause if "我" in clause or has("leading_time", clause) else _say("own", text=clause)
        return word if has("names_user", word) else _say("own", text=_predicate(word))

    def own_sentence(self, items: Sequence[Item]) -> str:
        """The user's own clause for lines cut from it, with whatever one of those lines says before it."""
        felt = [item for item in items if item.layer is Layer.EMOTION]
        source = self.source(felt[0])
        if (
            not source
            or source.message_id in self.typed
            or any(item.code_reason == wording("code.uncertain") for item in felt)
        ):
            return ""
        clause = whole_clause(source.quote, [item.text for item in items])
        if not clause or self.allowed(clause) != clause or any(item.basis is not Basis.SAID for item in items):
            return ""
        lead = (self.line(item).rpartition("，")[0] for item in items if item.evidence_ids[0] != source.id)
        if has("wants_subject", clause):
            clause = _say("own", text=clause)
        return "，".join(filter(None, [*lead, clause]))

    def parts(self, items: Sequence[Item]) -> Iterator[_Part]:
        """A sentence for each clause that the lines rest on: the user's own if it can be, or else rebuilt."""
        for _, run in groupby(items, key=self._told_together):
            group = tuple(run)
            felt = tuple(item for item in group if item.layer is Layer.EMOTION)
            if felt and (own := self.own_sentence(group)):
                yield _Part(own, group)
                continue
            for is_felt, alike in groupby(_unsaid_elsewhere(group), key=lambda item: item.layer is Layer.EMOTION):
                lines = tuple(alike)
                if is_felt:
                    yield _Part(self.feelings(lines), lines)
                else:
                    yield from (_Part(text, (item,)) for item in lines if (text := self.line(item)))

    def _told_together(self, item: Item) -> str:
        unsure = item.layer is Layer.EMOTION and item.code_reason == wording("code.uncertain")
        return self.message_of(item) if unsure else item.evidence_ids[-1]

    def sentences(self, items: Sequence[Item]) -> list[_Part]:
        joined: list[_Part] = []
        for part in self.parts(items):
            last = joined[-1] if joined else None
            if last and self._flows_into(last, part):
                joined[-1] = _Part(f"{last.text}，{self._continuing(last, part)}", (*last.items, *part.items))
            else:
                joined.append(part)
        return joined

    def _continuing(self, last: _Part, part: _Part) -> str:
        """The part as it follows on: with the user's own 可是, and without a 我 that we put in for nothing."""
        source = self.source(part.items[0])
        link, typed = trimmed(simplified(source.quote)) if source else ("", "")
        text = part.text
        said = last.text.rpartition("，")[2]
        # Straight after another clause, a deed with no subject may be the other person's.
        is_deed = part.items[0].layer is Layer.RESPONSE
        same_subject = has("leading_subject", said) or (
            not people_in(last.text)[1:] and has("leading_subject", last.text)
        )
        if not typed.startswith("我") and (is_deed or same_subject):
            text = pattern("leading_subject").sub("", text)
        return text if text.startswith(link) else link + text

    def _flows_into(self, first: _Part, second: _Part) -> bool:
        """Only what the user wrote side by side, in one sentence, shares a sentence."""
        ending, beginning = self.evidence.get(first.items[-1].evidence_ids[-1]), self.source(second.items[0])
        if not ending or not beginning or ending.message_id != beginning.message_id or ending.start > beginning.start:
            return False
        between = self.texts.get(ending.message_id, "")[ending.end : beginning.start]
        return (
            is_all("pause", between)
            and len(first.text) + len(second.text) <= _LONGEST_SENTENCE
            and not has("finished", first.text)
            and not has("ends_in_speech", first.text)  # or what follows would read as part of it
        )


def _restates(clause: str, rejected: str) -> bool:
    """丢脸 may stay in 她说我很丢脸 after the user has said that it is not their feeling."""
    if rejected not in clause or (len(rejected) == 1 and len(clause) > _SHORTEST_STORY):
        return False
    before, _, after = clause.partition(rejected)
    return not (has("told_by_another", before) or has("names_word", after))


def _predicate(word: str) -> str:
    """What can follow 我: 觉得委屈, 很难受, 心里有点空."""
    if has("stands_alone", word):
        return word
    if has("of_the_heart_line", word):
        return _say("heart", text=word)
    return word if has("needs_no_verb", word) else _say("felt", text=word)


def _also(word: str) -> str:
    if has("stands_alone", word):
        return word
    return _say("also_heart", text=word) if has("of_the_heart_line", word) else _say("also", text=_predicate(word))


def _unsaid_elsewhere(items: Sequence[Item]) -> list[Item]:
    """Leaves out a feeling that another line from the same words spells out: 怕 beside 怕他不要我了."""
    spelled_out: defaultdict[str, str] = defaultdict(str)
    for line in items:
        for id in line.evidence_ids if line.layer is not Layer.EMOTION else ():
            spelled_out[id] += line.text
    return [
        item for item in items if item.layer is not Layer.EMOTION or item.text not in spelled_out[item.evidence_ids[0]]
    ]


def _in_telling_order(items: Sequence[Item], writer: _Writer) -> list[Item]:
    """The message that first told what happened, then the rest; within a message, as the user wrote it."""
    opening = next((writer.message_of(item) for item in items if item.layer is Layer.SITUATION), "")
    places: dict[str, int] = {opening: -1}
    for at, item in enumerate(items):
        places.setdefault(writer.message_of(item), at)

    def place(item: Item) -> tuple[int, int]:
        source = writer.source(item)
        return places[writer.message_of(item)], source.start if source else 0

    return sorted(items, key=place)


def compose(state: State) -> tuple[SummaryUnit, ...]:
    writer = _Writer(state)
    by_topic: dict[str | None, list[Item]] = {}
    first_topic = state.topics[0].id if state.topics else None
    for item in state.live_items:
        by_topic.setdefault(item.topic_id or first_topic, []).append(item)
    units: list[SummaryUnit] = []
    for items in by_topic.values():
        for at, part in enumerate(writer.sentences(_in_telling_order(items, writer))):
            turns = not at and units and part.items[0].layer is Layer.SITUATION
            units.append((_Part(_say("other_topic", text=part.text), part.items) if turns else part).unit())
    for unknown in state.unknowns if units else ():
        if writer.allowed(unknown.text) == unknown.text:
            form = "undecided" if has("a_decision", unknown.text) else "unknown"
            text = _say(form, text=unknown.text.rstrip("。？?"))
            units.append(SummaryUnit(text=f"{text}。", evidence_ids=unknown.evidence_ids))
    return tuple(units)


def lines_to_say(state: State) -> tuple[SummaryUnit, ...]:
    """What happened, how it felt and what the user wants, to say to the other person. Confirmed lines only."""
    writer = _Writer(state)
    confirmed = _unsaid_elsewhere(state.items_with(Status.CONFIRMED))
    topic = confirmed[0].topic_id if confirmed else None

    def lines(layer: Layer) -> list[Item]:
        return [item for item in confirmed if item.layer is layer and item.topic_id in (topic, None)]

    felt = [item for item in lines(Layer.EMOTION) if item.code_reason != wording("code.uncertain")][-_MOST_TO_SAY:]
    parts = [_Part(_say("feeling_line", text=writer.feelings(felt)), tuple(felt))] if felt else []
    wishes = [_Part(writer.line(item), (item,)) for item in lines(Layer.NEED)[-_MOST_TO_SAY:]]
    parts += [wish for wish in wishes if wish.text]
    events = [item for item in lines(Layer.SITUATION) if writer.line(item)]
    if parts and events:
        event = max(events, key=lambda item: (bool(people_in(item.text)), has("episode", item.text)))
        parts.insert(0, _Part(_say("opening", text=writer.line(event)), (event,)))
    if listener := _listener("，".join(item.text for part in parts for item in part.items)):
        parts = [_Part(listener.sub("你", part.text), part.items) for part in parts]
    return tuple(part.unit() for part in parts)


def _listener(text: str) -> re.Pattern[str] | None:
    """Finds the first person named and the pronoun for them; None unless it is plain whom the pronoun means."""
    names = list(dict.fromkeys(person.name for person in people_in(text) if not person.is_user))
    pronouns = [name for name in names if name in words("pronoun")]
    if not names or len(pronouns) > 1 or has("no_listener", text) or is_all("cannot_listen", names[0]):
        return None
    same = names[:2] if pronouns and names[0] not in pronouns else names[:1]
    if ((pronouns or names[1:]) and not set(same) & set(pronouns)) or has("mismatched", "".join(same)):
        return None
    return re.compile(f"(?:{'|'.join(same)})(?!{pattern('role').pattern})")
