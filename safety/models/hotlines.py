from django.core.validators import RegexValidator
from django.db import models
from django.utils import timezone


class Hotline(models.Model):
    EMERGENCY_KEYS = ("police", "ambulance")  # never renumbered, hidden or test-called

    key = models.CharField(max_length=40, blank=True, editable=False)  # in resources.yaml; empty if staff added it
    edited = models.BooleanField(default=False, editable=False)  # if not, it follows resources.yaml
    name = models.CharField("名称", max_length=40)
    number = models.CharField(
        "号码",
        max_length=20,
        validators=[RegexValidator(r"\A[0-9][0-9-]+[0-9]\Z", "只能用半角数字和短横线，比如 010-82951332。")],
    )
    note = models.CharField(
        "给用户的说明", max_length=120, help_text="只写核实过的接听时间，并告诉用户没人接时怎么办。"
    )
    shown_for = models.JSONField("什么时候显示", default=list)
    in_use = models.BooleanField("向用户显示", default=True)
    called_on = models.DateField("上次试拨日期", null=True, blank=True, help_text="真的打通过才填。")
    verify_by = models.DateField("下次核实日期", default=timezone.localdate)

    class Meta:
        verbose_name = verbose_name_plural = "求助热线"
        default_permissions = ("view", "add", "change")
        constraints = [models.UniqueConstraint(fields=["key"], condition=~models.Q(key=""), name="seeded_once")]

    def __str__(self) -> str:
        return f"{self.name} {self.number}"

    @property
    def needs_call(self) -> bool:
        due = self.called_on is None or self.verify_by <= timezone.localdate()
        return due and self.in_use and self.key not in self.EMERGENCY_KEYS
