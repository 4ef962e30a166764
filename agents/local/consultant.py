from collections.abc import AsyncGenerator

from agents.roles import Move
from agents.view import View
from agents.vocabulary import MoveKind


class LocalConsultant:
    async def reply(self, view: View) -> AsyncGenerator[str | Move]:
        yield "这句先照原样记着。"
        yield Move(MoveKind.LISTEN)
