"""Reads a GM's list of NPCs, from a CSV or a workbook: a header row, then one NPC to a row."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import islice

from msgspec import Struct, field
from msgspec.structs import replace

from grammar.errors import MAX_LENGTH, NotationError
from grammar.folding import fold
from grammar.sheet_line import Entry
from rulesets.core.content.saved_dice import plain_formula
from rulesets.core.content.st_entries import read_entries
from rulesets.core.content.stat_blocks.block import Block
from rulesets.core.content.stat_blocks.reading import read_block
from rulesets.core.content.value_names import plain_name, without_remarks
from rulesets.core.content.workbooks import Cells, Tab
from rulesets.core.context import AnyContext
from rulesets.core.language.lexicon import name_key
from rulesets.core.model.state import MAX_SHEETS
from rulesets.core.replies.text import Refusal

MAX_COLUMNS = 300
_DELIMITERS = ",;\t|，；"
_A_ROW = 4
_A_CELL = 6
_A_PRINTED_CELL = 130
_A_PRINTED_CHARACTER = 5
"""Steps of work. A printed cell is one that is read as a line of a stat block."""
_HEADER_WITHIN = 30
"""How many rows down the header is looked for."""
_NUMBER = re.compile(r"([-+]?)[$¥£€]? ?([0-9.][0-9.,' /]*+(?:e[-+]?[0-9]{1,2})?)%?")
_THOUSANDS = re.compile(r"[0-9]{1,3}(?:[,' ][0-9]{3})+(?:\.[0-9]+)?")
_DECIMAL_COMMA = re.compile(r"(?:[0-9]+|[0-9]{1,3}(?:[.' ][0-9]{3})+),[0-9]{1,2}")
_EITHER = re.compile(r"[-+]?[1-9][0-9]{0,2}\.[0-9]{3}")
_EXPONENT = re.compile(r"[0-9](?:\.[0-9]+)?e.+")
_PLAIN = re.compile(r"[0-9.]+(?:/[0-9]+){0,2}")
_DICE = re.compile(r"[-+]?\(?[0-9]*d[0-9][-+*/x()0-9dbk. ]*")
_OPERAND = re.compile(r"(?<=[-+*/( ])[^\W\d]+(?![0-9])")
_REMARK = re.compile(r"\((?!d[0-9])[^\W\d]")
_BLANK = {"", "-", "—", "/", "n/a", "na", "无"}


class Row(Struct):
    """One NPC, with the number of its row in the file."""

    number: int
    name: str
    entries: list[Entry]
    tab: str = ""
    """The title of its worksheet, if it is from a workbook."""
    printed: Block = field(default_factory=Block)
    """The actions, traits and notes of the cells that are written as a stat block would be."""


def read_rows(ctx: AnyContext, text: str) -> list[Row]:
    """The NPCs of a CSV, whose delimiter is detected. Refuses a bad header or row, or no rows."""
    ctx.budget.spend(len(text) // 10, "entries")
    delimiter = max(_DELIMITERS, key=lambda mark: len(_header(ctx, _rows(ctx, text, mark))))
    rows = _rows(ctx, text, delimiter)
    header = _header(ctx, rows)
    if not header:
        raise Refusal("csv.no_header")
    return _checked(_read_under(ctx, header, rows))


def read_tabs(ctx: AnyContext, tabs: list[Tab]) -> list[Row]:
    """The NPCs of each visible worksheet that has a header. Refuses as `read_rows` does."""
    lists = [(tab.title, _tidied(ctx, tab.rows)) for tab in tabs if not tab.hidden]
    headed = [(title, header, rows) for title, rows in lists if (header := _header(ctx, rows))]
    if not headed:
        raise Refusal("csv.no_header")
    return _checked(row for each in headed for row in _read_tab(ctx, *each))


def _read_tab(
    ctx: AnyContext, title: str, header: list[str], rows: Iterator[Cells]
) -> Iterator[Row]:
    try:
        for row in _read_under(ctx, header, rows):
            yield replace(row, tab=title)
    except Refusal as refusal:
        raise Refusal("workbook.tab", tab=title, cause=refusal.text) from None


def _checked(rows: Iterable[Row]) -> list[Row]:
    found = list(islice(rows, MAX_SHEETS + 1))
    if len(found) > MAX_SHEETS:
        raise Refusal("sheet.too_many", limit=MAX_SHEETS)
    if not found:
        raise Refusal("csv.empty")
    return found


def _header(ctx: AnyContext, rows: Iterator[Cells]) -> list[str]:
    """Consumes rows up to the one that has a name column and another. Empty if there is none."""
    names = ctx.game.lexicon.words("note", "name")
    for _, cells in islice(rows, _HEADER_WITHIN):
        titles = [cell for cell in cells if cell]
        ctx.budget.spend(_A_CELL * len(titles) + sum(map(len, titles)) // 8, "entries")
        if len(titles) > 1 and any(map(names.get, titles)):
            return cells
    return []


def _read_under(ctx: AnyContext, header: list[str], rows: Iterator[Cells]) -> Iterator[Row]:
    if len(header) > MAX_COLUMNS:
        raise Refusal("csv.too_wide", limit=MAX_COLUMNS)
    titles = [plain_name(ctx, title) for title in header]
    _check_titles_differ(ctx, titles)
    names = ctx.game.lexicon.words("note", "name")
    name_column = next(column for column, title in enumerate(header) if names.get(title))
    body = list(rows)
    _check_points_are_decimal(body)
    for number, cells in body:
        if cells != header and (row := _read_row(ctx, titles, name_column, number, cells)):
            yield row


def _check_points_are_decimal(rows: list[Cells]) -> None:
    """Refuses `25.000` in a list that also has `2,5`, where it may be twenty-five thousand."""
    if not any(_DECIMAL_COMMA.fullmatch(cell) for _, cells in rows for cell in cells):
        return
    for number, cells in rows:
        if unclear := next(filter(_EITHER.fullmatch, cells), None):
            raise Refusal("csv.unclear_number", row=number, text=unclear)


def _check_titles_differ(ctx: AnyContext, header: list[str]) -> None:
    keys = [ctx.game.value_id(title) or name_key(title) for title in header]
    for column, key in enumerate(keys):
        if key and key in keys[:column]:
            raise Refusal("csv.twice", column=header[column])


def _read_row(
    ctx: AnyContext, header: list[str], name_column: int, number: int, cells: list[str]
) -> Row | None:
    """The NPC of one row, or None for a row of totals."""
    if any(cell for n, cell in enumerate(cells) if n >= len(header) or not header[n]):
        raise Refusal("csv.no_title", row=number)
    if len(cells) <= name_column or not cells[name_column]:
        raise Refusal("csv.no_name", row=number)
    name = cells[name_column]
    if ctx.game.lexicon.words("word", "total_row").get(name.rstrip(":：")):
        return None
    ctx.budget.spend(_A_CELL * len(cells), "entries")
    row = Row(number, name, [])
    words = ctx.game.lexicon.words
    for column, (title, cell) in enumerate(zip(header, cells, strict=False)):
        if words("formula").get(title) and words("nothing").get(cell):
            row.entries.append(Entry("formula", title, "0"))
        elif column != name_column and fold(cell) not in _BLANK:
            _add_cell(ctx, row, title, cell)
    if not row.entries and not row.printed.has_rules:
        raise Refusal("csv.no_values", row=number, name=name)
    return row


def _add_cell(ctx: AnyContext, row: Row, title: str, cell: str) -> None:
    entry = _entry(ctx, title, cell)
    if entry.kind == "assignment" and ctx.game.lexicon.words("row_number").get(title):
        return
    if values := _listed_values(ctx, entry):
        row.entries += values
        return
    block = _as_printed(ctx, entry) or _with_its_remark(ctx, entry, cell)
    if not block:
        row.entries.append(entry)
        return
    row.entries += [entry] if entry.kind == "formula" else block.entries
    row.printed.add_all_but_entries(block)


def _listed_values(ctx: AnyContext, entry: Entry) -> list[Entry]:
    """The values in a cell of skills or saves, such as `侦查60，手枪45`, if that is all."""
    kind = ctx.game.lexicon.words("value_list").get(entry.name)
    if entry.kind != "note" or not kind or len(entry.text) > MAX_LENGTH:
        return []
    ctx.budget.spend(_A_PRINTED_CELL + _A_PRINTED_CHARACTER * len(entry.text), "entries")
    heading = f"{entry.name}: " if kind == "saves" else ""
    try:
        entries = read_entries(ctx, None, heading + entry.text)
    except (Refusal, NotationError):
        return []
    return entries if all(each.kind in ("assignment", "change") for each in entries) else []


def _as_printed(ctx: AnyContext, entry: Entry) -> Block | None:
    """The cell as a line of a stat block, if more comes of it that way than of the entry."""
    is_text = len(entry.text) > MAX_LENGTH or ctx.game.lexicon.words("note").get(entry.name)
    if entry.kind == "assignment" or is_text:
        return None
    ctx.budget.spend(_A_PRINTED_CELL + _A_PRINTED_CHARACTER * len(entry.text), "entries")
    block = _read_under_its_title(ctx, entry.name, entry.text)
    if entry.kind == "formula":
        return block if block.weapons else None
    is_a_value = ctx.game.value_id(entry.name) or ctx.game.lexicon.words("formula").get(entry.name)
    is_clear = block.is_printed or block.actions or block.weapons or is_a_value
    return block if block.has_rules and is_clear else None


def _read_under_its_title(ctx: AnyContext, title: str, cell: str) -> Block:
    """The title may be the cell's label, a heading above it, or a name that the cell repeats."""
    is_repeated = fold(cell).startswith(fold(title))
    block = read_block(ctx.game, cell if is_repeated else f"{title}: {cell}")
    if block.has_rules:
        return block
    ctx.budget.spend(_A_PRINTED_CELL + _A_PRINTED_CHARACTER * len(cell), "entries")
    headed = read_block(ctx.game, f"{title}\n{cell}")
    return headed if headed.actions else block


