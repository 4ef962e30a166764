"""Two `moodlens serve` commands on one PostgreSQL and Redis, as on two machines."""

from contextlib import ExitStack
from uuid import uuid4

import httpx2
import pytest
from django.conf import settings

from evals.simulated import SimulatedProvider
from moodlens.benchmarks.stack import Stack, running

pytestmark = pytest.mark.skipif(not settings.MOODLENS_HOSTED, reason="runs under `moodlens with-services`")
STREAM = {"Accept": "text/event-stream"}
LIMIT = 3


@pytest.fixture(scope="module")
def servers(tmp_path_factory):
    with SimulatedProvider() as provider, ExitStack() as exits:
        variables = provider.env | {"MOODLENS_TURNS_PER_MINUTE": str(LIMIT)}
        one = exits.enter_context(running(hosted=True, **variables))
        other = Stack(tmp_path_factory.mktemp("other"), one.services, variables)
        other.start("--web=1", "--no-scheduler")
        exits.callback(other.stop)
        yield provider, one, other


@pytest.fixture
def talk(servers):
    """The provider, and one conversation as each server sees it."""
    provider, one, other = servers
    options = {"headers": {"Authorization": f"Bearer {one.inside('enrol', 1)[0]}"}, "timeout": 60, "trust_env": False}
    path = f"/api/v1/conversations/{httpx2.post(f'{one.url}/api/v1/conversations', **options).json()['id']}"
    with (
        httpx2.Client(base_url=one.url + path, **options) as here,
        httpx2.Client(base_url=other.url + path, **options) as there,
    ):
        yield provider, here, there


def turn(text="今天被批评了，我很委屈"):
    return {"turnId": str(uuid4()), "text": text}


def test_a_turn_sent_to_both_is_answered_once(talk):
    (provider, here, there), body = talk, turn()
    with ExitStack() as streams:
        with provider.held():
            both = [
                streams.enter_context(to.stream("POST", "turns", json=body, headers=STREAM)) for to in (here, there)
            ]
        ends = [each.read().decode().partition("event: done")[2] for each in both]
    assert [(end.count('"role":"user"'), end.count('"role":"assistant"')) for end in ends] == [(1, 1)] * 2


def test_a_pause_on_one_ends_the_stream_on_the_other(talk):
    provider, here, there = talk
    with provider.held(), here.stream("POST", "turns", json=turn(), headers=STREAM) as stream:
        assert there.post("turns", json=turn("先停一下")).json()["state"] == "PAUSED"
        assert '"state":"PAUSED"' in stream.read().decode()


def test_the_rate_limit_counts_turns_on_both(talk):
    _, *both = talk
    assert [both[n % 2].post("turns", json=turn()).status_code for n in range(LIMIT + 2)] == [200] * LIMIT + [429] * 2
