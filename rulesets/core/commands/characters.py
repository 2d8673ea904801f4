"""`.nn` and `.pc`: a player's characters, here and at other tables."""

import re
from collections.abc import Iterable
from functools import partial
from typing import Annotated

from grammar.folding import fold
from rulesets.core.content.copies import (
    diverged_copy,
    elsewhere,
    keep,
    newer_copy,
    offer_characters,
    offer_update,
    refill,
    suggest_kept,
)
from rulesets.core.content.seeds import find_seed, offer_seeds, suggest_seeds
from rulesets.core.content.sheet_edits import delete_sheets, rename_sheet
from rulesets.core.content.st_line import shown
from rulesets.core.context import AnyContext
from rulesets.core.language.lexicon import did_you_mean, name_key
from rulesets.core.model.belongings import Copy
from rulesets.core.model.sheet import Sheet, find_name
from rulesets.core.replies.reply import Offer
from rulesets.core.replies.text import Part, Refusal, Text, dot_command, listed, spaced
from rulesets.core.syntax.command import Args, command
from rulesets.core.syntax.slots import Suggestion
from rulesets.core.syntax.text_slots import Rest, TextSlot
from rulesets.core.syntax.who import (
    Own,
    WhoArgs,
    only,
    suggest_names,
    suggest_sheets,
    unknown_sheet,
)

_VALUES_TO_TELL_APART = 4


def _suggest_own(ctx: AnyContext, typed: str) -> Iterable[Suggestion]:
    """The caller's sheets at this table."""
    return suggest_sheets(_owned(ctx), typed)


def _suggest_characters(ctx: AnyContext, typed: str) -> Iterable[Suggestion]:
    """The caller's characters, here and at other tables."""
    names = [each.name for each in _owned(ctx)] + [copy.name for copy in elsewhere(ctx)]
    return suggest_names(names, typed)


class RenameArgs(Args):
    name: Rest
    who: Own[Sheet]


class NameArgs(Args):
    name: Rest


class OwnArgs(Args):
    name: Annotated[str, TextSlot(_suggest_own)]


class ForgetArgs(Args):
    name: Annotated[str, TextSlot(partial(suggest_kept, "snapshot"))]


class SaveArgs(Args):
    name: Annotated[str, TextSlot(_suggest_own)] = ""


class PlayArgs(Args):
    name: Annotated[str, TextSlot(_suggest_characters)]


class LoadArgs(Args):
    name: Annotated[str, TextSlot(partial(suggest_seeds, "pc", "snapshot"))] = ""


def _owned(ctx: AnyContext) -> list[Sheet]:
    return [sheet for sheet in ctx.state.sheets if sheet.owner == ctx.caller.id]


def _named(ctx: AnyContext, name: str) -> Sheet:
    sheet: Sheet | None = ctx.state.named(name.lstrip("@"))
    if not sheet:
        raise unknown_sheet(ctx, name)
    return sheet


def _names_elsewhere(ctx: AnyContext) -> list[str]:
    return list(dict.fromkeys(copy.name for copy in elsewhere(ctx)))


def _name_meant(ctx: AnyContext, typed: str) -> str:
    """The name as typed or, for a number that is nobody's name, that one of `.pc list`."""
    name = typed.lstrip("@")
    number = re.fullmatch(r"([0-9]{1,9})\.?", fold(name))
    names = [sheet.name for sheet in _owned(ctx)] + _names_elsewhere(ctx)
    if not number or find_name(names, name) or ctx.state.named(name):
        return name
    if not 1 <= int(number[1]) <= len(names):
        raise Refusal("pc.no_number", n=int(number[1]))
    return names[int(number[1]) - 1]


@command("character rename", "nn", "pc rename", "pc nn")
def rename(ctx: AnyContext, args: RenameArgs) -> None:
    rename_sheet(ctx, only(args.who), args.name)


