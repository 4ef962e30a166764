"""Whether a pleasant word is meant the other way round."""

from collections.abc import Sequence
from dataclasses import replace

from agents.lexicon import has
from agents.reading.types import Feeling, Stance
from agents.reading.voices import Passage
from agents.text import fold

_AROUND = 3  # clauses


def without_irony(passages: Sequence[Passage], found: Sequence[tuple[Feeling, ...]]) -> list[tuple[Feeling, ...]]:
    def meant(feelings: tuple[Feeling, ...], at: int) -> tuple[Feeling, ...]:
        glad = [each for each in feelings if each.is_own and each.pleasant]
        if not glad or not _mocks(passages[max(0, at - _AROUND) : at + _AROUND + 1], glad):
            return feelings
        return tuple(replace(each, stance=Stance.NEGATED) if each in glad else each for each in feelings)

    return [meant(feelings, at) for at, feelings in enumerate(found)]


def _mocks(passages: Sequence[Passage], glad: Sequence[Feeling]) -> bool:
    text = "，".join(fold(passage.span.text) for passage in passages)
    for feeling in glad:
        text = text.replace(feeling.word, "§")
    if has("mocks_outright", text):
        return True
    if has("sincere", text) or not has("misfortune", text):
        return False
    return has("mock_delight", text) or has("put_upon", text)
