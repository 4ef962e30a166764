"""Finds the prepared observations that fit a message: by ontology entry, or by a telling detail."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate

from agents.local.guide.phrasebook import PATTERNS, Script, phrasebook
from agents.local.guide.plan import Plan
from agents.local.guide.turn import Turn
from agents.reading import Clause, Whose
from agents.vocabulary import Layer

STRONG = 1.4  # an observation this telling comes before a named feeling or a weaker signal
_LEAD_IN = 6
_DETAIL_BONUS = 0.1
_LAYER_BONUS = {Layer.MEANING: 0.5, Layer.NEED: 0.5, Layer.RESPONSE: 0.1}
_LATER_BONUS = 0.2
_NEARLY_AS_TELLING = 0.5
_PASSING_PENALTY = 0.7  # a keyword in a passing clause must not pull the reply away from the one that matters

Scored = tuple[float, Plan]


def observations(turn: Turn) -> list[Scored]:
    """The best first."""
    tone = "glad" if turn.is_glad else "plain"
    details = (
        script for file in ("details", "small-words") for script in phrasebook().files[file] if script.tone == tone
    )
    return _ranked([*_by_pattern(turn, details), *(each for each in _by_entry(turn) if each[1].script.tone == tone)])


def heavy_observations(turn: Turn) -> list[Scored]:
    scripts = phrasebook().files["heavy"]
    return _ranked(_by_pattern(turn, (script for script in scripts if turn.is_bereaved or not script.after_death)))


def _ranked(found: Iterable[Scored]) -> list[Scored]:
    return sorted(found, key=lambda each: -each[0])


def _by_pattern(turn: Turn, scripts: Iterable[Script]) -> Iterator[Scored]:
    lines = [clause.text for clause in turn.clauses]
    text, ends = "\n".join(lines), list(accumulate(len(line) + 1 for line in lines))
    for script in scripts:
        for hit in script.when.finditer(text) if script.when else ():
            clause = turn.clauses[bisect_right(ends, hit.start())]
            before = text[max(0, hit.start() - _LEAD_IN) : hit.start()].rpartition("\n")[2]
            if "\n" not in hit[0] and not PATTERNS["unreal"].search(before) and _fits(turn, script, clause):
                yield _scored(turn, script, clause, hit[0], _DETAIL_BONUS)
                break


def _by_entry(turn: Turn) -> Iterator[Scored]:
    ontology, scripts = turn.view.bundle.ontology, phrasebook().scripts
    for clause in turn.clauses:
        for start, word in ontology.mentions(clause.text):
            for entry in () if PATTERNS["unreal"].search(clause.text[:start]) else ontology.by_word[word]:
                script = scripts.get(entry.id)
                named = entry.id in turn.reading.codes and entry.layer is not Layer.EMOTION
                if (
                    script
                    and named
                    and (not script.when or script.when.search(clause.text))
                    and _fits(turn, script, clause)
                ):
                    yield _scored(turn, script, clause, word, _LAYER_BONUS.get(entry.layer, 0))


def _fits(turn: Turn, script: Script, clause: Clause) -> bool:
    if (
        not turn.is_new(script.name)
        or script.is_stopped_by(clause.text)
        or (script.undone and script.undone.search(turn.text))
    ):
        return False
    own = True if script.name.startswith(("response.", "body.")) else script.own
    return own is None or clause.whose is not (Whose.OTHER if own else Whose.USER)


def _scored(turn: Turn, script: Script, clause: Clause, hit: str, bonus: float) -> Scored:
    score = script.weight + bonus + _LATER_BONUS * clause.span / len(turn.reading.clauses)
    if script.weight < STRONG and turn.focus and clause.salience < turn.focus.salience - _NEARLY_AS_TELLING:
        score -= _PASSING_PENALTY
    return score, Plan(script, {"quote": turn.quote(clause.text), "hit": turn.quote(hit)}, anchor="anchor")
