"""Registers Demon Lord's commands and checks, and passes the core's hooks on to its rules."""

from rulesets.api import (
    Affliction,
    Board,
    Call,
    Condition,
    Cost,
    Damage,
    Effect,
    Game,
    Healing,
    Moment,
    Part,
    Words,
    apply,
    declared_in,
    expire,
    shown,
    without_modifiers,
)
from rulesets.sotdl import actions as common_actions
from rulesets.sotdl import (
    afflictions,
    attack_command,
    attacks,
    challenges,
    combat,
    creation,
    damage_roll,
    fortune,
    gear,
    harm,
    lists,
    madness,
    movement,
    recovery,
    talents,
    travel,
)
from rulesets.sotdl.character import COINS, MINUTE, ROLLED, Character, Ctx, Party
from rulesets.sotdl.rulebook import CONDITIONS


class DemonLord(Game[Character, Party]):
    id = "sotdl"
    sheet = Character
    state = Party
    commands = declared_in(
        challenges,
        attack_command,
        common_actions,
        combat,
        recovery,
        madness,
        fortune,
        gear,
        lists,
        movement,
        travel,
        creation,
    )
    checks = (
        challenges.Challenge,
        challenges.Resistance,
        challenges.Concentration,
        common_actions.Attempt,
        attacks.Attack,
        damage_roll.Damage,
        harm.Fate,
        movement.Crossing,
        movement.Ordeal,
        talents.Avoidance,
    )
    words = Words(boon=("优势",), bane=("劣势",))
    turns = combat.Phases()
    actions = talents.Talents()
    rounds_a_minute = MINUTE
    has_rests = True
    menus = {"attack": combat.attack_menu, "act": combat.action_menu}

    def reminders(self, sheet: Character) -> list[str]:
        return [
            known for known in sheet.in_force() if known in CONDITIONS and CONDITIONS[known].own
        ]

    def roll_command(self, sheet: Character, key: str) -> str | None:
        return f"rc {key}" if key in ROLLED and not sheet.is_object else None

    def redirect(self, ctx: Ctx, call: Call) -> Call:
        redirected = super().redirect(ctx, call)
        if redirected is not call or call.command.id != "attack":
            return redirected
        text = call.as_text(ctx)
        action = attack_command.only_attack(ctx, text)
        return Call(ctx.commands.by_id("do"), f"{action} {text}", call.hidden) if action else call

    def tidy_line(self, text: str) -> str:
        scores = self.lexicon.words("value", *ROLLED)
        return without_modifiers(scores, text, lambda score: score - 10)

    def change(self, ctx: Ctx, sheet: Character, key: str, amount: int) -> None:
        if key == "damage":
            super().change(ctx, sheet, "hp", -amount)
            return
        if key in COINS and amount < 0:
            apply(ctx, sheet, Cost({key: -amount}))
            return
        if key == "defense":
            sheet.add("defense_bonus", amount)
            return
        with ctx.consequence():
            if key == "insanity" and amount > 0:
                madness.gain_insanity(ctx, sheet, amount)
            elif key == "corruption" and amount > 0:
                madness.gain_corruption(ctx, sheet, amount)
            else:
                super().change(ctx, sheet, key, amount)
            if key == "health" and amount < 0:
                ctx.reply.say_of(sheet, "harm.health_lowered", n=-amount)
            if key == "will" and amount < 0:
                madness.check_limit(ctx, sheet)

    def check_effect(self, ctx: Ctx, sheet: Character, effect: Effect) -> None:
        if isinstance(effect, Affliction):
            afflictions.check_condition(ctx, sheet, effect.condition)
        super().check_effect(ctx, sheet, effect)

    def take_damage(self, ctx: Ctx, sheet: Character, damage: Damage) -> None:
        harm.take_damage(ctx, sheet, damage)

    def heal(self, ctx: Ctx, sheet: Character, healing: Healing) -> None:
        harm.heal(ctx, sheet, healing.amount)

    def settle(self, ctx: Ctx, sheet: Character) -> None:
        harm.follow_damage(ctx, sheet)
        afflictions.lay_sleeper_down(sheet)
        if sheet.mount or sheet.has("prone", "dead"):
            movement.unseat_riders(ctx)
        movement.free_riders(ctx)

    def afflict(self, ctx: Ctx, sheet: Character, condition: Condition) -> None:
        if condition.id in ("disabled", "dying"):
            sheet.remove("disabled", "dying")
        afflictions.read_source(ctx, condition)
        afflictions.drop_same_hold(sheet, condition)
        afflictions.afflict(ctx, sheet, condition)

    def leave(self, ctx: Ctx, sheet: Character) -> None:
        afflictions.release_grabs(ctx, sheet)
        for rider in ctx.state.sheets:
            if rider.mount == sheet.id:
                rider.mount = None
        expire(ctx, lambda _, pin: pin.detail == "pinned" and pin.by == sheet.id)
        super().leave(ctx, sheet)

    def keep_time(self, ctx: Ctx, sheet: Character, moment: Moment) -> None:
        combat.keep_time(ctx, sheet, moment)

    def rolls_each_round(self, sheet: Character) -> bool:
        return sheet.is_dying

    def board(self, ctx: Ctx) -> Board | None:
        return combat.board(ctx) if ctx.state.fighters else None

    def gm_line(self, sheet: Character) -> Part:
        return shown(sheet, "defense")
