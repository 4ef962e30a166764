"""Turns what was heard in a message into events, before any model sees it."""

from collections.abc import Iterator

from agents.events import Calibrated, ContextNoted, Event, EvidenceCaptured, ItemChanged, RejectionsChanged
from agents.harness.tools import Tool, use
from agents.harness.topics import turn_to
from agents.hearing.types import Calibration
from agents.ontology import Ontology
from agents.selection import coded
from agents.state import Basis, Item, Rejection, Status, new_id
from agents.text import fold
from agents.view import View
from agents.vocabulary import Layer

_CLOSES_QUESTION = (Calibration.ALREADY_ANSWERED, Calibration.RATHER_NOT_ANSWER)


def rejection_of(item: Item) -> Rejection:
    # Only a feeling has synonyms; another line's code is a broad kind that the user did not deny.
    return Rejection(text=item.text, code=item.code if item.layer is Layer.EMOTION else None)


def rejection_of_word(word: str, ontology: Ontology) -> Rejection:
    named = ontology.named_by(Layer.EMOTION, word) if fold(word) in ontology.by_word else []
    return Rejection(text=word, code=named[0].id if len(named) == 1 else None)


def calibrate(view: View) -> Iterator[Event]:
    state, hearing = view.state, view.hearing
    if hearing.calibration:
        view.trace.event(f"calibration_{hearing.calibration}")
    if hearing.preference:
        use(Tool.PROPOSE_PREFERENCE, view)
    closed = state.question.key if state.question and hearing.calibration in _CLOSES_QUESTION else ""
    yield Calibrated(hearing.corrects, closed, hearing.listening, hearing.preference)
    if hearing.topic_id:
        yield ContextNoted(turn_to(state.topics, hearing.topic_id))
    yield from _denials(view)
    yield from _mends(view)
    yield from _agreements(view)


def _denials(view: View) -> Iterator[Event]:
    words = view.hearing.denied_words
    rejections = [rejection_of_word(word, view.bundle.ontology) for word in words]
    for item in view.state.live_items:
        # A confirmed line goes only if the user names it; a guess at what “不对” meant is not enough.
        if item.id in view.hearing.denied_ids and (item.status is Status.TENTATIVE or fold(item.text) in words):
            view.trace.event("proposal_rejected")
            rejections.append(rejection_of(item))
            yield ItemChanged(item, item.but(status=Status.REJECTED))
    if rejections:
        yield RejectionsChanged(tuple(rejections))


def _mends(view: View) -> Iterator[Event]:
    items = {item.id: item for item in view.state.live_items}
    for mend in view.hearing.mends:
        item = items[mend.item_id]
        evidence = tuple(span.as_evidence() for span in view.spans if span.number in mend.spans)
        ids = tuple(dict.fromkeys((*item.evidence_ids, *(entry.id for entry in evidence))))
        mended = item.but(id=new_id(), text=mend.text, evidence_ids=ids, status=Status.TENTATIVE)
        view.trace.event("proposal_corrected")
        yield EvidenceCaptured(evidence)
        # Only the user's own action changes the record, so a confirmed line stays until they take it out.
        yield ItemChanged(item if item.status is Status.TENTATIVE else None, coded(mended, view.bundle.ontology))


def _agreements(view: View) -> Iterator[Event]:
    state = view.state
    for item in state.items_with(Status.TENTATIVE):
        if item.id in view.hearing.agreed_ids and item.basis is Basis.INFERRED:
            yield ItemChanged(item, item.but(basis=Basis.AGREED))
    for option in view.hearing.chosen:
        if not option.layer or any((item.layer, item.text) == (option.layer, option.text) for item in state.live_items):
            continue
        naming = [span for span in view.spans if fold(option.text) in fold(span.text)]
        source = (naming or view.spans)[0]
        item = Item(
            layer=option.layer,
            text=option.text,
            evidence_ids=(source.evidence_id,),
            basis=Basis.SAID if naming else Basis.AGREED,
            topic_id=state.active_topic.id if state.active_topic else None,
        )
        view.trace.event("proposal_created")
        yield EvidenceCaptured((source.as_evidence(),))
        yield ItemChanged(None, coded(item, view.bundle.ontology))
