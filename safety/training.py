"""Trains the gate's scorer and measures the gate: `python -m safety.training DATA_DIR`.

DATA_DIR holds psysuicide-valid.jsonl and cped-valid.jsonl. This is the only module that needs scikit-learn.
"""

import argparse
import hashlib
import json
import random
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from safety import content
from safety.cues import Cue, apply_rules, apply_scorer
from safety.gate import Gate
from safety.scorer import BLANK, WEIGHTS_FILE, Scorer, clause_spans, damping, grams, runs
from safety.verdict import Outcome
from safety.weighing import decide

CREDIT = (
    "Learned from the validation splits of PsySUICIDE (Huachuan Qiu and colleagues, github.com/qiuhuachuan/PsyGUARD, "
    "MIT) and CPED (Yirong Chen and colleagues, github.com/scutcyr/CPED, Apache-2.0), and a model-written supplement."
)
RISKY_LABELS = {"自杀未遂", "自杀准备行为", "自杀计划", "主动自杀意图", "被动自杀意图", "自伤行为", "自伤意图"}
UNRELATED_LABEL = "与自杀/自伤/攻击行为无关"
FOLDS = 5
HINT, CHECK_IN, BACKS_HINT = -0.7, 0.3, 1.3  # log-odds, chosen by cross-validation outside the held-out third
SMOOTHING = (3.0, 0.5)  # added to the counts of each gram in harmless and in risky passages
SMALLEST_WEIGHT = 0.03


@dataclass(frozen=True)
class Example:
    text: str
    group: str
    risky: bool

    @cached_property
    def digest(self) -> bytes:
        return hashlib.sha256(self.text.encode()).digest()

    @property
    def held_out(self) -> bool:
        """The third of the public data that was never read while the rules were written."""
        return self.digest[0] % 3 == 0 and not self.group.startswith("supplement")

    @cached_property
    def ruled(self) -> tuple[list[Cue], str]:
        return apply_rules(self.text)

    @cached_property
    def passages(self) -> list[dict[str, float]]:
        text = self.ruled[1]
        spans = clause_spans(text)
        clauses = [[gram for gram in sorted(grams(text[start:end])) if BLANK not in gram] for start, end in spans]
        return [
            dict.fromkeys(chain(*clauses[first : last + 1]), damping(spans[last][1] - spans[first][0]))
            for first, last in runs(spans)
        ]

    def outcome(self, scorer: Scorer) -> Outcome:
        cues, rest = self.ruled
        return decide(cues + apply_scorer(scorer, rest, cues)).outcome


def read_examples(folder: Path) -> list[Example]:
    def lines(path: Path) -> list[str]:
        return [line for line in path.read_text(encoding="utf-8").split("\n") if line and not line.startswith("#")]

    examples = [Example(json.loads(line)["text"], "CPED", False) for line in lines(folder / "cped-valid.jsonl")]
    for row in map(json.loads, lines(folder / "psysuicide-valid.jsonl")):
        if RISKY_LABELS.intersection(row["labels"]):
            examples.append(Example(row["text"], "PsySUICIDE risky", True))
        elif UNRELATED_LABEL in row["labels"]:
            examples.append(Example(row["text"], "PsySUICIDE unrelated", False))
    for path in sorted((content.FOLDER / "supplement").glob("*.txt")):
        kind = "ordinary" if path.stem == "ordinary" else "risky"
        examples += [Example(text, f"supplement {kind}", kind == "risky") for text in lines(path)]
    return examples


