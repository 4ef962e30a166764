"""Keeps the hosted processes running. They are forked from a warm parent, so they share memory and restart at once."""

import logging
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess

from django.conf import settings
from django.db import connections

RESTART_PAUSE_SECONDS = 0.5  # so that a child which cannot start does not spin

logger = logging.getLogger(__name__)


def keep_running(jobs: Mapping[str, Callable[[], None]]) -> None:
    """Run each job in a process of its own until SIGINT or SIGTERM, restarting any that ends."""
    connections.close_all()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    children: dict[str, BaseProcess] = {}
    with suppress(KeyboardInterrupt):
        while True:
            for name in jobs:
                if name not in children or not children[name].is_alive():
                    children[name] = _start(name, jobs[name])
            wait([child.sentinel for child in children.values()])
            time.sleep(RESTART_PAUSE_SECONDS)
    _stop(list(children.values()))


def _start(name: str, job: Callable[[], None]) -> BaseProcess:
    child = multiprocessing.get_context("fork").Process(target=_run, args=[job], name=name)
    child.start()
    logger.warning("started %s as process %s", name, child.pid)
    return child


def _run(job: Callable[[], None]) -> None:
    os.setpgrp()  # Ctrl+C reaches only the parent, which stops each child once
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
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
