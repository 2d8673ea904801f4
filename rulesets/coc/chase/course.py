"""Laying the course: hazards, barriers, forks, and what chance puts in the way."""

from typing import Annotated, Literal, cast

from grammar.nodes import Percentile
from rulesets.api import (
    MAX_NAME,
    Access,
    Args,
    Choice,
    Flag,
    FormulaSlot,
    Join,
    Leading,
    Mistyped,
    Named,
    Node,
    Part,
    Phrase,
    Refusal,
    Rest,
    Tagged,
    Tally,
    Text,
    Whole,
    command,
    find_seed,
    listed,
    make,
    seeds_here,
    spaced,
    spell,
)
from rulesets.coc.chase import runners
from rulesets.coc.chase.runners import movers, runner_of, the_chase
from rulesets.coc.chase.sight import in_sight, is_seen, seen_ways
from rulesets.coc.chase.state import MAX_LOCATION, MAX_OBSTACLES, Obstacle
from rulesets.coc.check_commands import group_luck
from rulesets.coc.investigator import Ctx, Investigator
from rulesets.coc.levels import Difficulty
from rulesets.coc.rulebook import TABLES
from rulesets.coc.skills import BonusSlot, SkillNameSlot

_RANDOM: dict[int, Difficulty] = {96: "extreme", 85: "hard", 60: "regular"}
_NAMED_HAZARDS = 5

Location = Annotated[int, Whole(1, MAX_LOCATION)]
Route = Annotated[int, Tagged(Whole(1, 99))]


class ObstacleArgs(Args, kw_only=True):
    location: Location
    bonus: Annotated[int, BonusSlot()] = 0
    difficulty: Annotated[str, Leading("difficulty", "regular", "hard", "extreme")] = "regular"
    damage: Annotated[Node | None, Tagged(FormulaSlot())] = None
    hp: Annotated[int | None, Tagged(Whole(1, 10_000))] = None
    material: Annotated[str, Choice("material")] = ""
    route: Route = 1
    roll: Annotated[str, Tagged(SkillNameSlot())] = ""
    free: Flag = False
    concealed: Flag = False
    skill: Annotated[str, SkillNameSlot()] = ""
    name: Phrase = ""
    who: Named[Investigator]


class ClearArgs(Args):
    location: Location
    route: Route = 1


class RandomArgs(Args):
    count: Annotated[int, Whole(1, 30)] = 1
    surroundings: Annotated[str, Choice("surroundings")] = ""
    route: Route = 1


class SightArgs(Args):
    view: Annotated[str, Choice("view")] = ""
    count: Annotated[int | None, Whole(0, 99)] = None


class LoadArgs(Args):
    name: Rest = ""


def describe(obstacle: Obstacle) -> Part:
    skill: Part = (
        Text(f"value.{obstacle.skill}") if obstacle.skill in Investigator.STATS else obstacle.skill
    )
    dice = (
        Text("check.bonus" if obstacle.bonus > 0 else "check.penalty", n=abs(obstacle.bonus))
        if obstacle.bonus
        else ""
    )
    return spaced(
        Text(f"obstacle.{obstacle.kind}"),
        obstacle.name,
        Text(f"difficulty.{obstacle.difficulty}") if obstacle.difficulty != "regular" else "",
        skill,
        spaced(Text("word.damage"), obstacle.damage) if obstacle.damage else "",
        f"HP{obstacle.hp}" if obstacle.hp else "",
        dice,
    )


def ways_into(ctx: Ctx, route: int, location: int) -> list[Obstacle]:
    return the_chase(ctx).ways_into(route, location)


def require_route(ctx: Ctx, route: int) -> None:
    if route > max(the_chase(ctx).slowest, default=1):
        raise Refusal("course.no_route", n=route)


def check_room(ctx: Ctx, route: int, count: int) -> None:
    """Refuses to lay so many obstacles on a route that does not exist, or on a full course."""
    chase = the_chase(ctx)
    require_route(ctx, route)
    if len(chase.obstacles) + len(chase.added) + count > MAX_OBSTACLES:
        raise Refusal("course.full", limit=MAX_OBSTACLES)


def _keep_secret(ctx: Ctx, route: int, location: int) -> None:
    """Makes the reply the Keeper's alone, if it would tell of what players cannot see."""
    ways = ways_into(ctx, route, location)
    if not in_sight(ctx, route, location) or not all(is_seen(ctx, way) for way in ways):
        ctx.reply.go_backstage()


