"""Gives every request an id, for its log lines, its `X-Request-ID` header and any server error that a user sees."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from inspect import iscoroutinefunction
from typing import Any
from uuid import UUID, uuid4

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.decorators import sync_and_async_middleware

from moodlens.logs import serving


@sync_and_async_middleware
def request_ids(get_response: Callable[[HttpRequest], Any]) -> Callable[[HttpRequest], Any]:
    def handle(request: HttpRequest) -> HttpResponseBase:
        with _identified(request) as id:
            return _marked(get_response(request), id)

    async def handle_async(request: HttpRequest) -> HttpResponseBase:
        with _identified(request) as id:
            return _marked(await get_response(request), id)

    return handle_async if iscoroutinefunction(get_response) else handle


@contextmanager
def _identified(request: HttpRequest) -> Iterator[UUID]:
    token = serving.set((id := uuid4(), request))
    try:
        yield id
    finally:
        serving.reset(token)


def _marked(response: HttpResponseBase, id: UUID) -> HttpResponseBase:
    response["X-Request-ID"] = str(id)
    if response.status_code >= 500 and isinstance(response, HttpResponse):
        kind, note = response.get("Content-Type", ""), f"（问题编号 {id}）"
        if kind.startswith("text/plain"):
            response.content += note.encode()
        elif kind.startswith("application/json") and "message" in (body := json.loads(response.content)):
            body |= {"message": body["message"] + note, "requestId": str(id)}
            response.content = json.dumps(body, ensure_ascii=False)
        elif kind.startswith("text/html"):
            response.content = response.content.replace(b"</main>", f'<p class="fine">{note}</p></main>'.encode(), 1)
        response["Content-Length"] = len(response.content)
    return response
