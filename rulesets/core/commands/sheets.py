"""`.st`: setting, changing, showing and deleting a sheet's values."""

from grammar.errors import whole
from rulesets.core.content.sheet_edits import apply_line, replace_sheet
from rulesets.core.content.sheet_view import show_from, show_sheet
from rulesets.core.content.st_line import shown
from rulesets.core.content.st_spelling import note_entry
from rulesets.core.content.value_slots import Entries, ValueNames
from rulesets.core.content.value_slots import suggest_values as suggest_values  # A released path.
from rulesets.core.context import AnyContext
from rulesets.core.model.sheet import Sheet, find_name
from rulesets.core.replies.text import Mistyped, Part, listed
from rulesets.core.syntax.command import Args, command
from rulesets.core.syntax.lookalikes import refuse_commands_within
from rulesets.core.syntax.who import Own, Who, WhoArgs


class SetArgs(Args):
    values: Entries
    who: Own[Sheet]


class ShowArgs(Args, kw_only=True):
    name: ValueNames = ""
    who: Who[Sheet]


class DeleteArgs(Args):
    name: ValueNames
    who: Who[Sheet]


@command("sheet set", "st")
def set_values(ctx: AnyContext, args: SetArgs) -> None:
    refuse_commands_within(ctx, args.values, but="st")
    apply_line(ctx, args.who, args.values)


@command("sheet show", "st show", "st list", "st$")
def show(ctx: AnyContext, args: ShowArgs) -> None:
    for sheet in args.who:
        if args.name.isdecimal():
            show_from(ctx, sheet, whole(args.name))
        elif args.name:
            entries = [
                _entry_text(ctx, sheet, *_locate(ctx, sheet, n))
                for n in _split_names(ctx, sheet, args.name)
            ]
            ctx.reply.say_of(sheet, "st.shown", values=listed(entries))
        else:
            show_sheet(ctx, sheet)


def _entry_text(ctx: AnyContext, sheet: Sheet, place: str, key: str) -> Part:
    if place == "formulas":
        return f"&{key}={sheet.all_formulas()[key]}"
    return note_entry(ctx, sheet, key) if place == "notes" else shown(sheet, key)


def _split_names(ctx: AnyContext, sheet: Sheet, text: str) -> list[str]:
    if ctx.names.value_key(sheet, text) or find_name(sheet.notes, text):
        return [text]
    return text.replace("，", " ").replace("、", " ").replace(",", " ").split()


def _locate(ctx: AnyContext, sheet: Sheet, name: str) -> tuple[str, str]:
    """Which of the sheet's parts has the name, and under what key."""
    if key := ctx.names.formula_key(sheet, name.lstrip("&＆")):
        return "formulas", key
    if key := ctx.names.value_key(sheet, name):
        return "values", key
    if key := find_name(sheet.notes, name):
        return "notes", key
    raise Mistyped("st.unknown", name=name, hint=ctx.names.near_values(sheet, name))


@command("sheet delete", "st del")
def delete(ctx: AnyContext, args: DeleteArgs) -> None:
    for sheet in args.who:
        names = []
        for name in _split_names(ctx, sheet, args.name):
            place, key = _locate(ctx, sheet, name)
            names.append(sheet.label(key))
            if getattr(sheet, place).pop(key, None) is None:
                raise Mistyped("st.not_set", who=sheet.name, name=name)
        ctx.reply.say_of(sheet, "st.deleted", names=listed(names))
        ctx.game.settle(ctx, sheet)


@command("sheet clear", "st clr")
def clear(ctx: AnyContext, args: WhoArgs) -> None:
    for sheet in args.who:
        replace_sheet(ctx, sheet, ctx.game.sheet(sheet.id, sheet.name, sheet.owner))
        ctx.say("st.cleared", who=sheet.name)
