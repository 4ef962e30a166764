import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ParamSpec, TypeVar

from django.conf import settings
from django.db import close_old_connections, connection

P = ParamSpec("P")
T = TypeVar("T")

_threads = ThreadPoolExecutor(settings.MOODLENS_DATABASE_THREADS, thread_name_prefix="database")


async def in_database(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Run on the database threads. Unlike a request's own thread, they outlive a client that disconnects."""

    def run() -> T:
        try:
            return work(*args, **kwargs)
        finally:
            connection.close_at = None  # a request's own thread must close its connection; these keep theirs
            close_old_connections()

    return await asyncio.get_running_loop().run_in_executor(_threads, run)
