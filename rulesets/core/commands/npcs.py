"""`.npc`: the GM's characters. Their numbers go to the GM alone."""

from functools import partial
from typing import Annotated

from msgspec.structs import replace

from grammar.errors import NotationError
from rulesets.core.combat.afflictions import describe_all
from rulesets.core.combat.board import health_of
from rulesets.core.content.copies import keep, suggest_kept
from rulesets.core.content.entry_costs import plan_block, plan_entries
from rulesets.core.content.npcs import (
    AddArgs,
    any_npcs_called,
    create_npcs,
    fill_npcs,
    load_npcs,
    namesake,
    say_added,
)
from rulesets.core.content.seeds import offer_seeds, suggest_seeds
from rulesets.core.content.sheet_edits import delete_sheets
from rulesets.core.content.spreadsheet import Row, read_rows, read_tabs
from rulesets.core.content.st_line import Edit
from rulesets.core.content.stat_blocks.filling import add_definitions
from rulesets.core.content.workbooks import read_workbook
from rulesets.core.context import AnyContext, Upload, explain
from rulesets.core.language.lexicon import did_you_mean, name_key
from rulesets.core.model.sheet import Sheet, find_name
from rulesets.core.replies.text import Mistyped, Part, Refusal, Text, listed, spaced
from rulesets.core.syntax.command import Access, Args, command
from rulesets.core.syntax.npc_slots import NameSlot as NameSlot  # A released path.
from rulesets.core.syntax.npc_slots import NpcsArgs, suggest_npcs
from rulesets.core.syntax.slots import Repeat
from rulesets.core.syntax.text_slots import TextSlot
from rulesets.core.syntax.uploads import AttachedWorkbook, check_small, is_workbook, text_of


class DeleteArgs(Args):
    name: Annotated[str, TextSlot(suggest_npcs)]


class ForgetArgs(Args):
    name: Annotated[str, TextSlot(partial(suggest_kept, "npc"))]


class ImportArgs(Args):
    file: AttachedWorkbook


class LoadArgs(Args):
    count: Repeat = 0
    name: Annotated[str, TextSlot(partial(suggest_seeds, "npc", "npc"))] = ""


@command("npc add", "npc", "npc new", "npc add", access=Access.GM)
def add(ctx: AnyContext, args: AddArgs) -> None:
    """Adds NPCs or, given values for one that exists, changes it."""
    if not args.values and ctx.game.lexicon.words("verb", "clr", "show").get(args.name):
        raise Mistyped("args.unexpected", text=args.name)
    known = [] if args.count else namesake(ctx, args.name)
    if known and args.values:
        sheets = known
    elif known and ctx.reply.unannounced:
        raise Refusal("stage.absent", who=known[0].name)
    else:
        sheets = create_npcs(ctx, args.name, args.count)
        say_added(ctx, sheets)
    fill_npcs(ctx, sheets, args.values)


@command("npc list", "npc list", "npc$", access=Access.GM)
def list_(ctx: AnyContext, args: Args) -> None:
    page = ctx.reply.private
    page.lines += [_summary(ctx, sheet) for sheet in ctx.state.sheets if sheet.npc]
    if ctx.state.backstage:
        page.lines.append(Text("stage.heading"))
        page.lines += [_summary(ctx, sheet) for sheet in ctx.state.backstage]
    if not page.lines:
        page.lines.append(Text("npc.none"))


def _summary(ctx: AnyContext, sheet: Sheet) -> Part:
    numbers = spaced(health_of(sheet, exact=True), ctx.game.gm_line(sheet))
    side = "" if ctx.state.is_foe(sheet) else Text("stage.ally_mark")
    values = spaced(numbers, side, listed(describe_all(ctx, sheet)))
    return sheet.secret(Text("st.shown", who=sheet.name, values=values))


@command("npc delete", "npc del", access=Access.GM)
def delete(ctx: AnyContext, args: DeleteArgs) -> None:
    sheets = any_npcs_called(ctx, args.name)
    ctx.say("pc.deleted", names=listed(sheet.name for sheet in sheets))
    delete_sheets(ctx, sheets)


@command("npc import", "npc import", access=Access.GM)
def import_(ctx: AnyContext, args: ImportArgs) -> None:
    if not is_workbook(args.file):
        check_small(args.file)
    ctx.reply.slow_work = lambda: _import_list(ctx, args.file)


def _import_list(ctx: AnyContext, file: Upload) -> None:
    if is_workbook(file):
        rows = read_tabs(ctx, read_workbook(file, ctx.budget))
    else:
        rows = read_rows(ctx, text_of(file))
    blank = ctx.game.sheet(0, "", None)
    for row in rows:
        plan_entries(ctx, [blank], row.entries)
        plan_block(ctx, [blank], row.printed)
    say_added(ctx, [_add_row(ctx, row) for row in rows])
    if notice := ctx.game.list_notice([entry for row in rows for entry in row.entries]):
        ctx.reply.private.lines.append(notice)


def _add_row(ctx: AnyContext, row: Row) -> Sheet:
    try:
        [sheet] = create_npcs(ctx, row.name, 0)
        Edit(ctx, sheet).apply(row.entries)
        add_definitions(ctx, [sheet], row.printed)
    except (Refusal, NotationError) as error:
        refusal = Refusal("csv.row", row=row.number, cause=explain(error))
        if row.tab:
            refusal = Refusal("workbook.tab", tab=row.tab, cause=refusal.text)
        raise refusal from None
    return sheet


@command("npc load", "npc load", access=Access.GM, personal=True)
async def load(ctx: AnyContext, args: LoadArgs) -> None:
    if not args.name:
        offer_seeds(ctx, "npc", "npc")
        return
    sheets = await load_npcs(ctx, args.name, args.count)
    say_added(ctx, sheets)


@command("npc save", "npc save", access=Access.GM, personal=True)
def save(ctx: AnyContext, args: NpcsArgs) -> None:
    """Keeps each as it is now. A numbered group's name keeps its first, under that name."""
    sheets = any_npcs_called(ctx, args.name)
    if name_key(sheets[0].name.rstrip("0123456789")) == name_key(args.name):
        sheets = [replace(sheets[0], name=args.name)]
    for sheet in sheets:
        key = "kept.replaced" if keep(ctx, "npc", sheet) else "kept.saved"
        ctx.reply.private.lines.append(Text(key, names=sheet.name))
    if any(map(_is_worn, sheets)):
        ctx.reply.private.lines.append(Text("kept.as_it_is"))


def _is_worn(sheet: Sheet) -> bool:
    now, most = sheet.health() or (0, 0)
    return now < most or bool(sheet.conditions) or any(a.used for a in sheet.actions.values())


@command("npc forget", "npc forget", access=Access.GM, backstage=True, personal=True)
def forget(ctx: AnyContext, args: ForgetArgs) -> None:
    names = ctx.belongings.names.get("npc", [])
    name = find_name(names, args.name)
    if not name:
        raise Refusal("kept.unknown", name=args.name, hint=did_you_mean(args.name, names))
    ctx.belongings.discard("npc", name)
    ctx.say("kept.forgotten", names=name)
