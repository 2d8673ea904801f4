"""Skills and monsters' attacks: what an action's damage and save are in BtR."""

from collections.abc import Sequence
from typing import Annotated

from msgspec.structs import replace

from grammar.folding import fold
from rulesets.api import (
    Action,
    ActionRules,
    Args,
    Choice,
    Damage,
    Flag,
    Harm,
    Hit,
    Leading,
    Mend,
    Mistyped,
    Modifiers,
    ModifiersSlot,
    Options,
    PhraseSlot,
    Saving,
    Several,
    Tally,
    bounds,
    read_part,
    report,
    spell,
    spell_options,
)
from rulesets.btr.effects import Effect, powered_kinds
from rulesets.btr.hero import MAX_POWER, Ctx, Hero, Team
from rulesets.btr.resistances import names_a_resistance
from rulesets.btr.resources import Reduction, damage_type, resistance_to
from rulesets.btr.saves import DcSlot, Save, read_dc, save


class AmountArgs(Args, kw_only=True):
    """What `.effect` takes after its formula, other than a target."""

    kind: Annotated[str, Choice("kind")] = ""
    factors: Annotated[tuple[str, ...], Several("factor")] = ()
    indirect: Flag = False
    half: Flag = False
    reduction: Reduction = 0
    modifiers: Modifiers = Options()
    damage_type: Annotated[str, PhraseSlot(("damage_type",), keeps_quotes=True)] = ""


class SaveArgs(Args, kw_only=True):
    attribute: Annotated[str, Leading("value", "reflex", "tenacity")]
    dc: Annotated[Options, DcSlot()] = Options()
    modifiers: Modifiers = Options()

    @property
    def options(self) -> Options:
        return ModifiersSlot().merge(self.dc, self.modifiers)


class Skills(ActionRules[Hero, Team]):
    save_args = SaveArgs
    amount_args = AmountArgs
    helpful = ("amplified", "might", "cleave")
    is_one_blow = False

    def check_user(self, ctx: Ctx, sheet: Hero, action: Action) -> None:
        ctx.state.require_action(sheet)
        harms = (clause for clause in action.clauses if isinstance(clause, Harm))
        # Whoever the target is, so that a refusal tells nothing of its resistances.
        if any(self.blow(ctx, 1, harm.type).type for harm in harms):
            ctx.state.shared("cl")

    def simple_actions(self, sheet: Hero) -> dict[str, Action]:
        """A saved formula is a physical effect or a spell, if the sheet has only that power."""
        kinds = powered_kinds(sheet)
        kind = kinds[0] if len(kinds) == 1 else ""
        return {name: Action([Harm(formula, kind)]) for name, formula in sheet.formulas.items()}

    def counts_from_zero(self, name: str) -> bool:
        return names_a_resistance(name)

    def is_rolled(self, ctx: Ctx, sheet: Hero, key: str) -> bool:
        return key in ("reflex", "tenacity")

    def fix_save(self, ctx: Ctx, user: Hero, text: str) -> str:
        """The DC is worked out from the user's values, or from CL when the save is rolled."""
        args: SaveArgs = read_part(ctx, SaveArgs, text, user)
        target = args.options.target
        if target and ctx.state.cl is None and "cl" in fold(spell(target.value)):
            return text
        dc = read_dc(ctx, user, args.options)
        return f"{args.attribute} dc{dc} {spell_options(replace(args.options, target=None))}"

    def save(self, ctx: Ctx, target: Hero, args: SaveArgs, saving: Saving) -> Save:
        check = save(target, args.attribute, read_dc(ctx, None, args.options), args.options)
        check.reason = saving.name
        return check

    def amount_check(self, ctx: Ctx, user: Hero, clauses: Sequence[Harm | Mend]) -> Effect:
        if len(clauses) > 1:
            raise Mistyped("odds.one")
        return _effect(ctx, clauses[0]).by(ctx, user, None)

    def check_amount(self, ctx: Ctx, user: Hero, clause: Harm | Mend) -> int:
        check = _effect(ctx, clause).by(ctx, user, None)
        return bounds(check.formula(ctx), check.lookup(ctx, user)).dice

    def roll_amounts(
        self, ctx: Ctx, user: Hero, harms: Sequence[Harm], targets: Sequence[Hero], hit: Hit | None
    ) -> list[Damage]:
        """Each is an effect of its own. A lone target's traits count against the first."""
        target = targets[0] if len(targets) == 1 else None
        checks = [
            _effect(ctx, h).by(ctx, user, target, is_first=not n) for n, h in enumerate(harms)
        ]
        return [check.damage(_rolled(ctx, user, check)) for check in checks]

    def roll_healing(self, ctx: Ctx, user: Hero, mend: Mend) -> int:
        check = _effect(ctx, mend).by(ctx, user, None)
        return check.damage(_rolled(ctx, user, check)).dealt()

    def blow(self, ctx: Ctx, amount: int, words: str) -> Damage:
        return _effect(ctx, Harm("0", words)).damage(amount)

    def resists(self, ctx: Ctx, sheet: Hero, damage: Damage) -> bool:
        resistance = resistance_to(sheet, damage)
        return resistance is not None and resistance >= ctx.state.shared("cl")

    def gain_shared(self, ctx: Ctx, key: str, amount: int) -> None:
        super().gain_shared(ctx, key, amount)
        ctx.state.power = min(MAX_POWER, ctx.state.power)


def _effect(ctx: Ctx, clause: Harm | Mend) -> Effect:
    words = clause.type if isinstance(clause, Harm) else clause.words
    args: AmountArgs = read_part(ctx, AmountArgs, words, None)
    if args.modifiers.target:
        raise Mistyped("args.unexpected", text="DC")
    return Effect(
        reason=damage_type(args.damage_type),
        notation=clause.formula,
        kind=args.kind,
        factors=list(args.factors),
        options=spell_options(args.modifiers),
        indirect=args.indirect,
        half=args.half,
        reduction=args.reduction,
        healing=isinstance(clause, Mend),
    )


def _rolled(ctx: Ctx, user: Hero, check: Effect) -> int:
    result = check.roll(ctx, user)
    report(ctx, user, check, result)
    ctx.reply.consequent_rolls.append(Tally(result.total, check.reason))
    return result.total or 0
