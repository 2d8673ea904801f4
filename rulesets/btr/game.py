"""Registers BtR's commands and checks, and passes the core's hooks on to its rules."""

from grammar.sheet_line import Entry
from rulesets.api import (
    Board,
    Cost,
    Damage,
    Effect,
    Game,
    Healing,
    Moment,
    Part,
    declared_in,
)
from rulesets.btr import abilities, effects, resources, saves, turns
from rulesets.btr.hero import Ctx, Hero, Team
from rulesets.btr.resistances import under_one_name, with_lists_spelled_out
from rulesets.btr.skills import Skills
from rulesets.btr.turns import Sides


class BtR(Game[Hero, Team]):
    id = "btr"
    sheet = Hero
    state = Team
    commands = declared_in(saves, effects, resources, turns, abilities)
    checks = (saves.Save, effects.Effect, effects.Strike)
    words = saves.WORDS
    wants_reasons = True
    turns = Sides()
    actions = Skills()
    has_rests = True
    menus = {"attack": effects.attack_menu}

    def reminders(self, sheet: Hero) -> list[str]:
        return [known for known in ("amplified", "disrupted") if sheet.has(known)]

    def tidy_line(self, text: str) -> str:
        return with_lists_spelled_out(text)

    def take_entries(self, ctx: Ctx, sheet: Hero, entries: list[Entry]) -> list[Entry]:
        return under_one_name(sheet, entries)

    def check_effect(self, ctx: Ctx, sheet: Hero, effect: Effect) -> None:
        if isinstance(effect, Cost) and "power" in effect.amounts:
            ctx.state.require_power(sheet)
        healer = ctx.state.sheet_of(ctx.caller.id)
        if isinstance(effect, Healing) and healer and not ctx.rights.controls(sheet):
            ctx.state.require_action(healer)
        super().check_effect(ctx, sheet, effect)
        if isinstance(effect, Damage) and resources.resistance_to(sheet, effect) is not None:
            ctx.state.shared("cl")  # A resistance is measured against it.

    def take_damage(self, ctx: Ctx, sheet: Hero, damage: Damage) -> None:
        resources.take_damage(ctx, sheet, damage)

    def spell_damage(self, ctx: Ctx, damage: Damage) -> str | None:
        return resources.spell_damage(ctx, damage)

    def keep_time(self, ctx: Ctx, sheet: Hero, moment: Moment) -> None:
        turns.keep_time(ctx, sheet, moment)

    def board(self, ctx: Ctx) -> Board | None:
        return turns.board(ctx) if ctx.state.fighters else None

    def gm_line(self, sheet: Hero) -> Part:
        return turns.all_gauges(sheet)
