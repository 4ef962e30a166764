from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db.models import Count, F, Q, QuerySet
from django.utils import timezone

PERIOD = timedelta(days=30)


@dataclass(frozen=True)
class OnTime:
    waiting: int
    overdue: int
    met: int
    decided: int  # done in the period, or still open past its deadline: leaving work undone cannot improve the figure

    @property
    def percent(self) -> int | None:
        return 100 * self.met // self.decided if self.decided else None


def on_time(items: QuerySet[Any]) -> OnTime:
    now = timezone.now()
    overdue, done = Q(done_at=None, due_at__lt=now), Q(done_at__gte=now - PERIOD, due_at__isnull=False)
    return OnTime(
        **items.aggregate(
            waiting=Count("pk", filter=Q(done_at=None)),
            overdue=Count("pk", filter=overdue),
            met=Count("pk", filter=done & Q(done_at__lte=F("due_at"))),
            decided=Count("pk", filter=done | overdue),
        )
    )
