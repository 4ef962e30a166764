"""What reviewers may add to the installed ontology and safety floor."""

from django.core.exceptions import ValidationError
from django.db import models

from knowledge import labels
from knowledge.models.fields import ListField, ProseField
from knowledge.models.reviewed import Reviewed
from knowledge.models.sources import Source


class OntologyEntry(Reviewed):
    KIND = "entry"
    CONTENT = (
        *("title", "parent", "replaces", "definition", "boundary", "words", "neighbours", "pleasant"),
        *("example", "counter_example"),
    )
    REQUIRED = ("definition", "boundary", "words", "example", "counter_example")

    title = models.CharField("名称", max_length=20)
    source = models.ForeignKey(Source, models.PROTECT, related_name="entries", verbose_name="来源")
    parent = models.CharField("所属分组", max_length=60, choices=labels.groups)
    replaces = models.CharField(
        "取代自带词条", max_length=60, choices=labels.baseline_entries, blank=True, help_text="新增词条不用选。"
    )
    definition = ProseField("定义", max_length=300, blank=True)
    boundary = ProseField("和相近词条的区别", max_length=300, blank=True)
    words = ListField("日常说法")
    neighbours = ListField("相近词条", options=labels.baseline_entries)
    pleasant = models.BooleanField("是愉快的感受", default=False)
    example = ProseField("算这个词条的例句", max_length=300, blank=True)
    counter_example = ProseField("不算的例句", max_length=300, blank=True)

    class Meta:
        verbose_name = verbose_name_plural = "本体词条"

    def clean(self) -> None:
        layer = self.parent.partition(".")[0]
        for name, codes in {"replaces": [self.replaces], "neighbours": self.neighbours}.items():
            if layer and any(code and not code.startswith(f"{layer}.") for code in codes):
                raise ValidationError({name: "只能选和所属分组同一层的词条。"})


class SafetyAddition(Reviewed):
    KIND = "safety"
    CONTENT = ("title", "reason", "phrases", "category", "outcome", "example", "counter_example")
    REQUIRED = ("reason", "phrases", "example", "counter_example")

    source = models.ForeignKey(Source, models.PROTECT, related_name="additions", verbose_name="来源")
    reason = ProseField("为什么要加", blank=True)
    phrases = ListField("要留意的说法")
    category = models.CharField("风险类别", max_length=20, choices=labels.categories)
    outcome = models.CharField(
        "出现时", max_length=10, choices=labels.outcomes, help_text="补充只会让关卡更严，不会放宽自带的安全底线。"
    )
    example = ProseField("应当触发的例句", max_length=300, blank=True)
    counter_example = ProseField("不该触发的例句", max_length=300, blank=True)

    class Meta:
        verbose_name = verbose_name_plural = "安全补充"
