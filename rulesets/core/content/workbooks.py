"""The cells of an Excel workbook, as text. Reading one is slow, so do it in `reply.slow_work`."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from typing import Any, TypeAlias

from msgspec import Struct

from grammar.budget import Budget, OverBudget
from rulesets.core.context import Upload
from rulesets.core.replies.text import Refusal

MAX_UNPACKED_MEBIBYTES = 50
MAX_CELLS = 3_000_000
"""Empty cells and rows count too, up to the last that is in use."""

_DISCOUNT = 5
"""Real cards are slow to read, so a workbook may take this many times as long as other work."""
_AN_ELEMENT = 15
_AN_ELEMENT_OF_A_CELL = 4
_OF_A_CELL = (b"<c ", b"<c>", b"<v>", b"<f>", b"<f ", b"<row")
_EAST_ASIAN_DATES = {*range(27, 37), *range(50, 59)}
"""Built-in number formats, such as `m月d日`, that openpyxl does not know for dates."""
_XML = re.compile(rb"[\s\0\xef\xbb\xbf\xfe\xff]*+<")

Cells: TypeAlias = tuple[int, list[str]]
"""A row's number, from 1, and its cells."""

# openpyxl warns of each feature that it could not save again.
warnings.filterwarnings("ignore", module="openpyxl")


class Tab(Struct):
    """One worksheet, without its empty rows."""

    title: str
    hidden: bool
    rows: list[Cells]


def read_workbook(upload: Upload, budget: Budget) -> list[Tab]:
    """The values that Excel last showed. Refuses a file that is too large or is no workbook."""
    try:
        _check_size(upload, budget)
        return list(_tabs(upload, budget))
    except (Refusal, OverBudget):
        raise
    except Exception:  # openpyxl has no error of its own for a damaged file.
        raise Refusal("workbook.unreadable", name=upload.name) from None


def _check_size(upload: Upload, budget: Budget) -> None:
    with zipfile.ZipFile(io.BytesIO(upload.data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_MEBIBYTES << 20:
            raise Refusal("workbook.too_large", limit=MAX_UNPACKED_MEBIBYTES)
        for part in archive.infolist():
            budget.spend(_price_of(archive.read(part)) // _DISCOUNT, "workbook")


def _price_of(part: bytes) -> int:
    """Reading XML takes as long as it has elements. Pictures and macros are not read."""
    if not _XML.match(part):
        return 100
    elements = part.count(b"<") - part.count(b"</")
    of_cells = sum(map(part.count, _OF_A_CELL))
    return 100 + of_cells * _AN_ELEMENT_OF_A_CELL + (elements - of_cells) * _AN_ELEMENT


def _tabs(upload: Upload, budget: Budget) -> Iterator[Tab]:
    from openpyxl import load_workbook  # Costly to import, and most runs never need it.

    file = io.BytesIO(upload.data)
    cells_seen = 0
    with closing(load_workbook(file, read_only=True, data_only=True, keep_links=False)) as book:
        worksheets: list[Any] = book.worksheets
        for worksheet in worksheets:
            worksheet.reset_dimensions()
            tab = Tab(worksheet.title, worksheet.sheet_state != "visible", [])
            for number, row in enumerate(worksheet.iter_rows(), 1):
                cells_seen += max(1, len(row))
                if cells_seen > MAX_CELLS:
                    raise Refusal("workbook.too_many_cells", limit=MAX_CELLS)
                if row and any(texts := [_text(cell) for cell in row]):
                    tab.rows.append((number, texts))
            yield tab
    budget.spend(cells_seen // (4 * _DISCOUNT), "workbook")


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if type(value) not in (int, float):
        return str(value).removesuffix(" 00:00:00").strip()
    if cell.style_array.numFmtId in _EAST_ASIAN_DATES:
        from openpyxl.utils.datetime import from_excel

        return str(from_excel(value)).removesuffix(" 00:00:00")
    if cell.number_format.endswith("%"):
        return f"{value * 100:.15g}%"
    return f"{value:.15g}"
