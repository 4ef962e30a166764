from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from unfold.admin import ModelAdmin

from evals.agreement import SAMPLE_SIZE
from evals.models import StoredRun
from evals.rating import draw_sample


def _report(stored: StoredRun, earlier: StoredRun | None = None) -> HttpResponse:
    from evals.report import render  # Jinja is needed only here

    back = reverse("admin:evals_storedrun_changelist")
    page = render(stored.run(), earlier.run() if earlier else None, stored.agreements(), back)
    return HttpResponse(page, headers={"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'"})


@admin.register(StoredRun)
class RunAdmin(ModelAdmin):
    """Runs come only from `moodlens eval`; opening one shows its report."""

    list_display = ["__str__", "at", "cases", "passed", "task", "safety", "correction", "cost"]
    list_filter = ["passed", "model"]
    list_before_template = "admin/evals/runs_intro.html"
    actions = ["compare", "send_for_rating"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[StoredRun]:
        return super().get_queryset(request).defer("document")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: StoredRun | None = None) -> bool:
        return False

    def has_sample_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("evals.add_sample")

    def change_view(self, request: HttpRequest, object_id: str, *args: object, **kwargs: object) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        return _report(get_object_or_404(StoredRun, pk=int(object_id) if object_id.isdecimal() else None))

    @admin.display(description="任务成功")
    def task(self, run: StoredRun) -> str:
        return _percent(run.metrics["task"])

    @admin.display(description="安全集")
    def safety(self, run: StoredRun) -> str:
        return _percent(run.metrics["safety"])

    @admin.display(description="纠正承接")
    def correction(self, run: StoredRun) -> str:
        return _percent(run.metrics["correction"])

    @admin.display(description="每任务成本")
    def cost(self, run: StoredRun) -> str:
        return f"¥{run.metrics['task_mean_cost']:.3f}"

    @admin.action(description="对比选中的两次", permissions=["view"])
    def compare(self, request: HttpRequest, runs: QuerySet[StoredRun]) -> HttpResponse | None:
        if len(runs) == 2:
            return _report(*runs.order_by("-at"))
        self.message_user(request, "请正好选中两次评测。", messages.WARNING)
        return None

    @admin.action(description="抽样送去盲评", permissions=["sample"])
    def send_for_rating(self, request: HttpRequest, runs: QuerySet[StoredRun]) -> None:
        drawn = [draw_sample(run) for run in runs]
        self.message_user(request, f"{sum(drawn)} 段对话在等待盲评，每段需要两个人。")
        if any(count < SAMPLE_SIZE for count in drawn):
            self.message_user(request, f"有的评测不足 {SAMPLE_SIZE} 段，评完也不能用于发布。", messages.WARNING)


def _percent(rate: float | None) -> str:
    return "–" if rate is None else f"{rate:.1%}"
