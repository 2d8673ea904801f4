"""The literal roll of `.r`, as a check."""

import re
from fractions import Fraction
from typing import Annotated, Any

from msgspec.structs import replace

from grammar.distribution import Weights
from grammar.mistakes import uncounted
from grammar.nodes import COMPARISONS, Node, Roll, Target
from grammar.odds import Calculator
from grammar.parser import parse_formula, parse_roll
from grammar.spelling import spell
from rulesets.core.context import AnyContext
from rulesets.core.model.sheet import Sheet
from rulesets.core.replies.text import Part, Text
from rulesets.core.rolls.check import Check, Planned, Result
from rulesets.core.syntax.command import Args
from rulesets.core.syntax.text_slots import NotationSlot, Reason
from rulesets.core.syntax.who import WhoSlot

_SIGNS = {">=": "≥", "<=": "≤"}


class Plain(Check[Any, Any]):
    """A formula as typed, with the target that it is to meet, if any."""

    notation: str
    comparison: str = ""
    target: str = ""

    def formula(self, ctx: AnyContext) -> Node:
        return parse_formula(self.notation, ctx.dialect)

    def _target(self, ctx: AnyContext) -> Target | None:
        if not self.target:
            return None
        return Target(self.comparison, parse_formula(self.target, ctx.dialect))

    def prepare(self, ctx: AnyContext, sheet: Sheet) -> None:
        if self.target:
            ctx.plan(self.target, sheet)

    def roll(self, ctx: AnyContext, sheet: Sheet) -> Result:
        result = super().roll(ctx, sheet)
        if self.target:
            result.target = ctx.roll(self.target, sheet).total
        return self._judged(result)

    def with_face(self, result: Result, sides: int, old: int, new: int) -> Result:
        return self._judged(super().with_face(result, sides, old, new))

    def _judged(self, result: Result) -> Result:
        if result.total is not None and result.target is not None:
            met = COMPARISONS[self.comparison](result.total, result.target)
            result.outcome = "success" if met else "failure"
        return result

    def describe(self, ctx: AnyContext, sheet: Sheet, result: Result) -> Part:
        if not sheet.npc:
            return super().describe(ctx, sheet, result)
        without_target = super().describe(ctx, sheet, replace(result, target=None))
        return sheet.secret(super().describe(ctx, sheet, result), without_target)

    def goal(self, ctx: AnyContext, result: Result) -> Part:
        if not self.target:
            return ""
        sign = _SIGNS.get(self.comparison, self.comparison)
        if result.target is None or self.target == str(result.target):
            return sign + self.target
        return f"{sign}{self.target}={result.target}"

    def chance(self, ctx: AnyContext, calculator: Calculator, totals: Weights) -> Fraction | None:
        target = self._target(ctx)
        return calculator.chance(totals, target) if target else None


class RollArgs(Args, kw_only=True):
    formula: Annotated[str, NotationSlot()] = ""
    reason: Reason = ""
    who: Annotated[list[Sheet], WhoSlot(literal=True)]


def read_roll(ctx: AnyContext, sheet: Sheet, text: str) -> Roll:
    roll = parse_roll(text, ctx.dialect)
    first = re.match(r"[^\W\d]\w*", roll.reason) if roll.implied else None
    opens = text[: text.rfind(roll.reason)].strip()[-1:] in ("", "#", "＃")
    if first and opens and ctx.names.formula_key(sheet, first[0]):
        return parse_roll(text, ctx.dialect, named=True)
    return roll


def plan_roll(ctx: AnyContext, args: RollArgs) -> list[Planned]:
    planned: list[Planned] = []
    for sheet in args.who:
        roll = read_roll(ctx, sheet, args.formula)
        check = Plain(spell(roll.formula), reason=f"{roll.reason} {args.reason}".strip())
        if roll.target:
            check.comparison = roll.target.comparison
            check.target = spell(roll.target.value)
        planned += [(sheet, check)] * roll.repeat
    if missed := uncounted(roll.reason, ctx.game.words, dice=roll.implied):
        ctx.reply.footnotes.append(Text("roll.uncounted", text=missed))
    return planned
