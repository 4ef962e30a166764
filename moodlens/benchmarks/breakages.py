"""Ways to break a running stack. Each lasts for its block, and touches only the stack's own processes."""

import signal
import subprocess
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial

import psutil

from evals.simulated import SimulatedProvider
from moodlens.benchmarks.stack import Stack
from moodlens.hosting.services import Service

Breakage = Callable[[], AbstractContextManager[None]]


def breakages(stack: Stack, provider: SimulatedProvider) -> dict[str, Breakage]:
    hanging = {"hanging provider": provider.held}
    if not (services := stack.services):
        return {"full disk": partial(_server_cannot_write, stack), **hanging, "server killed": partial(_killed, stack)}
    return {
        "Redis frozen": partial(_frozen, services.redis),
        "Redis killed": partial(_down, services.redis, signal.SIGKILL),
        "worker and scheduler killed": partial(_children_killed, stack, "worker-1", "scheduler"),
        "PostgreSQL crashed": partial(_down, services.postgres, signal.SIGQUIT),
        "full disk": partial(_postgres_cannot_write, services.postgres),
        **hanging,
        "web process killed": partial(_children_killed, stack, "web-1"),
    }


@contextmanager
def _children_killed(stack: Stack, *names: str) -> Iterator[None]:
    for name in names:
        stack.processes()[name].kill()
    yield


@contextmanager
def _killed(stack: Stack) -> Iterator[None]:
    stack.process.kill()
    stack.process.communicate()
    yield
    stack.start()


@contextmanager
def _frozen(service: Service) -> Iterator[None]:
    service.process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        service.process.send_signal(signal.SIGCONT)


@contextmanager
def _down(service: Service, how: signal.Signals) -> Iterator[None]:
    service.stop(how)
    yield
    service.start()


@contextmanager
def _server_cannot_write(stack: Stack) -> Iterator[None]:
    server = psutil.Process(stack.process.pid)
    _limit_files(server, "0")
    yield
    _limit_files(server, "unlimited")


@contextmanager
def _postgres_cannot_write(postgres: Service) -> Iterator[None]:
    """It stops when it cannot write its log, and an operator starts it again once there is room."""
    parent = psutil.Process(postgres.process.pid)
    for process in [parent, *parent.children()]:
        with suppress(psutil.NoSuchProcess, subprocess.CalledProcessError):  # it ended meanwhile
            _limit_files(process, "0")
    yield
    postgres.stop(signal.SIGQUIT)
    postgres.start()


def _limit_files(process: psutil.Process, size: str) -> None:
    """Past RLIMIT_FSIZE every write fails, as on a full disk."""
    command = ["prlimit", f"--pid={process.pid}", f"--fsize={size}:"]
    subprocess.run(command, check=True, capture_output=True, user=process.uids().real, group=process.gids().real)
