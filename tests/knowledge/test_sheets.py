import csv
import io

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from openpyxl import load_workbook

from knowledge.models import Case, Source, SourceCard
from knowledge.sheets import columns, files, importing
from tests.support.knowledge import CASES, approved, draft, edit, fresh
from tests.support.staff import client_of

SHEET = "标题,来源·题名,触发词,回应方式,优先级,状态\n小事,一篇文章,绿萝、仙人掌,复述,4,已发布\n"
FORMULAS = ["=1+1", "+1", "-1", "@SUM(A1)", "'=1"]


def exported(write):
    return write(columns.rows_of(SourceCard.reviewable()))


def load(content, by):
    return importing.import_cards(content, by, importing.preview(content, by).seen)


@pytest.mark.parametrize("write", [files.write_csv, files.write_xlsx])
def test_an_export_imports_as_the_same_card(author, reviewer, write):
    cases = [*CASES, CASES[0] | {"user": '第一轮\n\n绿萝，"枯"了'}]
    card = draft(
        author, cases, idea="=1+1", locator="'-3", unless_signals=["wish", "mismatch"], when_codes=["emotion.anger"]
    )
    content, sheet = card.content(), exported(write)
    assert not load(sheet, reviewer).changed
    SourceCard.objects.all().delete()
    Source.objects.all().delete()
    assert not load(sheet, reviewer).errors
    assert SourceCard.reviewable().get().content() == content | {"unless_signals": ["mismatch", "wish"]}


def test_exported_cells_are_never_formulas():
    assert all(cell[0] == "'" for cell in next(csv.reader([files.write_csv([FORMULAS]).decode("utf-8-sig")])))
    cells = next(load_workbook(io.BytesIO(files.write_xlsx([FORMULAS]))).active.rows)
    assert [(cell.data_type, cell.value) for cell in cells] == [("s", text) for text in FORMULAS]


@pytest.mark.parametrize(
    "content",
    [
        SHEET.encode(),
        SHEET.encode("gbk"),
        SHEET.replace(",", "\t").encode("utf-16"),
        SHEET.replace(",", ";").replace("\n", "\r\n").encode("utf-8-sig"),
        ("卡片清单\n\n" + SHEET.replace(",4,", ", ４.0 ,").replace("\n", ",,\n") + ",,,\n").encode(),
    ],
)
def test_a_sheet_as_people_save_it_lands_as_a_draft(author, content):
    load(content, author)
    card = SourceCard.objects.get()
    assert (card.title, card.when_words, card.move, card.priority) == ("小事", ["绿萝", "仙人掌"], "reflect", 4)
    assert (card.status, card.origin, card.author_ids) == ("draft", "import", [author.pk])


@pytest.mark.parametrize(
    ("row", "said"),
    [
        ("大事,一篇文章,词,催眠,4", "回应方式：没有“催眠”"),
        ("大事,一篇文章,词,复述,很高", "优先级：“很高”不是整数"),
        ("大事,,词,复述,4", "来源"),
        (",一篇文章,词,复述,4", "标题"),
        ("小事,一篇文章,词,复述,4", "已经有一张"),
        ("大事,一篇文章,词,复述,4,草稿,多的", "多出"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_imported(author, row, said):
    (error,) = load((SHEET + row).encode(), author).errors
    assert error.startswith("第 3 行") and said in error
    assert not SourceCard.objects.exists() and not Source.objects.exists()


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"PK\x03\x04broken", "损坏"),
        (b"\xd0\xcf\x11\xe0old", "旧版"),
        (b"a,b\n1,2", "表头"),
        ((SHEET + '"大事,一篇文章\n中事,一篇文章\n').encode(), "第 3 行：引号"),
        ((SHEET + "大事,一篇文章\n" * files.MOST_ROWS).encode(), "最多"),
    ],
    ids=range(5),
)
def test_an_unreadable_file_says_why(author, content, said):
    with pytest.raises(ValidationError, match=said):
        importing.preview(content, author)


def test_a_title_pasted_from_a_web_page_finds_its_source(author):
    Source.objects.create(title="A book")
    load(SHEET.replace("一篇文章", "A\xa0book").encode(), author)
    assert SourceCard.objects.get().source.title == "A book"


def test_an_import_voids_approval_and_keeps_what_it_has_no_column_for(card, author, reviewer):
    approved(card, reviewer)
    assert load(f"编号,观点\n{card.key},新观点".encode(), author).rows[0].voids
    assert (fresh(card).status, fresh(card).guidance, Case.objects.count()) == ("draft", card.guidance, 3)


def test_an_edit_made_after_the_preview_is_not_overwritten(card, author, reviewer):
    sheet = f"编号,观点\n{card.key},表里的".encode()
    seen = importing.preview(sheet, author).seen
    edit(card, reviewer, idea="后来改的")
    assert importing.import_cards(sheet, author, seen).errors
    assert fresh(card).idea == "后来改的"


def test_the_page_previews_before_it_imports(author, publisher):
    client, url = client_of(author), reverse("knowledge:sheets")
    shown = client.post(url, {"file": SimpleUploadedFile("卡片.csv", SHEET.encode())})
    assert "小事" in shown.text and not SourceCard.objects.exists()
    client.post(url, {"upload": shown.context["upload"], "seen": shown.context["report"].seen})
    assert "小事" in client.get(reverse("knowledge:export_sheet", args=["csv"])).text
    with pytest.raises(PermissionDenied):
        importing.preview(SHEET.encode(), publisher)
