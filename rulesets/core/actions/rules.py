"""What a game says of actions and traits: what its attack, its save and its damage mean."""

from collections.abc import Sequence
from typing import Any, ClassVar, Generic, NamedTuple

from msgspec.structs import replace

from grammar.nodes import Options
from grammar.parser import read_options
from rulesets.core.combat.guards import is_of_type
from rulesets.core.context import Context
from rulesets.core.model.clauses import Action, Guard, Harm, Mend, Riders
from rulesets.core.model.effects import Damage, Saving
from rulesets.core.model.sheet import SheetT, find_name
from rulesets.core.model.state import StateT
from rulesets.core.replies.text import Mistyped, Refusal, Text, spaced
from rulesets.core.rolls.check import Check, Result
from rulesets.core.rolls.plain import Plain
from rulesets.core.rolls.resolve import make_prepared, roll_for
from rulesets.core.syntax.arguments import read_part
from rulesets.core.syntax.command import Args
from rulesets.core.syntax.formula_slots import Modifiers


class ModifierArgs(Args):
    modifiers: Modifiers


def sum_of(formulas: Sequence[str]) -> str:
    return "+".join(formulas).replace("+-", "-")


class Hit(NamedTuple):
    """Whom an attack has hit, and how."""

    target: Any
    critical: bool = False
    halved: bool = False
    armour: int = 0
    """What protects the target from it, besides their own armour."""


