"""Reads an `.st` line into entries, with the game's names for its values."""

import re
from functools import cache, partial

from grammar.errors import NotationError
from grammar.folding import fold
from grammar.sheet_line import (
    Entry,
    Terms,
    parse_entries,
)
from rulesets.core.content.value_names import (
    plain_name,
    without_remarks,
    without_second_names,
)
from rulesets.core.context import AnyContext
from rulesets.core.language.lexicon import Lexicon
from rulesets.core.model.sheet import Sheet
from rulesets.core.replies.text import (
    Mistyped,
)
from rulesets.core.syntax.shapes import SHAPES


def knows(ctx: AnyContext, sheet: Sheet | None, name: str) -> bool:
    """True if the name is that of a value or a formula of the game's, or a value of the sheet's."""
    return bool(ctx.names.value_key(sheet, name) or ctx.game.lexicon.words("formula").get(name))


@cache
def terms_of(lexicon: Lexicon) -> Terms:
    """The game's words that the grammar of an `.st` line needs."""
    return Terms(
        values=(*lexicon.words("value").spellings(), *lexicon.words("formula").spellings()),
        fields=tuple(lexicon.words("note").spellings()),
        headings=tuple(lexicon.words("part").spellings()),
        lists=tuple(lexicon.words("list_note").spellings()),
    )


def read_entries(ctx: AnyContext, sheet: Sheet | None, text: str) -> list[Entry]:
    """The entries of an `.st` line. `侦查/聆听60` gives one for each of its two values."""
    text = ctx.game.tidy_line(without_second_names(ctx, text))
    known = partial(knows, ctx, sheet)
    try:
        entries = parse_entries(text, known, terms_of(ctx.game.lexicon))
    except NotationError:
        if (plain := without_remarks(ctx, text)) == text:
            raise
        entries = parse_entries(plain, known, terms_of(ctx.game.lexicon))
    _check_no_split_number(ctx, text, entries)
    return [
        Entry(entry.kind, name, entry.text)
        for entry in entries
        for name in _names_in(ctx, sheet, entry)
    ]


def _check_no_split_number(ctx: AnyContext, text: str, entries: list[Entry]) -> None:
    """Refuses `1万5` and `1米75` where the unit would be a value of its own."""
    names = {fold(entry.name) for entry in entries if entry.kind == "assignment"}
    for found in SHAPES.between_numbers.finditer(fold(text)):
        unit = found["unit"]
        is_a_unit = any(ctx.game.lexicon.words(kind).get(unit) for kind in ("place", "counter"))
        if unit in names and is_a_unit and not ctx.game.value_id(unit):
            raise Mistyped("st.split_number", text=text[found.start() : found.end("rest")])


def _names_in(ctx: AnyContext, sheet: Sheet | None, entry: Entry) -> list[str]:
    if entry.kind in ("formula", "note") or knows(ctx, sheet, entry.name):
        return [entry.name]
    name = plain_name(ctx, entry.name)
    names = re.split("[/／]", name)
    is_several = entry.kind == "assignment" and not ctx.game.value_id(name)
    return names if is_several and all(map(ctx.game.value_id, names)) else [name]
