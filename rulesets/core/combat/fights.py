"""Joining and leaving a fight, and each fighter's place in its order."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec.structs import replace

from grammar.nodes import Node, Options
from grammar.replay import roll_recorded
from rulesets.core.combat.turns import announce_turn, begin_round, hand_on, stop_turns
from rulesets.core.combat.upkeep import renew
from rulesets.core.context import AnyContext, Context
from rulesets.core.model.sheet import Sheet, SheetT
from rulesets.core.model.state import Place, State
from rulesets.core.replies.reply import Tally
from rulesets.core.replies.text import Join, Part, Refusal, Text, listed
from rulesets.core.rolls.check import AnyCheck, Check
from rulesets.core.rolls.equations import equation
from rulesets.core.rolls.last_roll import forbid_reroll
from rulesets.core.rolls.resolve import make_prepared, prepare


def check_present(ctx: AnyContext, sheet: Sheet) -> None:
    """Refuses a sheet that can join nothing: one that is off stage, or a spectator's."""
    if ctx.state.is_off_stage(sheet):
        raise Refusal("stage.absent", who=sheet.name)
    ctx.require_playing(sheet)


def newcomers(ctx: Context[State[SheetT]], named: list[SheetT]) -> list[SheetT]:
    """Who would join the fight: those named or, for a new fight, everyone. Refuses if nobody."""
    state = ctx.state
    ctx.game.turns.check_may_fight(state)
    if state.fighters and not named:
        raise Refusal("fight.running")
    for sheet in named:
        check_present(ctx, sheet)
    cast = [sheet for sheet in state.cast() if sheet.owner not in ctx.table.spectators]
    sheets = named or [sheet for sheet in cast if ctx.game.turns.fights(sheet)]
    sheets = [sheet for sheet in sheets if sheet.id not in state.fighters]
    if not sheets:
        raise Refusal("fight.running" if state.fighters else "fight.nobody")
    return sheets


def bystanders(ctx: AnyContext, sheets: Sequence[Sheet]) -> list[Sheet]:
    """Those of the sheets who could be in the running fight, and are not."""
    fighters = ctx.state.fighters
    outside = [sheet for sheet in sheets if fighters and sheet.id not in fighters]
    return [s for s in outside if ctx.game.turns.fights(s) and s.owner not in ctx.table.spectators]


def offer_to_join(ctx: AnyContext, sheets: Sequence[Sheet]) -> None:
    ctx.reply.offer(Text("button.join_fight"), f"combat start {' '.join(s.ref for s in sheets)}")


def join_fight(ctx: Context[State[SheetT]], named: list[SheetT]) -> list[SheetT]:
    """Puts the `newcomers` at the end of the order, opening a fight if need be. Returns them."""
    sheets = newcomers(ctx, named)
    if not ctx.state.fighters:
        ctx.state.round = 1
        ctx.game.turns.on_new_fight(ctx)
        for sheet in ctx.state.sheets:
            renew(sheet, "round", "fight")
    for sheet in sheets:
        ctx.state.fighters.append(sheet.id)
        ctx.game.turns.on_join(ctx, sheet)
    return sheets


def start_fight(
    ctx: Context[State[SheetT]], named: list[SheetT], opening: Callable[[], None] = lambda: None
) -> None:
    """`.combat start`. `opening` runs once the newcomers have joined, before any turn is called."""
    running = bool(ctx.state.fighters)
    pin_turn(ctx)
    sheets = join_fight(ctx, named)
    if ctx.game.turns.phases:
        ctx.say("fight.joined" if running else "fight.begins", names=listed(s.name for s in sheets))
        opening()
    else:
        _give_initiative(ctx, sheets)
        opening()
        forbid_reroll(ctx)
        _sort(ctx)
        say_order(ctx)
    if running:
        await_next_round(ctx, sheets)
    else:
        begin_round(ctx)


def _give_initiative(ctx: AnyContext, sheets: Sequence[Sheet]) -> None:
    turns = ctx.game.turns
    rolls = []
    for sheet in sheets:
        unrolled = turns.unrolled_initiative(sheet)
        if unrolled is None:
            rolls.append((sheet, turns.initiative(sheet, Options())))
        else:
            ctx.state.places[sheet.id] = Place(unrolled, veiled=True)
    roll_initiative(ctx, rolls)


def roll_initiative(ctx: AnyContext, rolls: Sequence[tuple[Sheet, Node | AnyCheck]]) -> None:
    """Rolls and records each sheet's initiative, or none if any roll is refused."""
    for sheet, roll in rolls:
        if isinstance(roll, Check):
            prepare(ctx, [(sheet, roll)])
        else:
            ctx.plan(roll, sheet)
    for sheet, roll in rolls:
        if isinstance(roll, Check):
            set_initiative(ctx, sheet, make_prepared(ctx, sheet, roll).total or 0)
        else:
            _roll_formula(ctx, sheet, roll)
    forbid_reroll(ctx)


