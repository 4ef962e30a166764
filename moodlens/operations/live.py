"""This process's copy of the controls. A thread keeps it fresh, so a turn reads it with no query."""

from dataclasses import dataclass, field
from uuid import UUID

from moodlens.operations import configurations
from moodlens.operations.models import Controls, Experiment, Whitelisted


@dataclass(frozen=True)
class Snapshot:
    controls: Controls = field(default_factory=Controls)
    whitelist: frozenset[UUID] = frozenset()
    experiment: Experiment | None = None
    prompt_version: str = ""  # of pinned prompts


current = Snapshot()


def refresh() -> None:
    global current
    controls = Controls.objects.first()
    if controls and controls.revision != current.controls.revision:
        current = Snapshot(
            controls,
            frozenset(Whitelisted.objects.values_list("owner", flat=True)),
            Experiment.objects.filter(ended_at=None).first(),
            configurations.put_in_force(controls.pinned),
        )
