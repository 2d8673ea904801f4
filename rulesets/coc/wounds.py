"""Damage, major wounds, dying and healing.

Implements the combat rules' wounds and healing, with armour, First Aid and Medicine.
"""

from typing import Annotated, Any

from rulesets.api import (
    SHAPES,
    Args,
    Choice,
    Condition,
    Damage,
    Flag,
    Formula,
    Healing,
    Line,
    Mistyped,
    Offer,
    Reason,
    Refusal,
    Target,
    Text,
    Who,
    Whole,
    add_condition,
    command,
    dot_command,
    heed_sight,
    inflict,
    make,
    only,
    report_ended,
    roll_and_apply,
    roll_for,
)
from rulesets.coc.chase.engaging import is_running, reach_out
from rulesets.coc.chase.state import vehicle_armour
from rulesets.coc.investigator import Ctx, Investigator
from rulesets.coc.levels import Difficulty
from rulesets.coc.percentile import Final, final
from rulesets.coc.skills import Asked, BonusSlot, resolve


def wound(ctx: Ctx, sheet: Investigator, damage: Damage) -> None:
    """One blow: half of maximum HP is a major wound, and more than the maximum is death."""
    armour = sheet["armor"] + vehicle_armour(ctx.state, sheet) if damage.armored else 0
    amount = max(0, damage.dealt() - armour)
    most = sheet["hp_max"]
    was_conscious = not sheet.has("unconscious")
    _keep_wounds(sheet)
    sheet.add("hp", -amount)
    _tell_of_armour(ctx, sheet, damage, amount)
    ctx.say("wounds.taken", who=sheet.name, n=amount, left=sheet.health_left())
    if not amount or sheet.has("dead"):
        return
    if amount > most:
        die(ctx, sheet)
        return
    if not damage.adds_to:
        sheet.care.add_wound()
    major = amount * 2 >= most
    if major and not sheet.has("major_wound"):
        add_condition(ctx, sheet, Condition("major_wound"))
        sheet.care.hp_minutes = 0
    if major and was_conscious and not sheet.has("prone"):
        add_condition(ctx, sheet, Condition("prone"))
    if not sheet["hp"]:
        _collapse(ctx, sheet, was_conscious=was_conscious)
    elif major and not sheet.has("unconscious"):
        sheet.owes.append("con")
        ctx.reply.suggest("wounds.stay_conscious", _con_roll(ctx), sheet, _con_label(sheet))


def _con_roll(ctx: Ctx) -> str:
    return f"ra {ctx.word('value.con')}"


def _con_label(sheet: Investigator) -> Text:
    return Text("button.check", who=sheet.name, name=sheet.label("con"))


def _excuse_from_con(ctx: Ctx, sheet: Investigator) -> None:
    """Drops the CON roll to stay conscious, and any call for it earlier in this reply."""
    sheet.owes = [owed for owed in sheet.owes if owed != "con"]
    typed = dot_command(f"{_con_roll(ctx)} @{sheet.name}")
    call = Text("wounds.stay_conscious", who=sheet.name, command=typed)
    page = ctx.reply.page
    page.lines[:] = [line for line in page.lines if line != call]
    page.offers[:] = [offer for offer in page.offers if offer.label != _con_label(sheet)]


def _offer_aid(ctx: Ctx, patient: Investigator, skill: str) -> None:
    """A button with which anybody treats a dying investigator, by their own skill."""
    if patient.npc:
        return
    label = Text("button.aid", who=patient.name, skill=patient.label(skill))
    ctx.reply.page.offers.append(Offer(label, _aid_command(patient, skill), reusable=True))


def _aid_command(patient: Investigator, skill: str) -> str:
    return f"aid #{patient.id} {skill}"


def _tell_of_armour(ctx: Ctx, sheet: Investigator, damage: Damage, taken: int) -> None:
    """Names a player character's armour, if it counted after a resistance or the like."""
    stopped = damage.dealt() - taken + min(damage.reduction, damage.amount)
    if stopped and damage.unguarded is not None and not sheet.npc:
        ctx.say("wounds.armour", n=stopped)


