"""Plans a move before any die: each location to enter, what is in the way, and the skill for it."""

from itertools import takewhile
from typing import Annotated

from msgspec import Struct

from rulesets.api import (
    Args,
    Flag,
    Mistyped,
    Named,
    Refusal,
    Tagged,
    Whole,
)
from rulesets.coc.chase import crashes, runners, sight
from rulesets.coc.chase.course import ways_into
from rulesets.coc.chase.runners import Aptitude, runner_of, the_chase
from rulesets.coc.chase.state import Obstacle
from rulesets.coc.investigator import Ctx, Investigator
from rulesets.coc.rulebook import TABLES
from rulesets.coc.skills import BonusSlot, SkillNameSlot

_ALOFT = ("pilot", "pilot_aircraft")
_DRIVING = ("pilot", *{model.skill for model in TABLES.vehicles.values()})
_FLOWN_OVER = ("jump", "climb", "swim")


class MoveArgs(Args, kw_only=True):
    count: Annotated[int, Whole(1, 99)] = 1
    caution: Annotated[int, Tagged(Whole(1, 2), alone=1)] = 0
    way: Annotated[int, Tagged(Whole(1, 9))] = 0
    bonus: Annotated[int, BonusSlot()] = 0
    aptitude: Aptitude = ""
    smash: Flag = False
    skill: Annotated[str, SkillNameSlot()] = ""
    who: Named[Investigator]


class Leg(Struct):
    """The way into one location. `obstacle` is None where it is clear."""

    location: int
    obstacle: Obstacle | None
    foreseen: bool = True
    """Whoever gave the command knew of the obstacle. No refusal may depend on any other."""
    skill: str = ""
    """What is rolled against the obstacle. Empty if it is flown over, smashed or a dead end."""
    smashes: bool = False
    flies_over: bool = False
    again_from: int | None = None
    """For a second obstacle on the way into one location, where that way starts. It is free."""

    @property
    def is_dead_end(self) -> bool:
        return bool(self.obstacle) and not (self.skill or self.smashes or self.flies_over)

    @property
    def is_known_hazard(self) -> bool:
        return bool(
            self.foreseen and self.skill and self.obstacle and self.obstacle.kind == "hazard"
        )


def plan_legs(
    ctx: Ctx,
    sheet: Investigator,
    args: MoveArgs,
    actions: int,
    *,
    back: bool = False,
    rams: bool = False,
) -> list[Leg]:
    """The legs of a move. Refuses, before any roll, one that could not be carried through."""
    runner = runner_of(sheet)
    if back:
        stretches = range(runner.position, runner.position - args.count, -1)
    else:
        stretches = range(runner.position + 1, runner.position + 1 + args.count)
    sight.screen(ctx, sheet, stretches)
    legs = []
    for at in stretches:
        obstacle = _chosen_obstacle(ctx, sheet, at, args)
        leg = Leg(at - 1 if back else at, obstacle)
        if obstacle:
            leg.foreseen = sight.is_known(ctx, obstacle)
            _choose_approach(ctx, sheet, leg, obstacle, args, rams=rams)
        legs.append(leg)
        for added in the_chase(ctx).added_into(runner.route, at):
            second = Leg(leg.location, added, again_from=at if back else at - 1)
            _choose_approach(ctx, sheet, second, added, args, rams=rams)
            legs.append(second)
    if args.caution and not any(leg.is_known_hazard for leg in legs):
        raise Refusal("moving.no_hazard")
    runners.require_conscious(sheet)
    runners.require_actions(sheet, actions + args.caution)
    if legs[0].foreseen and legs[0].is_dead_end:
        raise Refusal("moving.must_break", at=stretches[0])
    foreseen = [leg for leg in legs if leg.foreseen]
    for leg in takewhile(lambda each: not each.is_dead_end, foreseen):
        check_leg(ctx, sheet, leg, args)
    return legs


