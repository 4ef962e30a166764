"""Everything that steers a turn, compiled and read-only. The runtime sees knowledge in no other form."""

from dataclasses import dataclass
from functools import cache

from agents.frozen import Frozen
from agents.ontology import Ontology, baseline_ontology
from agents.rules import RuleBook
from safety.gate import Gate


class Stamps(Frozen):
    model: str = ""
    prompt_bundle: str = ""
    tool_schema: str = ""
    ontology: str = ""
    dialogue_rules: str = ""
    safety_policy: str = ""


@dataclass(frozen=True)
class Bundle:
    hash: str
    stamps: Stamps
    ontology: Ontology
    rules: RuleBook
    gate: Gate


@cache
def baseline_bundle() -> Bundle:
    """The ontology and the safety floor, with no rules."""
    gate = Gate()
    return Bundle("baseline", Stamps(safety_policy=gate.version), baseline_ontology(), RuleBook(), gate)
