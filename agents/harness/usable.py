"""Which of the waiting words a turn may analyse."""

from collections.abc import Sequence
from dataclasses import replace

from agents.bundle import Bundle
from agents.commands import CommandKind, read_command
from agents.spans import Span, cut
from agents.state import Message
from agents.text import fold
from safety.care import is_denial
from safety.verdict import Outcome

_LONGEST_ASIDE = 5


def usable_spans(messages: Sequence[Message], bundle: Bundle) -> tuple[Span, ...]:
    """Leaves out the words of a command, whatever made the gate check in, and the "no" that answered it."""
    told = {each.id: each for each in messages if each.kind != "command" or read_command(each.text).with_story}
    answers = {each.id for each in messages if each.kind == "care" and is_denial(each.text)}

    def usable(span: Span) -> bool:
        match told[span.message_id].kind:
            case "command":
                return read_command(span.text).kind is CommandKind.NONE
            case "care":
                verdict = bundle.gate.screen(span.text)
                is_calm = verdict.outcome is Outcome.PASS and not verdict.borderline
                return is_calm and (span.message_id not in answers or _adds_something(span.text, bundle))
        return True

    return tuple(replace(span, number=n) for n, span in enumerate(filter(usable, cut(told.values())), 1))


def _adds_something(text: str, bundle: Bundle) -> bool:
    names_something = any(bundle.ontology.mentions(fold(text)))
    return names_something or (len(text) > _LONGEST_ASIDE and not is_denial(text))