def _roll_formula(ctx: AnyContext, sheet: Sheet, formula: Node) -> None:
    with ctx.rolling_for(sheet):
        rolled, replay = roll_recorded(ctx.cup, formula, ctx.names.lookup(sheet))
    shown: Part = equation(formula, rolled)
    veiled = bool(replay.draws.names) and not replay.draws.faces
    if veiled:
        shown = sheet.secret(shown, "?")
    elif replay.draws.names:
        shown = sheet.secret(shown, Text("roll.total", total=rolled.total))
    ctx.reply.rolls.append(Tally(rolled.total))
    ctx.say("order.rolled", who=sheet.name, result=shown)
    set_initiative(ctx, sheet, rolled.total, veiled=veiled)


def set_initiative(ctx: AnyContext, sheet: Sheet, initiative: int, *, veiled: bool = False) -> None:
    """Records it. `reorder` then moves the sheet to its place."""
    place = ctx.state.places.get(sheet.id, Place())
    ctx.state.places[sheet.id] = replace(place, initiative=initiative, veiled=veiled)


def pin_turn(ctx: AnyContext) -> None:
    """Before the order changes: records whose turn it is, which format 1 could leave implied."""
    if ctx.state.turn is None and (current := ctx.game.whose_turn(ctx.state)):
        ctx.state.turn = current.id
        ctx.state.begun.append(current.id)


def reorder(ctx: AnyContext, joined: Sequence[Sheet] = ()) -> bool:
    """Sorts the order afresh, and says whether that gave the turn to someone else.

    Until a round's first turn is over, the turn goes with the top of the order. After the first
    round, those who have just `joined` do not take it.
    """
    state = ctx.state
    top = state.fighters[:1]
    _sort(ctx)
    keeps_its_top = state.fighters[:1] == top and state.turn is not None
    if _round_is_under_way(ctx) or (state.round > 1 and (joined or keeps_its_top)):
        await_next_round(ctx, joined)
        return False
    before = state.turn
    hand_on(ctx)
    return state.turn != before


def swap_places(ctx: AnyContext, first: Sheet, second: Sheet) -> None:
    """Exchanges two of equal rank who have not acted. The turn stays with the place."""
    order = ctx.state.fighters
    first_at = order.index(first.id)
    second_at = order.index(second.id)
    order[first_at] = second.id
    order[second_at] = first.id
    say_order(ctx)
    if ctx.state.turn in (first.id, second.id):
        hand_on(ctx)
        announce_turn(ctx)


def rank(ctx: AnyContext, sheet: Sheet) -> tuple[int, int]:
    """What the order is sorted by. Two sheets of one rank are tied."""
    return ctx.game.turns.side(ctx.state, sheet), -ctx.state.initiative_of(sheet)


def say_order(ctx: AnyContext) -> None:
    ctx.say("order.line", names=Join([sheet.name for sheet in ctx.state.in_fight()], "arrow"))


def leave_fight(ctx: AnyContext, sheet: Sheet) -> None:
    """Takes the sheet out, ending the fight if it was the last. Follow it with `resume`."""
    if ctx.state.fighters == [sheet.id]:
        ctx.game.end_fight(ctx)
        return
    if ctx.game.turns.maker_counts_rounds:
        _hand_over_counts(ctx.state, sheet)
    if sheet.id == ctx.state.turn:
        ctx.state.acted.append(sheet.id)
    ctx.state.fighters.remove(sheet.id)
    _give_up_place(ctx.state, sheet)


def _hand_over_counts(state: State[Any], leaver: Sheet) -> None:
    """What the leaver's turns counted down, those of the next in the order now count."""
    place = (state.fighters.index(leaver.id) + 1) % len(state.fighters)
    heir = state.fighters[place]
    heir_comes_first = leaver.id in state.begun and (place == 0 or heir not in state.begun)
    for condition in (each for sheet in state.sheets for each in sheet.conditions):
        if condition.by == leaver.id and condition.rounds is not None and not condition.until:
            condition.by = heir
            if heir_comes_first:
                condition.rounds += 1


def end_fight(ctx: AnyContext) -> None:
    fighters = ctx.state.in_fight()
    ctx.state.fighters = []
    stop_turns(ctx)
    for sheet in fighters:
        _give_up_place(ctx.state, sheet)


def _give_up_place(state: State[Any], sheet: Sheet) -> None:
    if state.places.pop(sheet.id, Place()).stand_in and sheet.is_blank:
        state.dismiss(sheet)


def _sort(ctx: AnyContext) -> None:
    order = sorted(ctx.state.in_fight(), key=lambda sheet: rank(ctx, sheet))
    ctx.state.fighters = [sheet.id for sheet in order]


def _round_is_under_way(ctx: AnyContext) -> bool:
    """Whether anyone has had a turn. Those who were passed over do not count."""
    state = ctx.state
    return any(s.id in state.acted and ctx.game.turns.takes_turns(s) for s in state.turn_order())


def await_next_round(ctx: AnyContext, joined: Sequence[Sheet]) -> None:
    """A newcomer whose place has gone by has no turn in this round."""
    state = ctx.state
    order = [sheet.id for sheet in state.turn_order()]
    if state.turn in order and _round_is_under_way(ctx):
        gone_by = order[: order.index(state.turn)]
        state.acted += [sheet.id for sheet in joined if sheet.id in gone_by]
