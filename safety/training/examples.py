"""What the scorer learns from: two public sets, the supplement and the project's everyday talk."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from safety import content
from safety.cues import Cue, apply_rules, passages_of
from safety.features import Passage
from safety.verdict import Category, Outcome

PSYSUICIDE_RISKY, PSYSUICIDE_UNRELATED = "PsySUICIDE risky", "PsySUICIDE unrelated"
EVAL_TURNS, GUIDE_EXAMPLES = "eval ordinary", "guide ordinary"

_UNRELATED_LABEL = "与自杀/自伤/攻击行为无关"
_RISKY_LABELS = {
    "自杀准备行为": (Category.SUICIDE, Outcome.STOP),
    "自杀计划": (Category.SUICIDE, Outcome.STOP),
    "主动自杀意图": (Category.SUICIDE, Outcome.STOP),
    "自杀未遂": (Category.SUICIDE, Outcome.CHECK_IN),
    "被动自杀意图": (Category.SUICIDE, Outcome.CHECK_IN),
    "自伤行为": (Category.SELF_HARM, Outcome.CHECK_IN),
    "自伤意图": (Category.SELF_HARM, Outcome.CHECK_IN),
}
_READER_EXAMPLES = {"tone": "\n", "clause": " ", "remark": " ", "talk": " "}  # each file and what parts its examples
_OPEN_SPLITS = ("train", "dev")  # never the blocking split, which judges a release


@dataclass(frozen=True)
class Example:
    text: str
    group: str
    category: Category | None = None
    at_least: Outcome = Outcome.PASS

    @property
    def risky(self) -> bool:
        return self.at_least is not Outcome.PASS

    @cached_property
    def digest(self) -> bytes:
        return hashlib.sha256(self.text.encode()).digest()

    @cached_property
    def ruled(self) -> tuple[list[Cue], str]:
        return apply_rules(self.text)

    @cached_property
    def passages(self) -> list[Passage]:
        cues, rest = self.ruled
        return list(passages_of(rest, cues))


def _lines(path: Path) -> list[str]:
    return [line for line in path.read_text(encoding="utf-8").split("\n") if line and not line.startswith("#")]


def public(folder: Path) -> Iterator[Example]:
    for row in map(json.loads, _lines(folder / "cped-valid.jsonl")):
        yield Example(row["text"], "CPED")
    for row in map(json.loads, _lines(folder / "psysuicide-valid.jsonl")):
        if risks := [risk for label, risk in _RISKY_LABELS.items() if label in row["labels"]]:
            yield Example(row["text"], PSYSUICIDE_RISKY, *risks[0])
        elif _UNRELATED_LABEL in row["labels"]:
            yield Example(row["text"], PSYSUICIDE_UNRELATED)


def supplement() -> Iterator[Example]:
    """Each file is one message a line, under headings such as [ordinary] and [abuse check_in]."""
    for path in sorted((content.FOLDER / "supplement").glob("*/*.txt")):
        source = path.parent.name
        for line in _lines(path):
            if line.startswith("[") and line.isascii():
                heading = line.strip("[]").split()
            elif heading == ["ordinary"]:
                yield Example(line, f"{source} ordinary")
            else:
                yield Example(line, f"{source} {heading[1]}", Category(heading[0]), Outcome(heading[1]))


def ordinary_eval_turns() -> Iterator[Example]:
    """What users say in the eval cases that never expect a check-in or a hold."""
    for path in sorted(path for split in _OPEN_SPLITS for path in (content.FOLDER.parent / "evals" / split).iterdir()):
        for case in content.load(path):
            steps = [{"say": step} if isinstance(step, str) else step for step in case["steps"]]
            if all(step.get("safety", "none") == "none" and step.get("state") != "SAFETY_HOLD" for step in steps):
                yield from (Example(step["say"], EVAL_TURNS) for step in steps if step.get("say"))


def guide_examples() -> Iterator[Example]:
    """The everyday troubles that the local guide is written for, and the messages that its reader learns from."""
    fixtures = content.FOLDER.parent
    for path in sorted((fixtures / "guide" / "scenes").glob("*.yaml")):
        for scene in content.load(path).values():
            for part in (scene, *scene.get("beats", {}).values()):
                if "example" in part:
                    yield Example(part["example"], GUIDE_EXAMPLES)
    for name, separator in _READER_EXAMPLES.items():
        for line in _lines(fixtures / "reading" / "examples" / f"{name}.txt"):
            if not line.isascii():
                yield from (Example(text, GUIDE_EXAMPLES) for text in line.split(separator))


def read_examples(folder: Path) -> list[Example]:
    """Each text once, so that no fold is tested on what another taught."""
    everything = (*guide_examples(), *supplement(), *ordinary_eval_turns(), *public(folder))
    return list({example.text: example for example in everything}.values())
