"""Work after the reply. A job is a row first and a Celery message second, and running it twice does no harm."""

from collections.abc import Iterable
from datetime import timedelta
from functools import partial

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from agents.harness.observing import Observer, observe
from agents.mutations import purge_expired
from agents.notes import AtmosphereNote, SupervisorNote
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
        transaction.on_commit(partial(runtime.send_job, job.pk), robust=True)


def purge_later(stored: Stored) -> None:
    when = stored.state.undos[-1].expires_at
    Job.objects.create(conversation=stored.row, kind=Job.Kind.PURGE, turn=stored.state.turn, send_at=when)


def send_due() -> None:
    now = timezone.now()
    due = list(Job.objects.filter(send_at__lte=now).values_list("pk", flat=True)[:SWEEP_BATCH])
    if due:
        Job.objects.filter(pk__in=due).update(send_at=now + RESEND_AFTER)
    for job_id in due:
        runtime.send_job(job_id)


def run(job_id: int) -> None:
    job = waiting().filter(pk=job_id).first()
    if job and job.kind == Job.Kind.PURGE:
        _purge(job)
    elif job and job.turn == job.conversation.turn:
        observation = Observation(job)
        observation.keep(run_to_end(observation.make()))
    elif job:
        job.delete()


def waiting() -> QuerySet[Job]:
    return Job.objects.select_related("conversation__key", "conversation__owner")


@transaction.atomic
def _purge(job: Job) -> None:
    if stored := store.find(Conversation.objects.filter(pk=job.conversation_id), lock=True):
        store.save(stored, purge_expired(stored.state, timezone.now()), updated_at=stored.row.updated_at)
    job.delete()


class Observation:
    """One observer's look at a conversation. Only `make` waits for a model, and only it leaves the database alone."""

    def __init__(self, job: Job) -> None:
        self._job, self._stored, self._trace = job, store.unseal(job.conversation), Trace()
        self._bundle, self._engine = runtime.bundle(), runtime.engine(job.conversation.owner, self._stored.state)

    async def make(self) -> SupervisorNote | AtmosphereNote | None:
        return await observe(Observer(self._job.kind), self._stored.state, self._bundle, self._engine, self._trace)

    @transaction.atomic
    def keep(self, note: SupervisorNote | AtmosphereNote | None) -> None:
        job, trace = self._job, self._trace
        row = Conversation.objects.filter(pk=job.conversation_id)
        if note:  # the filter drops it as stale if the conversation has moved on
            sealed = self._stored.row.key.seal(note.model_dump_json())
            row.filter(turn=job.turn).update(**{f"sealed_{job.kind}_note": sealed})
        if trace.usage.calls and (current := store.find(row, lock=True)):
            state = current.state.but(usage=current.state.usage + trace.usage)
            store.save(current, state, updated_at=current.row.updated_at)
            traces.record(job.kind, "", trace, state, current, self._bundle, self._engine)
        job.delete()
