"""The daily report. It is due, not scheduled, so a restart at nine o'clock only delays it."""

from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from moodlens.operations import notices
from moodlens.operations.figures import tallies
from moodlens.operations.figures.measures import MEASURES, reading
from moodlens.operations.models import Alert, Controls, Notice
from moodlens.operations.words import words
from safety.desk.figures import PERIOD, OnTime, on_time
from safety.models import Priority, Report

HOUR = 9


def report_deadlines() -> dict[str, OnTime]:
    recent = Report.objects.filter(Q(done_at=None) | Q(done_at__gte=timezone.now() - PERIOD), due_at__isnull=False)
    return {level: on_time(recent.filter(priority=level)) for level in Priority.values}


def write_if_due() -> None:
    now = timezone.localtime()
    day = now - timedelta(days=1)
    key = f"daily:{day:%Y-%m-%d}"
    if now.hour < HOUR or Notice.objects.filter(key=key).exists():
        return
    counts, controls = tallies.series("day", 1, day)[0], Controls.read()
    readings = [each for name in MEASURES if (each := reading(name, counts)).value is not None]
    alerts = Alert.objects.filter(Q(closed_at=None) | Q(opened_at__gte=day)).order_by("level")
    changed = [name for name in words("switches") if getattr(controls, name) != getattr(Controls(), name)]
    lines = [
        f"开始 {counts['started']:.0f} 段对话，共 {counts['turns']:.0f} 轮，安全暂停 {counts['holds']:.0f} 次，"
        f"模型花费 {counts['cost']:.2f} 元。",
        *(f"{each}{f'，未达标（目标 {each.target}）' if each.missed else ''}" for each in readings),
        *(f"{level} 报告：{due.waiting} 份待答复，{due.overdue} 份已超时" for level, due in report_deadlines().items()),
        *(
            f"{words('levels')[each.level]} {each.title}（{'已解除' if each.closed_at else '未解除'}）：{each.detail}"
            for each in alerts
        ),
        *(f"{words('switches')[name]['title']}：{'开' if getattr(controls, name) else '关'}着" for name in changed),
    ]
    missed = sum(each.missed for each in readings)
    notices.queue(key, "daily", f"{day:%Y-%m-%d} 日报：{missed} 项未达标，{len(alerts)} 条告警", lines)
