"""Applying effects. Typed, tapped or approved later, an effect goes through `apply`."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from copy import copy

from msgspec.structs import replace

from grammar.nodes import Node, Number
from rulesets.core.combat.guards import guarded, is_of_type
from rulesets.core.combat.waiting import (
    approve_typed,
    cost_label,
    is_awaited,
    leave_waiting,
    open_effects,
    remind_of_waiting,
    together,
)
from rulesets.core.context import AnyContext
from rulesets.core.language.damage_types import bare_type
from rulesets.core.model.conditions import Kind
from rulesets.core.model.effects import Affliction, Bundle, Cost, Damage, Effect, Healing, Saving
from rulesets.core.model.sheet import Sheet, find_name
from rulesets.core.replies.text import Part, Refusal, Text, spaced
from rulesets.core.rolls.resolve import make, roll_amount


def apply(ctx: AnyContext, sheet: Sheet, effect: Effect) -> None:
    """Applies an effect now, by the game's rules. It does not check the caller's rights."""
    is_told = ctx.reply.screened and not sheet.npc
    with ctx.consequence(), ctx.reply.in_the_open() if is_told else nullcontext():
        ctx.game.check_effect(ctx, sheet, effect)
        if sheet.npc and isinstance(effect, Damage | Healing):
            ctx.reply.befell_an_npc = True
        _take_hold(ctx, sheet, effect)
        ctx.game.settle(ctx, sheet)


def _take_hold(ctx: AnyContext, sheet: Sheet, effect: Effect) -> None:
    match effect:
        case Damage():
            blow, lines = guarded(ctx, sheet, effect)
            has_counted = blow is not effect
            is_secret = sheet.npc and (ctx.game.actions.hides_guards or not has_counted)
            page = ctx.reply.for_gms if is_secret else ctx.reply.page
            page.lines += lines
            ctx.game.take_damage(ctx, sheet, blow)
        case Healing():
            ctx.game.heal(ctx, sheet, effect)
        case Affliction(condition):
            ctx.game.afflict(ctx, sheet, copy(condition))
        case Cost():
            _pay(ctx, sheet, effect)
        case Bundle(effects):
            apply_all(ctx, sheet, effects)
        case Saving():
            _roll_save(ctx, sheet, effect)


def apply_all(ctx: AnyContext, sheet: Sheet, effects: Sequence[Effect]) -> None:
    """Applies effects in turn, and no more of them once the sheet is dead."""
    for place, effect in enumerate(effects):
        if not place or not sheet.has("dead"):
            apply(ctx, sheet, effect)


def inflict_all(ctx: AnyContext, target: Sheet, effects: Sequence[Effect]) -> None:
    """Applies effects. If any harms another player's character, all wait for one approval."""
    may_harm = target.npc or ctx.rights.controls(target)
    if may_harm or not any(harms(ctx, effect) for effect in effects):
        apply_all(ctx, target, effects)
    else:
        leave_waiting(ctx, target, together(effects))


def harms(ctx: AnyContext, effect: Effect) -> bool:
    if isinstance(effect, Affliction):
        return condition_harms(ctx, effect.condition.id)
    return not isinstance(effect, Healing)


def condition_harms(ctx: AnyContext, name: str) -> bool:
    """The game's conditions do, unless it says that they help. A plain label does not."""
    if name in ctx.game.sheet.CONDITIONS:
        return name not in ctx.game.actions.helpful
    defined = find_name(ctx.state.own_conditions, name)
    return bool(defined and ctx.state.own_conditions[defined].harms)


def _roll_save(ctx: AnyContext, sheet: Sheet, saving: Saving) -> None:
    check = ctx.game.actions.save_check(ctx, sheet, saving)
    passed = bool(check and make(ctx, sheet, check, asked=False).passed)
    inflict_all(ctx, sheet, saving.on_success if passed else saving.on_failure)


def inflict(ctx: AnyContext, target: Sheet, effect: Effect) -> None:
    """Applies an effect, unless it harms another player's character: that waits for approval."""
    if target.npc or ctx.rights.controls(target) or isinstance(effect, Healing):
        apply(ctx, target, effect)
    else:
        leave_waiting(ctx, target, effect)


def apply_typed(ctx: AnyContext, sheet: Sheet, effect: Effect) -> None:
    """Applies an effect that was typed out. If it stands for one that waits, this approves that."""
    approved = approve_typed(ctx, sheet, effect)
    if approved and approved != effect:
        ctx.reply.footnotes.append(Text("waiting.taken_for"))
    apply(ctx, sheet, approved or effect)
    if harms(ctx, effect):
        remind_of_waiting(ctx, sheet)


