import pytest

from agents.session import Session


class Chat(Session):
    """A conversation with the local guide that also shows what its last reply did."""

    async def tell(self, *texts):
        for text in texts:
            reply = await self.say(text)
        return reply

    @property
    def last(self):
        return self.state.messages[-1]

    @property
    def script(self):
        return self.state.guide.scripts[-1]

    @property
    def replies(self):
        return self.state.texts_of("assistant")


@pytest.fixture
def new_chat():
    return Chat


@pytest.fixture
def chat():
    return Chat()
