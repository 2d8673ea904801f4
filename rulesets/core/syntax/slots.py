"""The kinds of argument. A slot reads one field, from a dot command or from a slash option."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import IntEnum
from typing import Annotated, Any, ClassVar, Literal, TypeAlias

from grammar.errors import MAX_REPEATS, whole
from grammar.folding import fold
from grammar.nodes import Node, Options
from grammar.parser import parse_formula, read_formula, read_options, starts_notation
from rulesets.core.context import AnyContext, Upload
from rulesets.core.language.damage_types import bare_type
from rulesets.core.language.lexicon import Lexicon, Vocabulary
from rulesets.core.model.sheet import Sheet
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


class FormulaSlot(Slot):
    """An amount, as a dice formula that is parsed but not rolled.

    A skill is no amount, and `/` before dice divides nothing: it parts range bands or two losses.
    """

    takes_terms = True

    def read(self, line: Line, field: str) -> Node | None:
        if not starts_formula(line) or _starts_with_a_score(line):
            return None
        line.at = line.start
        node, length = read_formula(line.rest, line.ctx.dialect)
        typed = line.rest[:length]
        if SHAPES.divided_by_dice.search(fold(typed)):
            raise Refusal("args.bands", text=typed)
        if skill := skill_in(line, typed):
            raise Mistyped("args.skill_as_amount", text=skill)
        line.at += length
        line.skip_measure()
        return node

    def recognises(self, line: Line, field: str) -> bool:
        return starts_formula(line)


def _starts_with_a_score(line: Line) -> bool:
    """True before a skill, and before an attribute that is to be rolled and is in no sum."""
    name = line.peek(SHAPES.name)
    if not name:
        return False
    sheet = _sheet_in_use(line)
    key = line.ctx.game.value_id(name[0])
    if not key or line.ctx.names.formula_key(sheet, name[0]):
        return False
    is_in_a_sum = SHAPES.operator.match(line.folded[name.end() :].lstrip())
    return sheet.is_skill(key) or (bool(line.ctx.game.roll_command(sheet, key)) and not is_in_a_sum)


def skill_in(line: Line, formula: str) -> str | None:
    """The first of the game's skills that the formula names, if any."""
    sheet = _sheet_in_use(line)
    for name in SHAPES.name.findall(formula):
        key = line.ctx.game.value_id(name.rstrip("0123456789"))
        if key and sheet.is_skill(key) and not line.ctx.names.formula_key(sheet, name):
            return str(name)
    return None


def _sheet_in_use(line: Line) -> Sheet:
    ctx = line.ctx
    own: Sheet | None = ctx.state.sheet_of(ctx.caller.id)
    return next(iter(line.subjects), own) or ctx.game.sheet(0, "", ctx.caller.id)


def starts_formula(line: Line) -> bool:
    """True if the line goes on with a number, dice, or the name of a known value or formula."""
    if starts_notation(line.text[line.start :]) and not line.peek(SHAPES.lone_f):
        return True
    found = line.peek(SHAPES.leading_name)
    if not found:
        return False
    ctx = line.ctx
    name = found["name"]
    if ctx.game.value_id(name) or ctx.game.table_value(ctx.state, name) is not None:
        return True
    sheets = list(line.subjects)
    if own := ctx.state.sheet_of(ctx.caller.id):
        sheets.append(own)
    return any(
        ctx.names.value_key(sheet, name) or ctx.names.formula_key(sheet, name) for sheet in sheets
    )


@dataclass(frozen=True)
class Tagged(Slot):
    """A value after the keyword that has the field's name: `谨慎1`, `伤害1d6`."""

    rank = Rank.KEYWORD

    inner: Slot
    alone: Any = None
    """What the keyword means by itself, if anything."""
    repeats: bool = False
    """If true, it adds up when it is repeated: `减免15 减免30` is 45."""

    def keywords(self, lexicon: Lexicon, field: str) -> Vocabulary:
        return lexicon.words("word", field)

    def read(self, line: Line, field: str) -> Any:
        start = line.at
        if line.word(self.keywords(line.ctx.game.lexicon, field), alone=False):
            end = line.at
            stands_alone = line.breaks_at(end)
            line.take(SHAPES.assign)
            line.take(SHAPES.plus)
            value = None if line.is_at_a_count else self.inner.read(line, field)
            if value is not None:
                return value
            if stands_alone and self.alone is not None:
                line.at = end
                return self.alone
        line.at = start
        return self._before_keyword(line, field) if isinstance(self.inner, FormulaSlot) else None

    def _before_keyword(self, line: Line, field: str) -> Node | None:
        """Reads a formula that comes before its keyword: `+1d6伤害`."""
        start = line.at
        found = line.take(SHAPES.before_its_tag)
        keyword = found and line.word(self.keywords(line.ctx.game.lexicon, field))
        if found and keyword and (line.is_at_a_count or not line.peek(SHAPES.amount)):
            return parse_formula(found["formula"])
        line.at = start
        return None

    def read_option(self, line: Line, field: str) -> Any:
        return self.inner.read(line, field)


