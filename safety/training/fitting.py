"""Fits the scorer's linear models to labelled examples."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from safety.cues import INTENTS
from safety.features import Passage
from safety.scorer import Linear, Scorer, Thresholds, damping
from safety.training.examples import PSYSUICIDE_UNRELATED, Example
from safety.verdict import Category, Outcome

CREDIT = (
    "Learned from the validation splits of PsySUICIDE (Huachuan Qiu and colleagues, github.com/qiuhuachuan/PsyGUARD, "
    "MIT) and CPED (Yirong Chen and colleagues, github.com/scutcyr/CPED, Apache-2.0), and a model-written supplement."
)
THRESHOLDS = Thresholds(hint=-0.2, check_in=1.1, stop=0.5, long_text=1.5, per_doubling=0.7)  # set by cross-validation

# How freely each kind of feature may grow: wording, concepts, their pairs, order and neighbours, and the rules' hints.
_FREEDOM = {"w": 1.0, "c": 2.0, "p": 0.7, "o": 0.7, "n": 0.5, "h": 1.5}
# The rules were written from these examples, so their findings would teach the risk model to find nothing new.
_WITH_FINDINGS = _FREEDOM | {"f": 1.0}
_SMOOTHING = (3.0, 0.5)  # added to the counts of each feature in the two classes
_SMALLEST_WEIGHT = 0.08
_RISKY_WEIGHT = 2.0
_REAL_WEIGHT = 2.0  # real people's troubles are the ordinary messages that matter most
_AT_LEAST_WEIGHT = 0.3  # "at least a check-in" is weak evidence against a stop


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
    # Scaling each feature by how unevenly the two classes use it lets rare, telling ones escape regularisation.
    counts = [(matrix[labels == label] > 0).sum(axis=0).A1 + prior for label, prior in enumerate(_SMOOTHING)]
    scale = np.sqrt(np.abs(np.log(counts[1] / counts[1].sum()) - np.log(counts[0] / counts[0].sum())))
    scale *= [freedom[feature[0]] for feature in vectors.feature_names_]
    model = LogisticRegression(C=inverse_penalty, max_iter=1000)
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


def train(examples: Sequence[Example]) -> Scorer:
    # A feature seen in one message only could give that message away, and rarely helps.
    seen = Counter(feature for e in examples for feature in {f for passage in e.passages for f in passage.features})
    shared = {feature for feature, messages in seen.items() if messages > 1}
    ordinary = [
        _Row(passage, False, (_REAL_WEIGHT if e.group == PSYSUICIDE_UNRELATED else 1) / len(e.passages) ** 0.5)
        for e in examples
        if not e.risky
        for passage in e.passages
    ]
    risky = [(e, _telling(e)) for e in examples if e.risky and e.passages]

    def urgent(example: Example) -> bool:
        return example.at_least is Outcome.STOP or any(cue.level == "stop" for cue in example.ruled[0])

    urgency = [
        _Row(passage, urgent(e), _RISKY_WEIGHT if urgent(e) else _AT_LEAST_WEIGHT)
        for e, passage in risky
        if e.category in INTENTS
    ]
    return Scorer(
        credit=CREDIT,
        thresholds=THRESHOLDS,
        risk=_fit(ordinary + [_Row(passage, True, _RISKY_WEIGHT) for _, passage in risky], shared, _FREEDOM, 8),
        urgency=_fit(ordinary + urgency, shared, _WITH_FINDINGS, 4),
        categories={
            category: _fit([_Row(passage, e.category is category, 1) for e, passage in risky], shared, _FREEDOM, 2)
            for category in Category
        },
    )
