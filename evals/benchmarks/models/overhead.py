"""Each harness's CPU time a turn. The provider answers at once, from another process."""

import asyncio
import json
import os
import subprocess
import sys
import venv
from collections import Counter
from pathlib import Path

from agents.fixtures import FIXTURES
from evals.benchmarks.models.contenders import BATCHES, CONTENDERS, TURNS_A_BATCH
from evals.benchmarks.models.setting import LAST_TURN, rehearse
from evals.benchmarks.models.workload import REPLY
from evals.simulated import Raw, SimulatedProvider

_PEERS = Path(__file__).with_name("peers.txt")
_NO_TELEMETRY = {"NEMO_GUARDRAILS_NO_USAGE_STATS": "1", "DO_NOT_TRACK": "1", "LANGSMITH_TRACING": "false"}
_CHOICE = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": REPLY}}
_UNSTREAMED = Raw(200, {"id": "1", "object": "chat.completion", "created": 1, "model": "m", "choices": [_CHOICE]})


def install_peers(folder: Path) -> Path:
    python = folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    if not python.exists():
        print(f"Installing the peers into {folder}", file=sys.stderr)
        venv.create(folder, with_pip=True)
    subprocess.run([python, "-m", "pip", "install", "-q", "--disable-pip-version-check", "-r", _PEERS], check=True)
    return python


def measure(python: Path, *, stream: bool) -> dict[str, float]:
    """Milliseconds for each contender. Without `stream`, the reply comes as one body, which suits the peers best."""
    with SimulatedProvider() as provider:
        state, bodies = asyncio.run(rehearse(provider))
        job = {"url": provider.base_url, "state": state.model_dump(mode="json"), "bodies": bodies, "stream": stream}
        results = {}
        with provider.scripted(**LAST_TURN if stream else LAST_TURN | {"consultant": _UNSTREAMED}):
            for name in CONTENDERS:
                provider.requests.clear()
                results[name] = _run(python, name, json.dumps(job))
                calls = Counter(request.role for request in provider.requests)
                if calls != dict.fromkeys(LAST_TURN, (BATCHES + 1) * TURNS_A_BATCH):
                    raise SystemExit(f"{name} made other calls than the rest: {calls}")
    return results


def _run(python: Path, name: str, job: str) -> float:
    command = [str(python), "-m", "evals.benchmarks.models.contenders", name]
    env = os.environ | _NO_TELEMETRY
    done = subprocess.run(command, input=job, env=env, cwd=FIXTURES.parent, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stderr)
    return float(done.stdout.splitlines()[-1])
