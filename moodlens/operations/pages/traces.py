"""The trace viewer. It opens no conversation: text appears only as debug text, on request, and is audited."""

import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from conversations.models import RequestTrace
from moodlens.operations import debug_text
from moodlens.operations.models import Fault
from moodlens.operations.pages.support import page, require

LOOKED_AT = 2000
LISTED = 50
_ID = re.compile(r"[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}", re.IGNORECASE)


def traces(request: HttpRequest) -> HttpResponse:
    """People paste the whole sentence that they saw, so the id is picked out of it."""
    query = request.GET.get("id", "")[:500]
    rows, faults = RequestTrace.objects.defer("steps", "stamps").order_by("-at"), Fault.objects.order_by("-at")
    if not query:
        latest = rows.values("pk")[:LOOKED_AT]
        rows = rows.filter(pk__in=latest).exclude(error="")
    elif match := _ID.search(query):
        id = UUID(match[0])
        if rows.filter(pk=id).exists():
            return redirect("operations:trace", id)
        rows, faults = rows.filter(conversation=id), faults.filter(request_id=id)
    else:
        rows, faults = rows.none(), faults.none()
    return page(request, "traces", "查请求", query=query, rows=rows[:LISTED], faults=_grouped(faults[:LOOKED_AT]))


def trace(request: HttpRequest, id: UUID) -> HttpResponse:
    row = get_object_or_404(RequestTrace, pk=id)
    attempts = None
    if request.method == "POST":
        require(request, "open_debug_text")
        attempts = debug_text.read(row, request.user)
    began = row.at - timedelta(milliseconds=row.took_ms + 1000)
    return page(
        request,
        "trace",
        "请求记录",
        trace=row,
        steps=[_placed(step, row.took_ms) for step in row.steps],
        faults=_grouped(Fault.objects.filter(conversation=row.conversation_id, at__range=(began, row.at))),
        rows=RequestTrace.objects.filter(conversation=row.conversation_id).order_by("-at")[:LISTED],
        has_text=debug_text.of(row).exists(),
        attempts=attempts,
    )


def _grouped(faults: Iterable[Fault]) -> list[tuple[Fault, int]]:
    """The first of each kind, and how often it came, so that one noisy error cannot push the others off the page."""
    kinds = defaultdict(list)
    for fault in faults:
        kinds[fault.line.get("exception"), *(fault.line.get("frames") or [fault.line["message"]])].append(fault)
    return [(same[0], len(same)) for same in kinds.values()][:LISTED]


def _placed(step: dict[str, Any], whole_ms: int) -> dict[str, Any]:
    took, scale = step.get("took_ms", 0), 100 / max(whole_ms, 1)
    start = max(0, step.get("at_ms", 0) - took)
    return step | {"start_ms": start, "left": min(99, round(start * scale)), "width": max(1, round(took * scale))}
