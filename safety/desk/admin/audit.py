from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from safety.desk.admin.base import DeskAdmin
from safety.desk.words import words
from safety.models import AuditEntry


def wording_of(entry: AuditEntry) -> str:
    return words()["actions"].get(entry.action, entry.action)


class AuditAdmin(DeskAdmin):
    intro = "工作人员做过的事，最新的在最上面。这里只能看；如果有人直接改了数据库，校验时会发现。"
    list_display = ("number", "at", "who", "what", "target")
    fields = (*list_display, "action", "digest")
    ordering = ("-number",)
    search_fields = ("actor", "target", "action")
    search_help_text = "用户名或报告编号"

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    @admin.display(description="谁")
    def who(self, entry: AuditEntry) -> str:
        return entry.actor or "系统"

    @admin.display(description="做了什么")
    def what(self, entry: AuditEntry) -> str:
        return wording_of(entry)
