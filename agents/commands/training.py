"""Learns the command model from fixtures/commands/examples/: `python -m agents.commands.training`."""

import random
from collections.abc import Iterator, Sequence

from sklearn.linear_model import LogisticRegression

from agents.commands.guessing import LONGEST_JUDGED, signs_of, words_of
from agents.commands.patterns import CommandKind, clauses_of, read_by_patterns
from agents.fixtures import FIXTURES
from agents.reading.familiarity import Census
from agents.reading.training import examples_in, fit, ship, weighed

EXAMPLES = FIXTURES / "commands" / "examples"
NONE = CommandKind.NONE.value
VARIANTS = 2


def examples() -> list[tuple[str, str]]:
    return [example for path in sorted(EXAMPLES.glob("*.txt")) for example in examples_in(path)]


def variants(written: Sequence[tuple[str, str]]) -> Iterator[tuple[str, str, str]]:
    """Each example with a reason, which changes nothing, and as retold speech, which is no command."""
    reasons, frames = ([text for text, label in written if label == part] for part in ("reason", "frame"))
    pick = random.Random(0).choice
    for text, label in written:
        if label in ("reason", "ordinary"):
            yield text, text, NONE
        elif label != "frame":
            yield from ((text, each, label) for each in dict.fromkeys((text, text.replace("，", ""))))
            for _ in range(VARIANTS):
                reason = pick(reasons)
                joined = (f"{reason}，{text}", f"{text}，{reason}", f"{reason}，{text}".replace("，", ""))
                yield text, pick(joined), label
            if label != NONE:
                yield text, pick(frames).replace("_", text), NONE


def main() -> None:
    written = examples()
    steering = (text for text, label in written if label not in (NONE, "frame", "ordinary"))
    census = Census((text, {*(message := "，".join(clauses_of(text))), *words_of(message)}) for text in steering)
    census.ship("command")
    rows, labels = [], []
    for source, text, label in variants(written):
        clauses = clauses_of(text)
        if 0 < (length := len("，".join(clauses))) <= LONGEST_JUDGED:
            rows.append(weighed(signs_of(clauses, read_by_patterns(clauses).kind, census.outside(source)), length))
            labels.append(label)
    ship("command", fit(rows, labels, LogisticRegression(C=10, max_iter=1000, tol=1e-5)))
    print(f"{len(rows)} messages, {labels.count(NONE)} of them no command")


if __name__ == "__main__":
    main()
