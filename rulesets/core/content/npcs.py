"""Making NPCs, and finding them by name on stage and off."""

import re
from typing import Annotated

from rulesets.core.combat.fights import bystanders, offer_to_join
from rulesets.core.content.copies import refill
from rulesets.core.content.entry_costs import plan_block, plan_entries
from rulesets.core.content.seeds import find_seed
from rulesets.core.content.sheet_edits import edit_sheet, entries_for_each
from rulesets.core.content.stat_blocks.filling import fill_from_block
from rulesets.core.content.stat_blocks.layout import split_title
from rulesets.core.content.stat_blocks.reading import printed_block
from rulesets.core.content.value_slots import Entries
from rulesets.core.context import AnyContext
from rulesets.core.language.lexicon import name_key
from rulesets.core.model.sheet import Sheet
from rulesets.core.model.state import EVERYONE
from rulesets.core.model.work import price_of_a_visit
from rulesets.core.replies.text import Refusal, Text, listed
from rulesets.core.syntax.command import Args
from rulesets.core.syntax.line import Line
from rulesets.core.syntax.npc_slots import NameSlot
from rulesets.core.syntax.shapes import SHAPES
from rulesets.core.syntax.slots import Repeat
from rulesets.core.syntax.who import check_one_stage, off_stage, sheets_called, unknown_sheet


def create_npcs(ctx: AnyContext, name: str, count: int, *, off_stage: bool = False) -> list[Sheet]:
    """Adds `count` NPCs with numbered names or, if `count` is 0, one with the plain name."""
    names = ctx.state.next_names(name, count, off_stage=off_stage) if count else [name]
    add = ctx.state.prepare if off_stage else ctx.state.seat
    return [add(ctx.game.sheet(0, each, None)) for each in names]


async def load_npcs(
    ctx: AnyContext, name: str, count: int, *, off_stage: bool = False
) -> list[Sheet]:
    """Adds NPCs from the caller's bestiary, or else ready-made ones."""
    source = await ctx.belongings.read_kept("npc", name) or find_seed(ctx, "npc", name)
    name = source.name if isinstance(source, Sheet) else source.name_as_asked(ctx, name)
    is_taken = ctx.state.named(name) or (off_stage and ctx.state.off_stage(name))
    sheets = create_npcs(ctx, name, count or int(bool(is_taken)), off_stage=off_stage)
    if isinstance(source, Sheet):
        ctx.budget.spend(len(sheets) * price_of_a_visit(source), "targets")
    for sheet in sheets:
        if isinstance(source, Sheet):
            refill(ctx, sheet, source)
        else:
            source.run(ctx, sheet.ref)
    return sheets


def fill_npcs(ctx: AnyContext, sheets: list[Sheet], text: str) -> None:
    """Gives each sheet what a stat block or an `.st` line says."""
    if block := printed_block(ctx.game, text):
        plan_entries(ctx, sheets, block.entries)
        plan_block(ctx, sheets, block)
        fill_from_block(ctx, sheets, block)
        return
    for sheet, entries in entries_for_each(ctx, sheets, text):
        edit_sheet(ctx, sheet, entries)


def namesake(ctx: AnyContext, name: str) -> list[Sheet]:
    """The NPC that has exactly this name, if any. One off stage makes the reply a secret."""
    if sheet := ctx.state.named(name):
        return [sheet] if sheet.npc else []
    prepared = [each for each in ctx.state.backstage if name_key(each.name) == name_key(name)]
    if prepared:
        ctx.reply.go_backstage()
    return prepared


def npcs_called(ctx: AnyContext, text: str, among: list[Sheet]) -> list[Sheet]:
    """The NPCs among these that a list of names or of groups means, or `all`."""
    text = re.sub("[@＠]", " ", text).strip()
    if name_key(text) in EVERYONE:
        found = [sheet for sheet in among if sheet.npc]
    else:
        names = [text] if _called(ctx, text, among) else re.split(r"[\s,，、;；]+", text)
        names = list(dict.fromkeys(filter(None, names)))
        ctx.budget.spend(len(names) * len(among), "targets")
        found = [sheet for name in names for sheet in _require(ctx, name, among)]
    if not found:
        raise Refusal("npc.none")
    return list({sheet.id: sheet for sheet in found}.values())


def _called(ctx: AnyContext, name: str, among: list[Sheet]) -> list[Sheet]:
    ids = {sheet.id for sheet in among}
    on_stage = [sheet for sheet in sheets_called(ctx, name) if sheet.id in ids]
    return on_stage or [sheet for sheet in ctx.state.off_stage(name) if sheet.id in ids]


def _require(ctx: AnyContext, name: str, among: list[Sheet]) -> list[Sheet]:
    sheets = _called(ctx, name, among)
    if not sheets and (present := sheets_called(ctx, name)):
        raise Refusal("stage.present", who=present[0].name)
    if not sheets and (prepared := off_stage(ctx, name)):
        raise Refusal("stage.already_off", who=prepared[0].name)
    if not sheets:
        raise unknown_sheet(ctx, name)
    if not sheets[0].npc:
        raise Refusal("npc.is_player", who=sheets[0].name)
    return sheets


def any_npcs_called(ctx: AnyContext, text: str) -> list[Sheet]:
    """`npcs_called`, on stage or off. `all` means those on it; others make the reply a secret."""
    state = ctx.state
    is_all = name_key(text.lstrip("@＠")) in EVERYONE
    sheets = npcs_called(ctx, text, state.sheets if is_all else state.sheets + state.backstage)
    if any(map(state.is_off_stage, sheets)):
        ctx.reply.go_backstage()
    check_one_stage(ctx, sheets)
    return sheets


class TitleSlot(NameSlot):
    """An NPC's name. Before a stat block, that is the first line without its subtitle."""

    def read(self, line: Line, field: str) -> str | None:
        if line.peek(SHAPES.repeat) or line.peek(SHAPES.quoted):
            return super().read(line, field)
        title, rest = split_title(line.ctx.game, line.rest)
        if not printed_block(line.ctx.game, rest):
            return super().read(line, field)
        line.at = len(line.text) - len(rest)
        return title or None


class AddArgs(Args, kw_only=True):
    count: Repeat = 0
    name: Annotated[str, TitleSlot()]
    values: Entries = ""


def say_added(ctx: AnyContext, sheets: list[Sheet]) -> None:
    """Reports NPCs who have come on stage. During a fight, it offers to have them join."""
    ctx.say("npc.added", names=listed(sheet.name for sheet in sheets))
    if outside := bystanders(ctx, sheets):
        ctx.say("npc.not_fighting")
        offer_to_join(ctx, outside)


def say_prepared(ctx: AnyContext, sheets: list[Sheet]) -> None:
    """Reports NPCs who wait off stage, with a button to bring them on."""
    names = listed(sheet.name for sheet in sheets)
    ctx.say("stage.prepared", names=names)
    ids = " ".join(f"#{sheet.id}" for sheet in sheets)
    ctx.reply.offer(Text("button.enter", who=names), f"npc enter {ids}")
