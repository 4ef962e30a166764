import argparse
import asyncio
import sys
from collections.abc import Iterator
from statistics import median

from evals.benchmarks.goals import Goal, report
from moodlens.benchmarks import desk, load, turns
from moodlens.benchmarks.people import p95


def _start(options: argparse.Namespace) -> Iterator[Goal]:
    for mode in ("personal", "hosted"):
        yield f"warm start, {mode}, s", median(turns.warm_starts(hosted=mode == "hosted")), 5


def _turns(options: argparse.Namespace) -> Iterator[Goal]:
    took, cpu_ms = asyncio.run(turns.measure())
    print(f"  server CPU for an ordinary turn and its observers: {cpu_ms:.1f} ms")
    limits = {"ordinary": 50, "turn 100": 150, "4,000 characters": 150, "history": 200, "search": 200}
    for name, values in took.items():
        yield f"{name} (n {len(values)}, median {median(values):.0f}), p95 ms", p95(values), limits.get(name, 300)


def _desk(options: argparse.Namespace) -> Iterator[Goal]:
    for name, seconds in asyncio.run(desk.measure()).items():
        yield f"{name}, s", seconds, 2 if name == "initialize" else 1


def _load(conversations: int, seconds: float, *, hosted: bool) -> Iterator[Goal]:
    result = asyncio.run(load.measure(conversations, seconds, hosted=hosted))
    count = len(result.added_ms)
    cpu = ", ".join(f"{name} {spent * 1000 / count:.1f}" for name, spent in result.cpu_seconds.items())
    print(
        f"  {conversations} conversations, {count} turns, machine {result.machine_busy:.0f}% busy; CPU ms a turn: {cpu}"
    )
    yield f"errors {dict(+result.errors)}", result.errors.total(), 0
    yield "jobs left undone", result.jobs_left, 0
    for what, added in {"whole turn": result.added_ms, "first paragraph": result.first_added_ms}.items():
        yield f"added to the {what} (median {median(added):.0f}, most {max(added):.0f}), p95 ms", p95(added), 300
    for name, sizes in result.megabytes.items():
        if name.startswith("web"):
            course = ", ".join(f"{sizes[len(sizes) * quarter // 4]:.0f}" for quarter in range(4))
            yield f"{name} (by quarter {course}), peak MB", max(sizes), 300


def main() -> int:
    parts = {
        "start": _start,
        "turns": _turns,
        "desk": _desk,
        "personal": lambda options: _load(options.conversations or 100, options.seconds or 60, hosted=False),
        "hosted": lambda options: _load(options.conversations or 500, options.seconds or 600, hosted=True),
    }
    parser = argparse.ArgumentParser("python -m moodlens.benchmarks", description="Exits 1 if a goal is missed.")
    parser.add_argument("--only", choices=parts, nargs="+", default=parts)
    parser.add_argument("--conversations", type=int, help="live at once (default: personal 100, hosted 500)")
    parser.add_argument("--seconds", type=int, help="of load, at least 20 (default: personal 60, hosted 600)")
    options = parser.parse_args()
    missed = 0
    for name in options.only:
        print(name, flush=True)
        missed += report(parts[name](options))
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main())
