from celery import shared_task

from moodlens.backups import ledger, making
from moodlens.operations import alerts


@shared_task
def copy_erasures() -> None:
    ledger.copy_out()


@shared_task
def keep_backups() -> None:
    try:
        making.expire()
        making.back_up_if_due()
    except Exception as error:
        alerts.sound("backup_failed", type(error).__name__)
        raise
