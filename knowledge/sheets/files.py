"""CSV and xlsx files as rows of text."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from zipfile import BadZipFile, ZipFile

import charset_normalizer
from django.core.exceptions import ValidationError

LARGEST_FILE = 10 * 1024 * 1024
LARGEST_UNPACKED = 60 * 1024 * 1024
MOST_ROWS, MOST_COLUMNS = 1000, 200
HEADER_WITHIN = 20

Row = list[str]

# What a spreadsheet would run. A quote that is already there is escaped too, so that importing undoes exactly one.
_FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]")
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")


def write_csv(rows: Iterable[Row]) -> bytes:
    out = io.StringIO()
    escaped = ([f"'{cell}" if _FORMULA.match(cell) else cell for cell in row] for row in rows)
    csv.writer(out, quoting=csv.QUOTE_ALL).writerows(escaped)
    return out.getvalue().encode("utf-8-sig")  # Excel needs the mark to see UTF-8


def write_xlsx(rows: Iterable[Row]) -> bytes:
    from openpyxl import Workbook  # slow to import, and rarely needed
    from openpyxl.styles import Alignment

    book, wrapped = Workbook(), Alignment(wrap_text=True, vertical="top")
    sheet = book.active
    sheet.title, sheet.freeze_panes, sheet.sheet_format.defaultColWidth = "来源卡片", "C2", 28
    for number, row in enumerate(rows, 1):
        for column, text in enumerate(row, 1):
            cell = sheet.cell(number, column, _CONTROL.sub("", text))
            cell.data_type, cell.number_format, cell.alignment = "s", "@", wrapped
    book.save(out := io.BytesIO())
    return out.getvalue()


def read_table(content: bytes, is_header: Callable[[Row], bool]) -> tuple[Row, list[tuple[int, Row]]]:
    """The header, and each later row that is not empty with its number as a spreadsheet shows it."""
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise ValidationError("这是旧版或加了密码的 Excel 文件。请另存为不加密的 .xlsx 或 CSV。")
    number = 0
    try:
        for table in _sheets(content) if content.startswith(b"PK") else _csv_readings(content):
            rows, header = enumerate(table, 1), None
            with suppress(csv.Error):  # the wrong separator
                number, header = next((each for each in islice(rows, HEADER_WITHIN) if is_header(each[1])), (0, None))
            if header:
                body = []
                for number, row in islice(rows, 50 * MOST_ROWS):
                    if any(row):
                        body.append((number, row))
                    if len(body) > MOST_ROWS:
                        raise ValidationError(f"一次最多导入 {MOST_ROWS} 行。请分成几个文件。")
                return header, body
    except csv.Error:
        raise ValidationError(f"第 {number + 1} 行：引号没有配对，或有一格太长。") from None
    except (BadZipFile, KeyError, OSError, SyntaxError, ValueError):
        raise ValidationError("文件打不开，可能已经损坏。请用表格软件另存为 .xlsx 或 CSV。") from None
    raise ValidationError("没有找到表头：需要有一行列名，其中有“标题”或“编号”。可以先导出一份当模板。")


def _csv_readings(content: bytes) -> Iterator[Iterator[Row]]:
    """The file read with each usual separator. The one that shows a header is right."""
    decoded = charset_normalizer.from_bytes(content, cp_isolation=["utf_8", "utf_16", "gb18030"], threshold=1).best()
    if decoded is None:
        raise ValidationError("读不出文件里的文字。请另存为“CSV UTF-8”或 .xlsx。")
    for separator in ",\t;":
        rows = csv.reader(
            io.StringIO(str(decoded), newline=None), delimiter=separator, skipinitialspace=True, strict=True
        )
        yield ([_unescaped(cell.strip()) for cell in row] for row in rows)


def _unescaped(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _sheets(content: bytes) -> Iterator[Iterator[Row]]:
    from openpyxl import load_workbook

    if sum(member.file_size for member in ZipFile(io.BytesIO(content)).infolist()) > LARGEST_UNPACKED:
        raise ValidationError("表格太大了。请只留下卡片那一页，或分成几个文件。")
    for sheet in load_workbook(io.BytesIO(content), read_only=True, data_only=True).worksheets:
        sheet.reset_dimensions()  # some writers state a wrong size
        yield map(_as_text, sheet.iter_rows(max_col=MOST_COLUMNS, values_only=True))


def _as_text(values: Sequence[object]) -> Row:
    return ["" if value is None else str(value).strip() for value in values]
