"""The slots that take dice notation: a formula, a check's modifiers, or a tagged value."""

from dataclasses import dataclass
from typing import Annotated, Any, TypeAlias

from grammar.folding import fold
from grammar.nodes import Node, Options
from grammar.parser import parse_formula, read_formula, read_options, starts_notation
from rulesets.core.language.lexicon import Lexicon, Vocabulary
from rulesets.core.model.sheet import Sheet
from rulesets.core.replies.text import Mistyped, Refusal
from rulesets.core.syntax.line import Line
from rulesets.core.syntax.shapes import SHAPES
from rulesets.core.syntax.slots import Rank, Slot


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


Formula: TypeAlias = Annotated[Node, FormulaSlot()]
MaybeFormula: TypeAlias = Annotated[Node | None, FormulaSlot()]
Modifiers: TypeAlias = Annotated[Options, ModifiersSlot()]
