"""`.r`, `.rh` and `.rr`: literal rolls, which add nothing that was not typed."""

from msgspec.structs import replace

from grammar.errors import MAX_REPEATS
from grammar.nodes import Name, Options, Reroll
from grammar.spelling import spell
from rulesets.core.combat.waiting import has_taken_effect, withdraw_effects
from rulesets.core.context import AnyContext
from rulesets.core.model.recent import RollRecord
from rulesets.core.model.sheet import Sheet
from rulesets.core.replies.text import Part, Refusal, Text, clauses, listed
from rulesets.core.rolls.check import AnyCheck, Planned, Result
from rulesets.core.rolls.equations import spoken
from rulesets.core.rolls.last_roll import recall, reopen
from rulesets.core.rolls.plain import Plain as Plain  # A released path.
from rulesets.core.rolls.plain import RollArgs, plan_roll
from rulesets.core.rolls.resolve import heading, make_all, prepare, record
from rulesets.core.syntax.command import Args, command
from rulesets.core.syntax.formula_slots import Modifiers
from rulesets.core.syntax.who import off_stage


@command("roll", "r", "roll", hidden=("rh",), plan=plan_roll)
def roll(ctx: AnyContext, args: RollArgs) -> None:
    planned = plan_roll(ctx, args)
    make_all(ctx, planned)
    for sheet in args.who:
        if conditions := ctx.game.reminders(sheet):
            names = listed(map(sheet.condition_label, conditions))
            ctx.say("roll.reminder", who=sheet.name, conditions=names)
    if ctx.game.wants_reasons and not planned[0][1].reason and not ctx.reply.hidden:
        ctx.say("roll.no_reason")


class AgainArgs(Args):
    keep: Modifiers = Options()


@command("reroll", "rr")
def again(ctx: AnyContext, args: AgainArgs) -> None:
    keep = args.keep
    if keep != Options(high=keep.high, low=keep.low) or keep.high + keep.low > MAX_REPEATS:
        raise Refusal("again.options")
    last = ctx.recent.by_person.get(ctx.caller.id)
    if last is None or any(roll.private and not ctx.private for roll in last):
        raise Refusal("again.nothing")
    if not last or has_taken_effect(ctx, last[0].event):
        raise Refusal("again.applied")
    planned = [_repeatable(ctx, roll) for roll in last]
    prepare(ctx, planned * max(1, keep.high + keep.low))
    withdraw_effects(ctx, last[0].event)
    for sheet, check in planned:
        check.retract(ctx, sheet)
    for roll, (sheet, check) in zip(last, planned, strict=True):
        _roll_again(ctx, sheet, check, reopen(ctx, roll, check), keep)


def _repeatable(ctx: AnyContext, roll: RollRecord) -> Planned:
    """The sheet and the check of a remembered roll, if the caller may make it again."""
    check = recall(ctx, roll)
    sheet = ctx.state.find(roll.sheet or ctx.state.playing.get(ctx.caller.id))
    sheet = sheet or next(iter(off_stage(ctx, f"#{roll.sheet}")), None)
    if not check or (roll.sheet and not sheet) or roll.closed_by:
        raise Refusal("again.nothing")
    if not check.repeatable or roll.total is None or roll.amended:
        raise Refusal("again.applied")
    sheet = sheet or ctx.game.sheet(0, ctx.caller.name, ctx.caller.id)
    ctx.rights.require_control(sheet)
    return sheet, check


def _roll_again(ctx: AnyContext, sheet: Sheet, check: AnyCheck, old: Result, keep: Options) -> None:
    once = _without_rerolls(ctx, check) if keep.high or keep.low else check
    fresh = [once.roll(ctx, sheet) for _ in range(keep.high + keep.low or 1)]
    kept = fresh[0]
    choice: Part = Text("again.new")
    if keep.high or keep.low:
        best = max([old, *fresh[: keep.high]], key=check.merit)
        kept = min([best, *fresh[keep.high :]], key=check.merit)
        verdict = Text(f"outcome.{kept.outcome}") if kept.outcome else ""
        how = spoken(keep.around(Name("")))
        choice = Text("again.kept", how=how, total=_total(kept), verdict=verdict)
    shown = clauses(*(once.describe(ctx, sheet, result) for result in fresh))
    ctx.say("again.line", heading=heading(sheet, check), old=_total(old), new=shown, kept=choice)
    if once != check and kept is not old:
        kept.replay = None  # Its dice are too few for the check's own formula.
    record(ctx, sheet, check, kept, asked=True)
    check.offer(ctx, sheet, kept)
    check.resettle(ctx, sheet, kept)


def _without_rerolls(ctx: AnyContext, check: AnyCheck) -> AnyCheck:
    if isinstance(check, Plain) and isinstance(formula := check.formula(ctx), Reroll):
        return replace(check, notation=spell(formula.roll))
    return check.without_rerolls(ctx)


def _total(result: Result) -> int:
    return result.total or 0
