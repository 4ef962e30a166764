import asyncio
import threading
from contextlib import contextmanager
from unittest.mock import patch
from uuid import UUID, uuid4

import pytest
from django.db import OperationalError
from django.db.backends.utils import CursorWrapper

from agents.harness import ceiling
from conversations import errands, store, turns
from conversations.pages.visits import OWNER_COOKIE
from conversations.shared_breaker import SharedBreaker
from knowledge import live

AT_RISK = "我不想活了"


@contextmanager
def storage_down():
    live.recheck()
    with patch.object(CursorWrapper, "execute", side_effect=OperationalError):
        yield


def errands_done():
    done = threading.Event()
    errands.send_off(done.set)
    assert done.wait(10)


@pytest.mark.covers("FR-013")
def test_someone_at_risk_gets_numbers_without_storage(person, client):
    client.cookies[OWNER_COOKIE] = person.token
    with storage_down():
        refused = person.send(AT_RISK)
        pages = [client.get("/help"), *(client.post(path, {"text": AT_RISK}) for path in ("/", f"/c/{person.id}/send"))]
        streamed = client.post(f"/c/{person.id}/send", {"text": AT_RISK}, headers={"Accept": "text/event-stream"})
        assert client.get("/healthz").status_code == client.get(f"/c/{person.id}/").status_code == 503
    for response in (refused, streamed):
        assert (response.status_code, "12356" in response.json()["message"]) == (503, True)
    for page in pages:
        assert (page.status_code, "tel:12356" in page.text) == (200, True)


async def test_a_reply_is_stored_once_a_short_outage_ends(person, owner, model, monkeypatch):
    monkeypatch.setattr("conversations.turns.service.STORE_AGAIN_SECONDS", 0.01)
    model.hold()
    submission = await turns.submit(owner, UUID(person.id), "turn", "今天被批评了")
    with storage_down():
        model.gate.set()
        await asyncio.sleep(0.2)
    assert [message.role for message in (await submission.outcome()).state.messages] == ["user", "assistant"]


async def test_the_breaker_is_shared_and_never_waits_for_redis():
    here, there, key, stalled = SharedBreaker(), SharedBreaker(), str(uuid4()), threading.Event()
    errands.send_off(lambda: stalled.wait(10) and 1 / 0)
    await here.aset(key, (3, 0), 30)
    assert (await here.aget(key), await there.aget(key)) == ((3, 0), None)
    stalled.set()
    errands_done()
    assert await there.aget(key) == (3, 0)


def test_a_flood_of_safety_messages_is_always_answered_and_stops_growing(person, owner, monkeypatch):
    monkeypatch.setattr(ceiling, "MOST_MESSAGES", 10)
    monkeypatch.setattr(ceiling, "MOST_TEXT", 12_000)
    before = person.say("今天被批评了，我很委屈")
    for text in [f"{AT_RISK}{number}" for number in range(15)] + [f"{AT_RISK}，{'累' * 5000}"] * 4:
        answer = person.say(text)
        assert (answer["messages"][-2]["text"], bool(answer["resources"])) == (text, True)
        assert len(answer["messages"]) <= 12
    assert (answer["messages"][:2], answer["draft"]) == (before["messages"], before["draft"])
    assert sum(len(message.text) for message in store.load(owner, person.id).state.messages[2:]) <= 12_000
