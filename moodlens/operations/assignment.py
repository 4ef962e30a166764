"""Which owners get what. It depends on the owner's id alone, so it is the same in every process and on every day."""

import hashlib
from uuid import UUID

from moodlens.operations.models import Experiment


def percentile_of(owner_id: UUID, purpose: str = "rollout") -> int:
    return int.from_bytes(hashlib.sha256(f"{purpose}:{owner_id}".encode()).digest()[:8]) % 100


def is_treated(owner_id: UUID, experiment: Experiment) -> bool:
    return percentile_of(owner_id, f"experiment {experiment.pk}") < 50
