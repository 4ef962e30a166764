"""Reads Chinese by rule: who did what, who felt what, and which signals a message shows."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from agents.lexicon import pattern
from agents.ontology import Ontology
from agents.reading import layers
from agents.reading.cues import ASKING, LONG_MESSAGE, felt_cues, marked_cues, plain_story
from agents.reading.feelings import feelings_in
from agents.reading.learned import model
from agents.reading.people import USER
from agents.reading.slots import slot, to_you
from agents.reading.tone import tone_cues
from agents.reading.topics import matters
from agents.reading.types import Clause, Cue, Feeling, Matter, Reading, Stance, Whose
from agents.reading.voices import Passage, passages
from agents.spans import Span
from agents.state import State
from agents.text import fold
from agents.vocabulary import Layer, Signal

__all__ = ["Clause", "Cue", "Feeling", "Matter", "Reading", "Stance", "Whose", "read", "slot", "to_you"]

_MARKED_BONUS = 0.4
_JUDGING = {Signal.SHOULD, Signal.SELF_BLAME}


def read(spans: Sequence[Span], state: State, ontology: Ontology) -> Reading:
    typed = fold("".join(span.text + span.after for span in spans))
    sarcasm = pattern("sarcasm").search(typed)
    told = passages(spans)
    after_body = any(item.layer is Layer.BODY for item in state.live_items[-1:])
    felt = feelings_in(told, ontology, sarcastic=sarcasm is not None, after_body=after_body)
    clauses = [_clause(passage, feelings, ontology) for passage, feelings in zip(told, felt, strict=True)]

    found = [*marked_cues(clauses), *felt_cues(clauses)]
    found += tone_cues(clauses, {span.number: fold(span.text) for span in spans})
    clauses = list(_with_signals(clauses, found))
    topics = matters(clauses, state.active_topic)
    found += plain_story(clauses, [cue.signal for cue in found])
    if sarcasm:
        found = [cue for cue in found if cue.signal is not Signal.PLEASANT]
        found.append(Cue(Signal.SARCASM, tuple(clauses[-1:]), sarcasm.group()))
    if pasted := tuple(clause for clause, passage in zip(clauses, told, strict=True) if passage.speaker):
        found.append(Cue(Signal.PASTED_CHAT, pasted))
    if len(topics) > 1:
        found.append(Cue(Signal.SEVERAL_TOPICS, topics[1].clauses, "", topics[0].gist, topics[1].gist))
    if len(typed) >= LONG_MESSAGE:
        found.append(Cue(Signal.LONG_MESSAGE, tuple(clauses)))

    by_span = {clause.span: clause for clause in clauses}
    best = {cue.signal: cue for cue in reversed(found)}
    cues = {signal: replace(cue, clauses=tuple(by_span[c.span] for c in cue.clauses)) for signal, cue in best.items()}
    return Reading(tuple(clauses), cues, topics, _codes(clauses, ontology))


def _clause(passage: Passage, feelings: tuple[Feeling, ...], ontology: Ontology) -> Clause:
    whose = layers.whose(passage, feelings)
    chances = model("clause").judge(passage.bare)
    layer = layers.layer_of(passage, whose, feelings, ontology, chances)
    return Clause(
        span=passage.span.number,
        text=passage.text,
        whose=whose,
        subject=USER if whose is Whose.USER else passage.subject,
        people=tuple(dict.fromkeys(each.name for each in passage.people if not each.is_user and each.name[0] != "你")),
        layer=layer,
        feelings=feelings,
        salience=layers.salience(passage, layer, chances),
        sentence=passage.sentence,
        asks=layers.asks(passage),
        quoted=passage.quoted,
        link=passage.link,
        speaker=passage.speaker,
        named_in=passage.named_in,
        names_subject=passage.named_subject is not None,
        background=layer is Layer.SITUATION and chances["background"] > layers.LIKELY,
        narrates=layers.narrates(chances),
    )


def _with_signals(clauses: Sequence[Clause], cues: Sequence[Cue]) -> Iterator[Clause]:
    shown: defaultdict[int, set[Signal]] = defaultdict(set)
    for cue in cues:
        for clause in cue.clauses:
            shown[clause.span].add(cue.signal)
    for clause in clauses:
        if not (signals := frozenset(shown[clause.span])):
            yield clause
        elif signals & ASKING and clause.layer is not Layer.EMOTION:
            yield replace(clause, signals=signals, asks=True, layer=None, salience=0)
        elif signals & _JUDGING and clause.layer is Layer.SITUATION and clause.whose is Whose.USER:
            yield replace(clause, signals=signals, layer=Layer.MEANING, salience=clause.salience + 1)
        else:
            yield replace(clause, signals=signals, salience=clause.salience and clause.salience + _MARKED_BONUS)


def _codes(clauses: Sequence[Clause], ontology: Ontology) -> frozenset[str]:
    codes = {feeling.code for clause in clauses for feeling in clause.feelings if feeling.is_own and feeling.code}
    for clause in clauses:
        if clause.layer and clause.layer is not Layer.EMOTION:
            codes.update(entry.id for entry in ontology.named_by(clause.layer, clause.text))
    return frozenset(codes | {ontology.entries[code].parent for code in codes})
