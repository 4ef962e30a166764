"""The benchmark's fault run, with a small crowd and short outages."""

import shutil

import pytest
from django.conf import settings

from evals.simulated import Timing
from moodlens.benchmarks import faults

BRISK = faults.Pace(Timing(first_token=0.4, tokens_per_second=300, tokens_a_chunk=5), think=0.5, broken=2, healed=3)


@pytest.mark.skipif(not shutil.which("prlimit"), reason="needs Linux's prlimit to fill the disk")
@pytest.mark.covers("AC-009", "FR-015")
async def test_no_fault_loses_or_repeats_anything_or_leaves_anything_undone():
    found = await faults.measure(6, BRISK, hosted=settings.MOODLENS_HOSTED)
    assert not +found.problems
    assert found.lines > 6
    assert found.setbacks["full disk"]["storage_unavailable"]
