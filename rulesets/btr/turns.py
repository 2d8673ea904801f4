"""Initiative, and what begins and ends each character's turn.

Implements the order of action (行动次序), and the changes to Stamina and Shield in each round.
"""

from itertools import groupby
from typing import Annotated

from rulesets.api import (
    Access,
    Args,
    Board,
    Condition,
    FightEnd,
    Flag,
    Moment,
    Named,
    Node,
    Options,
    Part,
    Refusal,
    RoundEnd,
    Tagged,
    Target,
    Text,
    TurnEnd,
    TurnOrder,
    TurnStart,
    add_condition,
    command,
    dice,
    fight_board,
    listed,
    make,
    menu,
    newcomers,
    rank,
    report_ended,
    start_fight,
    swap_places,
)
from rulesets.btr.hero import Ctx, Hero, Team
from rulesets.btr.resources import power_gauge
from rulesets.btr.saves import DcSlot, Save, read_dc, save

_STAMINA_A_TURN = 50
_LEAST_SHIELD_LOST = 10


class StartArgs(Args, kw_only=True):
    ambush: Flag = False
    flat_footed: Annotated[Options | None, Tagged(DcSlot(), alone=Options())] = None
    who: Named[Hero]


class SwapArgs(Args):
    target: Target[Hero]
    second_target: Target[Hero]


class Sides(TurnOrder[Hero, Team]):
    """The players go first, or last in an ambush; each side by a Reflex roll, from high to low."""

    maker_counts_rounds = True
    idle_round = "order.round_passes"

    def initiative(self, sheet: Hero, options: Options) -> Node | Save:
        """One who has no Reflex, such as a foe named only in `.ri`, rolls the bare die."""
        if sheet.get("reflex") is None:
            return options.around(dice(1, 20))
        return save(sheet, "reflex", None, options)

    def side(self, state: Team, sheet: Hero) -> int:
        return 0 if state.is_foe(sheet) == state.ambushed else 1

    def takes_turns(self, sheet: Hero) -> bool:
        return not sheet.has("down", "flat_footed")

    def on_new_fight(self, ctx: Ctx) -> None:
        ctx.state.power = 0
        ctx.state.ambushed = False
        ctx.state.veterans = []

    def on_join(self, ctx: Ctx, sheet: Hero) -> None:
        if sheet.id in ctx.state.veterans:
            return
        ctx.state.veterans.append(sheet.id)
        sheet.settled = False
        sheet.values.pop("shield", None)
        for resource in ("poise", "stamina"):
            if (most := sheet.get(f"{resource}_max")) is not None:
                sheet.put(resource, most)

    def call_note(self, sheet: Hero) -> Part:
        return _gauges(sheet)


@command("combat", "combat start", access=Access.HOST)
def start(ctx: Ctx, args: StartArgs) -> None:
    """Starts a fight or adds to it, and points out ties for initiative.

    With a DC for being flat-footed, each on the players' side first makes a Reflex save against it.
    """
    is_new = not ctx.state.fighters
    sheets = newcomers(ctx, args.who)
    for sheet in sheets:
        sheet.require("reflex")
    dc = None if args.flat_footed is None else read_dc(ctx, None, args.flat_footed)

    def opening() -> None:
        if is_new:
            ctx.state.ambushed = args.ambush
        if dc is not None:
            _save_against_flat_footed(ctx, sheets, dc)

    start_fight(ctx, sheets, opening)
    _report_ties(ctx)


def _save_against_flat_footed(ctx: Ctx, sheets: list[Hero], dc: int) -> None:
    for sheet in sheets:
        if ctx.state.is_foe(sheet):
            continue
        check = save(sheet, "reflex", dc)
        check.reason = ctx.word("word.flat_footed")
        if not make(ctx, sheet, check).passed:
            add_condition(ctx, sheet, Condition("flat_footed"))


def _report_ties(ctx: Ctx) -> None:
    for _, group in groupby(ctx.state.in_fight(), key=lambda sheet: rank(ctx, sheet)):
        tied = list(group)
        if len(tied) > 1 and not all(sheet.settled for sheet in tied):
            ctx.say("order.tie", names=listed(s.name for s in tied), a=tied[0].name, b=tied[1].name)


@command("swap", "init swap")
def swap(ctx: Ctx, args: SwapArgs) -> None:
    """Two who are tied may settle it once, before either has had a turn."""
    team = ctx.state
    first = args.target
    second = args.second_target
    if second.owner != ctx.caller.id:
        ctx.rights.require_control(first)
    pair = {first.id, second.id}
    if len(pair & set(team.fighters)) < 2 or rank(ctx, first) != rank(ctx, second):
        raise Refusal("order.not_tied")
    if (first.settled and second.settled) or team.round > 1 or pair & set(team.acted):
        raise Refusal("order.settled")
    first.settled = True
    second.settled = True
    swap_places(ctx, first, second)


def keep_time(ctx: Ctx, sheet: Hero, moment: Moment) -> None:
    """Shield fades as a turn begins, and goes with the fight. A turn's end restores some."""
    has_turns = sheet.id in ctx.state.fighters and not sheet.has("down")
    match moment:
        case TurnStart() if has_turns and sheet["shield"] and not sheet.has("flat_footed"):
            sheet.add("shield", -max(_LEAST_SHIELD_LOST, sheet["shield"] // 2))
        case TurnEnd() if has_turns and not sheet.is_blank:
            _recover(ctx, sheet)
        case RoundEnd() if ctx.state.fighters:
            report_ended(ctx, sheet, sheet.remove("flat_footed"))
        case FightEnd():
            report_ended(ctx, sheet, sheet.remove("flat_footed"))
            sheet.settled = False
            sheet.values.pop("shield", None)


def _recover(ctx: Ctx, sheet: Hero) -> None:
    if sheet.get("stamina") is not None:
        sheet.add("stamina", _STAMINA_A_TURN)
    sheet.add("shield", int(sheet.get("defense") or 0) // 2)
    line = Text("order.ended", who=sheet.name, gauges=_gauges(sheet))
    ctx.reply.page.lines.append(sheet.secret(line))


def _gauges(sheet: Hero, resources: tuple[str, ...] = ("stamina", "shield")) -> Part:
    return listed(sheet.gauge(key) for key in resources if sheet.get(key) is not None)


def all_gauges(sheet: Hero) -> Part:
    """Shield, Poise, Stamina and Mana, as far as the sheet has them."""
    return _gauges(sheet, ("shield", "poise", "stamina", "mana"))


def board(ctx: Ctx) -> Board:
    """The fight's board, with the team's Power and each player character's resources."""
    made = fight_board(ctx, power_gauge(ctx), controls=[menu("attack", "attack")])
    for place, sheet in reversed(list(enumerate(ctx.state.in_fight(), 2))):
        if not sheet.npc:
            made.lines.insert(place, Text("order.gauges", gauges=all_gauges(sheet)))
    return made
