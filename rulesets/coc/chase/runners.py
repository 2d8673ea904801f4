"""Who is in the chase, how fast they are, and what they may spend."""

from collections.abc import Sequence
from contextlib import nullcontext
from typing import Annotated, TypeAlias

from rulesets.api import (
    Choice,
    Condition,
    Part,
    Refusal,
    Text,
    acting_sheet,
    add_condition,
    find_name,
    make,
    only,
    resume,
    stop_turns,
)
from rulesets.coc.chase.state import Chase, Runner, Side, vehicle_penalty
from rulesets.coc.investigator import Ctx, Investigator
from rulesets.coc.levels import Difficulty
from rulesets.coc.percentile import Final, final

Aptitude: TypeAlias = Annotated[str, Choice("aptitude")]

_SHARES = {"gifted": 1, "": 2, "ordinary": 2, "inept": 5}
_BY_WITS = ("spot_hidden", "listen", "navigate", "track")
MOST_EXTRA_DICE = 2


def the_chase(ctx: Ctx, *, started: bool = False) -> Chase:
    if not ctx.state.chase:
        raise Refusal("chase.none")
    if started and not ctx.state.chase.started:
        raise Refusal("chase.not_started")
    return ctx.state.chase


def runner_of(sheet: Investigator) -> Runner:
    if not sheet.runner:
        raise Refusal("chase.not_in", who=sheet.name)
    return sheet.runner


def acting(ctx: Ctx, named: list[Investigator]) -> Investigator:
    """The one named, else the caller's own. A Keeper's default is whoever has the turn."""
    the_chase(ctx, started=True)
    own = ctx.state.sheet_of(ctx.caller.id)
    current = ctx.game.whose_turn(ctx.state)
    if not named and ctx.rights.is_gm and current and not (own and own.runner):
        named = [current]
    sheet: Investigator = only(named or [acting_sheet(ctx)])
    runner_of(sheet)
    return sheet


def subject(ctx: Ctx, named: list[Investigator]) -> Investigator:
    """Like `acting`, for what may also be done before the chase starts."""
    if the_chase(ctx).started:
        return acting(ctx, named)
    sheet: Investigator = only(named or [acting_sheet(ctx)])
    runner_of(sheet)
    return sheet


def require_conscious(sheet: Investigator) -> None:
    if sheet.has("dead", "unconscious"):
        raise Refusal("chase.out_cold", who=sheet.name)


def movers(ctx: Ctx, route: int | None = None, side: Side | None = None) -> list[Investigator]:
    """Everyone in the chase but the passengers."""
    return [
        sheet
        for sheet in ctx.state.runners()
        if (runner := sheet.runner)
        and not runner.driver
        and route in (None, runner.route)
        and side in (None, runner.side)
    ]


def running(ctx: Ctx, route: int | None = None, side: Side | None = None) -> list[Investigator]:
    """The movers who can still move."""
    return [sheet for sheet in movers(ctx, route, side) if runner_of(sheet).in_the_running]


def are_level(ctx: Ctx, one: Investigator, other: Investigator) -> bool:
    chase = the_chase(ctx)
    return chase.spot(runner_of(one)) == chase.spot(runner_of(other))


def rivals_level_with(ctx: Ctx, sheet: Investigator) -> list[Investigator]:
    """The other side's movers at the runner's own location."""
    runner = runner_of(sheet)
    rivals = movers(ctx, side="pursuer" if runner.side == "quarry" else "quarry")
    return [rival for rival in rivals if are_level(ctx, sheet, rival)]


def passengers(ctx: Ctx, driver: Investigator) -> list[Investigator]:
    return [
        sheet for sheet in ctx.state.sheets if sheet.runner and sheet.runner.driver == driver.id
    ]


def driver_of(ctx: Ctx, sheet: Investigator) -> Investigator:
    return ctx.state.find(runner_of(sheet).driver) or sheet


def place(ctx: Ctx, sheet: Investigator, position: int) -> None:
    """Puts a runner at a location, with their passengers."""
    for each in (sheet, *passengers(ctx, sheet)):
        runner_of(each).position = position
        runner_of(each).route = runner_of(sheet).route


