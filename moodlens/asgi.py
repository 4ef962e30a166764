import os
from typing import Any

import django
from django.core.handlers.asgi import ASGIHandler

# Every view under these is async and does its blocking work on the database threads.
ASYNC_PATHS = ("/api/v1/", "/c/")


class Handler(ASGIHandler):
    """Django keeps a thread for each open request. Turns are open for seconds and need none, so they share one."""

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        serve = self.handle if scope.get("path", "").startswith(ASYNC_PATHS) else super().__call__
        await serve(scope, receive, send)


os.environ.setdefault("DJANGO_SETTINGS_MODULE", "moodlens.settings")
django.setup(set_prefix=False)

application = Handler()
