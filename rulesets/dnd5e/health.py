"""Damage, healing and dropping to 0 hit points, and `.dmg`.

Implements Damage and Healing, and the saves that keep up concentration.
"""

from collections.abc import Collection
from typing import Annotated, ClassVar

from msgspec.structs import replace

from rulesets.api import (
    Args,
    Condition,
    Damage,
    DamageWordsSlot,
    Flag,
    Formula,
    Line,
    Mistyped,
    Number,
    Part,
    Result,
    Text,
    Who,
    aside,
    break_concentration,
    command,
    is_of_type,
    make,
    roll_and_apply,
    spaced,
    spell,
)
from rulesets.dnd5e.attacks import critical_formula
from rulesets.dnd5e.checks import AbilityTest, saving_throw
from rulesets.dnd5e.creature import DEATH_SAVES, FATAL_EXHAUSTION, Creature, Ctx
from rulesets.dnd5e.d20 import Adjustment
from rulesets.dnd5e.damage_words import type_labels, types_and_reason
from rulesets.dnd5e.death_notes import recall_death_notes

_LEAST_DC = 10
_MOST_DC = 30


class ConcentrationSave(AbilityTest, kw_only=True):
    repeatable: ClassVar[bool] = False

    def title(self, sheet: Creature) -> Part:
        return spaced(super().title(sheet), Text("harm.concentration"))

    def describe(self, ctx: Ctx, sheet: Creature, result: Result) -> Part:
        """An NPC's DC would tell how much of the damage got past its guards."""
        vague = AbilityTest.describe(replace(self, needs=None), ctx, sheet, result)
        return sheet.secret(super().describe(ctx, sheet, result), vague)

    def settle(self, ctx: Ctx, sheet: Creature, result: Result) -> None:
        if not result.passed:
            break_concentration(ctx, sheet)


def take_damage(ctx: Ctx, sheet: Creature, damage: Damage) -> None:
    """Temporary hit points are lost first. Players are not told what an NPC's guards took off."""
    amount = damage.dealt()
    was_down = sheet["hp"] == 0
    was_dead = sheet.has("dead")
    absorbed = 0 if damage.unshielded else min(amount, sheet["temp_hp"])
    if absorbed:
        sheet.add("temp_hp", -absorbed)
    lost = -sheet.add("hp", absorbed - amount)
    told = sheet.secret(amount, amount if damage.unguarded is None else damage.unguarded)
    critical = Text("clause_word.critical") if damage.critical else ""
    shielded = sheet.secret(Text("harm.absorbed", n=absorbed)) if absorbed else ""
    notes = aside([*type_labels(ctx, damage.type), critical, shielded])
    ctx.say("harm.taken", who=sheet.name, n=told, notes=notes, left=sheet.health_left())
    if sheet.npc and damage.unguarded is not None:
        ctx.reply.tell_controller(sheet, "harm.really", n=amount, left=sheet.health_text())
    if was_dead or not amount:
        return
    if sheet["hp"] == 0:
        excess = amount if was_down else amount - absorbed - lost
        _fall(ctx, sheet, excess, was_down=was_down, critical=damage.critical)
    elif sheet.has("concentrating"):
        _keep_concentration(ctx, sheet, amount)


def _fall(ctx: Ctx, sheet: Creature, excess: int, *, was_down: bool, critical: bool) -> None:
    sheet.remove("stable")
    if sheet.npc:
        ctx.say("death.dies", who=sheet.name)
        recall_death_notes(ctx, sheet)
    elif excess >= (sheet.ceiling("hp_max") or 0):
        sheet.put("death_failures", DEATH_SAVES)
        ctx.say("death.massive", who=sheet.name, n=excess)
    elif was_down:
        count_death_saves(ctx, sheet, failures=2 if critical else 1)
    else:
        ctx.say("death.falls", who=sheet.name)