def skill_value(sheet: Investigator, key: str, aptitude: str = "") -> tuple[str, int]:
    """A creature that lacks a skill uses DEX (INT to notice things), a half or a fifth of it."""
    if key.startswith("pilot_") and key not in sheet.values and "pilot" in sheet.values:
        key = "pilot"
    key = find_name(sheet.values, key) or key
    is_skill = key not in sheet.STATS or sheet.stat(key).minor
    if sheet.npc and is_skill and key not in sheet.values:
        by_wits = key in _BY_WITS and sheet.get("int") is not None
        return key, sheet["int" if by_wits else "dex"] // _SHARES[aptitude]
    return key, sheet[key]


def chase_check(
    ctx: Ctx,
    sheet: Investigator,
    skill: str,
    difficulty: Difficulty = "regular",
    bonus: int = 0,
    aptitude: str = "",
    dice: Sequence[tuple[str, int]] = (),
) -> Final:
    """A check of the skill or of its stand-in, in which at most two extra dice count.

    `dice` are the rules' bonus and penalty dice, each after its cause.
    """
    check = final(ctx, *skill_value(sheet, skill, aptitude), difficulty, bonus).by(ctx, sheet)
    for cause, count in dice:
        check.add_dice(cause, count)
    check.bonus = max(-MOST_EXTRA_DICE, min(MOST_EXTRA_DICE, check.bonus))
    return check


def speed_check(ctx: Ctx, sheet: Investigator, aptitude: str = "") -> Final:
    """CON, or the vehicle's skill. It comes before any driving, so damage gives no penalty die."""
    vehicle = runner_of(sheet).vehicle
    skill = vehicle.model.skill if vehicle else "con"
    check = chase_check(ctx, sheet, skill, bonus=vehicle_penalty(sheet, [skill]), aptitude=aptitude)
    check.causes = []
    return check


def roll_speed(ctx: Ctx, sheet: Investigator, mov: int, aptitude: str = "") -> None:
    """An extreme success adds 1 to MOV for this chase, and a failure takes 1 away."""
    runner = runner_of(sheet)
    result = make(ctx, sheet, speed_check(ctx, sheet, aptitude))
    if result.outcome in ("extreme", "critical"):
        runner.luck = 1
    else:
        runner.luck = 0 if result.passed else -1
    runner.mov = max(0, mov + runner.luck)


def speed_text(ctx: Ctx, sheet: Investigator) -> Part:
    """MOV, and what the speed roll did to it. Players learn only the latter of an NPC."""
    runner = runner_of(sheet)
    if not runner.luck:
        return sheet.secret(Text("pace.mov", n=runner.mov), Text("pace.usual"))
    change = Text("pace.faster" if runner.luck > 0 else "pace.slower")
    return sheet.secret(Text("pace.changed", n=runner.mov, change=change), change)


def allowance(chase: Chase, runner: Runner) -> int:
    """A round's actions: one, and one more for each point of MOV over the slowest."""
    if runner.driver or runner.fallen:
        return 0
    if not runner.in_the_running:
        return 1
    return 1 + runner.mov - chase.slowest.get(runner.route, runner.mov)


def spent(chase: Chase, runner: Runner) -> int:
    """The actions that the runner has used or lost in this round."""
    return allowance(chase, runner) - runner.actions + runner.overdrawn


def carry_over(chase: Chase, runner: Runner, before: int) -> None:
    """Moves the actions left by as much as the allowance has moved. What was used stays used.

    Actions that are gained pay a debt first, and it is owed again if they are lost again.
    """
    gained = allowance(chase, runner) - before
    balance = runner.actions + runner.repaid - runner.overdrawn + gained
    owed = runner.debt + runner.repaid
    runner.repaid = min(owed, max(0, balance))
    runner.debt = owed - runner.repaid
    runner.actions = max(0, balance) - runner.repaid
    runner.overdrawn = max(0, -balance)


def recompute_actions(ctx: Ctx, before: dict[int, int], *routes: int) -> None:
    """Finds the slowest in the running on these routes, and carries everyone's actions over."""
    chase = the_chase(ctx)
    for route in routes:
        movs = [runner_of(sheet).mov for sheet in running(ctx, route)]
        chase.slowest[route] = min(movs, default=chase.slowest.get(route, 0))
    for sheet in ctx.state.runners():
        carry_over(chase, runner_of(sheet), before.get(sheet.id, 0))


