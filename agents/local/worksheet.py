from agents.roles import Proposal, WorksheetUpdate
from agents.view import View
from agents.vocabulary import Layer


class LocalWorksheet:
    async def update(self, view: View) -> WorksheetUpdate:
        return WorksheetUpdate(tuple(Proposal(Layer.SITUATION, span.text, (span.number,)) for span in view.story[:1]))
