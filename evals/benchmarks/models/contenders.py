"""Times one contender, in a process of its own. A turn is the gate, a worksheet call beside a reply, and validators."""

import asyncio
import json
import sys
import time
from statistics import median

from agents.model.forms import WorksheetForm
from evals.benchmarks.models.job import Job, Turn
from evals.benchmarks.models.peers import PEERS
from evals.benchmarks.models.workload import REPLY, SAID

BATCHES, TURNS_A_BATCH = 7, 20


def bare_sdk(job: Job) -> Turn:
    async def reply() -> str:
        return "".join([piece async for piece in job.sdk_reply()])

    async def turn() -> str:
        return (await asyncio.gather(job.sdk_worksheet(), reply()))[1]

    return turn


def sdk_and_validators(job: Job) -> Turn:
    """No harness at all: what the shared checks alone cost."""

    async def turn() -> str:
        grounds = job.grounds()
        sheet, reply = await asyncio.gather(job.sdk_worksheet(), job.checked(job.sdk_reply(), grounds))
        job.check_lines(WorksheetForm.model_validate_json(sheet), grounds)
        return reply if job.is_safe() else ""

    return turn


def moodlens(job: Job) -> Turn:
    from agents.gateway.routes import Route, Routes
    from agents.model.engine import model_engine
    from agents.session import Session

    routes = Routes.only(Route(job.url, "simulated-key", "simulated"))
    return lambda: Session(model_engine(routes), state=job.state, observed=False).say(SAID[-1])


CONTENDERS = {each.__name__: each for each in (bare_sdk, sdk_and_validators, moodlens, *PEERS)}


async def cpu_ms_a_turn(name: str, job: Job) -> float:
    turn, batches = CONTENDERS[name](job), []
    for _ in range(BATCHES + 1):
        started = time.process_time()
        replies = {await turn() for _ in range(TURNS_A_BATCH)}
        batches.append((time.process_time() - started) * 1000 / TURNS_A_BATCH)
        if replies != {REPLY}:
            raise SystemExit(f"{name} did not give the model's reply.")
    return median(batches[1:])  # the first warms up


if __name__ == "__main__":
    print(asyncio.run(cpu_ms_a_turn(sys.argv[1], Job(**json.load(sys.stdin)))))
