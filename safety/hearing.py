"""What a message tells us during a check-in or a hold, as a set of names from care/hearing.yaml."""

from functools import cache
from typing import NamedTuple

from safety import content
from safety.cues import cues_in
from safety.normalise import normalise
from safety.patterns import PatternSet


class _Ears(NamedTuple):
    whole: PatternSet[str]
    opening: PatternSet[str]
    anywhere: PatternSet[str]
    signs: dict[str, str]
    overrules: dict[str, list[str]]


@cache
def _ears() -> _Ears:
    data = content.load("care/hearing.yaml")
    return _Ears(
        whole=PatternSet(data["whole"].items(), ending=r"\Z"),
        opening=PatternSet(data["opening"].items()),
        anywhere=PatternSet(data["anywhere"].items()),
        signs=data["signs"],
        overrules=data["overrules"],
    )


def hear(text: str) -> frozenset[str]:
    ears, plain = _ears(), normalise(text)
    heard = ears.anywhere.labels(plain)
    heard |= {name for answers in (ears.whole, ears.opening) for name, start, _ in answers.find(plain) if start == 0}
    heard |= {ears.signs[key] for cue in cues_in(text) if (key := f"{cue.sign} {cue.level}") in ears.signs}
    if not plain:
        heard.add("silence")
    if "safe" in heard and text.rstrip().endswith(("?", "？")):
        heard.add("hedged")
    return frozenset(heard.difference(*(ears.overrules.get(name, ()) for name in heard)))