def allowances(ctx: Ctx) -> dict[int, int]:
    return {sheet.id: allowance(the_chase(ctx), runner_of(sheet)) for sheet in movers(ctx)}


def deal_actions(ctx: Ctx, sheet: Investigator) -> None:
    """Gives a runner a new round's actions, less those that they owe."""
    runner = runner_of(sheet)
    due = allowance(the_chase(ctx), runner) - runner.debt
    runner.actions = max(0, due)
    runner.debt = 0 if runner.driver else max(0, -due)
    runner.repaid = 0
    runner.overdrawn = 0
    if runner.fallen:  # One who comes round in this round pays then.
        runner.overdrawn = runner.debt
        runner.debt = 0
    runner.acted = False
    runner.hid = False
    runner.crashed = False
    for parked in the_chase(ctx).parked:
        parked.spent = 0
        parked.debt = 0


def require_actions(sheet: Investigator, actions: int) -> None:
    has = runner_of(sheet).actions
    if has < actions:
        raise Refusal("chase.no_actions", who=sheet.name, needs=actions, has=has)


def check_may_spend(sheet: Investigator, actions: int) -> None:
    """A passenger has no actions, but may do one thing in a round in which they did no other."""
    runner = runner_of(sheet)
    require_conscious(sheet)
    if not runner.driver:
        require_actions(sheet, actions)
    elif runner.acted or runner.overdrawn:
        raise Refusal("chase.acted", who=sheet.name)


def spend(sheet: Investigator, actions: int) -> None:
    check_may_spend(sheet, actions)
    use_up(sheet, actions)


def use_up(sheet: Investigator, actions: int) -> None:
    """Takes the actions, or as many as are left, for something that has been done."""
    runner = runner_of(sheet)
    if runner.driver:
        runner.acted = True
        runner.overdrawn += 1
    else:
        runner.actions = max(0, runner.actions - actions)


def lose_actions(ctx: Ctx, sheet: Investigator) -> None:
    """Takes 1d3 actions: those left first, and the rest from the next round."""
    runner = runner_of(sheet)
    lost = ctx.cup.die(3)
    runner.debt += max(0, lost - runner.actions)
    runner.actions = max(0, runner.actions - lost)
    ctx.say("chase.delayed", who=sheet.name, n=lost)


def drop_out(ctx: Ctx, sheet: Investigator, condition: str = "") -> None:
    """Passengers go with their driver. Nobody's actions change. A player's leaving is public."""
    leaving = [*passengers(ctx, sheet), sheet]
    _keep_unseen(ctx, leaving)
    for each in leaving:
        each.runner = None
        the_chase(ctx).left_in[each.id] = ctx.state.round
        with nullcontext() if each.npc else ctx.reply.in_the_open():
            if condition:
                add_condition(ctx, each, Condition(condition))
            else:
                ctx.say("chase.left", who=each.name)


def _keep_unseen(ctx: Ctx, sheets: list[Investigator]) -> None:
    """Those who stop being runners while out of sight stay so for the rest of the reply."""
    ctx.reply.lost_to_sight |= {each.id for each in sheets if ctx.game.is_out_of_sight(ctx, each)}


def end_if_decided(ctx: Ctx) -> bool:
    """Closes the chase if no quarry is left. Otherwise the turn passes on from any who left.

    Either is told to the table, even if the cause is hidden.
    """
    if movers(ctx, side="quarry"):
        if the_chase(ctx).started and not movers(ctx, side="pursuer"):
            ctx.reply.footnotes.append(Text("chase.no_pursuers"))
        with ctx.reply.in_the_open():
            resume(ctx)
        return False
    close(ctx)
    return True


def close(ctx: Ctx) -> None:
    had_started = the_chase(ctx).started
    _keep_unseen(ctx, ctx.state.runners())
    for sheet in ctx.state.sheets:
        sheet.runner = None
    ctx.state.chase = None
    with ctx.reply.in_the_open():
        ctx.say("chase.over")
        if had_started:
            stop_turns(ctx)


def standing(sheet: Investigator) -> Text:
    runner = runner_of(sheet)
    debt = Text("chase.debt", n=runner.debt) if runner.debt else ""
    return Text("chase.standing", who=sheet.name, at=runner.position, n=runner.actions, debt=debt)
