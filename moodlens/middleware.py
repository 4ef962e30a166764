"""Django's own middleware, without the change of thread that it makes for each hook.

A hook gets a thread in case it queries the database. Only staff pages have sessions, so elsewhere none does.
"""

from typing import Any

from csp.middleware import CSPMiddleware
from django.conf import settings
from django.contrib.auth.middleware import AuthenticationMiddleware
from django.contrib.messages.middleware import MessageMiddleware
from django.contrib.sessions.middleware import SessionMiddleware
from django.http import HttpRequest
from django.middleware.common import CommonMiddleware


class _Inline:
    async def __acall__(self: Any, request: HttpRequest) -> Any:
        if not request.path.startswith(settings.MOODLENS_ASYNC_PATHS):
            return await super().__acall__(request)  # type: ignore[misc]
        response = self.process_request(request) or await self.get_response(request)
        return self.process_response(request, response) if hasattr(self, "process_response") else response


class Sessions(_Inline, SessionMiddleware):
    pass


class Common(_Inline, CommonMiddleware):
    pass


class Authentication(_Inline, AuthenticationMiddleware):
    pass


class Messages(_Inline, MessageMiddleware):
    pass


class ContentPolicy(_Inline, CSPMiddleware):
    pass
