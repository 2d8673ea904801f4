"""Effect formulas: what an action deals, before the target's resistance and Shield.

Implements attribute scaling (属性补正), and the order in which increases and decreases apply.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import Annotated, ClassVar, Self

from msgspec.structs import asdict, replace

from grammar.folding import fold
from grammar.nodes import Brackets, Chain, Name
from rulesets.api import (
    SHAPES,
    AnyContext,
    Args,
    Boost,
    Check,
    Choice,
    Damage,
    DamageWordsSlot,
    Flag,
    Formula,
    Harm,
    Healing,
    Lookup,
    Mistyped,
    Modifiers,
    Node,
    Number,
    Offer,
    Options,
    Part,
    Planned,
    Refusal,
    Result,
    Several,
    Sheet,
    Step,
    Tagged,
    TargetSlot,
    Text,
    WhoSlot,
    aside,
    boost_notes,
    boosted,
    boosts_for,
    check_command,
    inflict,
    is_latin,
    kept_options,
    leave_waiting,
    offer_effect,
    parse_formula,
    retire_offers,
    spaced,
    spell,
    spell_options,
    sum_of,
)
from rulesets.btr.hero import LASTING_FACTORS, SECONDARY, SYNTAX, Ctx, Hero, Team
from rulesets.btr.resources import Reduction, check_type, damage_type, resistance_to

_OFFERED = 10
"""How many foes an effect without a target is offered against."""
_POWER_OF = {"physical": "ap", "spell": "sp"}
# Increases on one layer add their coefficients. 虚弱, a debuff, comes after them.
_INCREASES = {"might": Fraction(1, 2), "cleave": Fraction(1, 2), "doubled": Fraction(1)}


class Effect(Check[Hero, Team], kw_only=True):
    """The roll of an effect formula, with its increases and decreases applied."""

    notation: str
    kind: str
    factors: list[str]
    options: str
    indirect: bool = False
    half: bool = False
    reduction: int = 0
    healing: bool = False

    def title(self, sheet: Hero) -> Part:
        kind = Text(f"kind.{self.kind}") if self.kind else Text("effect_title")
        return spaced(kind, Text("word.healing")) if self.healing else kind

    def prepare(self, ctx: Ctx, sheet: Hero) -> None:
        ctx.state.require_action(sheet)

    def without_rerolls(self, ctx: Ctx) -> Self:
        options = replace(kept_options(ctx, self.options), high=0, low=0)
        return replace(self, options=spell_options(options))

    def formula(self, ctx: Ctx) -> Node:
        options = kept_options(ctx, self.options)
        base = Options(options.terms, options.boons, options.banes).around(
            parse_formula(self.notation)
        )
        steps: list[tuple[str, Node]] = []
        if increase := sum(_INCREASES.get(factor, Fraction(0)) for factor in self.factors):
            steps.append(("*", Number(1 + increase)))
        if "weakened" in self.factors:
            steps.append(("/", Number(2)))
        whole = base
        if steps:
            whole = Chain(base if isinstance(base, Name) else Brackets(base), tuple(steps))
        return Options(high=options.high, low=options.low).around(whole)

    def lookup(self, ctx: Ctx, sheet: Hero) -> Lookup:
        """A secondary attribute counts at most as AP in a physical effect, or SP in a spell."""
        plain = ctx.names.lookup(sheet)

        def meaning(name: str) -> Node:
            if ctx.game.lexicon.words("word", "power").get(name):
                ctx.state.require_power(sheet)
            key = ctx.game.value_id(name)
            if key not in SECONDARY:
                return plain(name)
            if not self.kind:
                raise Refusal("effects.kind")
            return Number(min(sheet[key], sheet[_POWER_OF[self.kind]]))

        return meaning

    def notes(self, ctx: Ctx, sheet: Hero, result: Result) -> Part:
        factors = [Text(f"factor.{factor}") for factor in self.factors]
        return aside([*factors, *boost_notes(sheet, self.boosts)])

    def by(self, ctx: Ctx, sheet: Hero, target: Hero | None, *, is_first: bool = True) -> Self:
        """The effect with the sheet's conditions and traits, and the target's traits.

        A factor that is both typed and a condition counts once. Of an action's several amounts,
        only the first has the traits.
        """
        factors = list(dict.fromkeys([*self.factors, *filter(sheet.has, LASTING_FACTORS)]))
        if self.healing or not is_first:
            return replace(self, factors=factors)
        kinds = ("attack", "weapon_attack") if self.kind == "physical" else ("attack",)
        boosts = boosts_for(sheet, kinds, target)
        boosts += [Boost(name, sum_of(["", each.formula])) for name, each in sheet.clauses(Harm)]
        options = spell_options(boosted(kept_options(ctx, self.options), boosts, ctx.game.words))
        return replace(self, factors=factors, boosts=boosts, options=options)

    def damage(self, total: int | None) -> Damage:
        """What a result deals. Its reason may name the damage's type."""
        amount = max(0, total or 0)
        blow = Damage(amount, damage_type(self.reason), self.half, self.reduction, self.indirect)
        return replace(blow, source=self.kind)

    def offer(self, ctx: Ctx, sheet: Hero, result: Result) -> None:
        retire_offers(ctx, sheet)
        damage = self.damage(result.total)
        if not damage.amount:
            return
        if self.healing:
            for ally in _allies(ctx, sheet)[:_OFFERED]:
                offer_effect(ctx, ally, Healing(damage.dealt()))
            return
        for foe in _foes(ctx, sheet)[:_OFFERED]:
            offer_effect(ctx, foe, damage, Text("effects.deal", n=damage.amount, who=foe.name))