class ActionRules(Generic[SheetT, StateT]):
    """By default a game's actions harm, heal and afflict, and have neither attacks nor saves."""

    attack_args: ClassVar[type[Args] | None] = None
    """What an attack clause takes. A use may add to it."""
    means: ClassVar[tuple[str, ...]] = ()
    """Those of its fields that say what the attack is, and that a use may not add."""
    save_args: ClassVar[type[Args] | None] = None
    """What a save clause takes."""
    amount_args: ClassVar[type[Args] | None] = None
    """The keywords that damage and healing take besides a type. A use may add to them."""
    reached_by: ClassVar[tuple[str, ...]] = ()
    """The ids of the game's commands that use an action when they name one."""
    helpful: ClassVar[tuple[str, ...]] = ()
    """The ids of the game's conditions that do their bearer no harm."""
    is_one_blow: ClassVar[bool] = True
    """Whether damage of several types lands as one blow."""
    hides_guards: ClassVar[bool] = False
    """Whether only the GMs are told that an NPC resisted damage, or the like."""
    upcasts: ClassVar[bool] = False
    """Whether a use may name a higher rank than its spell's own."""
    endings: ClassVar[tuple[str, ...]] = ()
    """The ids of the details that a condition clause may last until. The game ends those."""

    def simple_actions(self, sheet: SheetT) -> dict[str, Action]:
        """What the sheet can use without having defined it: by default, each formula as damage."""
        return {name: Action([Harm(formula)]) for name, formula in sheet.formulas.items()}

    def after_use(self, ctx: Context[StateT], user: SheetT) -> None:
        """Applies what follows from having acted at all."""

    def check_user(self, ctx: Context[StateT], sheet: SheetT, action: Action) -> None:
        """Refuses if the sheet cannot take the action."""
        if sheet.has("dead"):
            raise Refusal("do.cannot", who=sheet.name, condition=sheet.condition_label("dead"))

    def check_targets(self, ctx: Context[StateT], user: SheetT, targets: Sequence[SheetT]) -> None:
        """Refuses if the user cannot aim anything at them, harmful or not."""

    def check_victim(self, ctx: Context[StateT], user: SheetT, target: SheetT) -> None:
        """Refuses if the user cannot aim anything harmful at the target."""

    def check_attack(self, ctx: Context[StateT], user: SheetT, args: Any) -> None:
        """Refuses, as it is defined, an attack clause that could be made at nobody."""

    def attack(
        self, ctx: Context[StateT], user: SheetT, target: SheetT, args: Any, riders: Riders
    ) -> Check[SheetT, StateT]:
        """The attack roll. On a hit, its `settle` must call `land_hit`."""
        raise NotImplementedError

    def make_attack(
        self, ctx: Context[StateT], user: SheetT, check: Check[SheetT, StateT]
    ) -> Result | None:
        """Makes the roll that `attack` built. None if the game itself calls for a hit's saves."""
        return make_prepared(ctx, user, check)

    def fix_save(self, ctx: Context[StateT], user: SheetT, text: str) -> str:
        """A save clause's text, with numbers in place of whatever names the user's values."""
        return text

    def save(
        self, ctx: Context[StateT], target: SheetT, args: Any, saving: Saving
    ) -> Check[SheetT, StateT] | None:
        """The target's roll, or None if it makes none and so fails."""
        raise NotImplementedError

    def save_takes(self, ctx: Context[StateT], text: str, extra: str) -> bool:
        """Whether a modifier that was typed for one use counts for the save of this text."""
        return False

    def of_a_spell(self, ctx: Context[StateT], harm: Harm) -> Harm:
        """A damage clause as it counts in an action that has a rank."""
        return harm

    def save_check(
        self, ctx: Context[StateT], target: SheetT, saving: Saving
    ) -> Check[SheetT, StateT] | None:
        """`save`, for a save that is still text."""
        assert self.save_args
        return self.save(ctx, target, read_part(ctx, self.save_args, saving.text, target), saving)

    def check_amount(self, ctx: Context[StateT], user: SheetT, clause: Harm | Mend) -> int:
        """Refuses damage or healing that could not be rolled. Returns its number of dice."""
        return ctx.bounds(clause.formula, user).dice

    def amount_check(
        self, ctx: Context[StateT], user: SheetT, clauses: Sequence[Harm | Mend]
    ) -> Check[Any, Any]:
        """The sum of some damage or healing, as a check whose odds can be worked out."""
        return Plain(sum_of([clause.formula for clause in clauses]))

    def roll_amounts(
        self,
        ctx: Context[StateT],
        user: SheetT,
        harms: Sequence[Harm],
        targets: Sequence[SheetT],
        hit: Hit | None,
    ) -> list[Damage]:
        """Rolls the damage that lands together. By default it is one blow, with a share a type."""
        by_type: dict[str, list[str]] = {}
        for harm in self.typed(harms):
            by_type.setdefault(harm.type, []).append(harm.formula)
        sums = [Harm(sum_of(formulas), kind) for kind, formulas in by_type.items()]
        rolled = self.roll_shares(ctx, user, sums, hit)
        return [one_blow(rolled)] if len(rolled) > 1 else rolled

    def typed(self, harms: Sequence[Harm]) -> Sequence[Harm]:
        """The damage that lands together, each with the type that the rules give it."""
        return harms

    def roll_shares(
        self, ctx: Context[StateT], user: SheetT, harms: Sequence[Harm], hit: Hit | None
    ) -> list[Damage]:
        """Rolls each type of one blow."""
        return [self.roll_damage(ctx, user, harm, hit) for harm in harms]

    def roll_damage(
        self, ctx: Context[StateT], user: SheetT, harm: Harm, hit: Hit | None
    ) -> Damage:
        """Rolls and reports damage of one type. Without `hit`, no attack dealt it."""
        what = spaced(Text("harm.damage"), ctx.type_label(harm.type))
        amount = roll_for(ctx, user, harm.formula, what)
        return self.blow(ctx, amount, harm.type)

    def roll_healing(self, ctx: Context[StateT], user: SheetT, mend: Mend) -> int:
        return roll_for(ctx, user, mend.formula, Text("harm.healing"))

    def blow(self, ctx: Context[StateT], amount: int, words: str) -> Damage:
        """An amount as damage, given the words that followed its formula."""
        return Damage(amount, words)

    def covers(self, ctx: Context[StateT], guard: Guard, damage: Damage) -> bool:
        """Whether the guard counts against damage of this type and source.

        The name of a table's own condition, such as 冰冻, does not stand for a type's other names.
        """
        lexicon = ctx.game.lexicon
        condition = lexicon.words("condition").get(damage.type)
        words = f"{damage.type} {damage.source}"
        names = (
            name
            for name in guard.names
            if not find_name(ctx.state.own_conditions, name) or find_name(words.split(), name)
        )
        return any(name == condition or is_of_type(lexicon, words, name) for name in names)

    def resists(self, ctx: Context[StateT], sheet: SheetT, damage: Damage) -> bool:
        """Whether the game's own rule halves this damage, so that a trait's does not again."""
        return False

    def is_rolled(self, ctx: Context[StateT], sheet: SheetT, key: str) -> bool:
        """Whether the value has rolls for a trait to modify."""
        return ctx.game.roll_command(sheet, key) is not None

    def counts_from_zero(self, name: str) -> bool:
        """Whether a trait may add to a value of this name on a sheet that has none."""
        return False

    def improves(self, ctx: Context[StateT], text: str) -> bool:
        """Whether a trait's modifier makes a roll better. Refuses one that the game cannot use."""
        options: Options = read_part(ctx, ModifierArgs, text, None).modifiers
        if options.target or read_options(f" {text}", ctx.dialect)[1] <= len(text):
            raise Mistyped("args.unexpected", text=text)
        takes_away = any(sign == "-" for sign, _ in options.terms)
        return not (takes_away or options.banes > options.boons or options.low)

    def check_rank(self, ctx: Context[StateT], user: SheetT, name: str, rank: int | None) -> None:
        """Refuses if no casting is left. With no rank, refuses only if the game has none at all."""
        raise Refusal("clause.no_ranks")

    def spend_rank(self, ctx: Context[StateT], user: SheetT, name: str, rank: int) -> Any:
        """Uses one casting, and returns a part of a reply that says what is left."""
        raise NotImplementedError

    def gain_shared(self, ctx: Context[StateT], key: str, amount: int) -> None:
        """Adds to one of the table's `SHARED` values."""
        setattr(ctx.state, key, ctx.state.shared(key) + amount)


def one_blow(blows: Sequence[Damage]) -> Damage:
    """The blows as one, with a share for each type."""
    shares: dict[str, int] = {}
    for blow in blows:
        for kind, amount in blow.parts or [(blow.type, blow.amount)]:
            shares[kind] = shares.get(kind, 0) + amount
    parts = list(shares.items()) if len(shares) > 1 else []
    types = " ".join(filter(None, shares))
    return replace(blows[0], amount=sum(shares.values()), type=types, parts=parts)
