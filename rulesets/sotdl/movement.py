"""Speed, risky movement, jumps, lifting, mounts and travel.

Implements Speed with Force March, lifting under Strength, and Move: Balance, Climb, Fly, Jump,
Ride, Sneak and Swim.
"""

from typing import Annotated, Any, ClassVar

from rulesets.api import (
    Affliction,
    Args,
    Condition,
    Damage,
    Leading,
    Modifiers,
    Options,
    Part,
    Planned,
    Reason,
    Refusal,
    Result,
    Target,
    Text,
    Who,
    Whole,
    apply,
    check_command,
    command,
    expire,
    make,
    only,
)
from rulesets.sotdl.afflictions import afflict
from rulesets.sotdl.challenges import Challenge, challenge
from rulesets.sotdl.character import Character, Ctx
from rulesets.sotdl.rulebook import TABLES


class Crossing(Challenge, kw_only=True):
    """The challenge roll for a risky move, such as a climb or a swim."""

    repeatable: ClassVar[bool] = False

    movement: str

    def title(self, sheet: Character) -> Part:
        return Text(f"movement.{self.movement}")

    def succeed(self, ctx: Ctx, sheet: Character) -> None:
        if self.movement == "peril":
            apply(ctx, sheet, Affliction(Condition("prone")))

    def fail(self, ctx: Ctx, sheet: Character, result: Result) -> None:
        badly = result.total is not None and result.total <= 0
        can_be_botched = self.movement in ("balance", "climb", "sneak", "swim")
        section = "botched" if badly and can_be_botched else "failed"
        ctx.say(f"{section}.{self.movement}")


class Ordeal(Challenge, kw_only=True):
    """A roll whose failure deals damage. Fortune cannot turn it into a success."""

    repeatable: ClassVar[bool] = False
    redeemable: ClassVar[bool] = False
    forced: ClassVar[bool] = True

    cause: str

    def title(self, sheet: Character) -> Part:
        return Text(f"cause.{self.cause}")


class WhoArgs(Args):
    who: Who[Character]


class MoveArgs(Args, kw_only=True):
    movement: Annotated[str, Leading("movement")]
    modifiers: Modifiers = Options()
    reason: Reason = ""
    who: Who[Character]


class LiftArgs(Args, kw_only=True):
    pounds: Annotated[int, Whole(1, 10**9)] = 0
    who: Who[Character]


class MountArgs(Args):
    target: Target[Character]
    who: Who[Character]


def speed_of(ctx: Ctx, sheet: Character) -> int:
    """The character's Speed, or their mount's if they are riding."""
    return (ctx.state.find(sheet.mount) or sheet).score("speed")


@command("move speeds", "move$", "jump")
def speeds(ctx: Ctx, args: WhoArgs) -> None:
    """Shows how far each character can move, reach and jump."""
    for sheet in args.who:
        speed = speed_of(ctx, sheet)
        agility = sheet.modifier("agility")
        least = min(1, speed)
        half = max(least, speed // 2)
        quarter = max(least, speed // 4)
        ctx.reply.say_of(
            sheet, "moving.speeds", speed=speed, half=half, quarter=quarter, reach=sheet.reach
        )
        up = max(1, agility // 2)
        run_up = max(1, agility)
        across = max(1, 2 + agility)
        ctx.reply.say_of(
            sheet, "moving.jumps", up=up, run_up=run_up, across=across, run_across=across + 2
        )


@check_command("move risk", "move")
def risk(ctx: Ctx, args: MoveArgs) -> list[Planned]:
    attribute = TABLES.movements[args.movement]
    fields: dict[str, Any] = {"movement": args.movement, "reason": args.reason}
    return [
        (
            sheet,
            challenge(
                Crossing, sheet, attribute, options=args.modifiers, state=ctx.state, **fields
            ),
        )
        for sheet in args.who
    ]


@command("move lift", "lift")
def lift(ctx: Ctx, args: LiftArgs) -> None:
    """Shows what can be lifted. A load of up to twice that takes a Strength challenge roll."""
    for sheet in args.who:
        strength = min(sheet["strength"], len(TABLES.lifting))
        easy = int(TABLES.lifting[strength - 1] * sheet.size) if strength else 0
        ctx.reply.say_of(sheet, "moving.lift", easy=easy, hard=2 * easy, drag=5 * easy)
        if easy < args.pounds <= 2 * easy:
            make(ctx, sheet, challenge(Challenge, sheet, "strength", state=ctx.state))
        elif args.pounds:
            verdict = "moving.lifts" if args.pounds <= easy else "moving.too_heavy"
            ctx.reply.say_of(sheet, verdict, n=args.pounds)


@command("move mount", "mount")
def mount(ctx: Ctx, args: MountArgs) -> None:
    """A mount must be a creature larger than its rider, and neither may be dead or prone."""
    rider = only(args.who)
    ctx.rights.require_control(args.target)
    if args.target.size <= rider.size or args.target.is_object or args.target.has("dead", "prone"):
        raise Refusal("moving.no_mount", who=args.target.name)
    if rider.has("prone", "dead"):
        raise Refusal("moving.rider_down", who=rider.name)
    rider.mount = args.target.id
    ctx.say("moving.mounted", who=rider.name, mount=args.target.name)


@command("move dismount", "dismount")
def dismount(ctx: Ctx, args: WhoArgs) -> None:
    for rider in args.who:
        if not rider.mount:
            raise Refusal("moving.on_foot", who=rider.name)
        rider.mount = None
        ctx.say("moving.dismounted", who=rider.name)


def unseat_riders(ctx: Ctx) -> None:
    """A rider who is knocked prone falls off. One whose mount falls may end up under it."""
    for rider in ctx.state.sheets:
        if not rider.mount:
            continue
        steed = ctx.state.find(rider.mount)
        rider_is_down = rider.has("prone", "dead")
        if steed and not steed.has("prone", "dead") and not rider_is_down:
            continue
        rider.mount = None
        ctx.say("moving.dismounted", who=rider.name)
        if steed and not rider_is_down:
            _fall_with(ctx, rider, steed)


def free_riders(ctx: Ctx) -> None:
    """A pinned rider is free once the mount is up or gone, or the rider is no longer prone."""

    def is_over(rider: Character, pin: Condition) -> bool:
        if pin.detail != "pinned" or pin.by is None:
            return False
        steed = ctx.state.find(pin.by)
        return not (steed and steed.has("prone", "dead") and rider.has("prone"))

    expire(ctx, is_over)


def _fall_with(ctx: Ctx, rider: Character, steed: Character) -> None:
    afflict(ctx, rider, Condition("prone"))
    leap = challenge(Ordeal, rider, "agility", state=ctx.state, cause="fallen_mount")
    if not make(ctx, rider, leap, asked=False).passed:
        afflict(ctx, rider, Condition("immobilized", by=steed.id, detail="pinned"))
        apply(ctx, rider, Damage(ctx.cup.die(6) + int(steed.size)))
