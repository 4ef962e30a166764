"""Keeps the hosted processes running. They are forked from a warm parent, so they share memory and restart at once."""

import logging
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from multiprocessing.process import BaseProcess

from django.conf import settings
from django.db import connections

LOOK_SECONDS = 0.25
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)

logger = logging.getLogger(__name__)


def keep_running(jobs: Mapping[str, Callable[[], None]]) -> None:
    """Run each job in a process of its own until SIGINT or SIGTERM, restarting any that ends."""
    connections.close_all()
    stopping: list[int] = []
    for each in STOP_SIGNALS:  # noted and not raised: Python drops an exception that comes during a fork
        signal.signal(each, lambda number, _: stopping.append(number))
    children: dict[str, BaseProcess] = {}
    while not stopping:
        for name in jobs:
            if name not in children or not children[name].is_alive():
                children[name] = _start(name, jobs[name])
        time.sleep(LOOK_SECONDS)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # another Ctrl+C cuts the wait short
    _stop(list(children.values()))


def _start(name: str, job: Callable[[], None]) -> BaseProcess:
    child = multiprocessing.get_context("fork").Process(target=_run, args=[job], name=name)
    signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)  # until the child has handlers of its own
    child.start()
    signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
    logger.warning("started %s as process %s", name, child.pid)
    return child


def _run(job: Callable[[], None]) -> None:
    os.setpgrp()  # Ctrl+C reaches only the parent, which stops each child once
    for each in STOP_SIGNALS:
        signal.signal(each, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    job()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        signal.raise_signal(signal.SIGTERM)


def _stop(children: list[BaseProcess]) -> None:
    for child in children:
        child.terminate()
    deadline = time.monotonic() + settings.MOODLENS_SHUTDOWN_SECONDS + 1
    with suppress(KeyboardInterrupt):
        for child in children:
            child.join(max(0, deadline - time.monotonic()))
    for child in children:
        child.kill()
