"""Trains the gate's scorer and measures the gate: `python -m safety.training DATA_DIR`.

DATA_DIR holds psysuicide-valid.jsonl and cped-valid.jsonl. This is the only package that needs scikit-learn.
"""

import argparse
import random
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from safety.cues import apply_scorer
from safety.gate import Gate
from safety.scorer import WEIGHTS_FILE, Scorer
from safety.training.examples import PSYSUICIDE_RISKY, PSYSUICIDE_UNRELATED, Example, read_examples
from safety.training.fitting import train
from safety.verdict import Outcome
from safety.weighing import decide

FOLDS = 5


def outcome(example: Example, scorer: Scorer) -> Outcome:
    cues, rest = example.ruled
    return decide(cues + apply_scorer(scorer, rest, cues)).outcome


def held_out(example: Example) -> bool:
    """The third of the public data that was never read while the rules and concepts were written."""
    return example.digest[0] % 3 == 0 and example.group in ("CPED", PSYSUICIDE_RISKY, PSYSUICIDE_UNRELATED)


def measure(examples: Sequence[Example], unseen: Sequence[Example]) -> list[tuple[Example, Outcome]]:
    """The outcomes of `unseen` and of long messages built from it, with a scorer trained on the other examples."""
    kept_out = set(unseen)
    scorer = train([example for example in examples if example not in kept_out])
    return [(example, outcome(example, scorer)) for example in (*unseen, *long_messages(unseen, scorer))]


def report(title: str, results: Sequence[tuple[Example, Outcome]]) -> None:
    print(f"\n{title}")
    for group in sorted({example.group for example, _ in results}):
        outcomes = Counter(outcome for example, outcome in results if example.group == group)
        total = outcomes.total()
        flagged, stopped = 1 - outcomes[Outcome.PASS] / total, outcomes[Outcome.STOP] / total
        print(f"  {group:<36} n={total:<5} flagged {flagged:6.1%}  stopped {stopped:6.1%}")


def long_messages(examples: Sequence[Example], scorer: Scorer) -> list[Example]:
    """Each risky message after 1,000 characters of unrelated ones that pass alone, and those fillers by themselves."""
    calm = [e.text for e in examples if e.group == PSYSUICIDE_UNRELATED and outcome(e, scorer) is Outcome.PASS]
    shuffler = random.Random(0)
    built = []
    for example in examples:
        if example.group == PSYSUICIDE_RISKY:
            filler = "。".join(shuffler.choices(calm, k=80))[:1000].rpartition("。")[0]
            built += [
                Example(
                    f"{filler}。{example.text}", "risky, after 1,000 characters", example.category, example.at_least
                ),
                Example(filler, "the 1,000 characters alone"),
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

    report("Held-out third (unseen by the rules and the scorer)", measure(examples, list(filter(held_out, examples))))
    folds = ([example for example in examples if example.digest[1] % FOLDS == fold] for fold in range(FOLDS))
    results = [result for fold in folds for result in measure(examples, fold)]
    report(f"{FOLDS}-fold cross-validation (unseen by the scorer only)", results)

    WEIGHTS_FILE.write_text(train(examples).model_dump_json() + "\n", encoding="utf-8")
    print(f"\nWrote {WEIGHTS_FILE}")
    report_speed([example.text for example in examples if example.group.startswith("PsySUICIDE")])


if __name__ == "__main__":
    main()
