from datetime import timedelta
from uuid import UUID

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.utils import timezone

from safety import audit
from safety.desk import host
from safety.models import DataKey, Hold
from safety.verdict import Category

TIME_ALLOWED = timedelta(minutes=15)
TIME_ALLOWED_FOR_AGE = timedelta(hours=24)
KEPT_FOR = timedelta(days=30)


def begin(owner_id: UUID, conversation_id: UUID, key: DataKey, category: Category) -> None:
    """Someone going in and out of a hold is one entry, until staff have acknowledged it."""
    unseen = Hold.objects.filter(conversation_id=conversation_id, category=category, done_at=None)
    if not unseen.update(ended_at=None):
        now = timezone.now()
        due_at = now + (TIME_ALLOWED_FOR_AGE if category is Category.MINOR else TIME_ALLOWED)
        Hold.objects.create(
            owner_id=owner_id,
            conversation_id=conversation_id,
            key=key,
            category=category,
            created_at=now,
            due_at=due_at,
        )


def end(conversation_id: UUID) -> None:
    Hold.objects.filter(conversation_id=conversation_id, ended_at=None).update(ended_at=timezone.now())


@transaction.atomic
def acknowledge(hold: Hold, by: User) -> None:
    if Hold.objects.filter(pk=hold.pk, done_at=None).update(done_at=timezone.now(), assignee=by):
        audit.record(by, "safety.hold.acknowledged", hold)


def open_contact(hold: Hold, by: User) -> host.ContactCard:
    if not hold.calls_for_contact:
        raise PermissionDenied
    if not (card := host.current.contact_of(hold.owner_id)):
        raise ValidationError("这位用户没有留紧急联系人，或者已经注销。")
    audit.record(by, "safety.hold.contact_opened", hold)
    return card


def forget_old() -> None:
    """A crisis label is not kept against a person once it has been dealt with."""
    Hold.objects.filter(done_at__lt=timezone.now() - KEPT_FOR).delete()
