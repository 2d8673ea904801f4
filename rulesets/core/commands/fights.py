"""The commands of a fight that read the same in every game: `.init`, `.next` and `.round`."""

import re
from typing import Annotated

from grammar.nodes import Options
from rulesets.core.combat.board import show_board
from rulesets.core.combat.fights import pin_turn, reorder, roll_initiative, say_order
from rulesets.core.combat.turns import announce_turn, resume
from rulesets.core.context import AnyContext
from rulesets.core.model.sheet import Sheet
from rulesets.core.replies.text import Mistyped, Refusal
from rulesets.core.syntax.command import Access, Args, command
from rulesets.core.syntax.initiative_line import read_entrants
from rulesets.core.syntax.text_slots import Rest
from rulesets.core.syntax.who import WhoSlot, sheets_called, unknown_sheet

Fighters = Annotated[list[Sheet], WhoSlot(own=False, anyone=True, bare=True)]


class LeaveArgs(Args):
    who: Fighters


class PlaceArgs(Args):
    formula: Rest


@command("board", "init", "init list", "combat$", "board")
def board(ctx: AnyContext, args: Args) -> None:
    show_board(ctx)


@command("next", "next", "init end", "init ed")
def next_turn(ctx: AnyContext, args: Args) -> None:
    if not ctx.game.board(ctx):
        raise Refusal("fight.none")
    if ctx.rights.is_host:
        ctx.game.next_turn(ctx)
    else:
        ctx.game.end_own_turn(ctx, ctx.seats.sheet_or_lend(ctx.caller.id))


@command("round", "round", access=Access.HOST)
def end_round(ctx: AnyContext, args: Args) -> None:
    ctx.game.end_round(ctx)


@command("combat place", "init set", access=Access.HOST)
def place(ctx: AnyContext, args: PlaceArgs) -> None:
    if ctx.game.turns.phases:
        raise Refusal("absent.ri")
    pin_turn(ctx)
    rolls = []
    for entrant in read_entrants(ctx, [], re.sub("[@＠]", " ", args.formula)):
        if not entrant.name or isinstance(entrant.roll, Options):
            raise Mistyped("order.name_and_number")
        sheets = sheets_called(ctx, entrant.name)
        if not sheets:
            raise unknown_sheet(ctx, entrant.name)
        rolls += [(sheet, entrant.roll) for sheet in _in_the_fight(ctx, sheets)]
    roll_initiative(ctx, rolls)
    turn_moved = reorder(ctx)
    say_order(ctx)
    if turn_moved:
        announce_turn(ctx)


@command("combat leave", "combat leave", "init del", access=Access.HOST)
def leave(ctx: AnyContext, args: LeaveArgs) -> None:
    if not args.who:
        raise Mistyped("args.one_sheet")
    sheets = _in_the_fight(ctx, args.who)
    pin_turn(ctx)
    for sheet in sheets:
        ctx.say("fight.left", who=sheet.name)
        ctx.game.leave_fight(ctx, sheet)
    resume(ctx)


def _in_the_fight(ctx: AnyContext, named: list[Sheet]) -> list[Sheet]:
    """Those of the named who are in the fight. Refuses if none is."""
    ctx.game.turns.check_may_fight(ctx.state)
    sheets = [sheet for sheet in named if sheet.id in ctx.state.fighters]
    if not sheets:
        raise Refusal("fight.not_in", who=named[0].name)
    return sheets


@command("combat end", "combat end", "init clr", access=Access.HOST)
def end_fight(ctx: AnyContext, args: Args) -> None:
    ctx.game.turns.check_may_fight(ctx.state)
    if not ctx.state.fighters:
        raise Refusal("fight.none")
    ctx.say("fight.over", n=ctx.state.round)
    ctx.game.end_fight(ctx)
