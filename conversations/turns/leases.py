"""Ends the rounds whose lease another process has revoked, by a pause, a hold or a deletion."""

import asyncio
from contextlib import suppress
from uuid import UUID

from django.db import Error

from conversations.database import in_database
from conversations.models import Conversation
from conversations.turns import rounds

CHECK_SECONDS = 1.0


async def stop_revoked() -> None:
    """One query a second for all of this process's rounds, for as long as it has any."""
    while rounds.running:
        await asyncio.sleep(CHECK_SECONDS)
        leases = {conversation_id: each.lease for conversation_id, each in rounds.running.items()}
        with suppress(Error):  # a turn goes on through an outage
            held = await in_database(_held, list(leases)) if leases else set()
            for conversation_id, lease in leases.items():
                if lease not in held:
                    rounds.stop(conversation_id, lease)


def _held(conversation_ids: list[UUID]) -> set[UUID | None]:
    return set(Conversation.objects.filter(pk__in=conversation_ids).values_list("lease", flat=True))
