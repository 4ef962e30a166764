"""Many live conversations on a simulated model: what the service adds to the model's own time."""

import asyncio
import random
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import aiohttp
import psutil
import psycopg

from evals.benchmarks.models.workload import ANY_TURN_REPLY, WORKSHEET_TOKENS
from evals.simulated import Request, SimulatedProvider, Text, Timing, Tool
from moodlens.benchmarks.people import Person, Refused, crowd
from moodlens.benchmarks.stack import Stack, running

TIMING = Timing(first_token=0.6, tokens_per_second=40, tokens_a_chunk=5)
PARAGRAPHS = ANY_TURN_REPLY.split()
MODEL_SECONDS = TIMING.until(sum(map(len, PARAGRAPHS)))
FIRST_PARAGRAPH_SECONDS = TIMING.until(len(PARAGRAPHS[0]))
TURN_EVERY = 20


@dataclass
class Load:
    added_ms: list[float] = field(default_factory=list)
    first_added_ms: list[float] = field(default_factory=list)
    errors: Counter[str] = field(default_factory=Counter)
    megabytes: dict[str, list[float]] = field(default_factory=dict)  # resident, once a second
    cpu_seconds: dict[str, float] = field(default_factory=dict)
    machine_busy: float = 0
    log_bytes: int = 0  # of PostgreSQL's write-ahead log


def _worksheet(request: Request) -> Tool:
    """A line for each of the first two spans. It reads nothing, so the model takes little of the shared CPU."""
    lines = [{"layer": "situation", "spans": [int(number)]} for number in request.data["本轮"]]
    return Tool({"lines": lines[:2]}, tokens=WORKSHEET_TOKENS)


@contextmanager
def on_a_model(*, hosted: bool, **settings: str) -> Iterator[tuple[Stack, SimulatedProvider]]:
    with (
        SimulatedProvider(TIMING) as provider,
        provider.scripted(consultant=Text(ANY_TURN_REPLY), worksheet=_worksheet),
        running(hosted=hosted, **provider.env, **settings) as stack,
    ):
        yield stack, provider


async def measure(conversations: int, seconds: float, *, hosted: bool) -> Load:
    load, chance = Load(), random.Random(0)
    with on_a_model(hosted=hosted) as (stack, _):
        async with crowd(stack, conversations) as people:
            before, log_before = cpu_seconds(stack), _log_position(stack)
            psutil.cpu_percent()
            watching = asyncio.create_task(_watch_memory(stack, load))
            await asyncio.gather(*(_talk(each, chance.uniform(0, TURN_EVERY), seconds, load) for each in people))
            watching.cancel()
            load.machine_busy, load.log_bytes = psutil.cpu_percent(), _log_position(stack) - log_before
            load.cpu_seconds = {name: spent - before.get(name, 0) for name, spent in cpu_seconds(stack).items()}
        load.errors.update(stack.inside("leftovers", MODEL_SECONDS))
        load.errors["logged"] = sum(".py" in line for line in stack.log.read_text().splitlines())  # tracebacks
    return load


async def _talk(person: Person, delay: float, seconds: float, load: Load) -> None:
    """On a fixed schedule, so that a slow server does not lighten its own load."""
    began = time.monotonic()
    for due in range(int(seconds // TURN_EVERY)):
        await asyncio.sleep(began + delay + due * TURN_EVERY - time.monotonic())
        try:
            turn = await person.say(person.next_turn())
        except (Refused, aiohttp.ClientError, TimeoutError) as error:
            load.errors[str(error) or type(error).__name__] += 1
            continue
        if trouble := person.conversation["error"]:
            load.errors[trouble["code"]] += 1
        elif person.conversation["messages"][-1]["text"] != ANY_TURN_REPLY:
            load.errors["another reply"] += 1
        else:
            load.added_ms.append((turn.seconds - MODEL_SECONDS) * 1000)
            load.first_added_ms.append((turn.paragraphs_at[0] - FIRST_PARAGRAPH_SECONDS) * 1000)


async def _watch_memory(stack: Stack, load: Load) -> None:
    processes = stack.processes()
    while True:
        for name, process in processes.items():
            load.megabytes.setdefault(name, []).append(process.memory_info().rss / 1e6)
        await asyncio.sleep(1)


def _log_position(stack: Stack) -> int:
    if not stack.services:
        return 0
    with psycopg.connect(stack.env["DATABASE_URL"]) as database:
        ((position,),) = database.execute("SELECT pg_current_wal_lsn() - '0/0'")
    return int(position)


def cpu_seconds(stack: Stack) -> dict[str, float]:
    groups = {name: [process] for name, process in stack.processes().items()} | {"people and model": [psutil.Process()]}
    if stack.services:
        postgres = psutil.Process(stack.services.postgres.process.pid)
        groups |= {"postgres": [postgres, *postgres.children()]}
        groups |= {"redis": [psutil.Process(stack.services.redis.process.pid)]}
    return {name: sum(sum(process.cpu_times()[:2]) for process in group) for name, group in groups.items()}
