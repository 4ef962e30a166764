"""Streams plain paragraphs. What the reply did comes in an optional last line, and is inferred if that is missing."""

import re
from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing
from dataclasses import dataclass
from itertools import groupby

from pydantic import ValidationError

from agents.gateway.budget import estimate_tokens
from agents.gateway.gateway import Gateway
from agents.gateway.requests import Ask, compact
from agents.model import context
from agents.model.directions import directions
from agents.model.forms import Trailer
from agents.model.prompts import Prompt, as_data, recites_prompt, texts
from agents.roles import EngineFailure, FailureKind, Move
from agents.state import Message, Option, Question
from agents.view import View
from agents.vocabulary import Layer, MoveKind

PROMPT = Prompt("consultant", max_tokens=400, temperature=0.7)
MOST_OPTIONS = 4
LONGEST_OPTION = 12
_TRAILER = re.compile(r'[@＠](?:[@＠]|\s?\{)|```|\{\s*"|^[{\[]\s*[{\[]?$')
_DECORATION = re.compile(r"^(?:#{1,6}|[-*>•])\s+|\*\*|[\x00-\x1f]")
_CHINESE = re.compile(r"[\u4e00-\u9fff]")
_QUESTION = re.compile(r"[^。！？!?\n]+[？?](?![”」])")


@dataclass(frozen=True)
class ModelConsultant:
    gateway: Gateway

    async def reply(self, view: View) -> AsyncGenerator[str | Move]:
        said: list[str] = []
        trailer = ""
        async with aclosing(self.gateway.paragraphs(_ask(view))) as lines:
            async for line in lines:
                mark = _TRAILER.search(line)
                cut = 0 if trailer else mark.start() if mark else len(line)
                trailer += line[cut:]
                paragraph = _DECORATION.sub("", line[:cut]).strip()
                if not any(map(str.isalnum, paragraph)):
                    continue
                if recites_prompt(paragraph):
                    view.trace.refused("reply", ("prompt_leak",))
                    return
                if not _is_prose(paragraph):
                    break
                said.append(paragraph)
                yield paragraph
        if not said:
            view.trace.refused("reply", ("not_a_reply",))
            raise EngineFailure(FailureKind.PROTOCOL)
        yield _move("\n".join(said), _read_trailer(trailer), view)


def _is_prose(paragraph: str) -> bool:
    """Mostly Chinese: a few English words are natural when the user mixes them in."""
    chinese = len(_CHINESE.findall(paragraph))
    return chinese * 4 >= len(paragraph) and "\ufffd" not in paragraph


def _ask(view: View) -> Ask:
    state = view.state
    now = "".join(context.numbered_spans(view).values())
    unheard = [message for message in state.waiting if message.kind == "talk" and not message.withheld]
    if not (now := now or "\n".join(message.text for message in unheard)):  # an emoji alone has no span
        raise EngineFailure(FailureKind.REFUSED)  # all that waits was refused before, and is never sent again
    earlier = context.earlier(state)
    history = context.recent(earlier, context.RECENT_MESSAGES - 1, context.CONTEXT_TOKENS - estimate_tokens(now))
    omitted = len(earlier) - len(history)
    data = {
        "说明": omitted and texts("charter")["omitted"].format(count=omitted),
        "记录": [context.line_of(item) for item in context.sendable_items(state, state.open_items)],
        "稍后": [topic.label for topic in state.topics if topic.status == "later"],
        "已否认": context.rejected(state),
        "不再提": [*state.closed_subjects, *(topic.label for topic in state.topics if topic.status == "closed")],
        "不再问": state.closed_questions[-6:],
        "对方选了": [option.text for option in view.hearing.chosen],
    }
    turns = [("user", texts("charter")["data_heading"] + as_data(data))] if any(data.values()) else []
    turns += [(message.role, _as_written(message)) for message in history]
    turns.append(("user", now))
    if turns[0][0] == "assistant":
        del turns[0]
    # Some chat templates insist that the two sides alternate.
    merged = (
        {"role": role, "content": "\n\n".join(text for _, text in group)}
        for role, group in groupby(turns, key=lambda turn: turn[0])
    )
    return PROMPT.chat(view, merged, directions(PROMPT, view))


def _as_written(message: Message) -> str:
    """With its last line put back, or the history would teach the model to leave that out."""
    if not message.move:
        return message.text
    chips = [chip for chip in message.chips if chip != texts("consultant")["none_of_these"]]
    offered = {"words" if message.move is MoveKind.OFFER_WORDS else "options": chips} if chips else {}
    return f"{message.text}\n@@{compact({'move': message.move, **offered})}"


def _read_trailer(text: str) -> Trailer:
    try:
        return Trailer.model_validate_json(text[text.find("{") : text.rfind("}") + 1])
    except ValidationError:
        return Trailer()


def _move(reply: str, trailer: Trailer, view: View) -> Move:
    asked = next((found.strip() for found in reversed(_QUESTION.findall(reply))), "")
    kind = trailer.move or (MoveKind.ASK if asked else MoveKind.REFLECT)
    if kind is MoveKind.OFFER_CLOSURE:
        return Move(kind, Question(kind="closure"))
    if options := tuple(_options(trailer)):
        chips = (*(option.text for option in options), texts("consultant")["none_of_these"])
        return Move(kind, Question(kind="choice", key=asked, options=options), chips)
    if guess := _guess(reply, asked, trailer, view):
        return Move(
            MoveKind.GUESS, Question(kind="guess", key=asked, options=(Option(text=guess, layer=Layer.EMOTION),))
        )
    yes_or_no = asked.endswith(("吗？", "吗?"))
    return Move(kind, Question(kind="yes_no" if yes_or_no else "open", key=asked) if asked else None)


def _options(trailer: Trailer) -> Iterator[Option]:
    layer = Layer.EMOTION if trailer.words else None
    for text in list(dict.fromkeys(trailer.words or trailer.options))[:MOST_OPTIONS]:
        if len(text) <= LONGEST_OPTION and _is_prose(text) and text and text != texts("consultant")["none_of_these"]:
            yield Option(text=text, layer=layer)


def _guess(reply: str, asked: str, trailer: Trailer, view: View) -> str:
    """A “对” makes the guess a draft line, so it must be a word that the user has really been shown."""
    if trailer.guess:
        return trailer.guess if trailer.guess in reply and len(trailer.guess) <= LONGEST_OPTION else ""
    if not asked.endswith(("吗？", "吗?")):
        return ""
    named = view.bundle.ontology.named_by(Layer.EMOTION, asked)
    words = [word for entry in named for word in entry.terms if word in asked]
    word = max(words, key=len) if len(named) == 1 and words else ""
    return "" if any(word in text for text in view.state.texts_of("user")) else word