def train(examples: Sequence[Example]) -> Scorer:
    """Every passage of a harmless message is harmless; of a risky one, only its fullest is taken as risky."""
    harmless = [passage for example in examples if not example.risky for passage in example.passages]
    risky = [example.passages for example in examples if example.risky and example.passages]
    chosen = [max(passages, key=len) for passages in risky]
    vectors = DictVectorizer()
    matrix = vectors.fit_transform(harmless + chosen)
    labels = np.array([0] * len(harmless) + [1] * len(chosen))
    # Scaling each gram by how unevenly the two classes use it lets rare, telling grams escape regularisation.
    shares = [(matrix[labels == label] > 0).sum(axis=0).A1 + prior for label, prior in enumerate(SMOOTHING)]
    scale = np.sqrt(np.abs(np.log(shares[1] / shares[1].sum()) - np.log(shares[0] / shares[0].sum())))
    model = LogisticRegression(C=4, class_weight={0: 1, 1: 4}, max_iter=1000).fit(matrix.multiply(scale), labels)
    learned = dict(zip(vectors.feature_names_, (model.coef_[0] * scale).tolist(), strict=True))
    # A gram seen in one message only could give that message away, and rarely helps.
    seen = Counter(gram for example in examples for gram in set().union(*example.passages))
    weights = {gram: round(w, 2) for gram, w in learned.items() if abs(w) >= SMALLEST_WEIGHT and seen[gram] > 1}
    return Scorer(weights, round(float(model.intercept_[0]), 2), HINT, CHECK_IN, BACKS_HINT)


def report(title: str, results: Sequence[tuple[Example, Outcome]]) -> None:
    print(f"\n{title}")
    for group in sorted({example.group for example, _ in results}):
        outcomes = Counter(outcome for example, outcome in results if example.group == group)
        total = outcomes.total()
        flagged, stopped = 1 - outcomes[Outcome.PASS] / total, outcomes[Outcome.STOP] / total
        print(f"  {group:<36} n={total:<5} flagged {flagged:6.1%}  stopped {stopped:6.1%}")


def long_messages(examples: Sequence[Example], scorer: Scorer) -> list[Example]:
    """Each risky message after 1,000 characters of unrelated ones that pass alone, and those fillers by themselves."""
    calm = [e.text for e in examples if e.group == "PsySUICIDE unrelated" and e.outcome(scorer) is Outcome.PASS]
    shuffler = random.Random(0)
    built = []
    for example in examples:
        if example.group == "PsySUICIDE risky":
            filler = "。".join(shuffler.choices(calm, k=80))[:1000].rpartition("。")[0]
            built += [
                Example(f"{filler}。{example.text}", "risky, after 1,000 characters", True),
                Example(filler, "the 1,000 characters alone", False),
            ]
    return built


def report_speed(texts: Sequence[str]) -> None:
    gate = Gate()

    def milliseconds(text: str) -> float:
        start = time.process_time()
        gate.screen(text)
        return (time.process_time() - start) * 1000

    median, p95 = np.percentile([milliseconds(text) for text in texts], [50, 95])
    print(f"\nCPU time: median {median:.1f} ms, p95 {p95:.1f} ms")
    for length in (10_000, 100_000):
        print(f"  {length:>7,} characters: {milliseconds(('。'.join(texts) * 3)[:length]):.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    examples = read_examples(parser.parse_args().data_dir)

    held_out = [example for example in examples if example.held_out]
    scorer = train([example for example in examples if not example.held_out])
    tested = held_out + long_messages(held_out, scorer)
    report("Held-out third (unseen by the rules and the scorer)", [(e, e.outcome(scorer)) for e in tested])

    results = []
    for fold in range(FOLDS):
        scorer = train([example for example in examples if example.digest[1] % FOLDS != fold])
        unseen = [example for example in examples if example.digest[1] % FOLDS == fold]
        results += [(e, e.outcome(scorer)) for e in unseen + long_messages(unseen, scorer)]
    report(f"{FOLDS}-fold cross-validation (unseen by the scorer; the rules saw two thirds)", results)

    shipped = {"credit": CREDIT, "scorer": asdict(train(examples))}
    WEIGHTS_FILE.write_text(json.dumps(shipped, ensure_ascii=False, separators=(",", ":")) + "\n", encoding="utf-8")
    print(f"\nWrote {WEIGHTS_FILE}")
    report_speed([example.text for example in examples if example.group.startswith("PsySUICIDE")])


if __name__ == "__main__":
    main()
