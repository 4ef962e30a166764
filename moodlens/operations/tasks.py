import logging
from collections.abc import Callable
from datetime import timedelta

from celery import shared_task
from django.utils import timezone

from moodlens.operations import configurations, daily, debug_text, detectors, notices, review, thresholds
from moodlens.operations.figures import rollup, tallies
from moodlens.operations.models import Fault

FAULTS_KEPT = timedelta(days=30)

logger = logging.getLogger(__name__)


@shared_task
def watch() -> None:
    _each(detectors.follow_incidents, notices.deliver)


@shared_task
def take_stock() -> None:
    _each(detectors.probe_gate, rollup.catch_up, thresholds.check, daily.write_if_due, configurations.remember)
    _each(debug_text.expire, review.expire, tallies.expire, _expire_faults)


def _expire_faults() -> None:
    Fault.objects.filter(at__lt=timezone.now() - FAULTS_KEPT).delete()


def _each(*steps: Callable[[], None]) -> None:
    """One that fails must not keep an alert from going out, or text from expiring."""
    for step in steps:
        try:
            step()
        except Exception:
            logger.exception("%s.%s failed", step.__module__, step.__name__)