def _collapse(ctx: Ctx, sheet: Investigator, *, was_conscious: bool) -> None:
    """At 0 HP a character is unconscious, and dying if they have a major wound."""
    _excuse_from_con(ctx, sheet)
    if not sheet.has("major_wound"):
        if was_conscious:
            ctx.say("aff.added", who=sheet.name, condition=Text("condition.unconscious"))
    elif not sheet.has("dying"):
        start_dying(sheet)
        add_condition(ctx, sheet, Condition("dying"))
        _offer_aid(ctx, sheet, "first_aid")
    elif sheet.care.stable:
        start_dying(sheet)
        ctx.say("recovery.relapse", who=sheet.name)
        _offer_aid(ctx, sheet, "first_aid")


def start_dying(sheet: Investigator) -> None:
    """Leaves the character at 0 HP, with their first CON roll at the end of the next round."""
    sheet.put("hp", 0)
    sheet.care.stable = False
    sheet.care.just_fell = True


def die(ctx: Ctx, sheet: Investigator) -> None:
    sheet.remove("dying", "unconscious", "prone")
    sheet.conditions.append(Condition("dead"))
    _excuse_from_con(ctx, sheet)
    sheet.owes = []
    offers = ctx.reply.page.offers
    offers[:] = [offer for offer in offers if offer.command != _aid_command(sheet, "first_aid")]
    ctx.say("wounds.dies", who=sheet.name)


def mend(ctx: Ctx, sheet: Investigator, amount: int) -> None:
    """Restores HP. That ends dying and unconsciousness and, from half of HP, a major wound."""
    was_out = sheet.has("unconscious")
    healed = sheet.secret(sheet.add("hp", amount), amount)
    ctx.say("wounds.healed", who=sheet.name, n=healed, left=sheet.health_left())
    if not amount:
        return
    ended = sheet.remove("dying", "unconscious")
    if was_out and not ended:
        ended = [Condition("unconscious")]
    if sheet["hp"] * 2 >= sheet["hp_max"]:
        ended += sheet.remove("major_wound")
    report_ended(ctx, sheet, ended)


def follow_hit_points(ctx: Ctx, sheet: Investigator) -> None:
    """Ends dying once the character has HP of their own, whatever restored them."""
    care = sheet.care
    hp = sheet.get("hp") or 0
    temporary = 1 if care.stable else 0
    if hp > temporary and sheet.conditions:
        report_ended(ctx, sheet, sheet.remove("dying"))
    if care.stable and not (hp and sheet.is_dying):
        care.stable = False
        care.hp_minutes = 0
    care.just_fell = care.just_fell and sheet.is_dying
    if care.mp_minutes and sheet.get("mp") == sheet.get("mp_max"):
        care.mp_minutes = 0
    _keep_wounds(sheet)


def _keep_wounds(sheet: Investigator) -> None:
    """The unhurt have no wounds. HP that were typed lower, and not lost to a blow, are one."""
    now, most = sheet.health() or (0, 0)
    if now < most:
        if not sheet.care.wounds:
            sheet.care.add_wound()
        return
    sheet.care.wounds = []
    if not sheet.has("major_wound"):
        sheet.care.hp_minutes = 0


def spend_magic(ctx: Ctx, sheet: Investigator, points: int) -> None:
    """Magic points spent past 0 come off HP. Like any HP that are paid, they are no blow."""
    short = points + sheet.add("mp", -points)
    if not short:
        return
    ctx.reply.tell_controller(sheet, "recovery.overdrawn", n=short)
    if not sheet.health():
        return
    was_conscious = not sheet.has("unconscious")
    sheet.add("hp", -short)
    ctx.say("wounds.taken", who=sheet.name, n=sheet.secret(short, "?"), left=sheet.health_left())
    if not sheet["hp"] and not sheet.has("dead"):
        _collapse(ctx, sheet, was_conscious=was_conscious)
    ctx.game.settle(ctx, sheet)


def con_check(ctx: Ctx, sheet: Investigator) -> Final | None:
    """The CON roll of someone dying or badly wounded. If the sheet has no CON, it says so."""
    if sheet.get("con") is None:
        ctx.reply.page.lines.append(sheet.missing("con").text)
        return None
    check = final(ctx, "con", sheet["con"]).by(ctx, sheet)
    check.reason = ctx.word("condition.dying" if sheet.is_dying else "condition.major_wound")
    return check


