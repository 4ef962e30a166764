from celery import shared_task
from django.db import OperationalError

from conversations import jobs, remains
from conversations.turns.transactions import recover_abandoned


@shared_task
def run_job(job_id: int) -> None:
    jobs.start(job_id)


@shared_task
def sweep() -> None:
    recover_abandoned()
    jobs.send_due()


@shared_task
def empty_sqlite_log() -> None:
    remains.empty_sqlite_log()


@shared_task(autoretry_for=(OperationalError,), default_retry_delay=600)
def rewrite_postgres_keys() -> None:
    remains.rewrite_postgres_keys()
