from celery import shared_task

from conversations import jobs
from conversations.turns.transactions import recover_abandoned


@shared_task
def run_job(job_id: int) -> None:
    jobs.run(job_id)


@shared_task
def sweep() -> None:
    recover_abandoned()
    jobs.send_due()
