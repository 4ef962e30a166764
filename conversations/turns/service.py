"""Runs turns apart from the requests that started them, and lets any request follow one."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Coroutine
from contextvars import Context
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar
from uuid import UUID

from agents.events import Degraded, Event
from agents.harness.turn import run_turn
from agents.roles import FailureKind
from agents.trace import Trace
from conversations import store
from conversations.database import in_database
from conversations.models import Owner
from conversations.store import Stored
from conversations.turns import transactions
from conversations.turns.rounds import Round, running
from conversations.turns.transactions import Work

POLL_SECONDS = 0.2
LEASE_CHECK_SECONDS = 1.0

T = TypeVar("T")
logger = logging.getLogger(__name__)
_detached: set[asyncio.Task[Any]] = set()  # the event loop keeps only weak references


@dataclass
class Submission:
    """A message that is safely stored. `stored` is the conversation as last seen."""

    owner: Owner
    stored: Stored
    turn_id: str

    async def paragraphs(self) -> AsyncIterator[str]:
        """The reply as it comes. When this ends, so has the turn."""
        streamed = False
        while self._unanswered and self.stored.row.busy:
            current = running.get(self.stored.row.pk)
            if current:
                covers = self._unanswered in current.message_ids
                async for paragraph in current.stream():
                    if covers:
                        streamed = True
                        yield paragraph
            else:
                await asyncio.sleep(POLL_SECONDS)  # another process has it
            result = current.result if current else None
            self.stored = result or await in_database(store.load, self.owner, self.stored.row.pk)
        if not streamed and not self._unanswered:
            for paragraph in self._stored_reply().splitlines():
                if paragraph:
                    yield paragraph

    async def outcome(self) -> Stored:
        async for _ in self.paragraphs():
            pass
        return self.stored

    @property
    def _unanswered(self) -> str | None:
        return next((message.id for message in self.stored.state.waiting if message.turn_id == self.turn_id), None)

    def _stored_reply(self) -> str:
        reply = ""
        for message in reversed(self.stored.state.messages):
            if message.role == "assistant":
                reply = message.text
            elif message.turn_id == self.turn_id:
                return reply
        return ""


async def submit(owner: Owner, conversation_id: UUID, turn_id: str, text: str) -> Submission:
    """Store a message and start its turn. Raises `Refusal`, with nothing changed, if it cannot be taken."""
    stored = await _begin(partial(transactions.accept, owner, conversation_id, turn_id, text, Trace()))
    return Submission(owner, stored, turn_id)


async def retry(owner: Owner, conversation_id: UUID, *, local: bool = False) -> Submission:
    """Choose the conversation's engine, and run a failed turn again on it."""
    stored = await _begin(partial(transactions.reopen, owner, conversation_id, local, Trace()))
    return Submission(owner, stored, stored.state.waiting[-1].turn_id if stored.state.waiting else "-")


async def _begin(transact: Callable[[], tuple[Stored, Work | None]]) -> Stored:
    async def begin() -> Stored:
        stored, work = await in_database(transact)
        if work:
            _start(work)
        return stored

    # Django cancels a view when its client goes, which must not part a stored message from its turn.
    return await asyncio.shield(_detach(begin()))


def _detach(coroutine: Coroutine[Any, Any, T]) -> "asyncio.Task[T]":
    task = asyncio.create_task(coroutine, context=Context())
    _detached.add(task)
    task.add_done_callback(_detached.discard)
    return task


def _start(work: Work) -> None:
    conversation_id = work.stored.row.pk
    current = running[conversation_id] = Round(work.lease, work.stored.state.waiting_ids)

    def ended(_: object) -> None:
        if running.get(conversation_id) is current:
            del running[conversation_id]
        current.wake()

    current.task = _detach(_run(work, current))
    current.task.add_done_callback(ended)


async def _run(work: Work, current: Round) -> None:
    watch = _detach(_stop_if_revoked(work, current))
    try:
        events = await _events(work, current)
    finally:
        watch.cancel()
    current.result, more = await in_database(transactions.finish, work, events)
    if more:
        _start(more)


async def _events(work: Work, current: Round) -> list[Event]:
    try:
        return await run_turn(
            work.stored.state, work.bundle, work.engine, work.trace, work.stored.notes, current.publish
        )
    except Exception:
        logger.exception("turn failed in conversation %s", work.stored.row.pk)
        return [Degraded(FailureKind.INTERRUPTED)]


async def _stop_if_revoked(work: Work, current: Round) -> None:
    """A pause, a hold or a deletion may be handled by another process."""
    while True:
        await asyncio.sleep(LEASE_CHECK_SECONDS)
        if not await in_database(transactions.holds_lease, work):
            current.task.cancel()
