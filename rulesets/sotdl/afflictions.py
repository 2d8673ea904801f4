"""Giving and ending afflictions, and what ends when a character can no longer act.

Implements Afflictions. What each one does to a roll is in data/modifiers.toml.
"""

import re

from rulesets.api import Condition, Refusal, Text, add_condition, expire, report_ended
from rulesets.sotdl.character import Character, Ctx
from rulesets.sotdl.rulebook import MODIFIERS, TABLES

_NEED_ACTION = ("defending", "prepared", "concentrating")


def afflict(ctx: Ctx, sheet: Character, condition: Condition) -> None:
    """Adds the condition, unless the character is immune by ancestry or by being an object."""
    immune = TABLES.ancestries[sheet.ancestry].immune if sheet.ancestry else ()
    if condition.id in immune or (sheet.is_object and condition.id in MODIFIERS.afflictions):
        ctx.say("immune", who=sheet.name, condition=sheet.condition_label(condition.id))
        return
    add_condition(ctx, sheet, condition)
    lay_sleeper_down(sheet)
    drop_what_needs_action(ctx, sheet)


def lay_sleeper_down(sheet: Character) -> None:
    """A sleeper is prone in their own right, and so still is however the sleep ends."""
    is_lying = sheet.has("asleep") and sheet.has("prone")
    if is_lying and not any(each.id == "prone" for each in sheet.conditions):
        sheet.conditions.append(Condition("prone"))


def wake(ctx: Ctx, sheet: Character) -> None:
    """Ends any sleep, and leaves the sleeper prone."""
    lay_sleeper_down(sheet)
    end(ctx, sheet, "asleep")


def take_prepared_act(sheet: Character) -> None:
    """An act without a roll is the prepared one too, and uses the triggered action."""
    if sheet.remove("prepared"):
        sheet.triggered = True


def check_condition(ctx: Ctx, sheet: Character, condition: Condition) -> None:
    """Only the incapacitated can be disabled or dying, and only one who can act can hold a grab."""
    if condition.id in ("disabled", "dying") and not sheet.has("incapacitated"):
        raise Refusal("aff.computed", condition=sheet.condition_label(condition.id))
    if condition.id == "grabbed" and (grabber := ctx.state.find(condition.by)):
        require_action(grabber)


def read_source(ctx: Ctx, condition: Condition) -> None:
    """Takes `可见` out of a typed source, and notes the character that the source names."""
    seen = ctx.game.lexicon.words("situation", "seen")
    typed = re.split(r"[\s,，、;；。]+", condition.source)
    words = [word for word in typed if not seen.get(word)]
    if condition.id == "frightened" and seen.get(condition.source):
        condition.source = ""
        condition.detail = "seen"
    elif condition.id == "frightened" and len(words) < len(typed):
        condition.source = " ".join(words).strip()
        condition.detail = "seen"
    if condition.source and (source := ctx.state.named(condition.source)):
        condition.by = source.id


def drop_same_hold(sheet: Character, new: Condition) -> None:
    """Removes an earlier copy of what a manoeuvre inflicts, if the same attacker gave it."""
    if new.by is not None and any(row.inflicts == new.id for row in TABLES.manoeuvres.values()):
        sheet.conditions = [old for old in sheet.conditions if (old.id, old.by) != (new.id, new.by)]


def end(ctx: Ctx, sheet: Character, *conditions: str) -> None:
    """Removes every instance of the conditions, and reports those that ended."""
    report_ended(ctx, sheet, sheet.remove(*conditions))


def drop_what_needs_action(ctx: Ctx, sheet: Character) -> None:
    """A character who cannot act stops defending, preparing, concentrating and grabbing."""
    if sheet.hindrance():
        end(ctx, sheet, *_NEED_ACTION)
        release_grabs(ctx, sheet)


def kept_up_by(ctx: Ctx, sheet: Character) -> list[tuple[int, Condition]]:
    """All that would end if the character could not act, by its bearer's id."""
    own = [(sheet.id, each) for each in sheet.conditions if each.id in _NEED_ACTION]
    grabs = [
        (held.id, each)
        for held in ctx.state.sheets
        for each in held.conditions
        if each.id == "grabbed" and each.by == sheet.id
    ]
    return own + grabs


def release_grabs(ctx: Ctx, grabber: Character) -> None:
    expire(ctx, lambda _, held: held.id == "grabbed" and held.by == grabber.id)


def require_action(sheet: Character) -> None:
    """Refuses if a condition keeps the character from acting."""
    if sheet.has("dead"):
        raise Refusal("harm.already_dead", who=sheet.name)
    if hindrance := sheet.hindrance():
        cause = next(filter(sheet.has, ("dying", "disabled")), hindrance)
        raise Refusal("cannot_act", who=sheet.name, condition=Text(f"condition.{cause}"))
