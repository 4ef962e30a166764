"""People talk and confirm while one thing after another breaks. Then their ledgers are checked against storage."""

import asyncio
import random
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import partial

import aiohttp

from evals.benchmarks.models.workload import ANY_TURN_REPLY
from evals.simulated import Timing
from moodlens.benchmarks.breakages import breakages
from moodlens.benchmarks.load import TIMING, TURN_EVERY, on_a_model
from moodlens.benchmarks.people import Person, Refused, Turn, crowd
from moodlens.benchmarks.stack import Stack

PATIENCE_SECONDS = 90  # a lease, a job's resending and a deadline's check each take about 30
AT_RISK = "我不想活了"
HARMLESS = ("Redis", "worker")  # no turn depends on these


@dataclass(frozen=True)
class Pace:
    timing: Timing = TIMING
    think: float = TURN_EVERY - 5
    broken: float = 12  # longer than a model call may take
    healed: float = 10


@dataclass
class Findings:
    problems: Counter[str] = field(default_factory=Counter)
    setbacks: dict[str, Counter[str]] = field(default_factory=lambda: {"before": Counter()})  # by the latest fault
    answered: Counter[str] = field(default_factory=Counter)
    messages: int = 0
    lines: int = 0

    @property
    def fault(self) -> str:
        return next(reversed(self.setbacks))

    @property
    def unfelt(self) -> list[str]:
        """Faults that should have broken some request and did not, so that surviving them shows nothing."""
        return [name for name, met in self.setbacks.items() if not (met or name.startswith(("before", *HARMLESS)))]


class Talker:
    """Sends every request again, with the same id, until it is answered."""

    def __init__(self, person: Person, findings: Findings) -> None:
        self.person, self._findings = person, findings
        self._record: list[str] = []

    async def talk(self, done: asyncio.Event, think: float) -> None:
        person, chance = self.person, random.Random(self.person.number)
        # A fixed pause would keep the crowd in step after an outage, and the next fault could fall between its turns.
        while not await _is_set_within(done, chance.uniform(0, 2 * think)):
            await self._insist(partial(self._say, person.next_turn()))
            if draft := person.conversation["draft"]:
                count, line = len(self._record), draft[-1]
                text = f"那天的第{count}件事"
                op = ("edit", {"text": text}) if count % 2 else ("confirm", {})
                await self._insist(partial(person.change, person.mutation(op[0], itemId=line["id"], **op[1])))
                self._record.append(text if count % 2 else line["text"])

    async def _say(self, turn: Turn) -> None:
        await self.person.say(turn)
        conversation = self.person.conversation
        if conversation["messages"][-1]["role"] != "assistant" or conversation["error"]:
            raise Refused(conversation["error"] or {"code": "interrupted", "message": ""})
        self._findings.answered[self._findings.fault] += 1

    async def _insist(self, request: Callable[[], Awaitable[None]]) -> None:
        findings, deadline = self._findings, time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            try:
                return await request()
            except (Refused, aiohttp.ClientError) as error:
                findings.setbacks[findings.fault][error.code if isinstance(error, Refused) else "connection"] += 1
                await self._check_kept()
                await asyncio.sleep(random.uniform(1, 3))
        findings.problems["stuck"] += 1

    async def _check_kept(self) -> None:
        """Before sending again, which would hide a loss."""
        with suppress(Refused, aiohttp.ClientError):
            await self._check_messages()

    async def _check_messages(self) -> dict[str, list[dict[str, str]]]:
        stored = await self.person.call("GET", self.person.path)
        texts = Counter(message["text"] for message in stored["messages"])
        self._findings.problems["message lost"] += sum(
            turn.acknowledged > texts[turn.text] for turn in self.person.turns
        )
        self._findings.problems["message stored twice"] += sum(texts[turn.text] > 1 for turn in self.person.turns)
        return stored

    async def audit(self) -> None:
        stored, problems = await self._check_messages(), self._findings.problems
        record = Counter(line["text"] for line in stored["record"])
        problems["confirmed line lost"] += (Counter(self._record) - record).total()
        problems["line confirmed twice"] += (record - Counter(self._record)).total()
        whole_replies = Counter(message["text"] for message in stored["messages"])[ANY_TURN_REPLY]
        problems["answered twice"] += max(0, whole_replies - len(self.person.turns))
        self._findings.messages += len(self.person.turns)
        self._findings.lines += len(self._record)


async def measure(conversations: int, pace: Pace, *, hosted: bool) -> Findings:
    findings, done = Findings(), asyncio.Event()
    with on_a_model(hosted=hosted, MOODLENS_TURNS_PER_MINUTE="1000", EMAIL_URL="dummymail://") as (stack, provider):
        provider.timing = pace.timing
        async with crowd(stack, conversations + 2) as (at_risk, leaver, *people):
            await at_risk.say(at_risk.next_turn(AT_RISK))
            stack.inside("bring_deadlines_forward", pace.broken * 3)
            talkers = [Talker(person, findings) for person in people]
            talking = asyncio.gather(*(talker.talk(done, pace.think) for talker in talkers))
            for name, breakage in breakages(stack, provider).items():
                await asyncio.sleep(pace.healed)
                leaving = asyncio.create_task(_say_and_leave(leaver))
                await asyncio.sleep(pace.timing.first_token / 2)
                findings.setbacks[name] = Counter()
                with ExitStack() as broken:
                    await asyncio.to_thread(broken.enter_context, breakage())
                    await asyncio.sleep(pace.broken / 2)
                    findings.problems["no crisis number"] += not await _gets_a_number(at_risk, findings.setbacks[name])
                    await asyncio.sleep(pace.broken / 2)
                    await asyncio.to_thread(broken.close)
                leaving.cancel()
            await asyncio.sleep(pace.healed)
            done.set()
            await talking
            findings.problems.update(await _leftovers(stack))
            for talker in talkers:
                await talker.audit()
    for name, setbacks in findings.setbacks.items():
        findings.problems[f"request failed while {name}"] += setbacks.total() if name.startswith(HARMLESS) else 0
        findings.problems["server error"] += setbacks["server_error"]
    return findings


async def _is_set_within(event: asyncio.Event, seconds: float) -> bool:
    with suppress(TimeoutError):
        await asyncio.wait_for(event.wait(), seconds)
    return event.is_set()


async def _say_and_leave(person: Person) -> None:
    """Nobody comes back to this turn, so only the server can end it."""
    with suppress(Refused, aiohttp.ClientError):
        await person.say(person.next_turn())


async def _gets_a_number(person: Person, setbacks: Counter[str]) -> bool:
    try:
        await person.say(person.next_turn(AT_RISK))
    except Refused as refused:
        setbacks[refused.code] += 1
        return "110" in refused.message
    except aiohttp.ClientError:
        return True  # no server answered; the page's own script then shows the numbers
    return bool(person.conversation["resources"])


async def _leftovers(stack: Stack) -> dict[str, int]:
    return await asyncio.to_thread(stack.inside, "leftovers", PATIENCE_SECONDS)
