"""A second event loop, for work that must hold up neither the loop that serves requests nor a worker's thread."""

import asyncio
import threading
from collections.abc import Coroutine
from concurrent.futures import Future
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")

_starting = threading.Lock()


@cache
def _loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="worker-loop", daemon=True).start()
    return loop


def run_aside(coroutine: Coroutine[Any, Any, T]) -> Future[T]:
    """Start a coroutine from any thread. They all share one loop, and so one client for each provider."""
    with _starting:
        return asyncio.run_coroutine_threadsafe(coroutine, _loop())
