"""Finds a character in an Excel card, among the `.st` lines that it exports for dice bots."""

import re

from msgspec import Struct

from grammar.errors import NotationError
from grammar.folding import fold
from grammar.sheet_line import Entry, split_owner
from rulesets.core.content.entry_costs import plan_line
from rulesets.core.content.st_entries import knows, read_entries
from rulesets.core.content.st_spelling import without_st
from rulesets.core.content.workbooks import Tab
from rulesets.core.context import AnyContext, explain
from rulesets.core.replies.text import Refusal, Text

_MOST_LINES = 20
_A_LINE_HAS = 5
"""A cell with fewer values than this is the card's advice on `.st`."""
_EMPTY_CELL = "0"
"""What a formula makes of a name that was not filled in."""


class Card(Struct):
    name: str | None
    entries: list[Entry]


def read_card(ctx: AnyContext, tabs: list[Tab]) -> Card:
    """The fullest line's entries, with the name from any line. Refuses a blank card, or none."""
    cards = []
    errors = []
    for line in _lines(tabs):
        plan_line(ctx, line)
        name, text = split_owner(line, lambda word: knows(ctx, None, word))
        try:
            cards.append(Card(name, read_entries(ctx, None, text)))
        except NotationError as error:
            if not cards:
                errors.append(error)
    if not cards:
        raise errors[0] if errors else Refusal("workbook.no_line")
    fullest = max(cards, key=lambda card: len(card.entries))
    if not _is_filled_in(ctx, fullest):
        raise Refusal("workbook.blank")
    if errors:
        ctx.reply.footnotes.append(Text("workbook.shorter_line", cause=explain(errors[0])))
    names = (card.name for card in cards if card.name not in (None, _EMPTY_CELL))
    return Card(next(names, None), fullest.entries)


def _lines(tabs: list[Tab]) -> list[str]:
    """The cells that hold an exported line, without their `.st`, the longest first."""
    cells = (cell for tab in tabs for _, row in tab.rows for cell in row)
    commands = dict.fromkeys(cell for cell in cells if fold(cell[:3]) == ".st")
    lines = [line for line in commands if len(re.findall("[0-9]+", line)) >= _A_LINE_HAS]
    return [without_st(line) for line in sorted(lines, key=len, reverse=True)[:_MOST_LINES]]


def _is_filled_in(ctx: AnyContext, card: Card) -> bool:
    """A blank card has every skill at its base value, and at most an age among its attributes."""
    numbers = (entry for entry in card.entries if entry.text.strip("0"))
    keys = {ctx.game.value_id(entry.name) for entry in numbers}
    return len(keys & set(ctx.game.sheet.ATTRIBUTES)) > 1
