"""Learns the reader's models: `python -m agents.reading.training [NAME…]`. Only this module needs scikit-learn."""

import json
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import classification_report
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from agents import fixtures
from agents.commands import CommandKind, read_command
from agents.fixtures import FIXTURES
from agents.hearing.feelings import is_taken_back, named_feelings
from agents.hearing.retraction import views
from agents.lexicon import has
from agents.ontology import baseline_ontology
from agents.reading.learned import LONGEST_READ, WEIGHTS, Model, damping, grams
from agents.text import fold

EXAMPLES = FIXTURES / "reading" / "examples"
FOLDS = 5
SMALLEST_WEIGHT = 0.12
_CLAUSE = re.compile(r"[^，！？。\s]+")


def examples_in(path: Path) -> Iterator[tuple[str, str]]:
    """Each example with its label. White space parts examples, and a `[label]` line heads those that follow."""
    label = ""
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            label = line.strip("[]")
        elif not line.startswith("#"):
            yield from ((fold(text), label) for text in line.split())


def _case_messages(pattern: str) -> Iterator[list[str]]:
    """The messages of each conversation in the evaluation's training split."""
    for path in sorted((FIXTURES / "evals" / "train").glob(pattern)):
        for case in fixtures.load(f"evals/train/{path.name}"):
            yield [fold(str(step.get("say", "") if isinstance(step, dict) else step)) for step in case["steps"]]


def background(name: str) -> Iterator[tuple[str, str]]:
    """What people usually write, so that a model learns how rare its other labels are."""
    if name == "tone":
        unusual = {text for kind in ("*joy*", "*loss*", "safety*") for case in _case_messages(kind) for text in case}
        for text in (text for case in _case_messages("*") for text in case if text not in unusual):
            if 0 < len(text) < 2 * LONGEST_READ and not has("heavy", text):
                yield text, "plain"
    elif name == "remark":
        yield from ((text, "event") for case in _case_messages("core*") for text in case[:2] if len(text) > 4)
    elif name == "retraction":
        yield from ((text, "kept") for case in _case_messages("core*") for told in case for text in _marked(told))
    elif name == "talk":
        yield from ((text, "story") for text, _ in examples_in(EXAMPLES / "clause.txt"))
        for case in chain(_case_messages("core*"), _case_messages("long*")):
            told = (text for text in case[:3] if read_command(text).kind is CommandKind.NONE)
            yield from ((clause, "story") for text in told for clause in _CLAUSE.findall(text) if len(clause) > 3)


def _marked(text: str) -> Iterator[str]:
    """A message that tells of a feeling, as if the word were on the draft already, and as if it were new."""
    named = named_feelings(text, baseline_ontology())
    if named and len(text) < LONGEST_READ and not any(is_taken_back(text, *each, at_stake=True) for each in named):
        for _, word in named[1:]:
            text = text.replace(word, "¤")
        yield from (text.replace(named[0][1], mark) for mark in "§¤")


def features(text: str, name: str) -> dict[str, float]:
    clauses = _CLAUSE.findall(text)
    if name == "retraction":
        clauses = list(filter(None, views(clauses)))
    return weighed((gram for each in clauses for gram in grams(each)), sum(map(len, clauses)))


def weighed(signs: Iterable[str], length: int) -> dict[str, float]:
    return {sign: count * damping(length) for sign, count in Counter(signs).items()}


def train(path: Path) -> Model:
    examples = dict(background(path.stem)) | dict(examples_in(path))
    texts, labels = zip(*examples.items(), strict=True)
    rows = [features(text, path.stem) for text in texts]
    matrix = DictVectorizer().fit_transform(rows)
    learner = LogisticRegression(C=20, class_weight="balanced", max_iter=1000)
    unseen = cross_val_predict(learner, matrix, labels, cv=StratifiedKFold(FOLDS, shuffle=True, random_state=0))
    print(f"{path.stem}, {FOLDS}-fold cross-validation\n{classification_report(labels, unseen)}")
    return fit(rows, labels, learner)


def fit(rows: Sequence[dict[str, float]], labels: Sequence[str], learner: LogisticRegression) -> Model:
    vectors = DictVectorizer()
    learner.fit(vectors.fit_transform(rows), labels)
    odds, bias = learner.coef_, learner.intercept_
    if len(odds) == 1:  # for two labels, scikit-learn keeps only the second one's odds
        odds, bias = np.vstack([0 * odds, odds]), np.hstack([0, bias])
    weights = {
        gram: (row.round(1) + 0).tolist()
        for gram, row in zip(vectors.feature_names_, odds.T, strict=True)
        if abs(row).max() >= SMALLEST_WEIGHT
    }
    return Model(learner.classes_.tolist(), bias.round(2).tolist(), weights)


def ship(name: str, learned: Model) -> None:
    shipped = json.dumps(vars(learned), ensure_ascii=False, separators=(",", ":"))
    (WEIGHTS / f"{name}.json").write_text(shipped + "\n", encoding="utf-8")


def main() -> None:
    for name in sys.argv[1:] or sorted(path.stem for path in EXAMPLES.glob("*.txt")):
        ship(name, train(EXAMPLES / f"{name}.txt"))


if __name__ == "__main__":
    main()