def _keep_concentration(ctx: Ctx, sheet: Creature, amount: int) -> None:
    dc = max(_LEAST_DC, amount // 2)
    if not ctx.state.is_2014:
        dc = min(dc, _MOST_DC)
    if sheet.get("con_save") is None:
        ctx.reply.tell_controller(sheet, "harm.no_constitution", n=dc)
        return
    save = saving_throw(ConcentrationSave, ctx, sheet, "con", Adjustment(), also="concentration")
    make(ctx, sheet, replace(save, needs=dc), asked=False)


def count_death_saves(ctx: Ctx, sheet: Creature, *, successes: int = 0, failures: int = 0) -> None:
    """Adds to the tallies of a dying sheet, and says what comes of that."""
    sheet.add("death_successes", successes)
    sheet.add("death_failures", failures)
    ctx.say("death.tally_of", who=sheet.name, tally=tally(sheet))
    if sheet.has("dead"):
        ctx.say("death.dies", who=sheet.name)


def announce_fall(ctx: Ctx, sheet: Creature, had: Collection[str]) -> None:
    """Says that the sheet is dead or dying, unless that is among the conditions that it `had`."""
    for condition in sheet.computed_conditions():
        if condition not in had and sheet["exhaustion"] < FATAL_EXHAUSTION:
            ctx.say("death.dies" if condition == "dead" else "death.falls", who=sheet.name)
            recall_death_notes(ctx, sheet)


def tally(sheet: Creature) -> Part:
    return Text("death.tally", successes=sheet["death_successes"], failures=sheet["death_failures"])


def follow_hit_points(ctx: Ctx, sheet: Creature) -> None:
    """Three successes make a sheet stable. That, or any hit point, clears both tallies."""
    if sheet.get("hp"):
        sheet.remove("stable")
    elif sheet.has("dying") and sheet["death_successes"] >= DEATH_SAVES:
        sheet.conditions.append(Condition("stable"))
        ctx.say("death.stable", who=sheet.name)
    if sheet.get("hp") or sheet.has("stable"):
        sheet.values.pop("death_successes", None)
        sheet.values.pop("death_failures", None)
    if not sheet.has("stable"):
        sheet.wakes_in = None
    if sheet.values.get("temp_hp") == 0:
        del sheet.values["temp_hp"]


def grant_temporary(ctx: Ctx, sheet: Creature, amount: int) -> None:
    """Temporary hit points never add up, so the greater number stays."""
    if sheet["temp_hp"]:
        ctx.reply.say_of(sheet, "harm.no_stacking", had=sheet["temp_hp"], new=amount)
    sheet.put("temp_hp", max(amount, sheet["temp_hp"]))


def spell_damage(ctx: Ctx, damage: Damage) -> str | None:
    """The `.dmg` that deals exactly this blow, if it is of one type that the game knows."""
    plain = Damage(damage.amount, damage.type, damage.halved, critical=damage.critical)
    if damage != plain or not _is_a_type(ctx, damage.type):
        return None
    flags = {"half": damage.halved, "critical": damage.critical}
    words = [ctx.word(f"word.{flag}") for flag, is_set in flags.items() if is_set]
    return " ".join(["dmg", str(damage.amount), *damage.type.split(), *words])


def _is_a_type(ctx: Ctx, words: str) -> bool:
    return all(map(ctx.game.lexicon.words("damage_type").get, words.split()))


class BlowWordsSlot(DamageWordsSlot):
    """Refuses a weapon's metal, a knockout and total cover, unless some guard has that name."""

    def read(self, line: Line, field: str) -> str | None:
        before = line.at
        start = line.start
        lexicon = line.ctx.game.lexicon
        rule = line.word(lexicon.words("unapplied", "metal", "knockout", "total_cover"))
        typed = line.text[start : line.at]
        is_whole = line.ends_a_word
        line.at = before
        if rule and is_whole and not _is_guarded_against(line, typed):
            raise Mistyped(f"instead.{rule}", text=typed)
        return super().read(line, field)


def _is_guarded_against(line: Line, word: str) -> bool:
    guards = (guard for sheet in line.ctx.state.sheets for _, guard in sheet.guards())
    return any(is_of_type(line.ctx.game.lexicon, word, n) for each in guards for n in each.names)


class DamageArgs(Args, kw_only=True):
    amount: Formula
    critical: Flag = False
    half: Flag = False
    over: Flag = False
    damage_type: Annotated[str, BlowWordsSlot()] = ""
    who: Who[Creature]


@command("damage", "dmg")
def damage(ctx: Ctx, args: DamageArgs) -> None:
    formula = args.amount
    if args.critical:
        roller = ctx.state.sheet_of(ctx.caller.id) or args.who[0]
        formula = critical_formula(ctx, roller, formula)
    kind, reason = types_and_reason(ctx, args.damage_type, args.who)

    def blow(amount: int) -> Damage:
        return Damage(amount, kind, args.half, critical=args.critical, unshielded=args.over)

    if reason and isinstance(formula, Number):
        ctx.say("roll.amount", what=spaced(Text("harm.damage"), reason), result=spell(formula))
    if not _is_a_type(ctx, kind):
        reason = f"{kind} {reason}".strip()
    roll_and_apply(ctx, formula, args.who, Text("harm.damage"), blow, reason)
