from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast

from django.contrib import admin
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils.http import content_disposition_header


def page(request: HttpRequest, name: str, title: str, **context: Any) -> HttpResponse:
    shared = admin.site.each_context(request) | {"title": title, "content_title": title}
    return TemplateResponse(request, f"admin/knowledge/{name}.html", shared | context)


def staff_of(request: HttpRequest) -> User:
    return cast(User, request.user)


@contextmanager
def collecting() -> Iterator[list[str]]:
    """Turns a service's refusal into sentences for the page."""
    errors: list[str] = []
    try:
        yield errors
    except ValidationError as error:
        errors += error.messages


def uploaded(request: HttpRequest, largest: int) -> bytes:
    file = request.FILES.get("file")
    if not file or not file.size:
        raise ValidationError("请先选一个有内容的文件。")
    if file.size > largest:
        raise ValidationError(f"文件太大了，最大 {largest >> 20} MB。")
    return file.read()


def download(content: bytes | str, name: str, content_type: str) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(content, content_type=content_type, headers=headers)
