"""Damage, healing, dying and death.

Implements Damage: Taking Damage, Instant Death, Incapacitated, Disabled, Dying, Fate Roll, Healing
Damage and Death.
"""

from typing import ClassVar

from rulesets.api import (
    Check,
    Condition,
    Damage,
    Duration,
    Result,
    Text,
    close_rolls,
    last_record,
    offer_amendment,
    recall,
    record,
)
from rulesets.sotdl.afflictions import afflict, drop_what_needs_action, end, wake
from rulesets.sotdl.challenges import shake_concentration
from rulesets.sotdl.character import FATE_ROLLS, MINUTE, Character, Ctx, Party

_CORRUPTION_THAT_WORSENS_FATE = 7
_CORRUPTION_THAT_KILLS = 9


def take_damage(ctx: Ctx, sheet: Character, damage: Damage) -> None:
    """Applies one source's damage. It kills if it reaches Health, or hits the incapacitated."""
    if sheet.has("dead"):
        ctx.say("harm.already_dead", who=sheet.name)
        return
    amount = damage.dealt()
    is_new_blow = not damage.adds_to
    was_incapacitated = sheet.has("incapacitated")
    sheet.add("damage", amount)
    ctx.say("harm.taken", who=sheet.name, n=amount, left=sheet.health_left())
    if not amount:
        return
    if was_incapacitated and is_new_blow:
        die(ctx, sheet, "harm.finished")
    elif damage.adds_to + amount >= sheet["health"]:
        die(ctx, sheet, "harm.instant_death")
    else:
        wake(ctx, sheet)
        follow_damage(ctx, sheet)
        if is_new_blow:
            shake_concentration(ctx, sheet)


def heal(ctx: Ctx, sheet: Character, amount: int) -> None:
    healed = -sheet.add("damage", -amount)
    # How much an NPC could heal would tell of its Health.
    exact = Text("harm.healed", who=sheet.name, n=healed, left=sheet.health_left())
    if not healed and not sheet["damage"]:
        exact = Text("harm.unhurt", who=sheet.name)
    vague = Text("harm.healed_some", who=sheet.name, left=sheet.health_left())
    ctx.reply.page.lines.append(sheet.secret(exact, vague))
    follow_damage(ctx, sheet)


def die(ctx: Ctx, sheet: Character, how: str = "harm.dies") -> None:
    """Kills the character, ending all else on them. `how` is the catalogue key of the report."""
    sheet.conditions = [Condition("dead")]
    sheet.madness = ""
    sheet.fate_rolls = 0
    ctx.say("harm.destroyed" if sheet.is_object else how, who=sheet.name)
    drop_what_needs_action(ctx, sheet)


def follow_damage(ctx: Ctx, sheet: Character) -> None:
    """Brings a character's state into line with their damage and Health, whatever changed them."""
    if sheet.has("dead"):
        return
    is_knocked_out = any(condition.detail == "recovering" for condition in sheet.conditions)
    if sheet.get("health") == 0:
        die(ctx, sheet)
    elif not sheet.has("incapacitated"):
        sheet.conditions = [c for c in sheet.conditions if c.detail != "recovering"]
        sheet.fate_rolls = 0
        end(ctx, sheet, "disabled", "dying")
        _close_fate_roll(ctx, sheet)
    elif sheet.fate_rolls >= FATE_ROLLS:
        if not is_knocked_out:
            come_round(ctx, sheet)
    elif not sheet.has("disabled", "dying"):
        _incapacitate(ctx, sheet)
    drop_what_needs_action(ctx, sheet)


def _close_fate_roll(ctx: Ctx, sheet: Character) -> None:
    """A fate roll has no bearing on the next time that the character falls."""
    roll = last_record(ctx, sheet)
    if roll and isinstance(recall(ctx, roll), Fate):
        close_rolls(ctx, [sheet])


