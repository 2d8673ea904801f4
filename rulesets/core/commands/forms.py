"""`.st edit` and `.npc edit`: a sheet in a form, to paste into or to correct."""

from typing import Annotated

from grammar.sheet_line import Entry, split_owner
from rulesets.core.content.npcs import any_npcs_called, create_npcs, fill_npcs, say_prepared
from rulesets.core.content.sheet_edits import edit_sheet, rename_sheet
from rulesets.core.content.st_entries import knows, read_entries
from rulesets.core.content.st_spelling import st_entries, without_st
from rulesets.core.content.stat_blocks.block import Block
from rulesets.core.content.stat_blocks.filling import fill_from_block
from rulesets.core.content.stat_blocks.layout import split_title
from rulesets.core.content.stat_blocks.reading import printed_block
from rulesets.core.context import AnyContext
from rulesets.core.language.lexicon import name_key
from rulesets.core.model.sheet import Sheet, find_name
from rulesets.core.replies.reply import Blank, Questions
from rulesets.core.replies.text import Text, listed
from rulesets.core.syntax.command import Access, Args, command
from rulesets.core.syntax.npc_slots import suggest_npcs
from rulesets.core.syntax.text_slots import TextSlot
from rulesets.core.syntax.who import WhoArgs, only


class NpcArgs(Args):
    name: Annotated[str, TextSlot(suggest_npcs)] = ""


@command("sheet edit", "st edit")
def edit(ctx: AnyContext, args: WhoArgs) -> None:
    _edit(ctx, only(args.who))


@command("npc edit", "npc edit", access=Access.GM, backstage=True)
def edit_npc(ctx: AnyContext, args: NpcArgs) -> None:
    """Edits an NPC's sheet or, with no name, takes a new one's and leaves it off stage."""
    if args.name:
        sheet = only(any_npcs_called(ctx, args.name))
        _edit(ctx, sheet)
    elif not ctx.answers:
        blanks = [Blank("name"), Blank("values", long=True)]
        ctx.reply.open_form(Questions(Text("form.npc"), "npc edit", blanks))
    else:
        name, text = _new_npc(ctx)
        sheets = create_npcs(ctx, name, 0, off_stage=True)
        say_prepared(ctx, sheets)
        fill_npcs(ctx, sheets, text)


def _new_npc(ctx: AnyContext) -> tuple[str, str]:
    """The name and the values in the form. With no name, a stat block's first line is that."""
    name = ctx.answers["name"].after
    values = ctx.answers["values"].after
    title, rest = split_title(ctx.game, values)
    if printed_block(ctx.game, values):
        return (name, values) if name else (title, rest)
    pasted_name, text = _pasted(ctx, None)
    return name or pasted_name or "", text


def _edit(ctx: AnyContext, sheet: Sheet) -> None:
    """Opens the form for a sheet, or applies it when it comes back."""
    if not ctx.answers:
        values = "\n".join(st_entries(ctx, sheet))
        blanks = [Blank("name", sheet.name), Blank("values", values, long=True)]
        who = ctx.seats.ref(sheet)
        ctx.reply.open_form(Questions(Text("form.sheet", who=sheet.name), f"st edit {who}", blanks))
        return
    name = ctx.answers["name"]
    pasted_name, text = _pasted(ctx, sheet)
    renamed = name.after if name.after != name.before else pasted_name
    if renamed and renamed != sheet.name:
        rename_sheet(ctx, sheet, renamed)
    if block := _pasted_block(ctx, sheet):
        fill_from_block(ctx, [sheet], block)
    else:
        before = read_entries(ctx, sheet, ctx.answers["values"].before)
        _revise(ctx, sheet, before, read_entries(ctx, sheet, text))
    if not ctx.reply.public.lines and not ctx.reply.private.lines:
        ctx.reply.private.lines.append(Text("form.unchanged"))


def _pasted_block(ctx: AnyContext, sheet: Sheet) -> Block | None:
    """The stat block among the lines that were added to an NPC's form, if there is one."""
    values = ctx.answers["values"]
    shown = set(values.before.splitlines())
    added = [line for line in values.after.splitlines() if line not in shown]
    return printed_block(ctx.game, "\n".join(added)) if sheet.npc else None


def _pasted(ctx: AnyContext, sheet: Sheet | None) -> tuple[str | None, str]:
    """The name that the form's values begin with, if any, and their entries."""
    text = without_st(ctx.answers["values"].after)
    return split_owner(text, lambda word: knows(ctx, sheet, word))


def _revise(ctx: AnyContext, sheet: Sheet, before: list[Entry], after: list[Entry]) -> None:
    """Applies only what was changed in the form, so what play has changed meanwhile stands."""

    def key(entry: Entry) -> str:
        return ctx.names.value_key(sheet, entry.name) or name_key(entry.name)

    changed = [entry for entry in after if entry not in before]
    # A value that stays as it is keeps its maximum.
    maxima = {sheet.stat(key(entry)).maximum for entry in after if entry in before}
    kept = set(map(key, after)) | maxima
    removed = [entry for entry in before if key(entry) not in kept]
    for entry in removed:
        sheet.values.pop(key(entry), None)
        sheet.formulas.pop(find_name(sheet.formulas, entry.name) or "", None)
        sheet.notes.pop(find_name(sheet.notes, entry.name) or "", None)
    if removed:
        ctx.reply.say_of(sheet, "st.deleted", names=listed(entry.name for entry in removed))
    edit_sheet(ctx, sheet, changed)