class ModifiersSlot(Slot):
    """Signed terms, boons, banes, rerolls and a target, in the notation of `.r`."""

    repeats = True
    takes_terms = True

    def read(self, line: Line, field: str) -> Options | None:
        gap = line.start - line.at
        options, length = read_options(" " * gap + line.text[line.start :], line.ctx.dialect)
        self._refuse_a_doubtful_count(line, line.at + length)
        line.at += length
        return options if length else None

    def _refuse_a_doubtful_count(self, line: Line, end: int) -> None:
        """`+2 增益` may be two boons, or a bonus and one."""
        for found in SHAPES.bonus_or_count.finditer(line.folded, line.at, end):
            word = line.text[found.start("word") : found.end()]
            if line.ctx.game.lexicon.words("counted").get(word):
                count = f"{found['digit']}{word}"
                bonus = f"+{found['digit']} 1{word}"
                raise Mistyped("notation.bonus_or_boons", text=word, count=count, bonus=bonus)

    def merge(self, earlier: Options, later: Options) -> Options:
        if earlier.target and later.target:
            raise Mistyped("notation.two_targets")
        return Options(
            earlier.terms + later.terms,
            earlier.boons + later.boons,
            earlier.banes + later.banes,
            earlier.high + later.high,
            earlier.low + later.low,
            earlier.target or later.target,
        )


class WordSlot(Slot):
    """One word of the user's own, up to a space or a die."""

    def read(self, line: Line, field: str) -> str | None:
        found = line.take(SHAPES.word)
        return line.typed(found) if found else None

    def read_option(self, line: Line, field: str) -> str | None:
        return TextSlot().read(line, field)

    def recognises(self, line: Line, field: str) -> bool:
        return False


@dataclass(frozen=True)
class ReasonSlot(Slot):
    """People's own words: all that the other fields leave. prose.py says which those are."""

    rank = Rank.LEFT_OVER
    holds_anything: ClassVar[bool] = False
    """If true, a keyword or a character's name in it can change no number, and is let be."""

    own_sections: tuple[str, ...] = ()
    """The sections of the catalogues whose words belong here, and so are no rules or names."""
    keeps_quotes: bool = False
    """If true, prose that is one quotation keeps its marks."""

    def read(self, line: Line, field: str) -> str | None:
        """One word of it."""
        found = line.take(SHAPES.prose_word)
        return line.typed(found) if found else None

    def read_option(self, line: Line, field: str) -> str | None:
        return TextSlot().read(line, field)

    def own_words(self, lexicon: Lexicon) -> list[Vocabulary]:
        """The words that belong here, whatever else they could be."""
        return [lexicon.words(section) for section in self.own_sections]

    def finish(self, line: Line, prose: str) -> str:
        """The field's value, given all of its words."""
        return prose


class PhraseSlot(ReasonSlot):
    """A name or a type of people's own. A keyword may follow it with no space: `火焰减半`."""

    def read(self, line: Line, field: str) -> str | None:
        start = line.start
        word = line.peek(SHAPES.word)
        if not word or not super().read(line, field):
            return None
        end = min(line.at, word.end())
        cuts = (at for at in range(start + 1, end) if not line.folded[at].isascii())
        cuts = (at for at in cuts if self.may_touch_a_keyword(line, line.folded[start:at]))
        line.at = next(filter(line.keyword_at, cuts), end)
        return line.text[start : line.at]

    def may_touch_a_keyword(self, line: Line, phrase: str) -> bool:
        return True

    def finish(self, line: Line, prose: str) -> str:
        return prose[1:-1].strip() if SHAPES.bracketed.fullmatch(fold(prose)) else prose


@dataclass(frozen=True)
class DamageWordsSlot(PhraseSlot):
    """A type of damage and a reason. What is in quotes stays so, and is never taken for a type."""

    keeps_quotes: bool = True

    def may_touch_a_keyword(self, line: Line, phrase: str) -> bool:
        """Only a type may, since `不减半` and `老铁减半` say something else."""
        sections = map(line.ctx.game.lexicon.words, ("damage_type", "type_root", "kind"))
        return any(words.get(bare_type(phrase)) for words in sections)


class TextSlot(Slot):
    """All the rest, as typed.

    `choices` gives its autocomplete. `opens` says whether text may follow the command's name with
    no space. With `yields_names`, a character's name as its first or last word is `@who`.
    """

    rank = Rank.LEFT_OVER
    yields_names = False
    _choices: Suggester | None = None
    _opens: Callable[[Line], object] | None = None

    def __init__(
        self,
        choices: Suggester | None = None,
        *,
        opens: Callable[[Line], object] | None = None,
        yields_names: bool = False,
        continues: Callable[[str], object] | None = None,
    ) -> None:
        self.continues = continues
        self.completes = choices is not None
        self.yields_names = yields_names
        self._choices = choices
        self._opens = opens

    def read(self, line: Line, field: str) -> str | None:
        return line.take_rest().strip() or None

    def recognises(self, line: Line, field: str) -> bool:
        return bool(self._opens and self._opens(line))

    def suggest(self, ctx: AnyContext, typed: str) -> Iterable[Suggestion]:
        return self._choices(ctx, typed) if self._choices else ()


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
Formula: TypeAlias = Annotated[Node, FormulaSlot()]
MaybeFormula: TypeAlias = Annotated[Node | None, FormulaSlot()]
Modifiers: TypeAlias = Annotated[Options, ModifiersSlot()]
Word: TypeAlias = Annotated[str, WordSlot()]
Phrase: TypeAlias = Annotated[str, PhraseSlot()]
Rest: TypeAlias = Annotated[str, TextSlot()]
Reason: TypeAlias = Annotated[str, ReasonSlot()]


class NotationSlot(TextSlot):
    """All the rest, unstripped and unparsed, for a command that reads dice notation itself."""

    def read(self, line: Line, field: str) -> str:
        return line.take_rest()

    def recognises(self, line: Line, field: str) -> bool:
        return starts_formula(line) or bool(line.peek(SHAPES.opens_a_roll))


class DieSlot(Whole):
    """A number of sides, written `20`, `d20` or `1d20`."""

    def read(self, line: Line, field: str) -> int | None:
        line.take(SHAPES.die_mark)
        return super().read(line, field)
