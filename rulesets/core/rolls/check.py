"""Checks: rolls that the rules have settled in all but the dice.

A check is data. That lets `.odds` weigh it without rolling, `.rr` make it again, and a rule such
as spending Luck amend it afterwards.
"""

from fractions import Fraction
from math import floor
from typing import Any, ClassVar, Generic, Self, TypeAlias

from msgspec import Struct

from grammar.distribution import Weights
from grammar.naturals import joint_odds
from grammar.nodes import Node, Number, Options
from grammar.odds import Calculator
from grammar.parser import read_options
from grammar.replay import Replay, roll_recorded
from grammar.results import Rolled, Step
from grammar.rolling import Lookup
from grammar.spelling import spell
from rulesets.core.context import AnyContext, Context
from rulesets.core.model.sheet import Sheet, SheetT
from rulesets.core.model.state import StateT
from rulesets.core.replies.outcomes import Outcome, passes
from rulesets.core.replies.text import NpcNumber, Part, Text, spaced
from rulesets.core.rolls.boosts import Boost
from rulesets.core.rolls.equations import equation


class Result(Struct):
    """What came of a check. `total` is None if it passed or failed without a roll."""

    total: int | None
    outcome: Outcome | None
    steps: list[Step] = []
    target: int | None = None
    replay: Replay | None = None

    @property
    def passed(self) -> bool:
        return passes(self.outcome)

    @property
    def natural(self) -> int | None:
        """What the first dice came to, before anything was added."""
        return Rolled(0, self.steps).natural

    def kept(self, sides: int) -> list[int]:
        """The faces of the dice of this size that count towards the total."""
        return self.replay.kept(sides) if self.replay else []


class Check(Struct, Generic[SheetT, StateT], tag=True, kw_only=True):
    """A game subclasses this with its own sheet and state, and overrides what its rule needs.

    A check is stored under its class's name, so a new field needs a default.
    """

    repeatable: ClassVar[bool] = True
    """False if its consequences are applied at once, so that `.rr` cannot take them back."""
    verdicts: ClassVar[str] = "outcome"
    """The section of the catalogue that names its outcomes."""

    reason: str = ""
    boosts: list[Boost] = []
    """What traits add to it. A game that sets any must count them in `formula` and `notes`."""

    def title(self, sheet: SheetT) -> Part:
        """What is rolled for, as the reply heads it."""
        return ""

    def formula(self, ctx: Context[StateT]) -> Node | None:
        """What is rolled, or None if the check fails without a roll."""
        raise NotImplementedError

    def judge(self, rolled: Rolled) -> Outcome | None:
        """The outcome, from `rolled.total` and `rolled.natural` alone, as odds supply them."""
        return None

    def goal(self, ctx: Context[StateT], result: Result) -> Part:
        """What the total is measured against, such as `≥10`."""
        return ""

    def notes(self, ctx: Context[StateT], sheet: SheetT, result: Result) -> Part:
        """Why the roll is as it is, such as the conditions that counted."""
        return ""

    def reveals_npc(self, ctx: Context[StateT], sheet: SheetT) -> bool:
        """Whether its odds would give away an NPC's numbers."""
        return sheet.npc or bool(self.npc_fields())

    def npc_fields(self) -> list[str]:
        """The names of its fields that hold a number from an NPC's sheet."""
        fields = self.__struct_fields__
        return [name for name in fields if isinstance(getattr(self, name), NpcNumber)]

    def prepare(self, ctx: Context[StateT], sheet: SheetT) -> None:
        """Runs before any die. Refuses here whatever `settle` could not do after some result."""

    def offer(self, ctx: Context[StateT], sheet: SheetT, result: Result) -> None:
        """Adds the buttons that go with a result. It runs again after a reroll."""

    def settle(self, ctx: Context[StateT], sheet: SheetT, result: Result) -> None:
        """Applies what follows from the result."""

    def without_rerolls(self, ctx: Context[StateT]) -> Self:
        """What `.rr` rolls to compare with a result whose own rerolls have been made."""
        return self

    def merit(self, result: Result) -> tuple[int, ...]:
        """What `.rr` compares results by. The greater is the higher."""
        return (result.total or 0,)

    def retract(self, ctx: Context[StateT], sheet: SheetT) -> None:
        """Before a reroll: takes back whatever of `settle` depended on the result."""

    def resettle(self, ctx: Context[StateT], sheet: SheetT, result: Result) -> None:
        """After a reroll: applies that part again, for the result that now stands."""

    def lookup(self, ctx: Context[StateT], sheet: SheetT) -> Lookup:
        """What the names in its formula stand for."""
        return ctx.names.lookup(sheet)

    def roll(self, ctx: Context[StateT], sheet: SheetT) -> Result:
        """Rolls and judges it, and does nothing else."""
        formula = self.formula(ctx)
        if formula is None:
            return Result(None, "failure")
        with ctx.cup.openly(only_if=self.shows_its_dice(ctx, sheet)):
            rolled, replay = roll_recorded(ctx.cup, formula, self.lookup(ctx, sheet))
        return Result(rolled.total, self.judge(rolled), rolled.steps, replay=replay)

    def shows_its_dice(self, ctx: Context[StateT], sheet: SheetT) -> bool:
        """Whether players may learn its faces, and so whether the statistics count them."""
        return not sheet.npc

    def with_face(self, result: Result, sides: int, old: int, new: int) -> Result:
        """The result, judged afresh, with one of `result.kept(sides)` changed."""
        assert result.replay
        replay = result.replay.with_face(sides, old, new)
        rolled = replay.rolled()
        return Result(rolled.total, self.judge(rolled), rolled.steps, result.target, replay)

    def chance(
        self, ctx: Context[StateT], calculator: Calculator, totals: Weights
    ) -> Fraction | None:
        """Among the rolls that come to these totals, the share that passes. None if not judged."""
        formula = self.formula(ctx)
        if formula is None or self.judge(_as_rolled(1, floor(min(totals)))) is None:
            return None
        joint = joint_odds(calculator, formula)
        rolls = {roll: share for roll, share in joint.items() if roll[1] in totals}
        passing = [share for roll, share in rolls.items() if passes(self.judge(_as_rolled(*roll)))]
        return Fraction(sum(passing), sum(rolls.values()))

    def describe(self, ctx: Context[StateT], sheet: SheetT, result: Result) -> Part:
        """The result without who and why."""
        notes = self.notes(ctx, sheet, result)
        formula = self.formula(ctx)
        if result.total is None or formula is None:
            return spaced(Text("roll.certain" if result.passed else "roll.automatic"), notes)
        # A total hints at an NPC's bonus, so only whoever runs the table can bring one to light.
        total = Text("roll.total", total=result.total) if ctx.rights.is_host else ""
        shown = sheet.secret(equation(formula, Rolled(result.total, result.steps)), total)
        verdict = Text(f"{self.verdicts}.{result.outcome}") if result.outcome else ""
        return spaced(shown, self.goal(ctx, result), verdict, notes)


def _as_rolled(natural: int | None, total: int) -> Rolled:
    return Rolled(total, [] if natural is None else [[natural]])


AnyCheck: TypeAlias = Check[Any, Any]


Planned: TypeAlias = tuple[Sheet, AnyCheck]
"""A sheet, and a check for it to make."""


def spell_options(options: Options) -> str:
    """Options as text, for a check to keep and for `kept_options` to read back."""
    return spell(options.around(Number(0)))[1:]


def kept_options(ctx: AnyContext, text: str) -> Options:
    """The options that `spell_options` wrote as this text."""
    return read_options(text, ctx.dialect)[0]
