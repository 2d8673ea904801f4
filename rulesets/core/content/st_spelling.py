"""Writes a sheet as the `.st` line that sets it again."""

import re
from fractions import Fraction

from grammar.folding import fold
from grammar.sheet_line import (
    Entry,
    quote,
    spell_entry,
    split_owner,
)
from grammar.spelling import spell_number
from rulesets.core.content.st_entries import (
    knows,
    terms_of,
)
from rulesets.core.content.worded_changes import holds_a_verb
from rulesets.core.context import AnyContext
from rulesets.core.model.sheet import Sheet


def st_line(ctx: AnyContext, sheet: Sheet) -> str:
    """The sheet as a line that sets it again, here or in another bot."""
    entries = " ".join(st_entries(ctx, sheet))
    line = f"{sheet.name}-{entries}"
    owner, _ = split_owner(line, lambda name: knows(ctx, sheet, name))
    call = ctx.commands.built_in(ctx, f"st {line}")
    if entries and (owner != sheet.name or not call or call.command.id != "sheet set"):
        line = f"{quote(sheet.name)}-{entries}"
    return f"{ctx.table.prefix}st {line}"


def without_st(text: str) -> str:
    """A card's entries. They may follow a title, and be in quotes if a spreadsheet saved them."""
    opening = re.search(r"(?m)^[^\w\n]*st(?![a-z])", fold(text))
    entries = text[opening.end() if opening else 0 :].strip(" \t\r\n,;")
    is_a_cell = opening and '"' in opening[0]
    return entries.removesuffix('"').replace('""', '"') if is_a_cell else entries


def st_entries(ctx: AnyContext, sheet: Sheet) -> list[str]:
    """Each of the sheet's values, formulas and notes, as `.st` reads it."""
    entries = [_value_entry(ctx, sheet, key) for key in sheet.values]
    entries += [f"&{name}={text.replace(' ', '')}" for name, text in sheet.formulas.items()]
    return entries + [note_entry(ctx, sheet, name) for name in sheet.notes]


def note_entry(ctx: AnyContext, sheet: Sheet, name: str) -> str:
    """One of the sheet's notes, as `.st` reads it."""
    return spell_entry(Entry("note", name, sheet.notes[name]), terms_of(ctx.game.lexicon))


def _value_entry(ctx: AnyContext, sheet: Sheet, key: str) -> str:
    name = ctx.word(f"value.{key}") if key in sheet.STATS else key
    if own := sheet.entry(key, name):
        return own
    number = spell_number(Fraction(str(sheet.get(key) or 0)))
    spelled = spell_entry(Entry("assignment", name, number), terms_of(ctx.game.lexicon))
    is_like_a_change = key not in sheet.STATS and holds_a_verb(ctx, name)
    return f"{name}={number}" if is_like_a_change and spelled == name + number else spelled
