import asyncio
import threading
from collections.abc import Coroutine
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")


@cache
def _loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="observers", daemon=True).start()
    return loop


def run_to_end(coroutine: Coroutine[Any, Any, T]) -> T:
    """Run a coroutine from a worker thread. They all share one loop, and so one client for each provider."""
    return asyncio.run_coroutine_threadsafe(coroutine, _loop()).result()
