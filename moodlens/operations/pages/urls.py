from collections.abc import Callable
from typing import Any

from django.contrib import admin
from django.contrib.auth.decorators import permission_required
from django.urls import URLPattern, path

from moodlens.operations.pages import controlling, inviting, metrics, reviewing, traces, watching


def _for_staff(route: str, view: Callable[..., Any], permission: str = "view_figures") -> URLPattern:
    guarded = permission_required(f"operations.{permission}", raise_exception=True)(view)
    return path(f"admin/operations/{route}", admin.site.admin_view(guarded), name=view.__name__)


app_name = "operations"
urlpatterns = [
    _for_staff("overview/", watching.dashboard),
    _for_staff("alerts/", watching.alerts),
    _for_staff("traces/", traces.traces, "view_traces"),
    _for_staff("traces/<uuid:id>/", traces.trace, "view_traces"),
    _for_staff("switches/", controlling.switches),
    _for_staff("rollout/", controlling.rollout),
    _for_staff("invitations/", inviting.invite, "roll_out"),
    _for_staff("rollback/", controlling.rollback),
    _for_staff("experiments/", controlling.experiments),
    _for_staff("review/", reviewing.samples, "review_samples"),
    _for_staff("review/<uuid:id>/", reviewing.sample, "review_samples"),
    path("settings/sharing", reviewing.sharing, name="sharing"),
    path("metrics", metrics.metrics, name="metrics"),
]
