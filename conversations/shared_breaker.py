import time
from functools import partial
from typing import Any

from django.core.cache import cache

from conversations.errands import send_off

REFRESH_SECONDS = 0.5


class SharedBreaker:
    """A turn reads this process's copy, which follows Redis in the background. Without Redis it still works alone."""

    def __init__(self) -> None:
        self._values: dict[str, Any] = {}
        self._asked_at: dict[str, float] = {}

    async def aget(self, key: str, /) -> Any:
        if (now := time.monotonic()) - self._asked_at.get(key, -REFRESH_SECONDS) >= REFRESH_SECONDS:
            self._asked_at[key] = now
            send_off(partial(self._refresh, key, self._values.get(key)))
        return self._values.get(key)

    async def aset(self, key: str, value: Any, seconds: float, /) -> None:
        self._values[key] = value
        send_off(lambda: cache.set(key, value, seconds))

    def _refresh(self, key: str, had: Any) -> None:
        shared = cache.get(key)
        if shared is not None and self._values.get(key) is had:  # or this process has newer news
            self._values[key] = shared


EVERY_PROCESS = SharedBreaker()
