"""Spells, class features and monsters' attacks: what an action's clauses mean in this game."""

from collections.abc import Sequence

from msgspec.structs import replace

from grammar.folding import fold
from rulesets.api import (
    Action,
    ActionRules,
    AttackClause,
    Damage,
    Guard,
    Harm,
    Hit,
    Mistyped,
    Part,
    Riders,
    Saving,
    Text,
    is_of_type,
    read_part,
    roll_for,
    spaced,
    spell,
)
from rulesets.dnd5e import slots
from rulesets.dnd5e.attacks import (
    Attack,
    Means,
    check_not_charmer,
    plan_attack,
    require_action,
    twice_the_dice,
)
from rulesets.dnd5e.checks import ForcedSave, saving_throw
from rulesets.dnd5e.circumstances import COVERS
from rulesets.dnd5e.conditions import WHILE_GRAPPLED
from rulesets.dnd5e.creature import SYNTAX, UNPOISONABLE, Campaign, Creature, Ctx
from rulesets.dnd5e.d20 import Adjustment
from rulesets.dnd5e.damage_words import type_labels
from rulesets.dnd5e.magic import as_one_blow, made_magical
from rulesets.dnd5e.saves import SaveArgs, ability_of


class Features(ActionRules[Creature, Campaign]):
    attack_args = Means
    means = ("weapon", "attribute")
    save_args = SaveArgs
    reached_by = ("attack", "cast")
    helpful = ("invisible", "concentrating", "dodging", "stable")
    hides_guards = True
    upcasts = True
    endings = (WHILE_GRAPPLED,)

    def simple_actions(self, sheet: Creature) -> dict[str, Action]:
        return {name: Action([AttackClause(name)]) for name in sheet.weapons}

    def check_user(self, ctx: Ctx, sheet: Creature, action: Action) -> None:
        require_action(sheet)

    def check_victim(self, ctx: Ctx, user: Creature, target: Creature) -> None:
        check_not_charmer(user, target)

    def check_attack(self, ctx: Ctx, user: Creature, args: Means) -> None:
        if not args.is_named:
            raise Mistyped("attack.no_means", who=user.name, hint="")
        if args.modifiers.target:
            raise Mistyped("attack.no_dc")

    def attack(
        self, ctx: Ctx, user: Creature, target: Creature, args: Means, riders: Riders
    ) -> Attack:
        """Without a weapon, typed damage follows the action's own, whose type it may take."""
        if not args.weapon:
            on_hit = [
                made_magical(ctx, each) if args.is_magical and isinstance(each, Harm) else each
                for each in (*riders.stage.on_hit, *args.damage)
            ]
            riders = replace(riders, stage=replace(riders.stage, on_hit=on_hit))
            args = replace(args, damage=())
        return replace(plan_attack(ctx, user, target, args), riders=riders)

    def fix_save(self, ctx: Ctx, user: Creature, text: str) -> str:
        found = SYNTAX.dc.search(fold(text))
        formula = text[found.start("formula") : found.end()] if found else ""
        if not found or ctx.plan(formula, user).dice:
            raise Mistyped("check.needs_dc")
        return f"{text[: found.start()]} dc{ctx.roll(formula, user).total}{text[found.end() :]}"

    def save(self, ctx: Ctx, target: Creature, args: SaveArgs, saving: Saving) -> ForcedSave:
        typed = Adjustment(edge=args.edge, modifiers=args.modifiers)
        if args.situation and args.ability != "dex":
            raise Mistyped("check.cover")
        save = saving_throw(ForcedSave, ctx, target, args.ability, typed, args.situation)
        return replace(save, reason=saving.name)

    def save_takes(self, ctx: Ctx, text: str, extra: str) -> bool:
        """Cover counts for a Dexterity save."""
        is_cover = bool(ctx.game.lexicon.words("situation", *COVERS).get(extra))
        return is_cover and ability_of(ctx, text) == "dex"

    def of_a_spell(self, ctx: Ctx, harm: Harm) -> Harm:
        return made_magical(ctx, harm)

    def roll_amounts(
        self,
        ctx: Ctx,
        user: Creature,
        harms: Sequence[Harm],
        targets: Sequence[Creature],
        hit: Hit | None,
    ) -> list[Damage]:
        blow = as_one_blow(ctx, harms, is_a_hit=hit is not None)
        return super().roll_amounts(ctx, user, blow, targets, hit)

    def typed(self, harms: Sequence[Harm]) -> Sequence[Harm]:
        """Extra damage that has no type, such as a sneak attack's, is of the first one's."""
        return [replace(harm, type=harm.type or harms[0].type) for harm in harms]

    def roll_damage(self, ctx: Ctx, user: Creature, harm: Harm, hit: Hit | None) -> Damage:
        critical = bool(hit and hit.critical)
        formula = harm.formula
        if critical:
            formula = spell(twice_the_dice(ctx.parse(formula), ctx.names.lookup(user)))
        what = spaced(Text("harm.damage"), *type_labels(ctx, harm.type))
        return Damage(roll_for(ctx, user, formula, what), harm.type, critical=critical)

    def covers(self, ctx: Ctx, guard: Guard, damage: Damage) -> bool:
        """A guard may be against `all` damage, or only against what is `nonmagical`."""
        lexicon = ctx.game.lexicon
        if guard is UNPOISONABLE:
            return ctx.state.is_2014 and is_of_type(lexicon, damage.type, "poison")
        meant = [lexicon.words("damage_type").get(name) for name in guard.names]
        is_mundane = is_of_type(lexicon, damage.type, "nonmagical")
        if "nonmagical" in meant and is_of_type(lexicon, damage.type, "magical") and not is_mundane:
            return False
        types = [
            name for name, known in zip(guard.names, meant, strict=True) if known != "nonmagical"
        ]
        if "all" in meant or not types:
            return True
        return super().covers(ctx, replace(guard, names=types), damage)

    def improves(self, ctx: Ctx, text: str) -> bool:
        adjustment: Adjustment = read_part(ctx, Adjustment, text, None)
        adjustment.check()
        if adjustment.modifiers.target or adjustment == Adjustment():
            raise Mistyped("args.unexpected", text=text)
        takes_away = any(sign == "-" for sign, _ in adjustment.modifiers.terms)
        return not takes_away and "disadvantage" not in adjustment.ways()

    def check_rank(self, ctx: Ctx, user: Creature, name: str, rank: int | None) -> None:
        if rank:
            slots.require_slots(user, rank)

    def spend_rank(self, ctx: Ctx, user: Creature, name: str, rank: int) -> Part:
        """A cantrip takes no slot."""
        return slots.spend(user, rank) if rank else ""