def _chosen_obstacle(
    ctx: Ctx, sheet: Investigator, location: int, args: MoveArgs
) -> Obstacle | None:
    """At a fork: the way of the number given, else that of the skill named, else the first."""
    route = runner_of(sheet).route
    ways = ways_into(ctx, route, location)
    if not ways:
        return None
    known = sight.known_ways(ctx, route, location)
    if len(known) > 1 and args.way:
        if args.way > len(known):
            raise Mistyped("args.range", text=args.way, low=1, high=len(known))
        chosen = ways[args.way - 1]
    else:
        named = (n for n, way in enumerate(known) if args.skill and way.skill == args.skill)
        chosen = ways[next(named, 0)]
    is_unnoticed = not sight.is_known(ctx, chosen) and _flies_over(ctx, sheet, chosen)
    return None if chosen.kind == "clear" or is_unnoticed else chosen


def _choose_approach(
    ctx: Ctx, sheet: Investigator, leg: Leg, obstacle: Obstacle, args: MoveArgs, *, rams: bool
) -> None:
    """Settles whether the leg's obstacle is flown over, smashed or rolled against."""
    is_barrier = obstacle.kind == "barrier"
    if _flies_over(ctx, sheet, obstacle):
        leg.flies_over = True
    elif is_barrier and args.smash:
        leg.smashes = True
    else:
        leg.skill = _skill_for(ctx, sheet, obstacle, args.skill if leg.foreseen else "")
        leg.smashes = is_barrier and rams and not leg.skill


def _flies_over(ctx: Ctx, sheet: Investigator, obstacle: Obstacle) -> bool:
    """Fliers and aircraft pass over what is on the ground."""
    runner = runner_of(sheet)
    if runner.mode != "flying" and not (runner.vehicle and runner.vehicle.model.skill in _ALOFT):
        return False
    if the_chase(ctx).terrain == "air":
        return obstacle.skill in _FLOWN_OVER
    return obstacle.skill not in _ALOFT


def _skill_for(ctx: Ctx, sheet: Investigator, obstacle: Obstacle, named: str) -> str:
    """The skill named, else the obstacle's, else that of how the runner moves.

    A barrier that has none can only be broken, unless the Keeper names a way past.
    """
    runner = runner_of(sheet)
    if runner.vehicle:
        return _driver_skill(ctx, sheet, obstacle, named)
    if obstacle.kind == "barrier" and not obstacle.skill:
        return named if ctx.rights.is_host else ""
    return named or obstacle.skill or ("swim" if runner.mode == "swimming" else "dex")


def _driver_skill(ctx: Ctx, sheet: Investigator, obstacle: Obstacle, named: str) -> str:
    """A hazard takes the vehicle's skill, and a barrier for people on foot has none.

    The Keeper may name any other that can be used from a driver's seat.
    """
    own = crashes.vehicle_of(sheet).model.skill
    on_foot = TABLES.groups["on_foot"]
    if named and named != obstacle.skill:
        if named not in on_foot and ctx.rights.is_host:
            return named
        if named != own:
            raise Refusal("moving.drives", who=sheet.name, skill=sheet.label(own))
    if obstacle.kind == "hazard" or obstacle.skill in _DRIVING:
        return own
    return "" if obstacle.skill in on_foot else obstacle.skill


def check_leg(ctx: Ctx, sheet: Investigator, leg: Leg, args: MoveArgs) -> None:
    if leg.obstacle and leg.smashes:
        require_breakable(leg.obstacle)
        ctx.plan(sheet.unarmed_damage(), sheet)
    elif leg.obstacle and leg.skill:
        runners.skill_value(sheet, leg.skill, args.aptitude)
        if leg.obstacle.kind == "hazard" and leg.obstacle.damage:
            ctx.plan(leg.obstacle.damage, sheet)


def require_breakable(barrier: Obstacle) -> int:
    """The barrier's hit points. One that has none is refused."""
    if not barrier.hp:
        raise Refusal("moving.unbreakable", at=barrier.location)
    return barrier.hp
