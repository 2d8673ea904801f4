"""The kinds of argument. A slot reads one field, from a dot command or from a slash option."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import IntEnum
from typing import Annotated, Any, ClassVar, Literal, TypeAlias

from grammar.errors import MAX_REPEATS, whole
from rulesets.core.context import AnyContext, Upload
from rulesets.core.language.lexicon import Lexicon, Vocabulary
from rulesets.core.replies.text import Mistyped, Part, Refusal, Text
from rulesets.core.syntax.line import Line
from rulesets.core.syntax.shapes import SHAPES

Widget: TypeAlias = Literal["text", "number", "flag", "choice", "file"]
Suggestion: TypeAlias = tuple[Part, str]
"""What autocomplete shows, and what choosing it types."""
Suggester: TypeAlias = Callable[[AnyContext, str], Iterable[Suggestion]]


class Rank(IntEnum):
    """Which slot gets a word that two could read. Among equals, the earlier field does.

    A required field goes before all of these, unless it is one for what is left.
    """

    KEYWORD = 0
    """It is known by a word of its own, so it may stand anywhere: `困难`, `伤害1d6`."""
    POSITION = 1
    """It is known only by its shape, so it takes the first that fits: `3`, `1d6`, a name."""
    LEFT_OVER = 2
    """It takes what nothing else reads."""


class Slot:
    """Reads one field of a command's arguments. A subclass must override `read`."""

    widget: ClassVar[Widget] = "text"
    """The kind of option that the slash command shows for it."""
    rank: ClassVar[int] = Rank.POSITION
    repeats: bool = False
    """If true, the field may be given more than once, and `merge` combines the values."""
    completes: bool = False
    """If true, its slash option has autocomplete, which `suggest` supplies."""
    continues: Callable[[str], object] | None = None
    """Says whether a further line of the message belongs to its value. Otherwise that is talk."""
    takes_terms: ClassVar[bool] = False
    """If true, a signed number after it, such as `-20`, is added to its roll."""
    fills_itself: ClassVar[bool] = False
    """If true, it has a value even when nothing is given, so its field needs no default."""

    def read(self, line: Line, field: str) -> Any:
        """Consumes a value from the line and returns it, or returns None and consumes nothing."""
        raise NotImplementedError

    def read_option(self, line: Line, field: str) -> Any:
        """Like `read`, for a slash option's text, which has no keyword to introduce it."""
        return self.read(line, field)

    def merge(self, earlier: Any, later: Any) -> Any:
        """The value of a repeating field that held `earlier` and is now given `later`."""
        return earlier + later

    def recognises(self, line: Line, field: str) -> bool:
        """True if the line starts with a word that it knows, so `.rapow` needs no space."""
        return self.rank < Rank.LEFT_OVER and self.read(line, field) is not None

    def claims_name(self, line: Line) -> bool:
        """True if the line starts with a character's name that is its value, and not `@who`."""
        return False

    def keywords(self, lexicon: Lexicon, field: str) -> Vocabulary | None:
        """The words that introduce or make up its value, or None. Other words end at these."""
        return None

    def suggest(self, ctx: AnyContext, typed: str) -> Iterable[Suggestion]:
        """The autocomplete choices for what has been typed so far."""
        return ()


class FlagSlot(Slot):
    """True if the keyword that has the field's name is given."""

    widget = "flag"
    rank = Rank.KEYWORD

    def keywords(self, lexicon: Lexicon, field: str) -> Vocabulary:
        return lexicon.words("word", field)

    def read(self, line: Line, field: str) -> bool | None:
        return True if line.word(self.keywords(line.ctx.game.lexicon, field)) else None


class Choice(Slot):
    """One id of a section of the catalogues."""

    widget: ClassVar[Widget] = "choice"
    rank = Rank.KEYWORD
    alone: ClassVar[bool] = True

    def __init__(self, section: str, *ids: str) -> None:
        self.section = section
        self._ids = ids

    def ids(self, lexicon: Lexicon) -> list[str]:
        """The ids that may be chosen: those given, or else all of the section's."""
        return list(self._ids) or lexicon.ids(self.section)

    def keywords(self, lexicon: Lexicon, field: str) -> Vocabulary:
        return lexicon.words(self.section, *self._ids)

    def read(self, line: Line, field: str) -> Any:
        chosen = line.word(self.keywords(line.ctx.game.lexicon, field), alone=self.alone)
        if chosen and self.section == "value":
            line.skip_filler()
        return chosen

    def suggest(self, ctx: AnyContext, typed: str) -> Iterable[Suggestion]:
        matches = self.keywords(ctx.game.lexicon, "").search(typed)
        ids = [known for known in self.ids(ctx.game.lexicon) if known in matches]
        return [(Text(f"{self.section}.{known}"), known) for known in ids]


class Leading(Choice):
    """A choice that the next argument may follow with no space: `力量撞门`."""

    alone = False


class Search(Choice):
    """A choice among too many for a menu, or among those of the table's game."""

    widget = "text"
    completes = True


class Several(Search):
    """Any number of choices, as a tuple without duplicates."""

    repeats = True

    def read(self, line: Line, field: str) -> tuple[str, ...] | None:
        found = super().read(line, field)
        return (found,) if found else None

    def merge(self, earlier: tuple[str, ...], later: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(earlier + later))


@dataclass(frozen=True)
class Whole(Slot):
    """A whole number. One outside `low` to `high`, inclusive, is refused."""

    widget = "number"

    low: int
    high: int
    measured: bool = True
    """If true, a unit of measure may follow it: `15码`."""

    def read(self, line: Line, field: str) -> int | None:
        found = line.peek(SHAPES.whole)
        if not found:
            return None
        number = whole(found["digits"]) * (-1 if found["sign"] == "-" else 1)
        if not self.low <= number <= self.high:
            raise Mistyped("args.range", text=found[0], low=self.low, high=self.high)
        line.at = found.end()
        if self.measured:
            line.skip_measure()
        return number


class RepeatSlot(Whole):
    """A count, written `3#`."""

    rank = Rank.KEYWORD

    def read(self, line: Line, field: str) -> int | None:
        found = line.take(SHAPES.repeat)
        return super().read(Line(line.ctx, found["digits"]), field) if found else None

    def read_option(self, line: Line, field: str) -> int | None:
        return super().read(line, field)


@dataclass(frozen=True)
class Shaped(Slot):
    """A value that is known by its shape alone. `convert` makes it of the match."""

    shape: re.Pattern[str]
    convert: Callable[[re.Match[str]], Any]
    repeats: bool = False

    def read(self, line: Line, field: str) -> Any:
        found = line.take(self.shape)
        return self.convert(found) if found else None


class FileSlot(Slot):
    """The message's attachment."""

    widget = "file"

    def __init__(self, mebibytes: int = 1) -> None:
        self._mebibytes = mebibytes

    def read(self, line: Line, field: str) -> None:
        return None

    def attached(self, ctx: AnyContext) -> Upload | None:
        """The attachment, or None. Refuses one that is too large."""
        if ctx.upload and ctx.upload.size > self._mebibytes << 20:
            raise Refusal("file.too_large", limit=self._mebibytes)
        return ctx.upload


Flag: TypeAlias = Annotated[bool, FlagSlot()]
Repeat: TypeAlias = Annotated[int, RepeatSlot(1, MAX_REPEATS)]


class DieSlot(Whole):
    """A number of sides, written `20`, `d20` or `1d20`."""

    def read(self, line: Line, field: str) -> int | None:
        line.take(SHAPES.die_mark)
        return super().read(line, field)
