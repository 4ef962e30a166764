"""Personal mode promises no deadline and has no team to write to, so these do nothing there."""

from celery import shared_task
from django.conf import settings

from safety.desk import alerts, holds


@shared_task
def send_alerts() -> None:
    if settings.MOODLENS_HOSTED:
        alerts.send_due()


@shared_task
def daily_check() -> None:
    if settings.MOODLENS_HOSTED:
        holds.forget_old()
        alerts.send_daily_check()
