"""What a table holds whichever game it plays: its settings."""

from typing import Annotated

from msgspec import Meta, Struct

from grammar.errors import MAX_SIDES
from grammar.folding import fold
from rulesets.core.language.catalogues import Language
from rulesets.core.model.stored import Stored

MAX_ALIASES = 100
MAX_ALIAS_NAME = 20


class Person(Struct, frozen=True):
    id: str
    name: str
    manager: bool = False
    """May manage the channel, and so may always take the GM's seat."""
    alone: bool = False
    """Is in a DM, where nobody else could be the GM."""


class Table(Stored):
    """A channel's settings."""

    game: str
    language: Language
    prefix: Annotated[str, Meta(min_length=1)] = "."
    sides: Annotated[int, Meta(ge=1, le=MAX_SIDES)] | None = None
    """The default die, if not the game's."""
    gms: list[str] = []
    silent: bool = False
    """True after `.bot off`."""
    aliases: dict[str, str] = {}
    spectators: list[str] = []


def is_prefix(mark: str) -> bool:
    """Whether the text, which is folded, may be a table's prefix."""
    is_reserved = any(char.isalnum() or char in " \n@<`/\\" for char in mark)
    return 0 < len(mark) <= 3 and mark == fold(mark) and mark.isprintable() and not is_reserved
