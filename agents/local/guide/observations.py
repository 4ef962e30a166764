"""Finds the prepared observations that fit a message: by scene, by ontology entry, or by a telling detail."""

from collections.abc import Iterable, Iterator

from agents.local.guide.phrasebook import PATTERNS, Script, phrasebook
from agents.local.guide.plan import Plan
from agents.local.guide.turn import Turn
from agents.reading import Clause
from agents.vocabulary import Layer, Signal

STRONG = 1.4  # an observation this telling comes before a named feeling or a weaker signal
_DETAIL_BONUS = 0.1
_LAYER_BONUS = {Layer.MEANING: 0.5, Layer.NEED: 0.5, Layer.RESPONSE: 0.1}
_LATER_BONUS = 0.2
_NEARLY_AS_TELLING = 0.5
_PASSING_PENALTY = 0.7  # a keyword in a passing clause must not pull the reply away from the one that matters

Scored = tuple[float, Plan]


def observations(turn: Turn) -> list[Scored]:
    """The best first."""
    tone = "glad" if turn.is_glad else "plain"
    files = phrasebook().files
    scripts = (each for each in (*_of_scenes(turn), *files["details"], *files["small-words"]) if each.tone == tone)
    return _ranked([*_by_pattern(turn, scripts), *(each for each in _by_entry(turn) if each[1].script.tone == tone)])


def heavy_observations(turn: Turn) -> list[Scored]:
    scripts = (*_of_scenes(turn), *phrasebook().files["heavy"])
    return _ranked(_by_pattern(turn, (script for script in scripts if turn.is_bereaved or not script.after_death)))


def _of_scenes(turn: Turn) -> Iterator[Script]:
    for scene in turn.scenes_in_tone:
        yield from (*scene.beats, scene.opening)


def _ranked(found: Iterable[Scored]) -> list[Scored]:
    return sorted(found, key=lambda each: -each[0])


def _by_pattern(turn: Turn, scripts: Iterable[Script]) -> Iterator[Scored]:
    for script in scripts:
        if turn.is_new(script.name) and (found := turn.searchable.find(script)):
            yield _scored(turn, script, *found, _DETAIL_BONUS)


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
                    and turn.is_new(script.name)
                    and turn.searchable.fits(script, clause)
                ):
                    yield _scored(turn, script, clause, word, _LAYER_BONUS.get(entry.layer, 0))


def _scored(turn: Turn, script: Script, clause: Clause, hit: str, bonus: float) -> Scored:
    score = script.weight + bonus + _LATER_BONUS * clause.span / len(turn.reading.clauses)
    names_the_event = script.is_opening and Signal.LONG_MESSAGE not in turn.cues
    if (
        script.weight < STRONG
        and not names_the_event
        and turn.focus
        and clause.salience < turn.focus.salience - _NEARLY_AS_TELLING
    ):
        score -= _PASSING_PENALTY
    return score, Plan(script, {"quote": turn.quote(clause.text), "hit": turn.quote(hit)}, anchor="anchor")