def roll_and_apply(
    ctx: AnyContext,
    formula: Node,
    sheets: Sequence[Sheet],
    what: Part,
    make: Callable[[int], Effect],
    reason: str = "",
) -> None:
    """Rolls a typed amount once, and applies the effect that `make` makes of it to each sheet.

    A plain number with no reason but its type may stand for an effect that waits for each sheet.
    What is meant for another player's character waits for them.
    """
    _check_one_type(ctx, make(1))
    for sheet in sheets:
        ctx.game.check_effect(ctx, sheet, make(1))
    effect = make(roll_amount(ctx, formula, sheets, spaced(what, reason)))
    types = ctx.game.lexicon.words("damage_type")
    is_plain = isinstance(formula, Number) and all(map(types.get, map(bare_type, reason.split())))
    settles = len(sheets) == 1 or all(is_awaited(ctx, sheet, effect) for sheet in sheets)
    for sheet in sheets:
        if not ctx.rights.controls(sheet):
            leave_waiting(ctx, sheet, effect)
        elif is_plain and settles:
            apply_typed(ctx, sheet, effect)
        else:
            apply(ctx, sheet, effect)
            if harms(ctx, effect):
                remind_of_waiting(ctx, sheet)


def _check_one_type(ctx: AnyContext, effect: Effect) -> None:
    """Where each type has its own share of a blow, refuses one amount that is given several."""
    if not isinstance(effect, Damage) or not ctx.game.actions.is_one_blow:
        return
    lexicon = ctx.game.lexicon
    usual = (kind for kind in lexicon.ids("damage_type") if not lexicon.words("quality").get(kind))
    if effect.type and sum(is_of_type(lexicon, effect.type, kind) for kind in usual) > 1:
        raise Refusal("guard.several_types", text=effect.type)


def plan_damage(ctx: AnyContext, sheet: Sheet, formula: Node | str, target: Sheet) -> None:
    """Refuses, before an attack is rolled, damage that the sheet could not roll or deal."""
    ctx.require_playing(sheet, target)
    ctx.plan(formula, sheet)
    ctx.game.check_effect(ctx, target, Damage(1))


def enlarge_blow(ctx: AnyContext, target: Sheet, event: str, more: Damage) -> None:
    """Raises the damage that an earlier command dealt. It stays one blow, waiting or landed."""
    for waiting in open_effects(ctx).values():
        is_of_the_roll = (waiting.event, waiting.target) == (event, target.id)
        left = together([*waiting.parts_left().values()])
        if is_of_the_roll and (larger := _enlarged(left, more)):
            waiting.closed_by = ctx.event
            inflict(ctx, target, larger)
            return
    inflict(ctx, target, more)


def _enlarged(effect: Effect, more: Damage) -> Effect | None:
    """The effect with `more` added to the blow that it is meant for. None if it holds none."""
    if isinstance(effect, Bundle):
        first, *rest = effect.effects
        larger = _enlarged(first, more)
        return Bundle([larger, *rest]) if larger else None
    if not isinstance(effect, Damage):
        return None
    shares = dict(effect.parts) or {more.type: effect.adds_to + effect.amount}
    if shares.get(more.type) != more.adds_to:
        return None
    parts = [(kind, n + more.amount if kind == more.type else n) for kind, n in effect.parts]
    return replace(effect, amount=effect.amount + more.amount, parts=parts)


def check_effect(ctx: AnyContext, sheet: Sheet, effect: Effect) -> None:
    """Refuses an effect that could not take hold in any game."""
    match effect:
        case Damage():
            sheet.require_health()
        case Healing():
            sheet.require_health()
            if sheet.has("dead"):
                raise Refusal("harm.beyond_healing", who=sheet.name)
        case Affliction(condition):
            if sheet.CONDITIONS.get(condition.id, Kind()).computed:
                raise Refusal("aff.computed", condition=sheet.condition_label(condition.id))
        case Cost():
            _check_affordable(ctx, sheet, effect)


def _check_affordable(ctx: AnyContext, sheet: Sheet, cost: Cost) -> None:
    for key, price in cost.amounts.items():
        has = ctx.state.shared(key) if key in ctx.state.SHARED else sheet[key]
        if has < price:
            raise Refusal("cost.short", name=cost_label(ctx, sheet, key), cost=price, has=has)


def _pay(ctx: AnyContext, sheet: Sheet, cost: Cost) -> None:
    for key, price in cost.amounts.items():
        if key in ctx.state.SHARED:
            setattr(ctx.state, key, ctx.state.shared(key) - price)
        else:
            sheet.add(key, -price)
