"""Published dialogue rules, and choosing those that fit a message."""

from collections.abc import Iterable, Set

from agents.frozen import Frozen
from agents.vocabulary import MoveKind, Signal


class Condition(Frozen):
    """Each list that is filled in needs one match."""

    words: tuple[str, ...] = ()
    signals: tuple[Signal, ...] = ()
    codes: tuple[str, ...] = ()  # ontology entries or their groups


class Rule(Frozen):
    id: str
    title: str
    when: Condition
    unless: Condition = Condition()  # any one match here stops the rule
    move: MoveKind
    guidance: str  # for a model
    phrasing: tuple[str, ...] = ()  # for the local guide; slots are {quote}, {feeling} and {person}
    never: tuple[str, ...] = ()  # words that neither engine may say while the rule fires
    priority: int = 0


class RuleBook:
    def __init__(self, rules: Iterable[Rule] = ()) -> None:
        self.rules = tuple(rules)

    def __bool__(self) -> bool:
        return bool(self.rules)

    def firing(self, folded: str, signals: Set[Signal], codes: Set[str]) -> tuple[Rule, ...]:
        """The rules that fit, strongest first."""

        def matches(condition: Condition) -> list[bool]:
            lists = (condition.words, folded), (condition.signals, signals), (condition.codes, codes)
            return [any(value in seen for value in wanted) for wanted, seen in lists if wanted]

        fired = (rule for rule in self.rules if all(matches(rule.when)) and not any(matches(rule.unless)))
        return tuple(sorted(fired, key=lambda rule: -rule.priority))
