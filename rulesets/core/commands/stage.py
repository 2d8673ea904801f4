"""`.npc prep`, `enter`, `exit` and `ally`: whom the players know of, and on whose side."""

from typing import Annotated

from rulesets.core.combat.fights import pin_turn, reorder
from rulesets.core.combat.turns import announce_turn, resume
from rulesets.core.combat.waiting import withdraw_effects_on
from rulesets.core.content.npcs import (
    AddArgs,
    any_npcs_called,
    create_npcs,
    fill_npcs,
    load_npcs,
    namesake,
    npcs_called,
    say_added,
    say_prepared,
)
from rulesets.core.content.seeds import seeds_here
from rulesets.core.context import AnyContext
from rulesets.core.language.lexicon import name_key
from rulesets.core.replies.text import listed
from rulesets.core.syntax.command import Access, Args, command
from rulesets.core.syntax.npc_slots import NpcsArgs, suggest_off_stage, suggest_on_stage
from rulesets.core.syntax.text_slots import TextSlot


class EnterArgs(Args):
    name: Annotated[str, TextSlot(suggest_off_stage)]


class ExitArgs(Args):
    name: Annotated[str, TextSlot(suggest_on_stage)]


@command("npc prep", "npc prep", access=Access.GM, backstage=True, personal=True)
async def prepare(ctx: AnyContext, args: AddArgs) -> None:
    """Like `.npc`, off stage. A bare name from the bestiary, or a ready-made one, is loaded."""
    known = [] if args.count else namesake(ctx, args.name)
    if args.values and known and ctx.state.is_off_stage(known[0]):
        sheets = known
    elif not args.values and _can_load(ctx, args.name):
        sheets = await load_npcs(ctx, args.name, args.count, off_stage=True)
    else:
        sheets = create_npcs(ctx, args.name, args.count, off_stage=True)
    if sheets is not known:
        say_prepared(ctx, sheets)
    if not args.values and not any(sheet.values for sheet in sheets):
        ctx.say("stage.blank", who=sheets[0].name)
    fill_npcs(ctx, sheets, args.values)


def _can_load(ctx: AnyContext, name: str) -> bool:
    seeds = [each for seed in seeds_here(ctx, "npc") for each in seed.names]
    return name_key(name) in map(name_key, seeds + ctx.belongings.names.get("npc", []))


@command("npc enter", "npc enter", access=Access.GM)
def enter(ctx: AnyContext, args: EnterArgs) -> None:
    sheets = npcs_called(ctx, args.name, ctx.state.backstage)
    for sheet in sheets:
        ctx.state.move(sheet, off_stage=False)
    say_added(ctx, sheets)


@command("npc exit", "npc exit", access=Access.GM)
def exit_(ctx: AnyContext, args: ExitArgs) -> None:
    state = ctx.state
    sheets = npcs_called(ctx, args.name, state.sheets)
    ctx.say("stage.left", names=listed(sheet.name for sheet in sheets))
    for sheet in sheets:
        state.places.pop(sheet.id, None)  # Otherwise leaving would delete a stand-in.
        for condition in sheet.conditions:
            if condition.by == sheet.id:
                condition.by = None  # Otherwise leaving would hand its count to one who stays.
        ctx.game.leave(ctx, sheet)
        withdraw_effects_on(ctx, sheet)
        state.move(sheet, off_stage=True)
    resume(ctx)


@command("npc ally", "npc ally", access=Access.GM)
def ally(ctx: AnyContext, args: NpcsArgs) -> None:
    """Puts each on the other side."""
    state = ctx.state
    sheets = any_npcs_called(ctx, args.name)
    pin_turn(ctx)
    for sheet in sheets:
        if state.is_foe(sheet):
            state.allies.append(sheet.id)
            ctx.say("stage.ally", who=sheet.name)
        else:
            state.allies.remove(sheet.id)
            ctx.say("stage.foe", who=sheet.name)
    is_in_order = not ctx.game.turns.phases and any(s.id in state.fighters for s in sheets)
    if is_in_order and reorder(ctx):
        announce_turn(ctx)
