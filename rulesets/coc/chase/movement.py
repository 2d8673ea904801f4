"""Moving along the track: hazards, barriers, flooring it, a passenger's help and fleeing."""

from collections.abc import Sequence
from typing import Annotated, TypeAlias

from grammar.errors import NotationError
from rulesets.api import (
    Args,
    Choice,
    Mistyped,
    Named,
    Refusal,
    Text,
    Whole,
    command,
    heed_sight,
    listed,
    make,
    roll_for,
)
from rulesets.coc.chase import crashes, routes, runners, sight
from rulesets.coc.chase.course import describe, ways_into
from rulesets.coc.chase.engaging import require_blows_met
from rulesets.coc.chase.legs import (
    Leg,
    MoveArgs,
    check_leg,
    plan_legs,
    require_breakable,
)
from rulesets.coc.chase.runners import runner_of, the_chase
from rulesets.coc.chase.state import Obstacle
from rulesets.coc.investigator import Ctx, Investigator

_Dice: TypeAlias = Sequence[tuple[str, int]]

_TOP_GEAR = 5
"""The most locations that one action covers when a driver floors it."""


class BreakArgs(Args):
    who: Named[Investigator]


class AssistArgs(Args, kw_only=True):
    skill: Annotated[str, Choice("value", "navigate", "spot_hidden")] = ""
    who: Named[Investigator]


class FleeArgs(Args):
    rounds: Annotated[int, Whole(1, 1_000)]


def _mover(ctx: Ctx, named: list[Investigator]) -> Investigator:
    """The runner who acts. Refuses a passenger, a wreck's driver, and either side of a blow."""
    sheet = runners.acting(ctx, named)
    require_blows_met(ctx, sheet)
    if runner_of(sheet).driver:
        raise Refusal("chase.passenger", who=sheet.name)
    if runner_of(sheet).vehicle:
        crashes.vehicle_of(sheet)
    return sheet


@command("chase move", "chase move")
def move(ctx: Ctx, args: MoveArgs) -> None:
    """Each location costs an action."""
    sheet = _mover(ctx, args.who)
    legs = plan_legs(ctx, sheet, args, actions=args.count)
    _travel(ctx, sheet, legs, args, actions_a_leg=1, penalty=0)


@command("track back", "chase back")
def turn_back(ctx: Ctx, args: MoveArgs) -> None:
    """Like a move, with each obstacle met again from the other side."""
    sheet = _mover(ctx, args.who)
    position = runner_of(sheet).position
    if args.count > position:
        raise Refusal("moving.too_far_back", who=sheet.name, at=position)
    legs = plan_legs(ctx, sheet, args, actions=args.count, back=True)
    _travel(ctx, sheet, legs, args, actions_a_leg=1, penalty=0)


@command("chase gas", "chase gas")
def floor_it(ctx: Ctx, args: MoveArgs) -> None:
    """One action covers 2 to 5 locations. Hazards take a penalty die, or two beyond 3 locations."""
    sheet = _mover(ctx, args.who)
    crashes.vehicle_of(sheet)
    if not 2 <= args.count <= _TOP_GEAR:
        raise Mistyped("args.range", text=args.count, low=2, high=_TOP_GEAR)
    legs = plan_legs(ctx, sheet, args, actions=1, rams=True)
    penalty = 1 if args.count <= 3 else 2
    if runner_of(sheet).assisted:
        penalty -= 1
    runners.spend(sheet, 1)
    _travel(ctx, sheet, legs, args, actions_a_leg=0, penalty=penalty)


def _travel(
    ctx: Ctx, sheet: Investigator, legs: list[Leg], args: MoveArgs, actions_a_leg: int, penalty: int
) -> None:
    """Goes leg by leg until something stops the runner. Caution goes to the first hazard."""
    runner = runner_of(sheet)
    runner.assisted = False
    runner.crashed = False
    caution = args.caution
    for leg in legs:
        if leg.again_from is not None:
            runners.place(ctx, sheet, leg.again_from)
        if leg.obstacle and not _come_up_to(ctx, sheet, leg, leg.obstacle, args):
            break
        runners.spend(sheet, actions_a_leg if leg.again_from is None else 0)
        if not leg.obstacle or leg.flies_over:
            runners.place(ctx, sheet, leg.location)
            continue
        if leg.obstacle.kind == "barrier":
            goes_on = _pass_barrier(ctx, sheet, leg, leg.obstacle, args)
        else:
            care = caution if leg.foreseen else 0
            caution -= care
            runners.spend(sheet, care)
            dice = [("word.caution", care), ("cause.flooring_it", -penalty)]
            goes_on = _cross_hazard(ctx, sheet, leg, leg.obstacle, args, dice)
        if not goes_on:
            break
    _report(ctx, sheet)


def _come_up_to(
    ctx: Ctx, sheet: Investigator, leg: Leg, obstacle: Obstacle, args: MoveArgs
) -> bool:
    """Tells of the obstacle. False if the runner has to stop short of it."""
    if not ctx.reply.hidden:
        obstacle.met = True
    ctx.say("course.laid", at=obstacle.location, what=describe(obstacle))
    if leg.flies_over:
        ctx.say("moving.flies_over", who=sheet.name)
    if leg.is_dead_end:
        ctx.say("moving.must_break", at=obstacle.location)
        return False
    if not leg.foreseen:
        try:
            check_leg(ctx, sheet, leg, args)
        except (Refusal, NotationError):
            ctx.say("moving.halted", who=sheet.name)
            return False
    return True


