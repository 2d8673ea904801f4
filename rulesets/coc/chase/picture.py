"""The track as a picture's data, in the table's language. It holds only what players may see."""

from rulesets.api import Stop, Token, Track, Way
from rulesets.coc.chase import runners
from rulesets.coc.chase.layout import movers_at, notable_locations, parked_at, routes_in_use
from rulesets.coc.chase.runners import movers, runner_of, the_chase
from rulesets.coc.chase.sight import in_sight, is_in_view, seen_ways
from rulesets.coc.chase.state import Obstacle, Vehicle
from rulesets.coc.investigator import Ctx, Investigator

_SEVERITY = {"regular": 1, "hard": 2, "extreme": 3, "critical": 3}
_SIDES = ("quarry", "pursuer")
_MAX_STOPS = 20
"""Beyond so many, locations where there is nothing are left out."""
_MARKS = (
    *("first_side", "second_side", "current", "down", "rider", "stop", "unseen", "thing"),
    *("fork", "clear", "obstacle", "block", "level_1", "level_2", "level_3"),
)
_LONGEST_NAME = 24
"""In the caption, which must have room for two."""


def track_picture(ctx: Ctx) -> Track | None:
    routes = routes_in_use(ctx)
    stops: list[Stop] = []
    for route in routes:
        own = _stops(ctx, route, _MAX_STOPS // len(routes))
        if len(routes) > 1:
            own[0].heading = _heading(ctx, route)
        stops += own
    if not stops:
        return None
    title = ctx.word("track_picture.title").format(n=ctx.state.round)
    names, gap = _closest_pair(ctx)
    legend = {mark: ctx.word(f"track_legend.{mark}") for mark in _MARKS}
    return Track(stops, title, names, gap, legend)


def _closest_pair(ctx: Ctx) -> tuple[str, str]:
    """The closest pursuer and quarry who are up, in view and on one route, and their gap."""
    running = [each for each in movers(ctx) if is_in_view(ctx, each) and not runner_of(each).fallen]
    pursuers = [each for each in running if runner_of(each).side == "pursuer"]
    quarries = [each for each in running if runner_of(each).side == "quarry"]
    pairs = [
        (pursuer, quarry)
        for pursuer in pursuers
        for quarry in quarries
        if runner_of(pursuer).route == runner_of(quarry).route
    ]
    if not pairs:
        return "", ""
    pursuer, quarry = min(pairs, key=lambda pair: _gap(*pair))
    names = ctx.word("track_picture.pair").format(pursuer=_short(pursuer), quarry=_short(quarry))
    gap = _gap(pursuer, quarry)
    key = {0: "level", 1: "one_apart"}.get(gap, "apart")
    return names, ctx.word(f"track_picture.{key}").format(n=gap)


def _gap(one: Investigator, other: Investigator) -> int:
    return abs(runner_of(one).position - runner_of(other).position)


def _short(sheet: Investigator) -> str:
    name = sheet.name
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"


def _heading(ctx: Ctx, route: int) -> str:
    parts = [f"{ctx.word('word.route')} {route}"]
    if branch := the_chase(ctx).branches.get(route):
        parts.append(f"{ctx.word('picture.leaves')} {branch.at}")
        if branch.rejoins and in_sight(ctx, route, branch.rejoins):
            parts.append(f"{ctx.word('picture.rejoins')} {branch.rejoins}")
    return " · ".join(parts)


def _stops(ctx: Ctx, route: int, room: int) -> list[Stop]:
    notable = notable_locations(ctx, route)
    span = range(notable[0], notable[-1] + 2)
    stops = []
    for location in span if len(span) <= room else [*notable, span[-1]]:
        stop = Stop(str(location), [_token(ctx, each) for each in movers_at(ctx, route, location)])
        stop.things = [_vehicle(ctx, each.vehicle) for each in parked_at(ctx, route, location)]
        stop.unseen = not in_sight(ctx, route, location)
        if location > notable[0]:
            ways = seen_ways(ctx, route, location) or the_chase(ctx).added_into(route, location)
            stop.ways = [_way(ctx, way) for way in ways]
        stops.append(stop)
    return stops


def _way(ctx: Ctx, way: Obstacle) -> Way:
    if way.kind == "clear":
        return Way(way.name or ctx.word("obstacle.clear"))
    words = [
        way.name,
        ctx.word(f"difficulty.{way.difficulty}") if way.difficulty != "regular" else "",
        ctx.word(f"value.{way.skill}") if way.skill in Investigator.STATS else way.skill,
        f"HP{way.hp}" if way.hp else "",
    ]
    label = " ".join(filter(None, words)) or ctx.word("picture.hazard")
    return Way(label, _SEVERITY[way.difficulty], blocks=way.kind == "barrier")


def _vehicle(ctx: Ctx, vehicle: Vehicle) -> str:
    name = vehicle.name or ctx.word(f"vehicle.{vehicle.kind}")
    return f"{name} · {ctx.word('word.build')} {vehicle.build}/{vehicle.model.build}"


def _token(ctx: Ctx, sheet: Investigator) -> Token:
    runner = runner_of(sheet)
    token = Token(the_chase(ctx).tokens.get(sheet.id, 0), _SIDES.index(runner.side), sheet.name)
    if runner.vehicle:
        token.note = _vehicle(ctx, runner.vehicle)
    elif runner.mode != "foot":
        token.note = ctx.word(f"mode.{runner.mode}")
    token.riders = [_token(ctx, rider) for rider in runners.passengers(ctx, sheet)]
    token.is_current = sheet is ctx.game.whose_turn(ctx.state)
    token.is_down = runner.fallen
    return token
