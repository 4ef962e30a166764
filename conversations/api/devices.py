from django.http import HttpRequest, HttpResponse
from ninja import Router, Schema
from pydantic import StrictBool

from agents.refusal import Refusal
from conversations import owners
from conversations.api.support import OwnedRequest, answers, as_json
from conversations.database import in_database
from conversations.presentation import Public

router = Router(tags=["devices"])


class ConsentIn(Schema):
    adult: StrictBool
    consent: StrictBool

    def require(self) -> None:
        if not (self.adult and self.consent):
            raise Refusal("consent_required")


class TokenOut(Public):
    token: str


@router.post("/devices", auth=None, response=answers(TokenOut))
async def register_device(request: HttpRequest, body: ConsentIn) -> HttpResponse:
    """Make a new owner."""
    body.require()
    return as_json(TokenOut(token=await in_database(owners.register)))


@router.post("/consent", response=answers(None, 204))
async def renew_consent(request: OwnedRequest, body: ConsentIn) -> HttpResponse:
    """Consent again after the model provider has changed."""
    body.require()
    await in_database(owners.give_consent, request.auth)
    return HttpResponse(status=204)
