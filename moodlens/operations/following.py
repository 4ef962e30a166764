"""The thread that every web and worker process runs: it reads the controls and stores the logged errors."""

import logging
import os
import threading
import time
from functools import cache
from typing import Any

from django.core.handlers.asgi import ASGIHandler
from django.core.signals import request_started
from django.db import connection

from moodlens.operations import detectors, live

EVERY_SECONDS = 2
FIRST_READ_SECONDS = 3

logger = logging.getLogger(__name__)
_starting = threading.Lock()


def follow(**signal: Any) -> None:
    with _starting:
        _start(os.getpid())  # a thread does not survive a fork


def follow_if_serving(sender: type, **signal: Any) -> None:
    if issubclass(sender, ASGIHandler):  # and not a test's client
        follow()
        request_started.disconnect(follow_if_serving)


@cache
def _start(process: int) -> None:
    looked = threading.Event()
    threading.Thread(target=_follow, args=[looked], name="controls", daemon=True).start()
    looked.wait(FIRST_READ_SECONDS)  # a restart must not turn anything back on, even for one request


def _follow(looked: threading.Event) -> None:
    while True:
        try:
            live.refresh()
            detectors.store_faults()
        except Exception:  # whatever went wrong, the next look may bring a switch that someone needs
            logger.warning("could not follow the controls; keeping the last ones read", exc_info=True)
            connection.close()
        looked.set()
        time.sleep(EVERY_SECONDS)
