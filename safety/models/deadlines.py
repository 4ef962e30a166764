from datetime import datetime

from django.conf import settings
from django.db import models
from django.utils import timezone


class Priority(models.TextChoices):
    P0 = "P0", "P0 紧急"
    P1 = "P1", "P1 一般"


class Alert(models.IntegerChoices):
    NONE = 0
    NEW = 1
    REMINDER = 2
    ESCALATION = 3
    OVERDUE = 4


class Deadline(models.Model):
    """Work that someone must do in time. Its reminders are worked out from these columns, so a restart loses none."""

    created_at = models.DateTimeField("收到时间", default=timezone.now, db_index=True)
    due_at = models.DateTimeField("截止时间", null=True, editable=False)
    done_at = models.DateTimeField("完成时间", null=True, editable=False, db_index=True)
    assignee = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+", verbose_name="负责人"
    )
    alerted = models.PositiveSmallIntegerField(choices=Alert, default=Alert.NONE, editable=False)
    alert_claimed_until = models.DateTimeField(null=True, editable=False)

    class Meta:
        abstract = True

    @property
    def urgent(self) -> bool:
        """Whether the team hears of it at once."""
        return True

    def alert_due(self, now: datetime) -> Alert:
        if self.due_at is None or self.done_at:
            return Alert.NONE
        spent = (now - self.created_at) / (self.due_at - self.created_at)
        for share, alert in ((1, Alert.OVERDUE), (0.75, Alert.ESCALATION), (0.5, Alert.REMINDER)):
            if spent >= share:
                return alert
        return Alert.NEW if self.urgent else Alert.NONE