class Strike(Effect, kw_only=True):
    """An effect that is dealt to its target at once."""

    repeatable: ClassVar[bool] = False

    target: int

    def prepare(self, ctx: Ctx, sheet: Hero) -> None:
        super().prepare(ctx, sheet)
        target = ctx.state.sheet(self.target)
        if self.healing:
            ctx.game.check_effect(ctx, target, Healing(1))
            return
        # A refusal for want of a CL would tell a player of an NPC's resistance.
        is_secret = target.npc and not ctx.rights.is_gm
        ctx.game.check_effect(ctx, target, Damage(1) if is_secret else self.damage(1))

    def offer(self, ctx: Ctx, sheet: Hero, result: Result) -> None:
        """Offers no buttons, because the target is already chosen."""

    def settle(self, ctx: Ctx, sheet: Hero, result: Result) -> None:
        target = ctx.state.sheet(self.target)
        damage = self.damage(result.total)
        if self.healing:
            inflict(ctx, target, Healing(damage.dealt()))
        elif ctx.state.cl is None and resistance_to(target, damage) is not None:
            leave_waiting(ctx, target, damage)
        else:
            inflict(ctx, target, damage)


class RollerSlot(WhoSlot):
    """Who rolls. One who names a character that is not theirs is told how to aim at it."""

    def mentions(self, ctx: AnyContext, text: str, *, skip: int = 0) -> tuple[str, list[Sheet]]:
        """Leaves the mention in `对 @哥布林` in the text, since it is the target."""
        aiming = ctx.game.lexicon.words("word", "target")
        marks = SYNTAX.word_before_mention.finditer(fold(text), skip)
        at = next((mark.end() for mark in marks if aiming.get(mark["word"])), None)
        if at is None:
            return super().mentions(ctx, text, skip=skip)
        head, earlier = super().mentions(ctx, text[:at], skip=skip)
        tail, later = super().mentions(ctx, text[at:], skip=1)
        return f"{head} {tail}", earlier + later

    def subjects(
        self, ctx: AnyContext, mentioned: list[Sheet], bare: Sequence[str] = ()
    ) -> list[Sheet]:
        if len(mentioned) == 1 and not ctx.rights.controls(mentioned[0]):
            raise Refusal("effects.aim_at", who=mentioned[0].name)
        return super().subjects(ctx, mentioned, bare)


class EffectArgs(Args, kw_only=True):
    formula: Formula
    kind: Annotated[str, Choice("kind")] = ""
    factors: Annotated[tuple[str, ...], Several("factor")] = ()
    target: Annotated[Hero | None, Tagged(TargetSlot())] = None
    indirect: Flag = False
    half: Flag = False
    reduction: Reduction = 0
    healing: Flag = False
    modifiers: Modifiers = Options()
    reason: Annotated[str, DamageWordsSlot(("damage_type",))] = ""
    who: Annotated[list[Hero], RollerSlot()]


@check_command("effect", "effect", hidden=("effecth",))
def effect(ctx: Ctx, args: EffectArgs) -> list[Planned]:
    if args.modifiers.target:
        raise Mistyped("args.unexpected", text="DC")
    check_type(ctx, args.reason)
    for text in (args.reason, spell(args.formula)):
        if not args.healing and _speaks_of_healing(ctx, text):
            raise Mistyped("effects.healing_meant", text=text)
    check = Effect(
        reason=args.reason,
        notation=spell(args.formula),
        kind=args.kind,
        factors=list(args.factors),
        options=spell_options(args.modifiers),
        indirect=args.indirect,
        half=args.half,
        reduction=args.reduction,
        healing=args.healing,
    )
    if args.target:
        check = Strike(**asdict(check), target=args.target.id)
    return [(sheet, check.by(ctx, sheet, args.target)) for sheet in args.who]


def _speaks_of_healing(ctx: Ctx, text: str) -> bool:
    """Whether the text holds a word of healing outside quotes."""
    folded = SHAPES.quoted.sub(" ", fold(text))
    words = ctx.game.lexicon.words("mending")
    return any(
        not is_latin(folded[at]) or not any(map(is_latin, folded[:at][-1:] + folded[end : end + 1]))
        for at in range(len(folded))
        for _, end in words.prefixes(folded, at)
    )


def powered_kinds(sheet: Hero) -> list[str]:
    return [kind for kind, power in _POWER_OF.items() if sheet.get(power)]


def attack_menu(ctx: Ctx, sheet: Hero) -> list[Offer]:
    """Each saved formula at each foe, as each kind of effect that the sheet has the power for."""
    if sheet.has("down"):
        return []
    kinds = powered_kinds(sheet) or ["physical"]
    return [
        Offer(
            Text("effects.choice", name=name, kind=Text(f"kind.{kind}"), who=foe.name),
            f"effect {name} {kind} at #{foe.id} {sheet.ref}",
            step=Step(f"{name} {kind}", spaced(name, aside([Text(f"kind.{kind}")])), foe.name),
        )
        for name in sheet.formulas
        if not _speaks_of_healing(ctx, name)
        for kind in kinds
        for foe in _foes(ctx, sheet)
    ]


def _allies(ctx: Ctx, sheet: Hero) -> list[Hero]:
    is_foe = ctx.state.is_foe
    return [other for other in ctx.state.in_fight() if is_foe(other) == is_foe(sheet)]


def _foes(ctx: Ctx, sheet: Hero) -> list[Hero]:
    return [foe for foe in ctx.state.opponents(sheet) if not foe.has("down")]