@command("character reset", "nn clr$")
def reset_name(ctx: AnyContext, args: WhoArgs) -> None:
    """Names a character after its player again."""
    sheet = only(args.who)
    if not sheet.owner:
        raise Refusal("pc.no_player", who=sheet.name)
    player = ctx.people.name_of(sheet.owner)
    if ctx.state.named(player) is sheet:
        ctx.say("pc.named_already", who=sheet.name)
    else:
        rename_sheet(ctx, sheet, ctx.state.free_name(player))


@command("character new", "pc new")
def new(ctx: AnyContext, args: NameArgs) -> None:
    sheet = ctx.state.seat(ctx.game.sheet(0, " ".join(args.name.split()), ctx.caller.id))
    ctx.say("pc.playing", who=sheet.name)


@command("character play", "pc tag", "pc use", personal=True)
async def play(ctx: AnyContext, args: PlayArgs) -> None:
    """Makes a character the current one, in its latest state, from whichever table has that."""
    name = _name_meant(ctx, args.name)
    sheet = ctx.state.named(name)
    if not sheet or sheet.owner != ctx.caller.id:
        copies = _copies_called(ctx, name)
        if not copies:
            raise Refusal("pc.not_yours", who=_named(ctx, name).name)
        if len(copies) > 1:
            await _offer_namesakes(ctx, copies)
            return
        sheet = _copy_here(ctx, copies[0]) or await _bring(
            ctx, copies[0], _seat_own(ctx, copies[0].name)
        )
    if diverged_copy(ctx, sheet):
        ctx.say("pc.diverged", who=sheet.name)
        offer_update(ctx, sheet)
    elif newer := newer_copy(ctx, sheet):
        await _bring(ctx, newer, sheet)
    ctx.state.playing[ctx.caller.id] = sheet.id
    ctx.say("pc.playing", who=sheet.name)


def _copy_here(ctx: AnyContext, copy: Copy) -> Sheet | None:
    """This table's copy of the same character, whatever it is called here."""
    lineages = ((sheet, ctx.belongings.lineage_of(sheet)) for sheet in _owned(ctx))
    return next((sheet for sheet, here in lineages if here and here.id == copy.lineage), None)


def _copies_called(ctx: AnyContext, name: str) -> list[Copy]:
    """The caller's characters elsewhere that have this name. `name/2` is the second of them."""
    newest = ctx.belongings.newest(ctx.caller.id)
    found = [
        newest[each] for each in sorted(newest) if name_key(newest[each].name) == name_key(name)
    ]
    numbered = re.fullmatch(r"(.+)/([1-9][0-9]?)", name)
    if found or not numbered:
        return found
    place = int(numbered[2])
    return _copies_called(ctx, numbered[1])[place - 1 : place]


async def _offer_namesakes(ctx: AnyContext, copies: list[Copy]) -> None:
    page = ctx.reply.private
    page.menu = True
    page.lines.append(Text("pc.namesakes", who=copies[0].name))
    for place, copy in enumerate(copies, 1):
        sheet, _ = await ctx.belongings.read_copy(copy)
        name = f"{copy.name}/{place}"
        values = [shown(sheet, key) for key in list(sheet.values)[:_VALUES_TO_TELL_APART]]
        page.lines.append(spaced(dot_command(f"pc tag {name}"), listed(values)))
        page.offers.append(Offer(name, f"pc tag {name}", "menu"))


async def _bring(ctx: AnyContext, copy: Copy, sheet: Sheet) -> Sheet:
    """Makes the sheet the same as a copy elsewhere, and returns it."""
    source, lineage = await ctx.belongings.read_copy(copy)
    if not ctx.state.named(source.name):
        sheet.name = source.name
    refill(ctx, sheet, source)
    ctx.state.lineages[sheet.id] = lineage
    ctx.say("pc.brought", who=sheet.name)
    return sheet


def _seat_own(ctx: AnyContext, name: str) -> Sheet:
    sheet: Sheet = ctx.state.seat(ctx.game.sheet(0, ctx.state.free_name(name), ctx.caller.id))
    return sheet


