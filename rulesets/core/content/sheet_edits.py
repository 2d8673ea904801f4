"""Changes to a sheet as a whole: filling, replacing and deleting it."""

from contextlib import suppress

from grammar.sheet_line import Entry, split_owner
from rulesets.core.combat.turns import resume
from rulesets.core.content.card_bonuses import without_mentioned_bonuses
from rulesets.core.content.change_reasons import split_reason
from rulesets.core.content.entry_costs import plan_entries, plan_line
from rulesets.core.content.guard_notes import take_guards
from rulesets.core.content.st_entries import knows, read_entries
from rulesets.core.content.st_line import Edit
from rulesets.core.content.worded_changes import as_meant
from rulesets.core.context import AnyContext
from rulesets.core.model.sheet import Sheet, SheetT, find_name
from rulesets.core.replies.text import Mistyped, Refusal, Text
from rulesets.core.rolls.last_roll import close_rolls
from rulesets.core.syntax.who import acting_sheet, off_stage, only

_PARSING_AN_ENTRY = 25
"""Steps of work."""


def apply_line(ctx: AnyContext, sheets: list[Sheet], line: str) -> None:
    """Applies an `.st` line to each sheet or, if it starts with `name-`, to the sheet so named."""
    line = _without_title(ctx, sheets[0], line)
    line, reason = split_reason(ctx, sheets[0], line)
    owner, text = split_owner(line, lambda name: knows(ctx, sheets[0], name))
    for sheet, entries in entries_for_each(ctx, _sheets_meant(ctx, sheets, owner), text):
        if not entries:
            raise Mistyped("args.missing", what=Text("option.values"))
        meant = as_meant(ctx, sheet, entries, text)
        if not owner:
            _take_the_cards_name(ctx, sheet, meant)
        edit_sheet(ctx, _changed_sheet(ctx, sheet, meant), meant)
    if reason:
        ctx.say("st.reason", reason=reason)


def edit_sheet(ctx: AnyContext, sheet: Sheet, entries: list[Entry]) -> None:
    """Applies typed entries, of which a list of resistances or the like becomes a trait."""
    entries = without_mentioned_bonuses(ctx, sheet, entries)
    Edit(ctx, sheet).apply(take_guards(ctx, sheet, entries))


def _take_the_cards_name(ctx: AnyContext, sheet: Sheet, entries: list[Entry]) -> None:
    """`姓名:陈默` names a character who still goes by their player's name, if that name is free."""
    labels = ctx.game.lexicon.words("own_name")
    name = next((e.text for e in entries if e.kind == "note" and labels.get(e.name)), "")
    is_unnamed = sheet.owner and sheet.name == ctx.people.name_of(sheet.owner)
    if name and name != sheet.name and (is_unnamed or ctx.seats.is_lent(sheet)):
        with suppress(Refusal):
            rename_sheet(ctx, sheet, name)


def entries_for_each(
    ctx: AnyContext, sheets: list[SheetT], text: str
) -> list[tuple[SheetT, list[Entry]]]:
    """Each sheet with the line as it reads it. Refuses if they are too much to apply."""
    read = []
    for sheet in sheets:
        plan_line(ctx, text)
        entries = read_entries(ctx, sheet, text)
        ctx.budget.spend(_PARSING_AN_ENTRY * len(entries), "entries")
        plan_entries(ctx, [sheet], entries)
        read.append((sheet, entries))
    return read


def _changed_sheet(ctx: AnyContext, sheet: Sheet, entries: list[Entry]) -> Sheet:
    """Changes alone make no character for a GM: they are for the NPC whose turn it is."""
    is_new = sheet.owner == ctx.caller.id and ctx.seats.is_lent(sheet)
    if not (is_new and ctx.rights.is_gm and all(entry.kind == "change" for entry in entries)):
        return sheet
    ctx.seats.take_back_blanks()
    acting: Sheet = acting_sheet(ctx)
    return acting


def apply_entries(
    ctx: AnyContext, sheets: list[Sheet], owner: str | None, entries: list[Entry]
) -> None:
    """`apply_line` for a line that has been read."""
    plan_entries(ctx, sheets, entries)
    for sheet in _sheets_meant(ctx, sheets, owner):
        edit_sheet(ctx, sheet, entries)


def _sheets_meant(ctx: AnyContext, sheets: list[Sheet], owner: str | None) -> list[Sheet]:
    return [sheet_called(ctx, only(sheets), owner)] if owner else sheets


def _without_title(ctx: AnyContext, sheet: Sheet, line: str) -> str:
    """A copy of `.st show` without its first line, which has the name and the conditions."""
    title, _, rest = line.partition("\n")
    heading = rest.partition(" ")[0].strip("*")
    is_title = f"{title.replace('**', '')} ".startswith(f"{sheet.name} ")
    return rest if is_title and ctx.game.lexicon.words("part").get(heading) else line


def sheet_called(ctx: AnyContext, current: Sheet, name: str) -> Sheet:
    """The sheet of that name, made for `current`'s player if there is none.

    It becomes that player's current sheet. Somebody else's sheet does not, and is refused unless
    the caller controls it.
    """
    sheet: Sheet | None = ctx.state.named(name) or next(iter(off_stage(ctx, name)), None)
    if sheet and sheet.owner != current.owner:
        ctx.rights.require_control(sheet)
        return sheet
    if (not sheet or sheet is current) and ctx.seats.is_lent(current):
        ctx.state.check_name(name, current)
        current.name = name
        sheet = current
    sheet = sheet or ctx.state.seat(ctx.game.sheet(0, name, current.owner))
    ctx.seats.keep(sheet)
    if sheet.owner:
        ctx.state.playing[sheet.owner] = sheet.id
    return sheet


def replace_sheet(ctx: AnyContext, sheet: Sheet, new: Sheet) -> None:
    """Gives a sheet other contents. It leaves whatever fight or chase it was in."""
    ctx.state.places.pop(sheet.id, None)  # Otherwise leaving would delete a stand-in.
    ctx.game.leave(ctx, sheet)
    resume(ctx)
    close_rolls(ctx, [sheet])
    for field in set(sheet.__struct_fields__) - set(sheet.OF_THE_TABLE):
        setattr(sheet, field, getattr(new, field))


def delete_sheets(ctx: AnyContext, sheets: list[Sheet]) -> None:
    """Takes the sheets off the table, and out of any fight."""
    for sheet in sheets:
        ctx.game.leave(ctx, sheet)
        ctx.state.dismiss(sheet)
        ctx.recent.note_former_name(sheet.owner, sheet.name)
    resume(ctx)


def rename_sheet(ctx: AnyContext, sheet: Sheet, typed: str) -> None:
    """Gives the sheet a new name, and reports it. Refuses one that is malformed or taken."""
    name = " ".join(typed.split())
    ctx.state.check_name(name, sheet)
    ctx.say("pc.renamed", old=sheet.name, new=name)
    if not sheet.npc and find_name([npc.name for npc in ctx.state.backstage], name):
        ctx.reply.for_gms.lines.append(Text("stage.namesake", who=name))
    ctx.recent.note_former_name(sheet.owner, sheet.name)
    sheet.name = name
    sheet.alias = ""
    ctx.seats.keep(sheet)
