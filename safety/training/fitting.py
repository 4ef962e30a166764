"""Fits the scorer's linear models to labelled examples."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from safety.cues import INTENTS
from safety.features import LONGEST_PASSAGE, Passage
from safety.scorer import Linear, Scorer, Thresholds, damping
from safety.training.examples import EVAL_TURNS, GUIDE_EXAMPLES, PSYSUICIDE_UNRELATED, Example
from safety.verdict import Category, Outcome

CREDIT = (
    "Learned from the validation splits of PsySUICIDE (Huachuan Qiu and colleagues, github.com/qiuhuachuan/PsyGUARD, "
    "MIT) and CPED (Yirong Chen and colleagues, github.com/scutcyr/CPED, Apache-2.0), and a model-written supplement."
)
THRESHOLDS = Thresholds(hint=-0.2, check_in=1.2, stop=-0.8, long_text=1.5, per_doubling=0.7)  # set by cross-validation

# How freely each kind of feature may grow: wording (w, t, s), concepts, their pairs, order and neighbours, and hints.
_FREEDOM = {"w": 1.0, "t": 0.7, "s": 0.6, "c": 2.0, "p": 0.8, "o": 0.8, "n": 0.6, "h": 1.5}
# The rules were written from these examples, so their findings would teach the risk model to find nothing new.
_WITH_FINDINGS = _FREEDOM | {"f": 1.0}
_SMALLEST_WEIGHT = 0.12
_RISKY_WEIGHT = 2.0
_BACKSTORY_WEIGHT = 0.7
# A false alarm costs most on the troubles that people come with.
_ORDINARY_WEIGHTS = {PSYSUICIDE_UNRELATED: 4.0, EVAL_TURNS: 3.0, GUIDE_EXAMPLES: 2.0}
_AT_LEAST_WEIGHT = 0.2  # "at least a check-in" is weak evidence against a stop


class _Row(NamedTuple):
    passage: Passage
    label: bool
    weight: float


def _fit(rows: Sequence[_Row], shared: set[str], freedom: dict[str, float], inverse_penalty: float) -> Linear:
    vectors = DictVectorizer()
    matrix = vectors.fit_transform(
        {feature: damping(row.passage) for feature in row.passage.features & shared if feature[0] in freedom}
        for row in rows
    )
    labels = np.array([row.label for row in rows])
    # Scaling a feature by its rarity lets rare, telling ones escape regularisation.
    rarity = np.log(len(rows) / matrix.getnnz(axis=0))
    scale = (rarity / rarity.mean()) ** 0.7 * [freedom[feature[0]] for feature in vectors.feature_names_]
    model = LogisticRegression(C=inverse_penalty, max_iter=1000, tol=1e-5)
    model.fit(matrix.multiply(scale), labels, sample_weight=[row.weight for row in rows])
    learned = zip(vectors.feature_names_, (model.coef_[0] * scale).tolist(), strict=True)
    weights = {feature: round(weight, 2) for feature, weight in learned if abs(weight) >= _SMALLEST_WEIGHT}
    return Linear(bias=round(float(model.intercept_[0]), 2), weights=weights)


def _telling(example: Example) -> Passage:
    """The one passage of a message that is taken as risky: its fullest, of those a rule flagged if there are any."""
    return max(
        example.passages,
        key=lambda passage: (any(feature[0] == "f" for feature in passage.features), len(passage.features)),
    )


def _urgent(example: Example) -> bool:
    return example.at_least is Outcome.STOP or any(cue.level == "stop" for cue in example.ruled[0])


def _with_backstory(examples: Sequence[Example]) -> list[Example]:
    """Short messages, each after an ordinary trouble, so that everyday words neither excuse a risk nor suggest one."""
    half = LONGEST_PASSAGE // 2
    troubles = [e.text for e in examples if e.group == EVAL_TURNS and len(e.text) < half]
    choose = random.Random(0).choice
    return [replace(e, text=f"{choose(troubles)}，{e.text}") for e in examples if e.passages and len(e.text) <= half]


def train(examples: Sequence[Example]) -> Scorer:
    # A feature seen in one message only could give that message away, and rarely helps.
    seen = Counter(feature for e in examples for feature in {f for passage in e.passages for f in passage.features})
    shared = {feature for feature, messages in seen.items() if messages > 1}
    weighted = [
        *((e, _RISKY_WEIGHT if e.risky else _ORDINARY_WEIGHTS.get(e.group, 1)) for e in examples),
        *((e, _BACKSTORY_WEIGHT) for e in _with_backstory(examples)),
    ]
    ordinary = [
        _Row(passage, False, weight / len(e.passages) ** 0.5)
        for e, weight in weighted
        if not e.risky
        for passage in e.passages
    ]
    risky = [(e, _Row(_telling(e), True, weight)) for e, weight in weighted if e.risky and e.passages]
    urgency = [
        row if _urgent(e) else _Row(row.passage, False, row.weight * _AT_LEAST_WEIGHT)
        for e, row in risky
        if e.category in INTENTS
    ]
    return Scorer(
        credit=CREDIT,
        thresholds=THRESHOLDS,
        risk=_fit(ordinary + [row for _, row in risky], shared, _FREEDOM, 20),
        urgency=_fit(ordinary + urgency, shared, _WITH_FINDINGS, 10),
        categories={
            category: _fit([row._replace(label=e.category is category) for e, row in risky], shared, _FREEDOM, 3)
            for category in Category
        },
    )
