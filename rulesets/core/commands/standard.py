"""The commands that a game gets as its own, unless it declares one of the same name."""

from typing import Annotated

from grammar.nodes import Node, Options
from rulesets.core.combat.effects import roll_and_apply
from rulesets.core.combat.fights import join_fight, pin_turn, reorder, roll_initiative, start_fight
from rulesets.core.combat.guards import refuse_an_unclear_type
from rulesets.core.combat.turns import announce_turn
from rulesets.core.context import AnyContext
from rulesets.core.game import AnyGame
from rulesets.core.model.effects import Damage, Healing
from rulesets.core.model.sheet import Sheet
from rulesets.core.model.state import Place
from rulesets.core.replies.text import Mistyped, Refusal, Text
from rulesets.core.rolls.check import AnyCheck
from rulesets.core.syntax.bare_names import sheet_with_part
from rulesets.core.syntax.command import Access, Args, Command, command
from rulesets.core.syntax.formula_slots import Formula
from rulesets.core.syntax.initiative_line import Entrant, read_entrants
from rulesets.core.syntax.shapes import SHAPES
from rulesets.core.syntax.slots import Flag
from rulesets.core.syntax.text_slots import Reason, ReasonSlot, TextSlot
from rulesets.core.syntax.who import (
    Helped,
    Named,
    Who,
    WhoSlot,
    acting_sheet,
    off_stage,
    sheets_called,
    unknown_sheet,
)


class DamageArgs(Args, kw_only=True):
    amount: Formula
    half: Flag = False
    reason: Annotated[str, ReasonSlot(keeps_quotes=True)] = ""
    who: Who[Sheet]


class HealArgs(Args, kw_only=True):
    amount: Formula
    reason: Reason = ""
    who: Helped[Sheet]


class StartArgs(Args):
    who: Annotated[list[Sheet], WhoSlot(own=False, bare=True)]


class InitiativeArgs(Args, kw_only=True):
    formula: Annotated[
        str, TextSlot(opens=lambda line: line.peek(SHAPES.die_mark), continues=SHAPES.amount.search)
    ] = ""
    who: Named[Sheet]


@command("damage", "dmg")
def damage(ctx: AnyContext, args: DamageArgs) -> None:
    refuse_an_unclear_type(ctx, args.reason)
    roll_and_apply(
        ctx,
        args.amount,
        args.who,
        Text("harm.damage"),
        lambda n: Damage(n, args.reason, args.half),
        args.reason,
    )


@command("heal", "heal")
def heal(ctx: AnyContext, args: HealArgs) -> None:
    roll_and_apply(ctx, args.amount, args.who, Text("harm.healing"), Healing, args.reason)


@command("combat", "combat start", access=Access.HOST)
def start(ctx: AnyContext, args: StartArgs) -> None:
    start_fight(ctx, args.who)


@command("initiative", "ri")
def initiative(ctx: AnyContext, args: InitiativeArgs) -> None:
    ctx.game.turns.check_may_fight(ctx.state)
    pin_turn(ctx)
    entrants = read_entrants(ctx, args.who, args.formula)
    if args.who and all(entrant.name for entrant in entrants):
        raise Mistyped("args.unexpected", text=f"@{args.who[0].name}")
    rolls: dict[int, tuple[Sheet, Node | AnyCheck]] = {}
    for entrant in entrants:
        for sheet in _sheets_of(ctx, entrant, args.who):
            if sheet.id in rolls:
                raise Refusal("order.twice", who=sheet.name)
            roll = entrant.roll
            if roll == Options():
                roll = ctx.game.turns.bare_initiative(ctx.state, sheet) or roll
            typed = ctx.game.turns.initiative(sheet, roll) if isinstance(roll, Options) else roll
            rolls[sheet.id] = sheet, typed
    outside = [sheet for sheet, _ in rolls.values() if sheet.id not in ctx.state.fighters]
    joined = join_fight(ctx, outside) if outside else []
    roll_initiative(ctx, list(rolls.values()))
    if reorder(ctx, joined) and not joined:
        announce_turn(ctx)


def _sheets_of(ctx: AnyContext, entrant: Entrant, named: list[Sheet]) -> list[Sheet]:
    """Whom an entry is for. A name that no sheet has gets a stand-in."""
    name = entrant.name
    if not name:
        return named or [acting_sheet(ctx)]
    sheets, new = _known_and_new(ctx, entrant)
    for wanted in (name, *new) if new else ():
        if off_stage(ctx, wanted):
            raise unknown_sheet(ctx, wanted)
    if new and not ctx.rights.is_host:
        raise Refusal("order.not_yours", name=name)
    for sheet in sheets:
        if sheet.npc:
            ctx.rights.require_host()
        else:
            ctx.rights.require_control(sheet)
    return sheets + [_stand_in(ctx, each) for each in new]


def _known_and_new(ctx: AnyContext, entrant: Entrant) -> tuple[list[Sheet], list[str]]:
    state = ctx.state
    name = entrant.name
    if entrant.count:
        ready = [s for s in state.group(name) if s.id not in state.fighters and not s.has("dead")]
        sheets = ready[: entrant.count]
        return sheets, state.next_names(name, entrant.count - len(sheets))
    is_prepared = ctx.rights.is_gm and state.off_stage(name)
    sheets = sheets_called(ctx, name)
    if not sheets and not is_prepared and (part := sheet_with_part(ctx, name)):
        sheets = [part]
    return sheets, [] if sheets else [name]


def _stand_in(ctx: AnyContext, name: str) -> Sheet:
    sheet: Sheet = ctx.state.seat(ctx.game.sheet(0, name, None))
    ctx.state.places[sheet.id] = Place(stand_in=True)
    return sheet


def commands_of(game: AnyGame) -> tuple[Command, ...]:
    """The game's own commands, then the standard ones that suit it and that it has left free."""
    suitable = [start] if game.turns.phases else [start, initiative]
    if game.sheet.HEALTH[0] in game.sheet.STATS:
        suitable += [damage, heal]
    taken = {name for own in game.commands for name in (own.id.split()[0], *own.names)}
    free = [each for each in suitable if taken.isdisjoint((each.id, *each.names))]
    return (*game.commands, *free)