def _incapacitate(ctx: Ctx, sheet: Character) -> None:
    """Objects, unspared NPCs and the deeply corrupt die. Anyone else falls prone."""
    if sheet.is_object or (sheet.npc and not sheet.spared):
        die(ctx, sheet)
    elif sheet["corruption"] >= _CORRUPTION_THAT_KILLS:
        die(ctx, sheet, "harm.damned")
    else:
        if not sheet.has("prone"):
            sheet.conditions.append(Condition("prone"))
        if sheet.npc:
            knock_out(ctx, sheet)
        else:
            sheet.conditions.append(Condition("disabled"))
            ctx.say("harm.disabled", who=sheet.name)


def knock_out(ctx: Ctx, sheet: Character) -> None:
    """Stops the fate rolls, and leaves the character unconscious for 1d3 hours."""
    sheet.fate_rolls = FATE_ROLLS
    hours = Duration(minutes=60 * ctx.cup.die(3))
    afflict(ctx, sheet, Condition("unconscious", detail="recovering").last_for(hours, MINUTE))


def come_round(ctx: Ctx, sheet: Character) -> None:
    """The character heals 1 damage, and is impaired for a minute."""
    heal(ctx, sheet, 1)
    afflict(ctx, sheet, Condition("impaired").last_for(Duration(minutes=1), MINUTE))


class Fate(Check[Character, Party], kw_only=True):
    """A fate roll, with how things stood before it, so that Fortune can make it a 6."""

    repeatable: ClassVar[bool] = False

    before: list[Condition]
    fatal: bool | None = None
    """Whether it killed. Records of format 1 do not say."""
    earlier_rolls: int = 0
    """How many had counted towards the three in a row."""
    round: int | None = None
    """The round in which it was made."""

    def take_back(self, sheet: Character) -> bool:
        """Undoes what the roll did. False if the sheet has since been healed or killed."""
        if sheet.has("dead"):
            if self.fatal is False:
                return False
            sheet.conditions = self.before
        elif sheet.has("incapacitated"):
            others = [
                condition for condition in sheet.conditions if not _comes_from_fate(condition)
            ]
            sheet.conditions = others + list(filter(_comes_from_fate, self.before))
        else:
            return False
        sheet.fate_rolls = self.earlier_rolls
        return True


def _comes_from_fate(condition: Condition) -> bool:
    return condition.id in ("disabled", "dying") or condition.detail == "recovering"


def roll_fate(ctx: Ctx, sheet: Character) -> None:
    """Makes the round's fate roll, if one is due."""
    if not sheet.is_dying or sheet.has("dead"):
        return
    face = ctx.cup.die(6)
    fate = Fate(
        before=list(sheet.conditions), earlier_rolls=sheet.fate_rolls, round=ctx.state.round
    )
    apply_fate_roll(ctx, sheet, face)
    fate.fatal = sheet.has("dead")
    record(ctx, sheet, fate, Result(face, None), asked=False)
    if face < 6 and sheet["fortune"]:
        offer_amendment(ctx, sheet, Text("button.fortune", who=sheet.name), "fortune six")


def apply_fate_roll(ctx: Ctx, sheet: Character, face: int) -> None:
    """On a 1 the disabled start dying and the dying die.

    On a 6 the dying become disabled and the disabled come round. Any other total counts towards the
    three in a row that knock out the disabled.
    """
    total = face
    if sheet["corruption"] >= _CORRUPTION_THAT_WORSENS_FATE:
        total = max(1, face - 1)
    ctx.say("fate.line", who=sheet.name, roll=f"{face}-1" if total != face else face)
    dying = sheet.has("dying")
    if total == 1 and dying:
        die(ctx, sheet)
    elif total == 6 and not dying:
        come_round(ctx, sheet)
    elif total in (1, 6):
        sheet.remove("dying", "disabled")
        sheet.fate_rolls = 0
        afflict(ctx, sheet, Condition("disabled" if dying else "dying"))
    elif not dying:
        sheet.fate_rolls += 1
        if sheet.fate_rolls == FATE_ROLLS:
            knock_out(ctx, sheet)
