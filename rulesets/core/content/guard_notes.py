"""Reads a note such as `抗性:火焰` in an `.st` line as the trait that it stands for."""

from grammar.sheet_line import Entry
from rulesets.core.actions.spelling import describe_trait
from rulesets.core.content.entry_costs import plan_block
from rulesets.core.content.stat_blocks.block import Block
from rulesets.core.content.stat_blocks.filling import add_trait
from rulesets.core.content.stat_blocks.reading import read_block
from rulesets.core.context import AnyContext
from rulesets.core.model.sheet import Sheet, find_name
from rulesets.core.syntax.rule_stems import names_a_guard

_LONGEST_LIST = 100
_READING_A_LIST = 600
"""Steps of work."""


def take_guards(ctx: AnyContext, sheet: Sheet, entries: list[Entry]) -> list[Entry]:
    """Makes a trait of each such note that is wholly understood, and returns the other entries."""
    return [entry for entry in entries if not _take_guard(ctx, sheet, entry)]


def _take_guard(ctx: AnyContext, sheet: Sheet, entry: Entry) -> bool:
    block = _guards_in(ctx, entry)
    if not block:
        return False
    plan_block(ctx, [sheet], block)
    name = add_trait(ctx, sheet, block.traits[0])
    if not name:
        return False
    sheet.notes.pop(find_name(sheet.notes, entry.name) or "", None)
    ctx.reply.say_of(sheet, "st.trait", text=describe_trait(ctx, name, sheet.own_traits[name]))
    return True


def _guards_in(ctx: AnyContext, entry: Entry) -> Block | None:
    """The note as a stat block, if that is one trait and nothing more."""
    is_short = entry.kind == "note" and len(entry.text) <= _LONGEST_LIST
    if not is_short or not names_a_guard(ctx, entry.name):
        return None
    ctx.budget.spend(_READING_A_LIST, "entries")
    block = read_block(ctx.game, f"{entry.name}: {entry.text}")
    has_more = block.entries or block.actions or block.weapons or block.notes
    return block if len(block.traits) == 1 and not has_more else None