def roll_to_survive(ctx: Ctx, sheet: Investigator) -> None:
    """The dying roll CON as each round after their fall ends, and die if they fail."""
    if not sheet.is_dying or sheet.care.stable:
        return
    if sheet.care.just_fell:
        sheet.care.just_fell = False
        return
    check = con_check(ctx, sheet)
    if check and not make(ctx, sheet, check, asked=False).passed:
        die(ctx, sheet)
        ctx.game.settle(ctx, sheet)


class DamageArgs(Args, kw_only=True):
    amount: Formula
    armored: Flag = False
    reason: Reason = ""
    who: Who[Investigator]


class RatingSlot(Whole):
    """A skill's value. `+10` is none."""

    def read(self, line: Line, field: str) -> Any:
        return None if line.peek(SHAPES.operator) else super().read(line, field)


class AidArgs(Args, kw_only=True):
    target: Target[Investigator]
    bonus: Annotated[int, BonusSlot()] = 0
    treatment: Annotated[str, Choice("value", "first_aid", "medicine")] = ""
    rating: Annotated[int | None, RatingSlot(1, 999)] = None
    who: Who[Investigator]


@command("damage", "dmg")
def deal_damage(ctx: Ctx, args: DamageArgs) -> None:
    roll_and_apply(
        ctx,
        args.amount,
        args.who,
        Text("word.damage"),
        lambda n: Damage(n, args.reason, armored=args.armored),
        args.reason,
    )


@command("aid", "aid")
def first_aid(ctx: Ctx, args: AidArgs) -> None:
    """Rolls First Aid or Medicine. Each helps a wound once, and Medicine is hard on a later day."""
    sheet = only(args.who)
    patient = args.target
    heed_sight(ctx, patient)
    if args.rating and not args.treatment:
        raise Mistyped("args.missing", what=Text("option.treatment"))
    skill = args.treatment or "first_aid"
    _keep_wounds(patient)
    _check_treatment(ctx, sheet, patient, skill)
    if is_running(ctx, sheet):
        reach_out(ctx, sheet, patient)
    injury = patient.care.untreated(skill)
    is_late = skill == "medicine" and injury and injury.old
    difficulty: Difficulty = "hard" if is_late else "regular"
    _, value = resolve(ctx, sheet, Asked(skill, args.rating))
    check = final(ctx, skill, value, difficulty, args.bonus).by(ctx, sheet)
    if not make(ctx, sheet, check).passed:
        return
    if injury:
        injury.treated.append(skill)
    if skill == "medicine":
        inflict(ctx, patient, Healing(roll_for(ctx, sheet, "1d3", sheet.label(skill))))
    elif patient.is_dying:
        _stabilise(ctx, patient)
    else:
        inflict(ctx, patient, Healing(1))


def _check_treatment(ctx: Ctx, sheet: Investigator, patient: Investigator, skill: str) -> None:
    """The dying need First Aid and then Medicine, whatever their wounds have had before."""
    if sheet.has("unconscious", "dead"):
        raise Refusal("aid.out_cold", who=sheet.name)
    ctx.game.check_effect(ctx, patient, Healing(1))
    care = patient.care
    if not patient.is_dying:
        if care.wounds and not care.untreated(skill):
            raise Refusal("aid.treated", who=patient.name, skill=sheet.label(skill))
    elif skill == "medicine" and not care.stable:
        raise Refusal("aid.stabilise_first", who=patient.name)
    elif skill == "first_aid" and care.stable:
        raise Refusal("aid.already_stable", who=patient.name)


def _stabilise(ctx: Ctx, patient: Investigator) -> None:
    """1 temporary HP, and a CON roll each hour in place of each round."""
    patient.put("hp", 1)
    patient.care.stable = True
    patient.care.just_fell = False
    patient.care.hp_minutes = 0
    ctx.say("aid.stabilised", who=patient.name)
    _offer_aid(ctx, patient, "medicine")
