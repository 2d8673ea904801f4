"""Short and long rests, and Hit Dice."""

from collections.abc import Sequence
from typing import Annotated

from rulesets.api import (
    Args,
    Duration,
    Healing,
    Line,
    Offer,
    Part,
    Refusal,
    Revealing,
    Slot,
    Text,
    Who,
    Whole,
    apply,
    aside,
    break_concentration,
    command,
    pass_time,
    report_ended,
    roll_for,
    shown,
)
from rulesets.dnd5e import slots
from rulesets.dnd5e.creature import ABILITIES, SYNTAX, Creature, Ctx

_SHORT = Duration(minutes=60)
_LONG = Duration(minutes=8 * 60)
_MOST_OFFERED_DICE = 4


class HitDiceSlot(Slot):
    """`2` or `2d10`: how many, and their size or else 0."""

    def read(self, line: Line, field: str) -> tuple[int, int] | None:
        if found := line.take(SYNTAX.hit_dice):
            return int(found["count"] or 1), int(found["sides"])
        count = Whole(0, 30).read(line, field)
        return None if count is None else (count, 0)


class ShortArgs(Args, kw_only=True):
    hit_dice: Annotated[tuple[int, int], HitDiceSlot()] = (0, 0)
    who: Who[Creature]


class LongArgs(Args):
    who: Who[Creature]


def _require_a_hit_point(sheet: Creature) -> None:
    if sheet.get("hp") == 0 or sheet.has("dead"):
        raise Refusal("rest.needs_hp", who=sheet.name)


def _require_peace(ctx: Ctx, sheet: Creature) -> None:
    if sheet.id in ctx.state.fighters:
        raise Refusal("rest.fighting")


def _hit_dice(sheet: Creature) -> Part:
    return Text("rest.hit_dice", left=sheet["hit_dice"], most=sheet["hit_dice_max"])


def _companions(ctx: Ctx, resting: Sequence[Creature]) -> list[Creature]:
    """The other characters who could rest now. NPCs who rest have none."""
    if any(sheet.npc for sheet in resting):
        return []
    others = (sheet for sheet in ctx.state.sheets if not sheet.npc and sheet not in resting)
    return [sheet for sheet in others if sheet.get("hp") and not sheet.has("dead")]


def _is_hurt(sheet: Creature) -> bool:
    return sheet["hp"] < (sheet.ceiling("hp_max") or 0)


def _is_worn(sheet: Creature) -> bool:
    has_cast = any(left < most for left, most in sheet.slots().values())
    has_spent_dice = sheet["hit_dice"] < sheet["hit_dice_max"]
    return _is_hurt(sheet) or has_cast or has_spent_dice or sheet.exhaustion > 0


def _offer_rest(ctx: Ctx, label: Part, rest: str) -> None:
    """Everyone may take one of a reply's rests."""
    ctx.reply.page.offers.append(Offer(label, rest, group="rest", each=True))


def _offer_short_rests(ctx: Ctx, resting: Sequence[Creature]) -> None:
    dice = [sheet["hit_dice"] for sheet in _companions(ctx, resting) if _is_hurt(sheet)]
    if not dice:
        return
    _offer_rest(ctx, Text("button.short_rest"), "shortrest")
    for count in range(1, min(max(dice), _MOST_OFFERED_DICE) + 1):
        _offer_rest(ctx, Text("button.hit_dice", n=count), f"shortrest {count}")


@command("shortrest", "shortrest")
def short_rest(ctx: Ctx, args: ShortArgs) -> None:
    count, sides = args.hit_dice
    for sheet in args.who:
        _require_peace(ctx, sheet)
        if not (ctx.state.is_2014 and sheet.has("stable")):
            _require_a_hit_point(sheet)
        if count:
            sheet.require("hp", "con", *([] if sides else ["hit_die"]))
        if count > sheet["hit_dice"]:
            raise Revealing(sheet, "rest.too_few", n=sheet["hit_dice"])
    for sheet in args.who:
        ctx.say("rest.short", who=sheet.name)
        pass_time(ctx, _SHORT, [sheet], "pausing")
        if count and not sheet.has("dead"):
            _spend_hit_dice(ctx, sheet, count, sides or sheet["hit_die"])
    _offer_short_rests(ctx, args.who)


def _spend_hit_dice(ctx: Ctx, sheet: Creature, count: int, sides: int) -> None:
    """Each die heals at least 1 in 5.2.1, and never less than nothing."""
    modifier = sheet.modifier("con")
    least = 0 if ctx.state.is_2014 else 1
    each = f"1d{sides}{modifier:+}"
    if 1 + modifier < least:
        formula = "+".join([f"max({each},{least})"] * count)
    else:
        formula = f"{count}d{sides}{count * modifier:+}".removesuffix("+0")
    sheet.add("hit_dice", -count)
    what = Text("rest.spent", left=sheet["hit_dice"], most=sheet["hit_dice_max"])
    apply(ctx, sheet, Healing(roll_for(ctx, sheet, formula, what)))


@command("longrest", "longrest")
def long_rest(ctx: Ctx, args: LongArgs) -> None:
    for sheet in args.who:
        _require_peace(ctx, sheet)
        _require_a_hit_point(sheet)
    for sheet in args.who:
        break_concentration(ctx, sheet)
        pass_time(ctx, _LONG, [sheet], "resting")
        if not sheet.has("dead"):
            _recover(ctx, sheet)
    if any(map(_is_worn, _companions(ctx, args.who))):
        _offer_rest(ctx, Text("button.long_rest"), "longrest")


def _recover(ctx: Ctx, sheet: Creature) -> None:
    report_ended(ctx, sheet, sheet.remove("prone"))
    regained: list[Part] = []
    if not ctx.state.is_2014:
        regained += _end_drains(sheet)
    if sheet.exhaustion:
        sheet.put("exhaustion", sheet.exhaustion - 1)
        ctx.game.settle(ctx, sheet)
        regained.append(Text("rest.exhaustion", n=sheet.exhaustion))
    sheet.values.pop("temp_hp", None)
    if health := sheet.health():
        sheet.put("hp", health[1])
        regained.append(Text("rest.hp", left=sheet.health_text()))
    if "hit_dice" in sheet.values:
        most = sheet["hit_dice_max"]
        sheet.add("hit_dice", max(1, most // 2) if ctx.state.is_2014 else most)
        regained.append(_hit_dice(sheet))
    slots.restore(sheet)
    if sheet.slots():
        regained.append(slots.slots_text(sheet))
    ctx.say("rest.long", who=sheet.name, regained=sheet.secret(aside(regained)))
    ctx.game.settle(ctx, sheet)


def _end_drains(sheet: Creature) -> list[Part]:
    """Removes the buffs that lower an ability or the hit point maximum, and shows those values."""
    drained = [key for key in (*ABILITIES, "hp_max") if sheet.buffs.get(key, 0) < 0]
    for key in drained:
        del sheet.buffs[key]
    return [shown(sheet, key) for key in drained]
