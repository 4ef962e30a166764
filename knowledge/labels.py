"""The Chinese names of signals, moves and ontology entries, as choices."""

from agents import fixtures
from agents.ontology import Ontology, baseline_ontology

Labels = dict[str, str]


def named(section: str) -> Labels:
    return fixtures.load("review.yaml")[section]


def signals() -> Labels:
    return named("signals")


def moves() -> Labels:
    return named("moves")


def categories() -> Labels:
    return named("categories")


def outcomes() -> Labels:
    return named("outcomes")


def groups() -> Labels:
    return {code: _in_layer(code, name) for code, name in baseline_ontology().groups.items()}


def baseline_entries() -> Labels:
    return _entries(baseline_ontology())


def entries() -> Labels:
    from knowledge.live import live_bundle  # it reads the models, which read these labels

    return _entries(live_bundle().ontology)


def codes() -> Labels:
    return {code: f"{name}（整组）" for code, name in groups().items()} | entries()


def _entries(ontology: Ontology) -> Labels:
    return {entry.id: _in_layer(entry.id, entry.name) for entry in ontology.entries.values()}


def _in_layer(code: str, name: str) -> str:
    return f"{named('layers')[code.partition('.')[0]]}·{name}"
