"""`.odds`: the exact chances of a formula or a check."""

from dataclasses import replace
from fractions import Fraction
from math import floor
from typing import Annotated, NoReturn

from grammar import distribution
from grammar.cup import Cup
from grammar.distribution import Weights
from grammar.odds import CUT_OFF, Calculator
from rulesets.core.context import AnyContext
from rulesets.core.model.sheet import Sheet
from rulesets.core.replies.pictures import Bar, Caption, Chart
from rulesets.core.replies.reply import Chances, File
from rulesets.core.replies.text import Mistyped, Part, Refusal, Text, aside, clauses, spaced
from rulesets.core.rolls.check import AnyCheck, Result
from rulesets.core.rolls.equations import spoken
from rulesets.core.rolls.plain import Plain
from rulesets.core.syntax.command import Args, command
from rulesets.core.syntax.dispatch import Call, without_prefix
from rulesets.core.syntax.formula_slots import starts_formula
from rulesets.core.syntax.line import Line
from rulesets.core.syntax.text_slots import NotationSlot

_MAX_BARS = 50
_A_CHART = 10_000
"""Steps of work."""


class OddsArgs(Args):
    formula: Annotated[str, NotationSlot()]


def _no_dice(count: int, sides: int) -> NoReturn:
    raise Mistyped("odds.rolls")


@command("odds", "odds")
def odds(ctx: AnyContext, args: OddsArgs) -> None:
    ctx = replace(ctx, cup=Cup(_no_dice))
    is_formula = starts_formula(Line(ctx, args.formula))
    call = None if is_formula else ctx.commands.find(ctx, without_prefix(ctx, args.formula))
    call = call or Call(ctx.commands.by_id("roll"), args.formula)
    if not call.command.plan:
        raise Mistyped("odds.not_a_check")
    planned = call.command.plan(ctx, call.read(ctx))
    sheet, check = planned[0]
    if any(other is not check for _, other in planned):
        raise Mistyped("odds.one")
    if isinstance(check, Plain) and check.reason == args.formula.strip():
        raise Mistyped("notation.not_a_formula", text=check.reason)
    if check.reveals_npc(ctx, sheet):
        if not ctx.rights.is_gm:
            raise Refusal("odds.of_an_npc")
        ctx.reply.hidden = True
    ctx.budget.spend(_A_CHART, "commands")
    ctx.reply.slow_work = lambda: _work_out(ctx, sheet, check)


def _work_out(ctx: AnyContext, sheet: Sheet, check: AnyCheck) -> None:
    formula = check.formula(ctx)
    unrolled = Result(None, None)
    notes = check.notes(ctx, sheet, unrolled)
    if formula is None:
        ctx.reply.odds = Chances(None, Fraction(0))
        ctx.say("odds.line", what=check.title(sheet), figures=spaced(Text("roll.automatic"), notes))
        return
    calculator = Calculator(ctx.counted(check.lookup(ctx, sheet), sheet), ctx.budget)
    totals = calculator.odds(formula)
    mean = distribution.mean(totals)
    chance = check.chance(ctx, calculator, totals)
    ctx.reply.odds = Chances(mean, chance)
    average = f"{float(mean):.2f}".rstrip("0").rstrip(".")
    low = floor(min(totals))
    high = floor(max(totals))
    figures: list[Part] = [
        Text("odds.chance", percent=percent(chance)) if chance is not None else "",
        Text("odds.mean", mean=average),
        Text("odds.range", low=low, high=high),
    ]
    what = spaced(check.title(sheet), spoken(formula), check.goal(ctx, unrolled), notes)
    what = spaced(what, aside([check.reason]))
    ctx.say("odds.line", what=what, figures=clauses(*figures))
    caveats = [Text("odds.cut_off", n=CUT_OFF)] if calculator.cut_off else []
    ctx.reply.page.lines += caveats
    chart = _chart(ctx, calculator, check, totals)
    headlines = [
        Text("odds_chart.mean", mean=average),
        Text("odds_chart.range", low=low, high=high),
    ]
    if chance is not None:
        headlines.insert(0, Text("odds_chart.chance", percent=percent(chance)))
        chart.legend = {"good": Text("odds_chart.good"), "bad": Text("odds_chart.bad")}
    figure, *lesser = headlines
    chart.caption = Caption(_title(sheet, check), what, figure, (*lesser, *caveats))
    ctx.reply.page.files.append(File("odds.png", chart))


def _title(sheet: Sheet, check: AnyCheck) -> Text:
    """A check is somebody's. A bare formula is not."""
    if isinstance(check, Plain):
        return Text("odds_chart.title")
    return Text("odds_chart.title_for", who=sheet.name)


def percent(chance: Fraction) -> str:
    """Two decimals, but never 0% or 100% for what is not certain."""
    if 0 < chance < Fraction(1, 10_000):
        return "<0.01%"
    if Fraction(9_999, 10_000) < chance < 1:
        return ">99.99%"
    return f"{float(chance * 100):.2f}".rstrip("0").rstrip(".") + "%"


def _chart(ctx: AnyContext, calculator: Calculator, check: AnyCheck, totals: Weights) -> Chart:
    """A bar for each total or, if there are many, for each run of them. Unseen tails are cut."""
    ways = sum(totals.values())
    visible = max(totals.values()) // 1000
    seen = sorted(floor(total) for total in totals if totals[total] > visible)
    if len(seen) <= _MAX_BARS:
        groups = [[total] for total in seen]
        labels = seen
        across = Text("odds_chart.across")
    else:
        width = -(-(seen[-1] - seen[0] + 1) // _MAX_BARS)
        labels = list(range(seen[0], seen[-1] + 1, width))
        groups = [[] for _ in labels]
        across = Text("odds_chart.across_in_runs", n=width)
        for total in seen:
            groups[(total - seen[0]) // width].append(total)
    bars = []
    for label, group in zip(labels, groups, strict=True):
        part: Weights = {total: totals[total] for total in group}
        good = check.chance(ctx, calculator, part) if part else None
        bars.append(Bar(str(label), sum(part.values()) / ways, float(1 if good is None else good)))
    return Chart(bars, across=across, up=Text("odds_chart.up"))
