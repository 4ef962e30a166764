"""The learned opinion of a short message, for the commands that come in words which no pattern lists."""

from collections.abc import Sequence

import rjieba

from agents.commands.patterns import CommandKind
from agents.pattern_file import PatternFile
from agents.reading.familiarity import Uses
from agents.reading.learned import grams, idea_signs, model

IDEAS = PatternFile("commands/ideas.yaml")
LONGEST_JUDGED = 36


def words_of(clause: str) -> list[str]:
    return list(rjieba.cut(clause, False))


def signs_of(clauses: Sequence[str], by_patterns: CommandKind, uses: Uses) -> list[str]:
    """The wording, the patterns' verdict, and how many words no command uses: 把记录给我 against 把围裙给我."""
    signs = [f"patterns {by_patterns}"] * 3
    strange = []
    for clause in clauses:
        tagged = rjieba.tag(clause.rstrip(":："), False)
        unknown = [f"strange {tag[0]}" for word, tag in tagged if not uses(word)]
        signs += [*grams(clause), *unknown, *(f"word {word}" for word, _ in tagged)]
        strange.append(len(unknown) + sum(not uses(letter) for letter in clause))
    signs += [f"least strange {count}" for count in range(min(*strange, 4) + 1)] * 2
    signs += [f"all strange {count}" for count in range(min(sum(strange), 6) + 1)]
    return signs + idea_signs(IDEAS["idea"], "，".join(clauses))


def chances_of(signs: Sequence[str], length: int) -> dict[str, float]:
    return model("command").chances([model("command").tally(signs)], length)
