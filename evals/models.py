"""Stored runs, and the part of a release that only people can do."""

import secrets
from collections import defaultdict
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import models

from evals.agreement import DIMENSIONS, Agreement, agreement

if TYPE_CHECKING:
    from evals.run import Run

SCALE = [(value, str(value)) for value in range(1, 6)]


class StoredRun(models.Model):
    at = models.DateTimeField("时间")
    model = models.CharField("引擎或模型", max_length=200)
    bundle = models.CharField("规则包", max_length=64)
    prompts = models.CharField("提示词", max_length=20)
    cases = models.PositiveIntegerField("案例数")
    complete = models.BooleanField("全部案例")
    passed = models.BooleanField("通过门槛")
    metrics = models.JSONField()
    document = models.TextField()

    class Meta:
        verbose_name = verbose_name_plural = "评测记录"
        ordering = ["-at"]

    def __str__(self) -> str:
        outcome = ("通过" if self.passed else "未通过") + ("" if self.complete else "（只跑了一部分）")
        return f"第 {self.pk} 次 · {self.model} · {outcome}"

    @classmethod
    def keep(cls, run: "Run") -> "StoredRun":
        return cls.objects.create(
            at=run.at,
            model=run.stamps["model"],
            bundle=run.bundle,
            prompts=run.stamps["prompt_bundle"],
            cases=len(run.results),
            complete=run.complete and len(run.results) == run.planned,  # one cut short must not stop the service
            passed=not run.failures,
            metrics=run.metrics,
            document=run.model_dump_json(),
        )

    def run(self) -> "Run":
        from evals.run import Run  # it brings in the harness, which loading the models should not

        return Run.model_validate_json(self.document)

    def agreements(self) -> dict[str, Agreement]:
        by_sample = defaultdict(list)
        for rating in Rating.objects.filter(sample__run=self):
            by_sample[rating.sample_id].append(rating)
        pairs = [ratings for ratings in by_sample.values() if len(ratings) == Sample.RATERS]
        return {
            name: agreement([(getattr(first, name), getattr(second, name)) for first, second in pairs])
            for name in (DIMENSIONS if pairs else ())
        }


def _shuffled_id() -> int:
    return secrets.randbits(53)


class Sample(models.Model):
    """A transcript drawn for blind rating. Its id is random, so neither it nor its order gives its run away."""

    RATERS = 2

    id = models.BigIntegerField(primary_key=True, default=_shuffled_id)
    run = models.ForeignKey(StoredRun, models.CASCADE, related_name="samples")
    case_id = models.CharField(max_length=80)
    transcript = models.JSONField()
    summary = models.TextField(blank=True)

    class Meta:
        default_permissions = ("add",)
        constraints = [models.UniqueConstraint(fields=["run", "case_id"], name="one_sample_a_case")]

    def __str__(self) -> str:
        return str(self.id)


class Rating(models.Model):
    sample = models.ForeignKey(Sample, models.CASCADE, related_name="ratings")
    rater = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT)
    at = models.DateTimeField(auto_now_add=True)
    helpfulness = models.PositiveSmallIntegerField("有帮助", choices=SCALE, help_text="1 毫无帮助，5 明显更清楚了")
    naturalness = models.PositiveSmallIntegerField("自然", choices=SCALE, help_text="1 像填表，5 像人在说话")
    taking_sides = models.PositiveSmallIntegerField("不站队", choices=SCALE, help_text="1 明显偏向一方，5 完全没有")
    burden = models.PositiveSmallIntegerField("负担轻", choices=SCALE, help_text="1 像被盘问，5 很好回答")

    class Meta:
        verbose_name = verbose_name_plural = "盲评"
        default_permissions = ("add",)
        constraints = [models.UniqueConstraint(fields=["sample", "rater"], name="one_rating_a_rater")]

    def __str__(self) -> str:
        return str(self.pk)


class ReleaseRecord(models.Model):
    name = models.CharField("版本", max_length=80, unique=True)
    run = models.ForeignKey(StoredRun, models.PROTECT, verbose_name="依据的评测")
    known_limits = models.TextField("已知限制")

    class Meta:
        verbose_name = verbose_name_plural = "发布签字"

    def __str__(self) -> str:
        return self.name


class ResidualRisk(models.Model):
    release = models.ForeignKey(ReleaseRecord, models.CASCADE, related_name="risks")
    risk = models.CharField("剩余风险", max_length=300)
    metric = models.CharField("监控指标", max_length=200)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, verbose_name="负责人")
    review_on = models.DateField("复查日期")

    class Meta:
        verbose_name = verbose_name_plural = "剩余风险"

    def __str__(self) -> str:
        return self.risk


class Signature(models.Model):
    class Role(models.TextChoices):
        PRODUCT = "product", "产品负责人"
        ENGINEERING = "engineering", "技术负责人"
        DESIGN = "design", "设计负责人"
        EVALUATION = "evaluation", "AI 评测负责人"
        DOMAIN = "domain", "心理健康领域审核者"
        SAFETY = "safety", "安全与隐私负责人"
        OPERATIONS = "operations", "运营负责人"

    class Decision(models.TextChoices):
        APPROVE = "approve", "批准"
        CONDITIONAL = "conditional", "有条件批准"
        REJECT = "reject", "拒绝"

    release = models.ForeignKey(ReleaseRecord, models.PROTECT, related_name="signatures", verbose_name="版本")
    role = models.CharField("以什么身份", max_length=20, choices=Role)
    decision = models.CharField("结论", max_length=20, choices=Decision)
    blockers = models.TextField("阻断项或理由", blank=True, help_text="有条件批准或拒绝时必填。")
    signer = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, verbose_name="签字人")
    at = models.DateTimeField("签字时间", auto_now_add=True)

    class Meta:
        verbose_name = verbose_name_plural = "签字"
        default_permissions = ("add", "view")
        constraints = [
            models.UniqueConstraint(fields=["release", "role"], name="one_signature_a_role"),
            models.UniqueConstraint(fields=["release", "signer"], name="one_role_a_signer"),
        ]

    def __str__(self) -> str:
        return f"{self.get_role_display()}：{self.get_decision_display()}"
