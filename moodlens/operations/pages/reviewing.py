"""The weekly review, and the page where an owner agrees to it."""

from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from conversations.pages.access import private
from conversations.pages.visits import Visit
from knowledge.pages.support import staff_of
from moodlens.operations import review
from moodlens.operations.models import Sharing
from moodlens.operations.pages.support import Actions, page
from moodlens.operations.words import words


def samples(request: HttpRequest) -> HttpResponse:
    def draw() -> None:
        if not review.draw(staff_of(request)):
            raise ValidationError("没有抽到新的对话：本周已经抽满，或者同意的人这 7 天没有新的对话。")

    actions: Actions = {"draw": ("review_samples", draw, "抽好了，列在下面。")}
    rows = review.samples().select_related("reviewer").order_by("-week", "verdict", "pk")
    context = {"rows": rows, "size": review.SAMPLE, "willing": Sharing.objects.exclude(review_since=None).count()}
    return page(request, "samples", "每周抽查", actions, **context)


def sample(request: HttpRequest, id: UUID) -> HttpResponse:
    row, by = get_object_or_404(review.samples(), pk=id), staff_of(request)
    if (verdict := request.POST.get("verdict", "")) in words("verdicts"):
        case = review.judge(row, verdict, by)
        if case and by.has_perm("knowledge.change_case"):
            messages.success(request, "已记下。请用你自己编的话把这个问题写成回归案例，不要抄用户的原话。")
            return redirect("admin:knowledge_case_change", case.pk)
        messages.success(request, "已记下，并建了一个空的回归案例等审核人来写。" if case else "已记下。")
        return redirect("operations:samples")
    return page(request, "sample", "抽查一段对话", sample=row, thread=review.read(row, by), verdicts=words("verdicts"))


@private("GET", "POST")
def sharing(request: Visit) -> HttpResponse:
    if request.method == "POST":
        review.choose(request.owner, review="review" in request.POST, debug="debug" in request.POST)
        return redirect(reverse("operations:sharing", query={"saved": 1}))
    context = {"sharing": Sharing.objects.filter(owner=request.owner).first(), "hosted": settings.MOODLENS_HOSTED}
    return render(request, "operations/sharing.html", context)
