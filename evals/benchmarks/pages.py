"""How fast the pages open as a history grows: `python -m evals.benchmarks.pages`."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any
from uuid import uuid4

import httpx2
import psutil

SIZES = (250, 500, 1000)
STORY = ("昨天跟室友吵了一架，她又没倒垃圾，我很委屈。想说她两句，又怕她觉得我计较",)
LONG_CONVERSATION = 100


@contextmanager
def _owner_of_a_new_server() -> Iterator[httpx2.Client]:
    with TemporaryDirectory() as folder:
        env = {"PATH": os.environ["PATH"], "MOODLENS_DATA_DIR": folder, "MOODLENS_TURNS_PER_MINUTE": "100000"}
        command = [sys.executable, "-m", "moodlens", "serve", "--port", "0", "--no-browser"]
        with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as server:
            try:
                link = next(found for line in server.stdout or () if (found := re.match(r"(\S+)/enter/(\S+)", line)))
                headers = {"Authorization": f"Bearer {link[2]}"}
                with httpx2.Client(base_url=link[1], headers=headers, timeout=120, trust_env=False) as client:
                    client.post("/api/v1/consent", json={"adult": True, "consent": True})
                    client.get(link[0], follow_redirects=True)
                    yield client
            finally:
                server.terminate()


def _talk(client: httpx2.Client, texts: tuple[str, ...]) -> str:
    id = client.post("/api/v1/conversations").json()["id"]
    for text in texts:
        client.post(f"/api/v1/conversations/{id}/turns", json={"turnId": str(uuid4()), "text": text}).raise_for_status()
    return id


def _timed(client: httpx2.Client, path: str, runs: int = 5, **form: Any) -> str:
    """The median wall-clock time, and the server's mean CPU time, which other work on the machine disturbs less."""
    server = psutil.Process().children()[0]
    body = form and form | {"csrfmiddlewaretoken": client.cookies["csrftoken"]}
    times, cpu_before = [], sum(server.cpu_times()[:2])
    for _ in range(runs):
        started = time.perf_counter()
        client.request("POST" if form else "GET", path, data=body).raise_for_status()
        times.append(time.perf_counter() - started)
    cpu = (sum(server.cpu_times()[:2]) - cpu_before) / runs
    return f"{median(times) * 1000:.0f} ms ({cpu * 1000:.0f} CPU)"


def main() -> None:
    with _owner_of_a_new_server() as client:
        made = 0
        for size in SIZES:
            for _ in range(size - made):
                _talk(client, STORY)
            made = size
            print(
                f"{size} conversations: history {_timed(client, '/history', 21)},",
                f"search with no match {_timed(client, '/history', query='从没说过')},",
                *(f"{name} export {_timed(client, f'/export?format={name}')}," for name in ("json", "md")),
                f"print layout {_timed(client, '/export')}",
            )
        for turns in (3, LONG_CONVERSATION):
            id = _talk(client, tuple(f"第{day}天她又没倒垃圾，我很委屈" for day in range(turns)))
            print(f"chat page at turn {turns}: {_timed(client, f'/c/{id}/', 21)}")


if __name__ == "__main__":
    main()
