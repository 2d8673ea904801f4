"""Makes checks and rolls amounts: rolls each, reports it and applies what follows."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any

from grammar.nodes import Node, Number
from grammar.replay import roll_recorded
from grammar.results import Rolled
from rulesets.core.context import AnyContext, Context
from rulesets.core.model.sheet import Sheet, SheetT
from rulesets.core.model.state import StateT
from rulesets.core.model.work import price_of_a_check
from rulesets.core.replies.reply import Tally
from rulesets.core.replies.text import Mistyped, Part, Text, spaced
from rulesets.core.rolls.check import AnyCheck, Check, Planned, Result
from rulesets.core.rolls.equations import equation
from rulesets.core.rolls.last_roll import close_rolls, forbid_reroll, remember, remember_asked
from rulesets.core.syntax.command import ArgsT, Command, ContextT, Planner, command


def roll_amount(ctx: AnyContext, formula: Node, sheets: Sequence[Sheet], what: Part) -> int:
    """Rolls damage or the like, once for all the sheets, and reports it. It is at least 0.

    Names in the formula are those of the caller's sheet, or else of the one sheet given. The roll
    cannot be amended, and nor can the one before it any longer.
    """
    own = ctx.state.sheet_of(ctx.caller.id)
    sheet = own or (sheets[0] if len(sheets) == 1 else None)
    limits = ctx.plan(formula, sheet)
    if limits.high < 0 and not limits.dice:
        raise Mistyped("args.negative")
    with ctx.rolling_for(sheet):
        rolled, replay = roll_recorded(ctx.cup, formula, ctx.names.lookup(sheet))
    amount = max(0, rolled.total)
    ctx.reply.rolls.append(Tally(amount))
    forbid_reroll(ctx)
    if own and replay.draws.faces:
        close_rolls(ctx, [own])
    if not isinstance(formula, Number):
        line = amount_line(what, formula, rolled)
        ctx.reply.page.lines.append(sheet.secret(line) if sheet and replay.draws.names else line)
    return amount


def amount_line(what: Part, formula: Node, rolled: Rolled) -> Part:
    return Text("roll.amount", what=what, result=equation(formula, rolled))


def roll_for(
    ctx: AnyContext, sheet: Sheet, formula: Node | str, what: Part, *, tells_of: Sheet | None = None
) -> int:
    """Rolls a sheet's own damage or the like, as a consequence of its check. It is at least 0.

    Players are not shown the roll if the sheet, or the one that it `tells_of`, is an NPC's.
    """
    rolled = ctx.roll(formula, sheet)
    line = sheet.secret(amount_line(what, ctx.parse(formula), rolled))
    ctx.reply.page.lines.append(tells_of.secret(line) if tells_of else line)
    amount = max(0, rolled.total)
    ctx.reply.consequent_rolls.append(Tally(amount))
    return amount


def heading(sheet: Sheet, check: AnyCheck) -> Part:
    return Text("roll.heading", who=sheet.name, what=spaced(check.title(sheet), check.reason))


def prepare(ctx: AnyContext, planned: Sequence[Planned]) -> None:
    """Refuses, before any die, checks that could not all be made and settled."""
    for sheet, check in planned:
        ctx.budget.spend(price_of_a_check(sheet) + 2 * len(check.reason), "rolls")
        if formula := check.formula(ctx):
            ctx.cup.plan(ctx.bounds(formula, sheet, check.lookup(ctx, sheet)).dice)
        check.prepare(ctx, sheet)


def make(
    ctx: Context[StateT], sheet: SheetT, check: Check[SheetT, StateT], *, asked: bool = True
) -> Result:
    """Rolls a check, reports it and applies what follows. The rules make some unasked."""
    if not ctx.cup.drawn:
        prepare(ctx, [(sheet, check)])
    return make_prepared(ctx, sheet, check, asked=asked)


def make_prepared(ctx: AnyContext, sheet: Sheet, check: AnyCheck, *, asked: bool = True) -> Result:
    """`make`, for a check that `prepare` has passed."""
    result = check.roll(ctx, sheet)
    report(ctx, sheet, check, result)
    record(ctx, sheet, check, result, asked=asked)
    _follow(ctx, sheet, check, result)
    return result


def report(ctx: AnyContext, sheet: Sheet, check: AnyCheck, result: Result) -> None:
    """Adds the line that tells of a check's result."""
    ctx.say("roll.line", heading=heading(sheet, check), result=check.describe(ctx, sheet, result))


def _follow(ctx: AnyContext, sheet: Sheet, check: AnyCheck, result: Result) -> None:
    check.offer(ctx, sheet, result)
    with ctx.consequence():
        check.settle(ctx, sheet, result)


def make_all(ctx: AnyContext, planned: Sequence[Planned]) -> None:
    """Makes each check, or none if any is refused. Repeats of one share a heading."""
    prepare(ctx, planned)
    for _, run in groupby(planned, key=lambda pair: (id(pair[0]), id(pair[1]))):
        (sheet, check), *repeats = run
        if repeats:
            _repeat(ctx, sheet, check, 1 + len(repeats))
        else:
            make_prepared(ctx, sheet, check)


def _repeat(ctx: AnyContext, sheet: Sheet, check: AnyCheck, times: int) -> None:
    """Each success is settled, and a failure only if it is the last."""
    ctx.say("roll.line", heading=heading(sheet, check), result="")
    for number in range(1, times + 1):
        result = check.roll(ctx, sheet)
        ctx.say("roll.repeat", n=number, result=check.describe(ctx, sheet, result))
        record(ctx, sheet, check, result, asked=True)
        if number == times or result.passed:
            _follow(ctx, sheet, check, result)


def check_command(
    slash: str, *names: str, hidden: tuple[str, ...] = ()
) -> Callable[[Callable[[ContextT, ArgsT], Sequence[Planned]]], Command]:
    """Declares a command whose handler only says which checks to make."""

    def declare(plan: Planner) -> Command:
        def run(ctx: AnyContext, args: Any) -> None:
            make_all(ctx, plan(ctx, args))

        return command(slash, *names, hidden=hidden, plan=plan)(run)

    return declare


def record(ctx: AnyContext, sheet: Sheet, check: AnyCheck, result: Result, *, asked: bool) -> None:
    """Counts a result among the reply's rolls, and remembers it as the sheet's last."""
    tallies = ctx.reply.rolls if asked else ctx.reply.consequent_rolls
    tallies.append(Tally(result.total, check.reason, result.outcome))
    made = remember(ctx, sheet, check, result)
    if asked:
        remember_asked(ctx, made)
