"""The board's menu of what a runner can do now."""

from typing import TypeAlias

from rulesets.api import Offer, Part, Text, spaced
from rulesets.coc.chase.course import describe
from rulesets.coc.chase.runners import movers, rivals_level_with, runner_of, the_chase
from rulesets.coc.chase.sight import in_sight, is_in_view, known_ways
from rulesets.coc.chase.state import Runner
from rulesets.coc.declaring import usual_shot
from rulesets.coc.investigator import Ctx, Investigator

_LONGEST_MOVE = 5

Choices: TypeAlias = dict[str, Part]
"""Labels, by what follows `.chase`."""


def chase_menu(ctx: Ctx, sheet: Investigator) -> list[Offer]:
    runner = sheet.runner
    if not runner or not the_chase(ctx).started or sheet.has("dead", "unconscious"):
        return []
    choices: Choices = {}
    if runner.driver:
        choices["assist"] = Text("verb.assist")
        choices["drive"] = Text("verb.drive")
        if not (runner.acted or runner.overdrawn):
            choices |= _shots(ctx, sheet)
    elif not runner.in_the_running:
        choices["mode foot"] = Text("mode.foot")
    else:
        choices |= _other_routes(ctx, runner)
        if runner.actions:
            choices |= _moves(runner) | _ways_ahead(ctx, runner) | _speeds(runner)
            choices |= _attacks(ctx, sheet) | _shots(ctx, sheet)
        if runner.actions and runner.side == "quarry" and not runner.hid:
            choices["hide"] = Text("verb.hide")
        if runner.actions and runner.position:
            choices["back"] = Text("verb.back")
    return [Offer(label, f"chase {text} {sheet.ref}") for text, label in choices.items()]


def _other_routes(ctx: Ctx, runner: Runner) -> Choices:
    """Those in use. With limited sight, which would not show that, all whose turning is seen."""
    chase = the_chase(ctx)
    routes = {runner_of(sheet).route for sheet in ctx.state.runners()}
    if chase.sight is not None:
        routes = {1, *(n for n, way in chase.branches.items() if in_sight(ctx, way.parent, way.at))}
    return {
        f"follow route {route}": Text("track.follow", n=route)
        for route in sorted(routes - {runner.route})
        if chase.can_take(runner, route)
    }


def _moves(runner: Runner) -> Choices:
    distances = range(1, min(runner.actions, _LONGEST_MOVE) + 1)
    return {f"move {n}": Text("track.move", n=n) for n in distances}


def _ways_ahead(ctx: Ctx, runner: Runner) -> Choices:
    """The branches of a fork, caution before a hazard, and breaking a barrier."""
    ways = known_ways(ctx, runner.route, runner.position + 1)
    choices: Choices = {}
    if len(ways) > 1:
        choices |= {f"move way {n}": describe(way) for n, way in enumerate(ways, 1)}
    ways = ways + the_chase(ctx).added_into(runner.route, runner.position + 1)
    if any(way.kind == "hazard" for way in ways):
        affordable = [n for n in (1, 2) if n < runner.actions]
        choices |= {f"move caution {n}": Text("track.careful", n=n) for n in affordable}
    if any(way.hp for way in ways):
        choices["break"] = Text("verb.break")
    return choices


def _speeds(runner: Runner) -> Choices:
    if not runner.vehicle:
        return {}
    return {f"gas {n}": spaced(Text("verb.gas"), n) for n in range(2, _LONGEST_MOVE + 1)}


def _shots(ctx: Ctx, sheet: Investigator) -> Choices:
    """At each of the other side's movers in view on this route, for one who has a firearm."""
    runner = runner_of(sheet)
    rivals = movers(ctx, runner.route, "pursuer" if runner.side == "quarry" else "quarry")
    return {
        f"shoot #{rival.id}": Text("track.shoot", who=rival.name)
        for rival in rivals
        if is_in_view(ctx, rival) and not rival.has("dead") and usual_shot(ctx, sheet, rival)
    }


def _attacks(ctx: Ctx, sheet: Investigator) -> Choices:
    verb = "ram" if runner_of(sheet).vehicle else "attack"
    return {
        f"{verb} #{rival.id}": spaced(Text(f"verb.{verb}"), rival.name)
        for rival in rivals_level_with(ctx, sheet)
    }
