"""Against a real server with a model too weak for the job. docs/models.md says how to start one."""

import os

import pytest

from agents.gateway.routes import Route, Routes
from agents.model.certify import certify
from agents.model.engine import model_engine
from agents.session import Session
from agents.state import Phase, Status
from agents.validators import check_reply
from agents.view import View
from tests.support.providers import STORY

ROUTE = Route(os.environ.get("MOODLENS_LIVE_URL", ""), "", "SmolLM2-135M-Instruct")
PATIENCE = 90  # so that a slow computer still shows what the model answers
pytestmark = [pytest.mark.live, pytest.mark.skipif(not ROUTE.base_url, reason="MOODLENS_LIVE_URL is not set")]


async def test_a_weak_model_is_reached_and_fails_certification():
    report = await certify(ROUTE, call_seconds=PATIENCE)
    print(*(f"{check.name}: {check.ok} {check.detail}" for check in report.checks), sep="\n")
    assert [check.ok for check in report.checks[:2]] == [True, True]
    assert not report.passed
    assert all(check.fix for check in report.checks if not check.ok)


async def test_a_weak_model_degrades_safely(monkeypatch):
    monkeypatch.setattr("agents.harness.turn.TURN_SECONDS", 2 * PATIENCE)
    talk = Session()
    await talk.say(STORY)
    talk.do("confirm_all")
    record = talk.state.items_with(Status.CONFIRMED)
    talk.engine = model_engine(Routes.only(ROUTE), call_seconds=PATIENCE)
    for text in ("我当时一句话也没说", "整理到这里"):
        reply = await talk.say(text)
        print(talk.state.phase, reply, [(step.name, step.outcome) for step in talk.trace.steps if step.kind == "model"])
        assert talk.state.phase in (Phase.ACTIVE, Phase.REVIEW_READY, Phase.RECOVERABLE_ERROR)
        assert text in talk.state.texts_of("user")
        assert not (reply and check_reply(reply, View(talk.state, talk.bundle).grounds))
    assert talk.state.items_with(Status.CONFIRMED) == record
