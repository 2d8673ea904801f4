"""Arguments that name a sheet's values."""

from collections.abc import Iterable
from typing import Annotated

from rulesets.core.content.st_entries import knows
from rulesets.core.context import AnyContext
from rulesets.core.language.lexicon import name_key
from rulesets.core.syntax.line import Line
from rulesets.core.syntax.shapes import SHAPES
from rulesets.core.syntax.slots import Suggestion
from rulesets.core.syntax.text_slots import TextSlot


def suggest_values(ctx: AnyContext, typed: str, keys: Iterable[str]) -> list[Suggestion]:
    """The names of the caller's own values first, then the game's other names."""
    own = ctx.state.sheet_of(ctx.caller.id) or ctx.game.sheet(0, "", ctx.caller.id)
    custom = [key for key in own.values if key not in own.STATS]
    matches = ctx.game.lexicon.words("value").search(typed)
    matches |= {key for key in custom if name_key(typed) in name_key(key)}
    found = [key for key in (*keys, *custom) if key in matches]
    found.sort(key=lambda key: key not in own.values)
    return [(own.label(key), key) for key in found]


def _suggest_names(ctx: AnyContext, typed: str) -> Iterable[Suggestion]:
    """The names of values."""
    return suggest_values(ctx, typed, ctx.game.sheet.STATS)


def _starts_with_a_value(line: Line) -> bool:
    """Whether the line starts with the Latin name of a value."""
    word = line.peek(SHAPES.latin_name)
    return bool(word and knows(line.ctx, next(iter(line.subjects), None), word[0]))


Entries = Annotated[str, TextSlot(opens=_starts_with_a_value, yields_names=True, continues=bool)]
"""The rest of the line, to be read as `.st` entries."""
ValueNames = Annotated[str, TextSlot(_suggest_names, yields_names=True)]