def _cross_hazard(
    ctx: Ctx, sheet: Investigator, leg: Leg, hazard: Obstacle, args: MoveArgs, dice: _Dice
) -> bool:
    """A hazard is crossed, pass or fail. Failure costs actions, does damage and ends the move."""
    runner = runner_of(sheet)
    runners.place(ctx, sheet, leg.location)
    if _roll_against(ctx, sheet, leg.skill, hazard, args, dice):
        return True
    runners.lose_actions(ctx, sheet)
    runner.crashed = runner.vehicle is not None
    if hazard.damage:
        damage = crashes.roll_loss(ctx, sheet, hazard.damage, Text("crash.hazard_damage"))
        crashes.hurt(ctx, sheet, damage)
    if runner.vehicle:
        crashes.collide(ctx, sheet, crashes.INCIDENT_OF[hazard.difficulty])
    return False


def _pass_barrier(
    ctx: Ctx, sheet: Investigator, leg: Leg, barrier: Obstacle, args: MoveArgs
) -> bool:
    """A barrier holds the runner back until it is passed or broken."""
    if leg.smashes:
        return _smash(ctx, sheet, barrier, leg.location)
    if not _roll_against(ctx, sheet, leg.skill, barrier, args):
        return False
    runners.place(ctx, sheet, leg.location)
    return True


def _roll_against(
    ctx: Ctx, sheet: Investigator, skill: str, obstacle: Obstacle, args: MoveArgs, dice: _Dice = ()
) -> bool:
    bonus = args.bonus + obstacle.bonus
    check = runners.chase_check(ctx, sheet, skill, obstacle.difficulty, bonus, args.aptitude, dice)
    return make(ctx, sheet, check).passed


def _smash(ctx: Ctx, sheet: Investigator, barrier: Obstacle, beyond: int) -> bool:
    """A vehicle that fails to break a barrier is wrecked. One that breaks it takes half its HP."""
    hit_points = require_breakable(barrier)
    vehicle = runner_of(sheet).vehicle
    if vehicle:
        damage = crashes.roll_impact(ctx, vehicle)
    else:
        damage = roll_for(ctx, sheet, sheet.unarmed_damage(), Text("word.damage"))
    barrier.hp = max(0, hit_points - damage)
    if barrier.hp:
        ctx.say("moving.stands", hp=barrier.hp)
        if vehicle:
            crashes.lose_build(ctx, sheet, vehicle.model.build)
        return False
    ctx.say("moving.broken", hp=0)
    _clear_away(ctx, barrier)
    runners.place(ctx, sheet, beyond)
    if vehicle:
        crashes.dent(ctx, sheet, hit_points // 2)
    return not vehicle or vehicle.build > 0


def _clear_away(ctx: Ctx, barrier: Obstacle) -> None:
    """At a fork, the broken way stays as a clear one."""
    obstacles = the_chase(ctx).obstacles
    if barrier in the_chase(ctx).added:
        the_chase(ctx).added.remove(barrier)
    elif len(ways_into(ctx, barrier.route, barrier.location)) > 1:
        obstacles[obstacles.index(barrier)] = Obstacle(barrier.location, "clear", barrier.route)
    else:
        obstacles.remove(barrier)


def _report(ctx: Ctx, sheet: Investigator) -> None:
    sight.tell_standing(ctx, sheet)
    if rivals := runners.rivals_level_with(ctx, sheet):
        with sight.telling_of(ctx, sheet):
            ctx.say("moving.level", names=listed(rival.name for rival in rivals))
    routes.merge_arrivals(ctx)


@command("chase break", "chase break")
def break_barrier(ctx: Ctx, args: BreakArgs) -> None:
    sheet = _mover(ctx, args.who)
    runner = runner_of(sheet)
    ahead = runner.position + 1
    sight.screen(ctx, sheet, [ahead])
    added = the_chase(ctx).added_into(runner.route, ahead)
    ways = sight.known_ways(ctx, runner.route, ahead) + added
    barriers = [way for way in ways if way.kind == "barrier"]
    if not barriers:
        raise Refusal("moving.no_barrier", who=sheet.name)
    runners.spend(sheet, 1)
    is_shared = bool(added and ways_into(ctx, runner.route, ahead))
    _smash(ctx, sheet, barriers[0], runner.position if is_shared else ahead)
    _report(ctx, sheet)


@command("chase assist", "chase assist")
def assist(ctx: Ctx, args: AssistArgs) -> None:
    """A passenger's Navigate or Spot Hidden spares the driver's next move a penalty die."""
    sheet = runners.acting(ctx, args.who)
    heed_sight(ctx, sheet)
    driver = runners.driver_of(ctx, sheet)
    if driver is sheet:
        raise Refusal("moving.not_a_passenger", who=sheet.name)
    runners.spend(sheet, 1)
    skill = args.skill or max(
        ("navigate", "spot_hidden"), key=lambda key: runners.skill_value(sheet, key)[1]
    )
    if make(ctx, sheet, runners.chase_check(ctx, sheet, skill)).passed:
        runner_of(driver).assisted = True
        ctx.say("moving.assisted", who=driver.name)


@command("chase flee", "chase flee")
def flee(ctx: Ctx, args: FleeArgs) -> None:
    """How far each gets in so many rounds, if nothing is in the way."""
    chase = the_chase(ctx, started=True)
    for sheet in runners.running(ctx):
        if sight.is_out_of_sight(ctx, sheet) and not ctx.rights.is_host:
            continue
        runner = runner_of(sheet)
        locations = max(0, runners.allowance(chase, runner) * args.rounds - runner.debt)
        flat_out = Text("moving.flat_out", n=locations * _TOP_GEAR) if runner.vehicle else ""
        with sight.telling_of(ctx, sheet):
            ctx.say(
                "moving.flee", who=sheet.name, rounds=args.rounds, n=locations, flat_out=flat_out
            )