def _lay(ctx: Ctx, obstacle: Obstacle, *, fork: bool = False) -> None:
    """Puts it in place of what lies there or, as a fork, beside it."""
    chase = the_chase(ctx)
    obstacle.route = chase.road_into(obstacle.route, obstacle.location)
    others = ways_into(ctx, obstacle.route, obstacle.location)
    if not fork:
        chase.obstacles = [each for each in chase.obstacles if each not in others]
    elif not others:
        chase.obstacles.append(Obstacle(obstacle.location, "clear", obstacle.route))
    chase.obstacles.append(obstacle)


def _choose_readers(ctx: Ctx, args: ObstacleArgs) -> None:
    """The table is not told of an obstacle that is concealed or out of sight."""
    if args.concealed:
        ctx.rights.require_host()
        ctx.reply.go_backstage()
    elif ctx.rights.is_host:
        route = runner_of(args.who[0]).route if args.who else args.route
        _keep_secret(ctx, route, args.location)


def _make_obstacle(
    ctx: Ctx, args: ObstacleArgs, kind: Literal["hazard", "barrier", "clear"], *, fork: bool = False
) -> None:
    _choose_readers(ctx, args)
    hp = args.hp or TABLES.barriers.get(args.material)
    if hp and kind != "barrier":
        raise Mistyped("args.unexpected", text=f"hp{hp}")
    if any(char.isdecimal() for char in args.name):
        raise Mistyped("args.unread", text=args.name, hint="")
    if kind == "barrier" and not hp and not args.skill:
        raise Refusal("course.impassable")
    name = args.name[:MAX_NAME] or (ctx.word(f"material.{args.material}") if args.material else "")
    difficulty = cast("Difficulty", args.difficulty)
    damage = spell(args.damage) if args.damage else ""
    obstacle = Obstacle(
        args.location, kind, args.route, difficulty, args.skill, damage, hp, args.bonus, name
    )
    obstacle.hidden = args.concealed
    obstacle.met = not ctx.rights.is_host
    check_room(ctx, obstacle.route, 2 if fork else 1)
    if (args.who or not ctx.rights.is_host) and not _earn(ctx, args, obstacle):
        return
    is_a_players = not ctx.rights.is_host or any(not sheet.npc for sheet in args.who)
    if is_a_players and not fork and _holds_a_secret(ctx, obstacle.route, args.location):
        _add_behind(ctx, obstacle)
        ways = [obstacle]
    else:
        _lay(ctx, obstacle, fork=fork)
        ways = ways_into(ctx, obstacle.route, args.location)
    ctx.say("course.laid", at=args.location, what=Join([describe(way) for way in ways], "or"))
    if args.name and not args.skill and kind != "clear":
        hint = ctx.names.near_values(None, args.name)
        ctx.say(
            "course.no_skill" if kind == "hazard" else "course.only_breaks",
            name=args.name,
            hint=hint,
        )


def _holds_a_secret(ctx: Ctx, route: int, location: int) -> bool:
    return not all(is_seen(ctx, way) for way in ways_into(ctx, route, location))


def _add_behind(ctx: Ctx, obstacle: Obstacle) -> None:
    """A refusal would give away what a player cannot see, so both stay, and the GMs are told."""
    chase = the_chase(ctx)
    obstacle.route = chase.road_into(obstacle.route, obstacle.location)
    obstacle.met = True
    chase.added.append(obstacle)
    for way in ways_into(ctx, obstacle.route, obstacle.location):
        ctx.reply.for_gms.lines.append(Text("course.shared", at=way.location, what=describe(way)))


def _earn(ctx: Ctx, args: ObstacleArgs, obstacle: Obstacle) -> bool:
    """A runner's own hazard costs an action, a roll or both, unless Luck has just granted one."""
    chase = the_chase(ctx)
    sheet = runners.acting(ctx, args.who)
    runner = runner_of(sheet)
    obstacle.route = runner.route
    is_taken = not ctx.rights.is_host and seen_ways(ctx, runner.route, obstacle.location)
    if is_taken or chase.added_into(runner.route, obstacle.location):
        raise Refusal("course.occupied", at=obstacle.location)
    if chase.players_may_place and not sheet.npc:
        chase.players_may_place = False
        return True
    if obstacle.location > runner.position + 1:
        raise Refusal("course.out_of_reach", who=sheet.name, at=runner.position)
    if args.free and not args.roll:
        raise Refusal("course.price")
    if not args.free:
        runners.spend(sheet, 1)
    return not args.roll or make(ctx, sheet, runners.chase_check(ctx, sheet, args.roll)).passed


@command("course hazard", "chase hazard")
def hazard(ctx: Ctx, args: ObstacleArgs) -> None:
    _make_obstacle(ctx, args, "hazard")


@command("course barrier", "chase barrier")
def barrier(ctx: Ctx, args: ObstacleArgs) -> None:
    _make_obstacle(ctx, args, "barrier")


