"""Calls to Redis that nobody should wait for. Each may be lost: the database holds whatever matters."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from queue import Full, Queue

BACKLOG = 1000

Errand = Callable[[], object]
logger = logging.getLogger(__name__)


def send_off(errand: Errand) -> None:
    with suppress(Full):
        _queue().put_nowait(errand)


@cache
def _queue() -> Queue[Errand]:
    queue: Queue[Errand] = Queue(BACKLOG)
    threading.Thread(target=_run, args=[queue], name="errands", daemon=True).start()
    return queue


def _run(queue: Queue[Errand]) -> None:
    failing = False
    while True:
        try:
            queue.get()()
        except Exception:
            if not failing:  # once an outage
                logger.exception("Redis does not answer; background work waits for the sweep")
            failing = True
        else:
            failing = False
