"""Age and consent, in one step. The boxes are in templates/pages/partials/consent.html."""

from dataclasses import dataclass

from django.utils import timezone

from agents.refusal import Refusal
from conversations import owners
from conversations.engines import awaits_consent, provider_names
from conversations.models import Owner
from conversations.pages.visits import Visit


@dataclass(frozen=True)
class Consent:
    """What is still to be asked of an owner."""

    basics: bool
    providers: str  # empty if the owner has agreed to every one

    @classmethod
    def due_from(cls, owner: Owner | None) -> "Consent":
        owner = owner or Owner()
        return cls(not owner.consented_at, "、".join(provider_names()) if awaits_consent(owner) else "")


def admit(request: Visit) -> Owner:
    """Record the ticked boxes, and make an owner of a newcomer."""
    visitor, ticked = request.visitor, request.POST
    due = Consent.due_from(visitor.owner)
    if due.basics and not (ticked.get("adult") and ticked.get("consent")):
        raise Refusal("boxes_unticked")
    if not visitor.owner:
        visitor.owner = Owner.objects.create()
        visitor.token = owners.add_device(visitor.owner)
    # The box carries the names that it showed, so a stale page cannot agree to a provider set since.
    if due.providers and ticked.get("providers") == due.providers:
        owners.give_consent(visitor.owner)
    elif due.basics:
        visitor.owner.consented_at = timezone.now()
        visitor.owner.save(update_fields=["consented_at"])
    return visitor.owner