@command("course fork", "chase fork", access=Access.HOST)
def fork(ctx: Ctx, args: ObstacleArgs) -> None:
    """Another way into a location: clear, unless it is given a roll or hit points."""
    is_rolled = args.skill or args.difficulty != "regular" or args.damage
    if args.hp or args.material:
        _make_obstacle(ctx, args, "barrier", fork=True)
    else:
        _make_obstacle(ctx, args, "hazard" if is_rolled else "clear", fork=True)


@command("course clear", "chase clr", "chase del", access=Access.HOST)
def clear(ctx: Ctx, args: ClearArgs) -> None:
    chase = the_chase(ctx)
    _keep_secret(ctx, args.route, args.location)
    ways = ways_into(ctx, args.route, args.location)
    chase.obstacles = [obstacle for obstacle in chase.obstacles if obstacle not in ways]
    added = chase.added_into(args.route, args.location)
    chase.added = [obstacle for obstacle in chase.added if obstacle not in added]
    ctx.say("course.laid", at=args.location, what=Text("obstacle.clear"))


@command("course random", "chase random", access=Access.HOST)
def random_course(ctx: Ctx, args: RandomArgs) -> None:
    """Rolls for each of the next locations. The surroundings give a penalty or a bonus die."""
    chase = the_chase(ctx)
    check_room(ctx, args.route, args.count)
    die = {"dangerous": -1, "calm": 1}.get(args.surroundings, 0)
    on_table = die if "surroundings_on_table" in ctx.state.rules else 0
    ahead = [runner_of(sheet).position for sheet in movers(ctx, args.route)]
    first = 1 + max([0, *ahead, chase.charted.get(args.route, 0)])
    locations = range(first, first + args.count)
    for location in locations:
        _keep_secret(ctx, args.route, location)
    clear_ways = []
    for location in locations:
        roll = ctx.roll(Percentile(on_table)).total
        ctx.reply.rolls.append(Tally(roll))
        difficulty = next((each for least, each in _RANDOM.items() if roll >= least), None)
        if ways_into(ctx, args.route, location):
            ctx.say("course.occupied", at=location)
        elif difficulty:
            hazard = Obstacle(location, "hazard", args.route, difficulty, bonus=die - on_table)
            hazard.name = _peril(ctx, roll)
            _lay(ctx, hazard)
            ctx.say("course.laid", at=location, what=spaced(describe(hazard), f"(D100={roll})"))
        else:
            clear_ways.append(location)
    chase.charted[args.route] = first + args.count - 1
    if clear_ways:
        ctx.say("course.laid", at=listed(clear_ways), what=Text("obstacle.clear"))


def _peril(ctx: Ctx, roll: int) -> str:
    """A name for a random hazard at sea or in the air."""
    terrain = the_chase(ctx).terrain
    return "" if terrain == "land" else ctx.word(f"perils.{terrain}.{roll % _NAMED_HAZARDS + 1}")


@command("course sudden", "chase sudden")
def sudden(ctx: Ctx, args: Args) -> None:
    chase = the_chase(ctx, started=True)
    caller: Literal["keeper", "players"] = "keeper" if ctx.rights.is_gm else "players"
    if chase.last_sudden == caller:
        raise Refusal("course.not_twice")
    chase.last_sudden = caller
    party = [sheet for sheet in ctx.state.runners() if not sheet.npc]
    chase.players_may_place = group_luck(ctx, party)
    ctx.say("course.players_place" if chase.players_may_place else "course.keeper_places")


@command("course sight", "chase sight")
def sight(ctx: Ctx, args: SightArgs) -> None:
    """Sets how far players see: as typed, as rolled for the view, or else without limit.

    A player may roll for a view while there is no limit, which sets none.
    """
    chase = the_chase(ctx)
    if not args.view or chase.sight is not None:
        ctx.rights.require_host()
    count = args.count
    if args.view and count is None:
        sides = TABLES.views[args.view]
        count = ctx.cup.die(sides)
        ctx.reply.rolls.append(Tally(count))
        ctx.say("course.in_view", view=Text(f"view.{args.view}"), die=sides, n=count)
    elif count is None:
        ctx.say("course.all_in_view")
    else:
        ctx.rights.require_host()
        ctx.say("course.sight", n=count)
    if ctx.rights.is_host:
        chase.sight = count


@command("course load", "chase load", access=Access.HOST)
def load(ctx: Ctx, args: LoadArgs) -> None:
    if the_chase(ctx).sight is not None:
        ctx.reply.go_backstage()
    seed = find_seed(ctx, "chase", args.name) if args.name else seeds_here(ctx, "chase")[0]
    seed.run(ctx)
    ctx.say("course.loaded", name=seed.name(ctx))
