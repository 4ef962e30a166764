"""Blind double rating: drawing the sample and handing it out."""

import random

from django.contrib.auth.models import AbstractBaseUser, AnonymousUser
from django.db import transaction
from django.db.models import Count, QuerySet

from evals.agreement import SAMPLE_SIZE
from evals.cases import TASK_SLICES
from evals.models import Rating, Sample, StoredRun


def draw_sample(stored: StoredRun) -> int:
    """The same cases for every run of one case set, so that models are compared like with like."""
    run = stored.run()
    results = sorted((result for result in run.results if result.slice in TASK_SLICES), key=lambda result: result.id)
    drawn = random.Random(run.cases_version).sample(results, min(SAMPLE_SIZE, len(results)))
    samples = [Sample(run=stored, case_id=each.id, transcript=each.transcript, summary=each.summary) for each in drawn]
    Sample.objects.bulk_create(samples, ignore_conflicts=True)
    return len(samples)


def awaiting(rater: AbstractBaseUser | AnonymousUser) -> QuerySet[Sample]:
    unfinished = Sample.objects.alias(given=Count("ratings")).filter(given__lt=Sample.RATERS)
    return unfinished.exclude(ratings__rater=rater.pk).order_by("id")


@transaction.atomic
def rate(rating: Rating) -> bool:
    """Keep a rating, unless this person or two others got there first."""
    Sample.objects.select_for_update().get(pk=rating.sample_id)
    if kept := awaiting(rating.rater).filter(pk=rating.sample_id).exists():
        rating.save()
    return kept
