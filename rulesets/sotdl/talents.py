"""Talents, spells and monsters' attacks: what an action's attack and save are in Demon Lord."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Annotated, ClassVar

from msgspec.structs import asdict

from rulesets.api import (
    Action,
    ActionRules,
    Affliction,
    Args,
    AttackClause,
    Choice,
    Condition,
    Damage,
    Flag,
    FormulaSlot,
    Harm,
    Hit,
    Leading,
    Mistyped,
    Modifiers,
    Node,
    Options,
    Result,
    Riders,
    Saving,
    Several,
    Tagged,
    Text,
    apply_all,
    guarded,
    withdraw_all,
)
from rulesets.sotdl import attack_rules, gear
from rulesets.sotdl.afflictions import require_action, take_prepared_act
from rulesets.sotdl.attack_command import (
    ATTACK_SITUATIONS,
    AttackArgs,
    WeaponSlot,
    plan_printed,
    plan_rolls,
    weapons_of,
)
from rulesets.sotdl.attacks import Attack
from rulesets.sotdl.challenges import SITUATIONS, Challenge, challenge, typed_target
from rulesets.sotdl.character import ROLLED, Character, Ctx, Party
from rulesets.sotdl.damage_roll import roll_for_hit


class ClauseArgs(Args, kw_only=True):
    """What `.atk` takes, other than its targets."""

    weapon: Annotated[str, WeaponSlot()] = ""
    manoeuvre: Annotated[str, Choice("manoeuvre")] = ""
    attribute: Annotated[str, Choice("value", *ROLLED)] = ""
    versus: Annotated[str, Tagged(Leading("value", *ROLLED, "defense"))] = ""
    damage: Annotated[Node | None, Tagged(FormulaSlot())] = None
    option: Annotated[str, Choice("attack_option")] = ""
    situation: Annotated[tuple[str, ...], Several("situation", *ATTACK_SITUATIONS)] = ()
    modifiers: Modifiers = Options()
    off_hand: Annotated[str, WeaponSlot()] = ""
    half: Flag = False

    @property
    def names_its_means(self) -> bool:
        return bool(self.weapon or self.manoeuvre or self.attribute)


class SaveArgs(Args, kw_only=True):
    attribute: Annotated[str, Leading("value", *ROLLED)]
    modifiers: Modifiers = Options()
    situation: Annotated[tuple[str, ...], Several("situation", *SITUATIONS)] = ()


class Avoidance(Challenge, kw_only=True):
    """A challenge roll against an action, with how things stood, so that Fortune can redeem it."""

    repeatable: ClassVar[bool] = False
    forced: ClassVar[bool] = True

    saving: Saving
    damage_before: int = 0
    damage_on_failure: int = 0
    conditions_before: list[Condition] = []

    def roll(self, ctx: Ctx, sheet: Character) -> Result:
        self.reason = self.saving.name
        self.damage_before = int(sheet.values.get("damage", 0))
        self.conditions_before = deepcopy(sheet.conditions)
        blows = (each for each in self.saving.on_failure if isinstance(each, Damage))
        dealt = sum(guarded(ctx, sheet, blow)[0].dealt() for blow in blows)
        self.damage_on_failure = min(int(sheet.get("health") or 0), self.damage_before + dealt)
        return super().roll(ctx, sheet)

    def redeem(self, ctx: Ctx, sheet: Character) -> None:
        """Withdraws or takes back what the failure brought, and applies what a success brings."""
        if not withdraw_all(ctx, sheet, self.saving.on_failure):
            if sheet["damage"] != self.damage_on_failure:
                ctx.say("do.too_late", who=sheet.name, name=self.saving.name)
                return
            sheet.put("damage", self.damage_before)
            sheet.conditions = self._conditions_without_the_failure(sheet)
            ctx.game.settle(ctx, sheet)
            if self.saving.on_failure:
                ctx.say("fortune.taken_back", who=sheet.name, left=sheet.health_left())
        apply_all(ctx, sheet, self.saving.on_success)

    def _conditions_without_the_failure(self, sheet: Character) -> list[Condition]:
        effects = self.saving.on_failure
        brought = {each.condition.id for each in effects if isinstance(each, Affliction)}
        if sheet.has("incapacitated", "dead", "disabled"):
            brought |= {"prone", "disabled", "dying", "dead"}
        since = [each for each in sheet.conditions if each not in self.conditions_before]
        return self.conditions_before + [each for each in since if each.id not in brought]


class Talents(ActionRules[Character, Party]):
    attack_args = ClauseArgs
    means = ("weapon", "manoeuvre", "attribute")
    save_args = SaveArgs
    reached_by = ("attack", "cast")
    helpful = ("defending", "guarded", "helped", "favoured", "hidden", "invisible", "concentrating")

    def simple_actions(self, sheet: Character) -> dict[str, Action]:
        return {name: Action([AttackClause(name)]) for name in weapons_of(sheet)}

    def check_user(self, ctx: Ctx, sheet: Character, action: Action) -> None:
        require_action(sheet)

    def after_use(self, ctx: Ctx, user: Character) -> None:
        take_prepared_act(user)

    def check_attack(self, ctx: Ctx, user: Character, args: ClauseArgs) -> None:
        if not args.names_its_means and not args.modifiers.terms:
            raise Mistyped("attack.no_means", who=user.name, hint="")

    def attack(
        self, ctx: Ctx, user: Character, target: Character, args: ClauseArgs, riders: Riders
    ) -> Attack:
        attack_rules.check_attacker(ctx, user, args.situation)
        whole = AttackArgs(target=target, who=[user], **asdict(args))
        check = (
            plan_rolls(ctx, user, whole)[0]
            if args.names_its_means
            else plan_printed(ctx, user, whole)
        )
        check.riders = riders
        return check

    def save(self, ctx: Ctx, target: Character, args: SaveArgs, saving: Saving) -> Avoidance | None:
        """An object makes no roll."""
        if target.is_object:
            return None
        said = ("resisting", *args.situation)
        check = challenge(
            Avoidance,
            target,
            args.attribute,
            said=said,
            options=args.modifiers,
            state=ctx.state,
            saving=saving,
        )
        needs = typed_target(ctx, target, args.modifiers)
        check.needs = check.needs if needs is None else needs
        return check

    def roll_shares(
        self, ctx: Ctx, user: Character, harms: Sequence[Harm], hit: Hit | None
    ) -> list[Damage]:
        if not hit:
            return super().roll_shares(ctx, user, harms, hit)
        amounts = roll_for_hit(ctx, user, harms, hit)
        return [Damage(amount, harm.type) for amount, harm in zip(amounts, harms, strict=True)]

    def check_rank(self, ctx: Ctx, user: Character, name: str, rank: int | None) -> None:
        if rank is not None:
            gear.check_casting(user, name, rank)

    def spend_rank(self, ctx: Ctx, user: Character, name: str, rank: int) -> Text:
        left, most = gear.use_casting(user, name, rank)
        return Text("do.uses_left", n=left, most=most)
