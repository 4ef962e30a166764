"""A preview is the import itself, rolled back, so the two cannot disagree."""

from collections import defaultdict
from dataclasses import dataclass, field

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction

from agents.bundle import digest
from knowledge import drafts
from knowledge.describing import Change, changes
from knowledge.models import Case, LivePointer, Origin, Source, SourceCard
from knowledge.models.sources import DuplicateSource
from knowledge.sheets import columns
from knowledge.sheets.files import Row, read_table
from knowledge.workflow import require

Cells = dict[str, dict[str, str]]  # by whose column, then by field


@dataclass(frozen=True)
class Outcome:
    number: int
    title: str
    what: str  # 新增, 修改 or 不变
    changes: list[Change]
    voids: bool
    before: str


@dataclass
class Report:
    rows: list[Outcome] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def changed(self) -> list[Outcome]:
        return [row for row in self.rows if row.what != "不变"]

    @property
    def seen(self) -> str:
        """Names what the preview showed, so that a change made since is not overwritten."""
        return digest([(row.number, row.before, row.what) for row in self.rows])


def preview(content: bytes, by: User) -> Report:
    return _run(content, by, None)


def import_cards(content: bytes, by: User, seen: str) -> Report:
    """All the rows as drafts, or none."""
    return _run(content, by, seen)


def _run(content: bytes, by: User, seen: str | None) -> Report:
    require(by, "add_sourcecard")
    require(by, "change_sourcecard")
    header, rows = read_table(content, columns.is_header)
    known = [columns.column_of(heading) for heading in header]
    report, numbers = Report(), dict[str, int]()
    if twice := [heading for heading, column in zip(header, known, strict=True) if column and known.count(column) > 1]:
        raise ValidationError(f"“{twice[0]}”这一列出现了不止一次。请只留一列。")
    if not rows:
        raise ValidationError("表头下面没有内容。")
    unread = [
        name for name, column in zip(header, known, strict=True) if not column and name not in ("", columns.STATUS)
    ]
    if unread:
        report.notes.append(f"不认识这些列，不会导入：{'、'.join(unread)}。")
    with transaction.atomic():
        LivePointer.lock()
        for number, row in rows:
            try:
                with transaction.atomic():
                    _import_row(number, _cells(header, known, row), by, report, numbers)
            except ValidationError as error:
                report.errors += [f"第 {number} 行：{message}" for message in drafts.explain(error)]
        if seen is not None and not report.errors and seen != report.seen:
            report.errors.append("预览之后，有人改过其中的卡片。请重新上传，再看一遍预览。")
        transaction.set_rollback(seen is None or bool(report.errors))
    return report


def _cells(header: Row, known: list[columns.Column | None], row: Row) -> Cells:
    if any(row[len(header) :]):
        raise ValidationError("这一行比表头多出几格，可能是内容里的逗号没有加引号。")
    cells: Cells = defaultdict(dict)
    for column, cell in zip(known, row + [""] * len(header), strict=False):
        if column:
            cells[column[0]][column[1]] = cell.replace("\xa0", " ")  # as pasted from a web page
    return cells


def _import_row(number: int, cells: Cells, by: User, report: Report, numbers: dict[str, int]) -> None:
    own = cells.pop("card")
    card = _card_for(own.pop("key", "").lower(), own.get("title", ""))
    if card.key in numbers:
        raise ValidationError(f"和第 {numbers[card.key]} 行是同一张卡片。")
    numbers[card.key] = number
    before, approved = card.content() if card.pk else {}, card.approval_stands()
    source = _source_for(card, cells.pop("source", {}), by, report)
    fields = {name: columns.value_of(SourceCard, name, cell) for name, cell in own.items()}
    # The same choices in another order are no change.
    fields = {name: value for name, value in fields.items() if not _same_choices(card, name, value)}
    card = drafts.write_card(card, source, fields, _cases(before.get("cases", []), cells), by)
    after = card.content()
    what = "新增" if not before else "不变" if before == after else "修改"
    edits = changes(SourceCard, before, after) if what == "修改" else []
    report.rows.append(Outcome(number, card.title, what, edits, approved and what == "修改", digest(before)))


def _same_choices(card: SourceCard, name: str, value: object) -> bool:
    return name.endswith(("_signals", "_codes")) and sorted(getattr(card, name)) == value


def _card_for(key: str, title: str) -> SourceCard:
    if key:
        return SourceCard.reviewable().filter(key=key).first() or SourceCard(key=key, origin=Origin.IMPORT)
    if SourceCard.objects.filter(title=title).exists():
        raise ValidationError(f"已经有一张叫《{title}》的卡片。要改它，请填上它的编号；要新建，请换个标题。")
    return SourceCard(origin=Origin.IMPORT)


def _source_for(card: SourceCard, cells: dict[str, str], by: User, report: Report) -> Source:
    """A sheet may name a source or add one. It never changes one, which would void other cards' approvals."""
    fields = {name: columns.value_of(Source, name, cell) for name, cell in cells.items() if cell}
    if card.pk and fields.get("title") in (None, card.source.title):
        source = card.source
    elif "title" not in fields:
        raise ValidationError("没有写“来源·题名”。每张卡片都要有来源。")
    elif named := Source.objects.filter(title=fields["title"]).first():
        source = named
    else:
        try:
            return drafts.file_source(fields, origin=Origin.IMPORT, by=by)
        except DuplicateSource as duplicate:
            source = duplicate.existing
    note = f"来源《{source}》已经登记过，沿用现有的信息；表里不一样的地方不会导入。"
    if any(getattr(source, name) != value for name, value in fields.items()) and note not in report.notes:
        report.notes.append(note)
    return source


def _cases(existing: list[dict[str, str]], cells: Cells) -> list[dict[str, str]]:
    """Cases and parts that the sheet has no column for stay as they are."""
    cases = {}
    for kind in Case.Kind:
        for number, case in enumerate((case for case in existing if case["kind"] == kind), 1):
            cases[f"{kind} {number}"] = case
    for name, parts in cells.items():
        cases[name] = {"kind": name.split()[0], **cases.get(name, {}), **parts}
    return [case for case in cases.values() if any(text for part, text in case.items() if part != "kind")]
