"""Runs inside Django, on a benchmark's scratch database: makes owners and conversations, and counts leftovers."""

import copy
from datetime import timedelta
from uuid import uuid4

from django.db import connection, transaction
from django.utils import timezone

from conversations import store
from conversations.models import Conversation, Device, Job, Owner, RequestTrace, random_id
from conversations.owners import add_device, owner_of
from safety.models import DataKey

BATCH = 1000
CONVERSATIONS_AN_OWNER = 10
SPREAD = timedelta(days=365)


@transaction.atomic
def enrol(count: int) -> list[str]:
    """Device tokens. Nobody is invited: invitations are not what is measured."""
    return [add_device(Owner.objects.create(consented_at=timezone.now())) for _ in range(count)]


def multiply(conversation_id: str, count: int, token: str = "") -> None:
    """Copy a conversation and its latest trace over the past year, for this token's owner or for new owners."""
    original = Conversation.objects.select_related("key").get(pk=conversation_id)
    trace, holder = original.traces.filter(kind="turn").latest("at"), owner_of(token)
    for start in range(0, count, BATCH):
        owners, keys, rows, traces = [], [], [], []
        for number in range(start, min(count, start + BATCH)):
            if not holder and number % CONVERSATIONS_AN_OWNER == 0:
                owners.append(Owner())
            keys.append(DataKey(wrapped=original.key.wrapped))
            rows.append(row := copy.copy(original))
            row.id, row.key, row.owner = random_id(), keys[-1], holder or owners[-1]
            row.created_at = row.updated_at = original.created_at - SPREAD * (number + 1) / count
            traces.append(each := copy.copy(trace))
            each.id, each.conversation, each.at = uuid4(), row, row.created_at
        with transaction.atomic():
            Owner.objects.bulk_create(owners)
            Device.objects.bulk_create(Device(token_hash=uuid4().hex, owner=owner) for owner in owners)
            DataKey.objects.bulk_create(keys)
            Conversation.objects.bulk_create(rows)
            RequestTrace.objects.bulk_create(traces)
    if connection.vendor == "postgresql":  # autovacuum would within a minute
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")


def leftovers() -> dict[str, int]:
    rows = Conversation.objects.select_related("key")
    return {
        "leases": rows.filter(lease__isnull=False).count(),
        "jobs": Job.objects.count(),
        "unpurged": sum(bool(store.unseal(row).state.undos) for row in rows),
    }
