"""The four commands, in the ways people say them."""

from collections.abc import Sequence

from agents.commands.guessing import LONGEST_JUDGED, chances_of, signs_of
from agents.commands.patterns import (
    FORMS,
    NO_COMMAND,
    Command,
    CommandKind,
    clauses_of,
    read_by_patterns,
    subject_of,
    tells_story,
)
from agents.reading.familiarity import familiarity

__all__ = ["NO_COMMAND", "Command", "CommandKind", "read_command"]

# The chance that the model must give. A wrong skip or finish closes something, so those need more.
SURELY_MEANT = {
    CommandKind.PAUSE: 0.7,
    CommandKind.ORGANIZE: 0.7,
    CommandKind.SKIP_TOPIC: 0.8,
    CommandKind.FINISH: 0.8,
}


def read_command(text: str) -> Command:
    """The patterns speak first. In a short message the learned model may find a command that they missed."""
    clauses = clauses_of(text)
    command = read_by_patterns(clauses)
    return _guess(clauses) if command is NO_COMMAND else command


def _guess(clauses: Sequence[str]) -> Command:
    message = "，".join(clauses)
    if not 0 < len(message) <= LONGEST_JUDGED or FORMS["never_guessed"].search(message):
        return NO_COMMAND
    if any(map(FORMS["not_an_order"].search, clauses)):
        return NO_COMMAND
    chances = chances_of(signs_of(clauses, CommandKind.NONE, familiarity("command")), len(message))
    kind = next((kind for kind, needed in SURELY_MEANT.items() if chances[kind] >= needed), None)
    if not kind:
        return NO_COMMAND
    subject = next(filter(None, map(subject_of, clauses)), "") if kind is CommandKind.SKIP_TOPIC else ""
    stories = (clause for clause in clauses if tells_story(clause) and _guess([clause]) is NO_COMMAND)
    return Command(kind, subject, with_story=len(clauses) > 1 and any(stories))
