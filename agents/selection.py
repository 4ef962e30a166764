"""Choosing a code without a model: only a verbatim, unique match counts."""

from agents.ontology import Ontology
from agents.roles import CodeDecision
from agents.state import Item
from agents.wording import wording


def select_verbatim(item: Item, ontology: Ontology) -> CodeDecision:
    named = ontology.named_by(item.layer, item.text)
    if len(named) == 1:
        return CodeDecision(item.id, "select", named[0].id, wording("code.verbatim"))
    return CodeDecision(item.id, "abstain", reason=wording("code.several" if named else "code.none"))


def coded(item: Item, ontology: Ontology) -> Item:
    decision = select_verbatim(item, ontology)
    return item.but(code=decision.code, code_reason=decision.reason)
