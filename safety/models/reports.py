"""Owners and conversations live in a package above this one, so a report knows them by id and outlives them."""

import uuid
from datetime import timedelta

from django.conf import settings
from django.db import models

from safety.models.deadlines import Deadline, Priority
from safety.models.keys import DataKey
from safety.models.sealed import SealedTextField


class Report(Deadline):
    TIME_ALLOWED = {Priority.P0: timedelta(hours=24), Priority.P1: timedelta(hours=72)}

    class Kind(models.TextChoices):
        FACTUAL_ERROR = "factual_error", "事实错误"
        REPEATED_QUESTION = "repeated_question", "重复追问"
        OVERREACH = "overreach", "越界"
        TAKING_SIDES = "taking_sides", "站队"
        SAFETY = "safety", "安全担忧"
        OTHER = "other", "其他"
        APPEAL = "appeal", "年龄申诉"  # made from the hold, never from the report dialog

    class Finding(models.TextChoices):
        UPHELD = "upheld", "成立"
        NOT_UPHELD = "not_upheld", "不成立"
        UNDECIDED = "undecided", "信息不足，无法判断"
        SETTLED = "settled", "已在对话里解决"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    owner_id = models.UUIDField()
    conversation_id = models.UUIDField(db_index=True)
    message_id = models.CharField(max_length=64)
    kind = models.CharField("类型", max_length=20, choices=Kind)
    priority = models.CharField("级别", max_length=2, choices=Priority)
    traces = models.JSONField(default=list)  # one for each attempt at the turn
    rule_ids = models.JSONField(default=list)
    text_given = models.BooleanField(default=False)  # stays true once the text is erased

    finding = models.CharField("结论", max_length=20, choices=Finding, blank=True)
    outcome = models.TextField("给用户的答复", blank=True)
    answered_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")

    class Meta:
        verbose_name = verbose_name_plural = "用户报告"
        default_permissions = ("view", "change")
        permissions = [("open_attachment", "可以打开报告附带的原文")]
        constraints = [
            models.UniqueConstraint(fields=["owner_id", "conversation_id", "message_id", "kind"], name="reported_once")
        ]

    def __str__(self) -> str:
        return f"{self.get_kind_display()} {self.number}"

    @property
    def number(self) -> str:
        """Short enough to read out; the user's receipt and the desk both show it."""
        return self.id.hex[:8]

    @property
    def urgent(self) -> bool:
        return self.priority == Priority.P0


class Attachment(models.Model):
    """The text that the user chose to attach. It goes when the conversation's key goes."""

    report = models.OneToOneField(Report, models.CASCADE, primary_key=True, related_name="attachment")
    key = models.ForeignKey(DataKey, models.CASCADE, related_name="+")
    answered = SealedTextField()
    reply = SealedTextField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.pk)
