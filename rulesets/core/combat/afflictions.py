"""Putting conditions on sheets, and taking them off when their time is up."""

from collections.abc import Callable, Iterable, Sequence

from msgspec.structs import replace

from rulesets.core.combat.unseen import news_of
from rulesets.core.context import AnyContext, Context
from rulesets.core.model.conditions import GIVERS_TURNS, Condition
from rulesets.core.model.sheet import Sheet, SheetT, find_name
from rulesets.core.model.state import State
from rulesets.core.replies.text import NpcNumber, Part, Text, aside, listed, spaced


def describe(ctx: AnyContext, sheet: Sheet, condition: Condition) -> Part:
    """The condition's name, with its source, detail and time left."""
    detail = Text(f"detail.{condition.detail}") if condition.detail else ""
    left = condition.time_left(ctx.game.rounds_a_minute)
    notes = [condition.source, detail, sheet.secret(left) if condition.veiled is True else left]
    return Text("aff.instance", name=sheet.condition_label(condition.id), notes=aside(notes))


def tellable(ctx: AnyContext, sheet: Sheet, conditions: Iterable[Condition]) -> list[Condition]:
    """The conditions as this reply may tell them.

    A label or a source from a private room is told only to the sheet's player in private, or in a
    reply that the table hears nothing of.
    """
    if ctx.reply.unannounced or (ctx.private and sheet.owner == ctx.caller.id):
        return list(conditions)
    return [
        replace(condition, source="", detail="") if condition.private is True else condition
        for condition in conditions
        if condition.private is not True or condition.id in sheet.CONDITIONS
    ]


def describe_all(ctx: AnyContext, sheet: Sheet, *, but: str = "") -> list[Part]:
    """The conditions that follow from the sheet, then each instance on it."""
    computed = [sheet.condition_label(c) for c in sheet.computed_conditions() if c != but]
    instances = tellable(ctx, sheet, sheet.conditions)
    described: list[Part] = []
    for at, condition in enumerate(instances):
        kind = sheet.CONDITIONS.get(condition.id)
        count = instances.count(condition) if kind and kind.stacks else 1
        if count == 1:
            described.append(describe(ctx, sheet, condition))
        elif at == instances.index(condition):
            described.append(spaced(describe(ctx, sheet, condition), f"×{count}"))
    return computed + described


def add_condition(ctx: AnyContext, sheet: Sheet, condition: Condition) -> None:
    """Puts one instance on the sheet and reports it. To heed the game's rules, apply an effect."""
    if defined := find_name(ctx.state.own_conditions, condition.id):
        condition.id = defined
        condition.trait = ctx.state.own_conditions[defined]
    if sheet.is_immune_to(condition.id):
        ctx.say("guard.unaffected", who=sheet.name, condition=sheet.condition_label(condition.id))
        return
    if ctx.game.turns.maker_counts_rounds and condition.by is None:
        condition.by = ctx.state.turn
    if condition.follows_its_giver and condition.until != "this_turn":
        condition.until = GIVERS_TURNS[condition.detail]
    if isinstance(condition.rounds, NpcNumber):
        condition.veiled = True
    if ctx.private:
        condition.private = True
    sheet.conditions.append(condition)
    sheet.check_size()
    _report_added(ctx, sheet, describe(ctx, sheet, condition))


def _report_added(ctx: AnyContext, sheet: Sheet, condition: Part) -> None:
    """Says that the sheet gained the condition. Those that it gains in a row share one line."""
    lines = ctx.reply.page.lines
    match lines[-1:]:
        case [Text(key="aff.added", values=said)] if said["who"] == sheet.name:
            both = listed([said["condition"], condition])
            lines[-1] = Text("aff.added", who=sheet.name, condition=both)
        case _:
            ctx.say("aff.added", who=sheet.name, condition=condition)


def report_ended(ctx: AnyContext, sheet: Sheet, ended: Iterable[Condition]) -> None:
    """Says which conditions ended, and marks those that are still in force otherwise."""
    ended = list(ended)
    told = tellable(ctx, sheet, ended)
    if len(told) < len(ended):
        labels = listed(sheet.condition_label(c.id) for c in ended if c not in told)
        ctx.reply.for_gms.lines.append(Text("aff.ended", who=sheet.name, conditions=labels))
    ids = dict.fromkeys(condition.id for condition in told)
    known = {condition.id for condition in tellable(ctx, sheet, sheet.conditions)}
    still = [each for each in sheet.in_force() if each in sheet.CONDITIONS or each in known]
    names = [
        Text("aff.one_of", name=sheet.condition_label(each))
        if each in still
        else sheet.condition_label(each)
        for each in ids
    ]
    if names:
        ctx.say("aff.ended", who=sheet.name, conditions=listed(names))


def expire(
    ctx: Context[State[SheetT]],
    over: Callable[[SheetT, Condition], bool],
    sheets: Sequence[SheetT] | None = None,
) -> None:
    """Asks once of each condition of the sheets, or of the table, and ends those that are over."""
    if sheets is None:
        sheets = [sheet for sheet in ctx.state.sheets if sheet.has_conditions]
    for sheet in sheets:
        verdicts = [(condition, over(sheet, condition)) for condition in sheet.conditions]
        if any(ended for _, ended in verdicts):
            sheet.conditions = [condition for condition, ended in verdicts if not ended]
            with news_of(ctx, sheet):
                report_ended(ctx, sheet, (condition for condition, ended in verdicts if ended))
