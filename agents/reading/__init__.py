"""Reads Chinese by rule: who did what, who felt what, and which signals a message shows."""

from collections.abc import Sequence

from agents.ontology import Ontology
from agents.reading.slots import slot, to_you
from agents.reading.types import Clause, Cue, Feeling, Matter, Reading, Stance, Whose
from agents.spans import Span
from agents.state import State
from agents.text import fold
from agents.vocabulary import Layer, Signal

__all__ = ["Clause", "Cue", "Feeling", "Matter", "Reading", "Stance", "Whose", "read", "slot", "to_you"]


def read(spans: Sequence[Span], state: State, ontology: Ontology) -> Reading:
    clauses, cues = [], {}
    for span in spans:
        text = fold(span.text)
        words = [(word, entry) for entry in ontology.named_by(Layer.EMOTION, text) for word in entry.terms[:1]]
        feelings = [Feeling(w, w, span.number, pleasant=e.pleasant, code=e.id) for w, e in words if w in text]
        feelings += [Feeling(w, w, span.number, vague=True) for w in ontology.vague_words if w in text][:1]
        layer = Layer.EMOTION if feelings else Layer.SITUATION
        clause = Clause(span.number, text, Whose.USER, layer=layer, feelings=tuple(feelings), salience=1)
        clauses.append(clause)
        for feeling in feelings:
            signal = Signal.VAGUE_FEELING if feeling.vague else Signal.NAMED_FEELING
            cues[signal] = Cue(signal, (clause,), "", feeling.word, feeling.phrase)
    if clauses and not cues:
        cues[Signal.PLAIN_STORY] = Cue(Signal.PLAIN_STORY, tuple(clauses), "", clauses[0].text)
    return Reading(tuple(clauses), cues)