def _with_its_remark(ctx: AnyContext, entry: Entry, cell: str) -> Block | None:
    """A number as a block, if its bracket sets a value too, as in `19（板甲）`."""
    if entry.kind != "assignment" or not _REMARK.search(fold(cell)):
        return None
    ctx.budget.spend(_A_PRINTED_CELL + _A_PRINTED_CHARACTER * len(cell), "entries")
    block = read_block(ctx.game, f"{entry.name}: {cell}")
    return block if len(block.entries) > 1 else None


def _rows(ctx: AnyContext, text: str, delimiter: str) -> Iterator[Cells]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        yield from _tidied(ctx, enumerate(reader, 1))
    except csv.Error:
        raise Refusal("csv.broken", row=reader.line_num) from None


def _tidied(ctx: AnyContext, rows: Iterable[Cells]) -> Iterator[Cells]:
    """The rows that are not empty, without spare spaces or the empty cells at their ends."""
    for number, row in rows:
        ctx.budget.spend(_A_ROW + len(row) // 3, "entries")
        cells = [" ".join(cell.split()) for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield number, cells


def _number(cell: str) -> str | None:
    """A number as a spreadsheet shows it, such as `$1,200` or `1.200,5`, as it would be typed."""
    found = _NUMBER.fullmatch(cell)
    if not found:
        return None
    sign = found[1]
    digits = found[2].strip()
    if _THOUSANDS.fullmatch(digits):
        return sign + re.sub("[,' ]", "", digits)
    if _DECIMAL_COMMA.fullmatch(digits):
        return sign + re.sub("[.' ]", "", digits).replace(",", ".")
    if _EXPONENT.fullmatch(digits):
        return f"{sign}{Decimal(digits).normalize():f}"
    return sign + digits if _PLAIN.fullmatch(digits) else None


def _printed_number(ctx: AnyContext, title: str, cell: str) -> str | None:
    """The number in a cell such as `13点`, `30尺` or `15（链甲衫）`, as `.st` would read it."""
    if not cell[:1].isdecimal() or not ctx.game.value_id(title):
        return None
    line = without_remarks(ctx, ctx.game.tidy_line(f"{title}={cell}"))
    number = fold(line).partition("=")[2].strip()
    unit = number.lstrip("0123456789")
    is_idle = ctx.game.lexicon.words("idle_ending", "of_any").get(unit)
    return _number(number.removesuffix(unit) if is_idle else number)


def _is_dice(ctx: AnyContext, cell: str) -> bool:
    """True for dice with nothing but numbers and the game's values added: `1d8+0.5*凶猛`."""

    def as_number(name: re.Match[str]) -> str:
        return "1" if ctx.game.value_id(name[0]) else name[0]

    return bool(_DICE.fullmatch(_OPERAND.sub(as_number, fold(plain_formula(ctx, cell)))))


def _entry(ctx: AnyContext, title: str, cell: str) -> Entry:
    if fold(title).startswith("&"):
        return Entry("formula", title[1:], cell)
    if len(cell) > MAX_LENGTH or ctx.game.lexicon.words("note").get(title):
        return Entry("note", title, cell)
    if number := _number(fold(cell)) or _printed_number(ctx, title, cell):
        return Entry("assignment", title, number)
    if _is_dice(ctx, cell):
        return Entry("assignment" if ctx.game.value_id(title) else "formula", title, cell)
    return Entry("note", title, cell)
