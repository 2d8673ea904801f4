"""`.st export` and `.st import`: a sheet as a file."""

from copy import deepcopy

import msgspec
from msgspec import Raw
from msgspec.structs import replace

from rulesets.core.combat.afflictions import tellable
from rulesets.core.content.excel_cards import read_card
from rulesets.core.content.exports import file_name, json_of
from rulesets.core.content.import_checks import check_sheet
from rulesets.core.content.sheet_edits import apply_entries, apply_line, replace_sheet, sheet_called
from rulesets.core.content.st_spelling import st_line, without_st
from rulesets.core.content.workbooks import read_workbook
from rulesets.core.context import AnyContext, Upload
from rulesets.core.model.sheet import Sheet
from rulesets.core.model.stored import Stored, to_json
from rulesets.core.replies.reply import File
from rulesets.core.replies.text import Paste, Refusal, Text
from rulesets.core.syntax.command import Args, command
from rulesets.core.syntax.uploads import AttachedWorkbook, check_small, is_workbook, text_of
from rulesets.core.syntax.who import Own, WhoArgs, only

FORMAT = "taverndice-sheet"
VERSION = 1


class Exported(Stored):
    """The JSON file of one sheet."""

    format: str
    version: int
    game: str
    sheet: Raw


class ImportArgs(Args):
    file: AttachedWorkbook
    who: Own[Sheet]


@command("sheet export", "st export")
def export(ctx: AnyContext, args: WhoArgs) -> None:
    """What came from a private room is only in a second file, which the caller alone gets."""
    sheet = only(args.who)
    page = ctx.reply.page_about(sheet)
    plain = sheet.plain()
    if plain.values or plain.formulas or plain.notes:
        page.lines.append(Paste(st_line(ctx, plain), sheet.name, file_name(sheet.name, ".txt")))
    else:
        page.lines.append(Text("st.no_line", who=sheet.name))
    if sheet.own_traits or sheet.actions:
        page.lines.append(Text("st.only_in_file"))
    known = sheet.conditions if sheet.npc else tellable(ctx, sheet, sheet.conditions)
    page.files.append(_file_of(ctx, replace(sheet, conditions=known)))
    if known != sheet.conditions:
        ctx.reply.private.lines.append(Text("st.whole_copy", who=sheet.name))
        ctx.reply.private.files.append(_file_of(ctx, sheet, ".private.json"))


def _file_of(ctx: AnyContext, original: Sheet, ending: str = ".json") -> File:
    sheet = deepcopy(original)
    sheet.leave_table()
    sheet.id = 0
    sheet.owner = None
    document = Exported(FORMAT, VERSION, ctx.game.id, Raw(to_json(sheet)))
    content = msgspec.json.format(msgspec.json.encode(document))
    return File(file_name(sheet.name, ending), content)


@command("sheet import", "st import")
def import_(ctx: AnyContext, args: ImportArgs) -> None:
    """Takes an Excel card, an exported sheet, or a text file with an `.st` line."""
    if not is_workbook(args.file) and not _is_json(args.file):
        check_small(args.file)
    ctx.reply.slow_work = lambda: _import_file(ctx, args.who, args.file)


def _import_file(ctx: AnyContext, sheets: list[Sheet], file: Upload) -> None:
    if is_workbook(file):
        card = read_card(ctx, read_workbook(file, ctx.budget))
        apply_entries(ctx, sheets, card.name, card.entries)
    elif _is_json(file):
        ctx.budget.spend(file.size // 40 + 2 * file.data.count(b","), "entries")
        _take_over(ctx, only(sheets), _read(ctx, file))
    else:
        text = text_of(file)
        ctx.budget.spend(len(text) // 4, "text")
        apply_line(ctx, sheets, without_st(text))


def _is_json(file: Upload) -> bool:
    return file.name.lower().endswith(".json") or json_of(file).lstrip().startswith(b"{")


def _take_over(ctx: AnyContext, sheet: Sheet, imported: Sheet) -> None:
    other = ctx.state.named(imported.name)
    if not sheet.npc and (not other or other.owner == sheet.owner):
        sheet = sheet_called(ctx, sheet, imported.name)
    replace_sheet(ctx, sheet, imported)
    ctx.reply.say_of(sheet, "st.imported", n=len(sheet.values))
    ctx.game.settle(ctx, sheet)


def _read(ctx: AnyContext, file: Upload) -> Sheet:
    try:
        document = msgspec.json.decode(json_of(file), type=Exported)
        if document.format != FORMAT or document.version > VERSION:
            raise Refusal("file.newer")
        if document.game != ctx.game.id:
            raise Refusal("st.other_game", other=document.game)
        sheet: Sheet = msgspec.json.decode(document.sheet, type=ctx.game.sheet)
    except UnicodeDecodeError:
        raise Refusal("file.not_utf8") from None
    except (msgspec.DecodeError, RecursionError) as error:
        raise Refusal("file.not_a_sheet", cause=str(error)) from None
    sheet.leave_table()
    check_sheet(ctx.game.lexicon, sheet, ctx.work.by_chance)
    return sheet
