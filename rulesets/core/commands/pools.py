"""`.ww`, `.dx` and `.rx`: other bots' ways to ask for rolls that `.r` can make."""

from dataclasses import dataclass
from typing import Annotated

from rulesets.core.context import AnyContext
from rulesets.core.model.sheet import Sheet
from rulesets.core.replies.text import Mistyped
from rulesets.core.rolls.check import Planned
from rulesets.core.rolls.plain import RollArgs, plan_roll
from rulesets.core.rolls.resolve import check_command
from rulesets.core.syntax.command import Args
from rulesets.core.syntax.line import Line
from rulesets.core.syntax.shapes import SHAPES
from rulesets.core.syntax.text_slots import NotationSlot, Reason
from rulesets.core.syntax.who import Who, WhoSlot

LiteralWho = Annotated[list[Sheet], WhoSlot(literal=True)]


@dataclass(frozen=True)
class PoolSlot(NotationSlot):
    """Notation that opens with a pool. A bare count of dice gets `again` written after it."""

    again: str

    def read(self, line: Line, field: str) -> str:
        count = line.take(SHAPES.pool_size)
        if not count:
            raise Mistyped("pool.count")
        again = "" if line.take(SHAPES.pool_again) else self.again
        if again and line.peek(SHAPES.operator):
            raise Mistyped("pool.sum", pool=line.typed(count) + again)
        line.take(SHAPES.pool_options)
        if line.peek(SHAPES.pool_slip):
            raise Mistyped("args.unexpected", text=line.next_word)
        line.at = count.end()
        return line.typed(count) + again + line.take_rest()

    def recognises(self, line: Line, field: str) -> bool:
        return bool(line.next_word[:1].isdecimal())


class PoolArgs(Args, kw_only=True):
    pool: Annotated[str, PoolSlot("a10")]
    reason: Reason = ""
    who: LiteralWho


class CrossArgs(Args, kw_only=True):
    pool: Annotated[str, PoolSlot("c10")]
    reason: Reason = ""
    who: LiteralWho


class RollForArgs(Args, kw_only=True):
    formula: Annotated[str, NotationSlot(yields_names=True)] = ""
    reason: Reason = ""
    who: Who[Sheet]


@check_command("pool", "ww", "w", hidden=("wwh", "wh"))
def pool(ctx: AnyContext, args: PoolArgs) -> list[Planned]:
    return plan_roll(ctx, RollArgs(formula=args.pool, reason=args.reason, who=args.who))


@check_command("cross", "dx", "dxx", hidden=("dxh",))
def cross(ctx: AnyContext, args: CrossArgs) -> list[Planned]:
    return plan_roll(ctx, RollArgs(formula=args.pool, reason=args.reason, who=args.who))


@check_command("rollfor", "rx", hidden=("rxh",))
def roll_for(ctx: AnyContext, args: RollForArgs) -> list[Planned]:
    """As `.r`, except that a name needs no `@`, and an unknown `@name` is refused."""
    return plan_roll(ctx, RollArgs(formula=args.formula, reason=args.reason, who=args.who))
