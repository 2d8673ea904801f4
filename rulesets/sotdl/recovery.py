"""The commands of damage and recovery.

Implements Healing Damage, Resting, Falling, sparing an Incapacitated NPC, and returning from Death.
"""

from typing import Annotated

from rulesets.api import (
    Access,
    Affliction,
    Args,
    Condition,
    Damage,
    Duration,
    Flag,
    Healing,
    Helped,
    MaybeFormula,
    Reason,
    Refusal,
    Tagged,
    TargetSlot,
    Text,
    Who,
    Whole,
    apply,
    apply_typed,
    command,
    dice,
    inflict,
    leave_waiting,
    listed,
    pass_time,
    roll_amount,
    roll_and_apply,
    spaced,
)
from rulesets.sotdl import harm
from rulesets.sotdl.afflictions import afflict
from rulesets.sotdl.character import Character, Ctx
from rulesets.sotdl.madness import gain_insanity

_SAFE_FALL_YARDS = 5
_YARDS_A_FALL_STEP = 5
_MOST_FALL_STEPS = 10


class HealArgs(Args, kw_only=True):
    amount: MaybeFormula = None
    reason: Reason = ""
    who: Helped[Character]


class HealByArgs(HealArgs, kw_only=True):
    half: Flag = False


class SpareArgs(Args):
    who: Who[Character]


class RestArgs(Args, kw_only=True):
    hours: Annotated[int, Whole(8, 24)] = 8
    who: Who[Character]


class FallArgs(Args, kw_only=True):
    yards: Annotated[int, Whole(0, 100_000)]
    liquid: Flag = False
    onto: Annotated[Character | None, Tagged(TargetSlot())] = None
    who: Who[Character]


@command("heal", "heal")
def heal(ctx: Ctx, args: HealByArgs) -> None:
    """With no amount, each heals their healing rate."""

    def healing_of(amount: int) -> Healing:
        return Healing(amount // 2 if args.half else amount)

    if args.amount:
        roll_and_apply(ctx, args.amount, args.who, Text("harm.healing"), healing_of, args.reason)
        return
    for sheet in args.who:
        healing = healing_of(sheet["healing_rate"])
        ctx.game.check_effect(ctx, sheet, healing)
        give = apply_typed if ctx.rights.controls(sheet) else leave_waiting
        give(ctx, sheet, healing)


@command("rest", "rest")
def rest(ctx: Ctx, args: RestArgs) -> None:
    """Passes the hours for those who rest. The survivors heal, and regain their castings."""
    for sheet in args.who:
        if sheet.id in ctx.state.fighters:
            raise Refusal("rest.fighting")
        if sheet.rested_on == ctx.state.day:
            raise Refusal("rest.again", who=sheet.name)
        ctx.game.check_effect(ctx, sheet, Healing(1))
    for sheet in args.who:
        pass_time(ctx, Duration(minutes=60 * args.hours), [sheet], "resting")
        if not sheet.has("dead"):
            _recover(ctx, sheet, rates=2 if args.hours == 24 else 1)
    if rested := [sheet.name for sheet in args.who if not sheet.has("dead")]:
        ctx.say("rest.done", who=listed(rested), hours=args.hours)


def _recover(ctx: Ctx, sheet: Character, rates: int) -> None:
    """Gives what a rest gives, with so many times the healing rate."""
    sheet.rested_on = ctx.state.day
    sheet.may_take_quirk = True
    for spell in sheet.spells.values():
        spell.cast = 0
    if sheet["damage"] or sheet.npc:  # Whether an NPC is hurt at all is the GMs' to know.
        apply(ctx, sheet, Healing(rates * sheet["healing_rate"]))


@command("fall", "fall")
def fall(ctx: Ctx, args: FallArgs) -> None:
    """Deals 2d6 for each 5 yards, or 1d6 onto liquid. Whoever is fallen onto shares it."""
    if args.yards <= _SAFE_FALL_YARDS:
        ctx.say("fall.safe")
        return
    for sheet in filter(None, (*args.who, args.onto)):
        ctx.game.check_effect(ctx, sheet, Damage(1))
    steps = min(_MOST_FALL_STEPS, args.yards // _YARDS_A_FALL_STEP)
    count = steps if args.liquid else 2 * steps
    amount = roll_amount(ctx, dice(count, 6), args.who, Text("fall.damage", n=args.yards))
    if args.onto:
        amount //= 2
    for sheet in args.who:
        apply(ctx, sheet, Damage(amount))
        if amount and not sheet.has("prone", "dead"):
            apply(ctx, sheet, Affliction(Condition("prone")))
    if args.onto:
        inflict(ctx, args.onto, Damage(amount))


@command("spare", "spare", access=Access.GM)
def spare(ctx: Ctx, args: SpareArgs) -> None:
    """Has an NPC knocked out instead of killed. It works before the blow or after it."""
    for sheet in args.who:
        if not sheet.npc or sheet.is_object:
            raise Refusal("npc.is_player", who=sheet.name)
        sheet.spared = True
        ctx.say("harm.spared", who=sheet.name)
        sheet.remove("dead")
        harm.follow_damage(ctx, sheet)


@command("revive", "revive", access=Access.GM)
def revive(ctx: Ctx, args: HealArgs) -> None:
    """Brings back the dead with 1d6 Insanity. If that reaches Will, they stay unconscious."""
    what = spaced(Text("harm.healing"), args.reason)
    for sheet in args.who:
        if not sheet.has("dead"):
            raise Refusal("harm.not_dead", who=sheet.name)
        sheet.require("health", "will")
    amount = roll_amount(ctx, args.amount, args.who, what) if args.amount else 1
    for sheet in args.who:
        sheet.remove("dead")
        harm.heal(ctx, sheet, max(1, amount))
        gained = ctx.cup.die(6)
        if sheet["insanity"] + gained < sheet["will"]:
            gain_insanity(ctx, sheet, gained)
        else:
            sheet.add("insanity", gained)
            afflict(ctx, sheet, Condition("unconscious", detail="trapped"))
