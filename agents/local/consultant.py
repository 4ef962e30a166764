from collections.abc import AsyncGenerator

from agents.local.guide import respond
from agents.roles import Move
from agents.view import View


class LocalConsultant:
    async def reply(self, view: View) -> AsyncGenerator[str | Move]:
        for part in respond(view):
            yield part
