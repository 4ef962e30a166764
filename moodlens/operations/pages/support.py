from collections.abc import Callable, Mapping
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse

from knowledge.pages.support import collecting

Actions = Mapping[str, tuple[str, Callable[[], object], str]]  # by button: its permission, its work, what to say


def page(request: HttpRequest, name: str, title: str, actions: Actions | None = None, **context: Any) -> HttpResponse:
    """Shows a page, or first does what its button asked. A refusal comes back on the same page."""
    with collecting() as errors:
        if request.method == "POST" and actions and (action := actions.get(request.POST.get("do", ""))):
            permission, work, done = action
            require(request, permission)
            work()
            messages.success(request, done)
            return redirect(request.get_full_path())
    shared = admin.site.each_context(request) | {"title": title, "content_title": title, "errors": errors}
    return TemplateResponse(request, f"admin/operations/{name}.html", shared | context)


def require(request: HttpRequest, permission: str) -> None:
    if not request.user.has_perm(f"operations.{permission}"):
        raise PermissionDenied


def number(request: HttpRequest, name: str) -> int:
    text = request.POST.get(name, "")
    if not (text.isdecimal() and len(text) < 10):
        raise ValidationError("这个请求不完整，请刷新页面再试。")
    return int(text)
