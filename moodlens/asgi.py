import os
from typing import Any

import django
from django.conf import settings
from django.core.handlers.asgi import ASGIHandler


class Handler(ASGIHandler):
    """Django keeps a thread for each open request. Turns are open for seconds and need none, so they share one."""

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        is_async = scope.get("path", "").startswith(settings.MOODLENS_ASYNC_PATHS)
        await (self.handle if is_async else super().__call__)(scope, receive, send)


os.environ.setdefault("DJANGO_SETTINGS_MODULE", "moodlens.settings")
django.setup(set_prefix=False)

application = Handler()