def _require_own(ctx: AnyContext, sheets: list[Sheet]) -> Sheet:
    sheet = only(sheets)
    if sheet.owner != ctx.caller.id:
        raise Refusal("pc.not_yours", who=sheet.name)
    if ctx.seats.is_lent(sheet):
        raise Refusal("pc.none")
    return sheet


@command("character update", "pc update")
async def update(ctx: AnyContext, args: WhoArgs) -> None:
    """Takes the latest copy elsewhere that has changes which this one lacks."""
    sheet = _require_own(ctx, args.who)
    copy = newer_copy(ctx, sheet) or diverged_copy(ctx, sheet)
    if not copy:
        raise Refusal("pc.latest", who=sheet.name)
    await _bring(ctx, copy, sheet)


@command("character save", "pc save", personal=True)
def save(ctx: AnyContext, args: SaveArgs) -> None:
    """Keeps a snapshot of the current character, or of another of the caller's."""
    sheets = [_named(ctx, args.name) if args.name else ctx.seats.sheet_or_lend(ctx.caller.id)]
    sheet = _require_own(ctx, sheets)
    key = "pc.saved_over" if keep(ctx, "snapshot", sheet) else "pc.saved"
    ctx.say(key, who=sheet.name, command=dot_command(f"pc load {sheet.name}"))


@command("character forget", "pc forget", personal=True)
def forget(ctx: AnyContext, args: ForgetArgs) -> None:
    names = ctx.belongings.names.get("snapshot", [])
    name = find_name(names, args.name)
    if not name:
        raise Refusal("pc.no_snapshot", name=args.name, hint=did_you_mean(args.name, names))
    ctx.belongings.discard("snapshot", name)
    ctx.say("pc.deleted", names=Text("pc.snapshot", who=name))


@command("character list", "pc list", "pc$", "nn$", personal=True)
def list_(ctx: AnyContext, args: Args) -> None:
    current = ctx.state.sheet_of(ctx.caller.id)
    names = [Text("pc.current", who=s.name) if s is current else s.name for s in _owned(ctx)]
    others = _names_elsewhere(ctx)
    if names or not others:
        ctx.say("pc.list" if names else "pc.none", names=_numbered(names, 1))
    if others:
        ctx.say("pc.elsewhere", names=_numbered(others, len(names) + 1))
        offer_characters(ctx)


def _numbered(names: Iterable[Part], first: int) -> Part:
    return listed(Text("pc.numbered", n=n, who=name) for n, name in enumerate(names, first))


@command("character delete", "pc del", personal=True)
def delete(ctx: AnyContext, args: OwnArgs) -> None:
    name = _name_meant(ctx, args.name)
    is_by_number = name != args.name.lstrip("@")
    if is_by_number and all(sheet.name != name for sheet in _owned(ctx)):
        raise Refusal("pc.not_here", who=name)
    sheet = _named(ctx, name)
    ctx.rights.require_control(sheet)
    ctx.say("pc.deleted", names=sheet.name)
    delete_sheets(ctx, [sheet])


@command("character load", "pc load", personal=True)
async def load(ctx: AnyContext, args: LoadArgs) -> None:
    """Returns a character to the caller's snapshot of it, or else takes a ready-made one."""
    if not args.name:
        offer_seeds(ctx, "pc", "snapshot")
        return
    if snapshot := await ctx.belongings.read_kept("snapshot", args.name):
        here = ctx.state.named(snapshot.name)
        sheet = here if here and here.owner == ctx.caller.id else _seat_own(ctx, snapshot.name)
        refill(ctx, sheet, snapshot)
        ctx.say("pc.restored", who=sheet.name)
    else:
        seed = find_seed(ctx, "pc", args.name)
        sheet = _seat_own(ctx, seed.name(ctx))
        seed.run(ctx, sheet.ref)
    ctx.state.playing[ctx.caller.id] = sheet.id
    ctx.say("pc.playing", who=sheet.name)
