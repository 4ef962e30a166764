"""Work after the reply. A job is a row first and a Celery message second, and running it twice does no harm."""

from collections.abc import Iterable
from datetime import timedelta
from functools import partial

from celery import signature
from django.db import transaction
from django.utils import timezone

from agents.harness.observing import Observer, observe
from agents.mutations import purge_expired
from agents.trace import Trace
from conversations import runtime, store, traces
from conversations.models import Conversation, Job
from conversations.store import Stored
from conversations.worker_loop import run_to_end

RESEND_AFTER = timedelta(seconds=30)
SWEEP_BATCH = 500


def observe_later(stored: Stored, observers: Iterable[Observer]) -> None:
    for observer in observers:
        job = Job.objects.create(
            conversation=stored.row, kind=observer, turn=stored.state.turn, send_at=timezone.now() + RESEND_AFTER
        )
        transaction.on_commit(partial(_send, job.pk), robust=True)


def purge_later(stored: Stored) -> None:
    when = stored.state.undos[-1].expires_at
    Job.objects.create(conversation=stored.row, kind=Job.Kind.PURGE, turn=stored.state.turn, send_at=when)


def send_due() -> None:
    now = timezone.now()
    due = list(Job.objects.filter(send_at__lte=now).values_list("pk", flat=True)[:SWEEP_BATCH])
    if due:
        Job.objects.filter(pk__in=due).update(send_at=now + RESEND_AFTER)
    for job_id in due:
        _send(job_id)


def run(job_id: int) -> None:
    if not (job := Job.objects.select_related("conversation__key", "conversation__owner").filter(pk=job_id).first()):
        return
    if job.kind == Job.Kind.PURGE:
        _purge(job)
    elif job.turn == job.conversation.turn:
        _observe(job)
    else:
        job.delete()


def _send(job_id: int) -> None:
    signature("conversations.tasks.run_job").delay(job_id)  # by name: the task imports this module


@transaction.atomic
def _purge(job: Job) -> None:
    if stored := store.find(Conversation.objects.filter(pk=job.conversation_id), lock=True):
        store.save(stored, purge_expired(stored.state, timezone.now()), updated_at=stored.row.updated_at)
    job.delete()


def _observe(job: Job) -> None:
    stored, bundle, trace = store.unseal(job.conversation), runtime.bundle(), Trace()
    engine = runtime.engine(stored.row.owner, stored.state)
    note = run_to_end(observe(Observer(job.kind), stored.state, bundle, engine, trace))
    with transaction.atomic():
        row = Conversation.objects.filter(pk=job.conversation_id)
        if note:  # the filter drops it as stale if the conversation has moved on
            row.filter(turn=job.turn).update(**{f"sealed_{job.kind}_note": stored.row.key.seal(note.model_dump_json())})
        if trace.usage.calls and (current := store.find(row, lock=True)):
            state = current.state.but(usage=current.state.usage + trace.usage)
            store.save(current, state, updated_at=current.row.updated_at)
            traces.record(job.kind, "", trace, state, current, bundle, engine)
        job.delete()
