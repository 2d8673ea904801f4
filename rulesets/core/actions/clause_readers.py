"""Reads what follows the keyword of each kind of clause."""

from dataclasses import replace
from typing import Annotated, Any, cast, get_args

from grammar.cup import Cup
from grammar.errors import MAX_LENGTH, whole
from grammar.folding import fold
from grammar.spelling import spell
from rulesets.core.actions.ranks import NUMERALS
from rulesets.core.context import AnyContext
from rulesets.core.language.damage_types import bare_type
from rulesets.core.language.lexicon import Vocabulary
from rulesets.core.model.clauses import (
    MAX_RANK,
    MAX_USES,
    Afflict,
    Attack,
    Bonus,
    Concentrate,
    Guard,
    Harm,
    Mend,
    Modifier,
    Note,
    Period,
    Recharge,
    Save,
    SpellRank,
    Upcast,
    Uses,
)
from rulesets.core.model.conditions import GIVERS_TURNS, Duration, Kind
from rulesets.core.model.sheet import Sheet, find_name
from rulesets.core.model.state import MAX_NAME
from rulesets.core.replies.text import Mistyped, Refusal, Text
from rulesets.core.syntax.arguments import read_part
from rulesets.core.syntax.command import Args
from rulesets.core.syntax.condition_slot import ConditionSlot
from rulesets.core.syntax.durations import LastingSlot
from rulesets.core.syntax.formula_slots import FormulaSlot
from rulesets.core.syntax.line import Line
from rulesets.core.syntax.shapes import SHAPES, Shapes
from rulesets.core.syntax.text_slots import Phrase

_SHAPES = Shapes("rulesets.core.actions", "bodies.lark")


class _TypeArgs(Args):
    damage_type: Phrase = ""


class _LastingArgs(Args):
    duration: Annotated[Duration, LastingSlot()]


def attack(line: Line, sheet: Sheet) -> Attack:
    ctx = line.ctx
    rules = ctx.game.actions
    if not rules.attack_args:
        raise Refusal("clause.no_attacks")
    text = line.take_rest().strip()
    rules.check_attack(ctx, sheet, read_part(ctx, rules.attack_args, text, sheet))
    return Attack(text)


def save(line: Line, sheet: Sheet) -> Save:
    ctx = line.ctx
    rules = ctx.game.actions
    if not rules.save_args:
        raise Refusal("clause.no_saves")
    text = line.take_rest().strip()
    read_part(ctx, rules.save_args, rules.fix_save(ctx, sheet, text), sheet)
    return Save(text)


def harm(line: Line) -> Harm:
    formula, words = _amount(line)
    return Harm(formula, words)


def extra_damage(line: Line) -> Harm:
    """Where blows are not summed, it is a term of the formula, and so has no type of its own."""
    extra = harm(line)
    if extra.type and not line.ctx.game.actions.is_one_blow:
        raise Mistyped("args.unexpected", text=extra.type)
    return extra


def mend(line: Line) -> Mend:
    formula, words = _amount(line)
    if words and not line.ctx.game.actions.amount_args:
        raise Mistyped("args.unexpected", text=words)
    return Mend(formula, words)


def _amount(line: Line) -> tuple[str, str]:
    """A formula, and the words after it, of which none may be a rule that would go unused."""
    line.take(SHAPES.plus)
    formula = FormulaSlot().read(line, "")
    if not formula:
        raise Mistyped("args.missing", what=Text("option.formula"))
    touches = line.start == line.at
    words = line.take_rest().strip(" ,，、")
    if touches and line.ctx.game.value_id(words):
        raise Mistyped("notation.astray", text=words)
    _refuse_another_clause(line.ctx, words)
    read_part(line.ctx, line.ctx.game.actions.amount_args or _TypeArgs, words, None)
    return spell(formula), _within(words, MAX_NAME)


def _refuse_another_clause(ctx: AnyContext, words: str) -> None:
    """`火焰，成功减半` lacks a semicolon, and is no type."""
    lexicon = ctx.game.lexicon
    own = lexicon.words("word", "half") if ctx.game.actions.amount_args else Vocabulary([])
    for word in SHAPES.name.findall(fold(words)):
        if lexicon.words("clause_word").get(word) not in (None, "damage") and not own.get(word):
            raise Mistyped("clause.no_separator", text=word)


def afflictions(line: Line) -> list[Afflict]:
    """One or more conditions, and the duration that they share."""
    ctx = line.ctx
    first = ConditionSlot().read(line, "")
    if not first:
        raise Mistyped("args.missing", what=Text("option.condition"))
    names = [_within(first, MAX_NAME)]
    while more := ConditionSlot().known(line):
        names.append(more)
    for name in names:
        if ctx.game.sheet.CONDITIONS.get(name, Kind()).computed:
            raise Refusal("aff.computed", condition=Text(f"condition.{name}"))
    typed = line.take_rest().strip(" ,，、")
    duration = typed if ending_detail(ctx, typed) else _checked_duration(ctx, typed)
    return [Afflict(name, duration) for name in names]


def concentration(line: Line) -> Concentrate:
    return Concentrate(_checked_duration(line.ctx, line.take_rest().strip()))


def _checked_duration(ctx: AnyContext, text: str) -> str:
    duration_of(replace(ctx, cup=Cup(lambda count, sides: [1] * count)), text)
    return text


def ending_detail(ctx: AnyContext, text: str) -> str | None:
    """The id of the detail, if a clause's duration is the user's next turn or a game's ending."""
    detail = ctx.game.lexicon.words("detail").get(text)
    return detail if detail in (*GIVERS_TURNS, *ctx.game.actions.endings) else None


def recharge(line: Line) -> Recharge:
    """`5~6`, or `6`."""
    found = line.take(_SHAPES.recharge_faces)
    if not found:
        raise Mistyped("clause.recharge")
    return Recharge(int(found["least"]))


def upcast(line: Line) -> Upcast:
    formula, words = _amount(line)
    if words:
        raise Mistyped("args.unexpected", text=words)
    line.ctx.plan(formula, next(iter(line.subjects)))
    return Upcast(formula)


def duration_of(ctx: AnyContext, text: str) -> Duration | None:
    """The duration that a clause gives. Any dice in it are rolled."""
    return read_part(ctx, _LastingArgs, text, None).duration if text else None


def amounts(line: Line, sheet: Sheet) -> dict[str, str]:
    """`法力10 箭1`, or `10法力`: a formula for each value of the sheet's or the table's."""
    found: dict[str, str] = {}
    while not line.done:
        before = line.take(SHAPES.price)
        key = _value(line, sheet)
        line.take(SHAPES.price_mark)
        price = before or line.take(SHAPES.price)
        if not price or key in found:
            raise Mistyped("args.missing", what=Text("option.amount"))
        found[key] = spell(line.ctx.parse(price["amount"]))
    if not found:
        raise Mistyped("args.missing", what=Text("option.values"))
    return found


def _value(line: Line, sheet: Sheet | None) -> str:
    """The key of the value that comes next. With no sheet, any character's own will do."""
    ctx = line.ctx
    lexicon = ctx.game.lexicon
    bearers = [sheet] if sheet else ctx.state.party()
    own = Vocabulary((key, key) for bearer in bearers for key in bearer.values)
    shared = [lexicon.words("word", *ctx.state.SHARED)] if ctx.state.SHARED else []
    for words in (lexicon.words("value"), *shared, own):
        if key := line.word(words):
            return key
    typed = line.peek(SHAPES.label_of_a_price)
    name = line.typed(typed) if typed else line.next_word
    raise Mistyped("roll.unknown_name", text=name, hint=ctx.names.near_values(sheet, name))


def uses(line: Line) -> Uses:
    """`2/休息`, `每天1次`, `3 per day`."""
    periods = line.ctx.game.lexicon.words("period", *get_args(Period))
    period = line.word(periods)
    count = line.take(SHAPES.per)
    period = period or line.word(periods)
    if not count or not period or not 1 <= whole(count["count"]) <= MAX_USES:
        raise Mistyped("clause.uses")
    return Uses(whole(count["count"]), cast("Period", period))


def spell_rank(text: str) -> SpellRank:
    first = text.strip()[0]
    if first in NUMERALS:
        return SpellRank(NUMERALS.index(first) + 1)
    rank = whole("".join(filter(str.isdecimal, text)))
    if rank > MAX_RANK:
        raise Mistyped("args.range", text=rank, low=0, high=MAX_RANK)
    return SpellRank(rank)


def note(line: Line) -> Note:
    text = line.take_rest().strip()
    if SHAPES.quoted.fullmatch(fold(text)):
        text = text[1:-1].strip()
    if not text:
        raise Mistyped("args.missing", what=Text("clause.note"))
    return Note(_within(" ".join(text.split()), MAX_LENGTH))


def guard(line: Line, how: str) -> Guard:
    """Conditions by their ids, and any other word as a type of damage."""
    padding = line.ctx.game.lexicon.words("padding")
    names = []
    while not line.done:
        if line.word(padding, alone=False):
            continue
        name = _cause_of_damage(line) or ConditionSlot().known(line) or _run_on_name(line)
        if not name and (word := line.take(SHAPES.name)):
            name = _within(bare_type(line.typed(word)) or line.typed(word), MAX_NAME)
        if not name or any(char.isdecimal() for char in name):
            raise Mistyped("args.unexpected", text=name or line.next_word)
        names.append(name)
    if not names:
        raise Mistyped("args.missing", what=Text("option.damage_type"))
    return Guard(cast("Any", how), names)


def _cause_of_damage(line: Line) -> str | None:
    """Consumes a type that has a condition's name, as in 疾病或毒素伤害, and returns its id."""
    words = line.ctx.game.lexicon.words
    start = line.at
    kind = line.word(words("damage_type"), alone=False)
    end = line.at
    if kind and words("condition").get(line.text[start:end].strip(" ,，、")):
        padding, types = words("padding"), words("damage_type")
        while word := line.word(padding, alone=False) or line.word(types, alone=False):
            if word == "damage":
                line.at = end
                return kind
    line.at = start
    return None


def _run_on_name(line: Line) -> str | None:
    """Consumes a condition or a usual type that padding follows, as in 中毒状态 or 火焰和寒冷."""
    words = line.ctx.game.lexicon.words
    start = line.at
    name = line.word(words("condition"), alone=False)
    if not name and line.word(words("damage_type"), alone=False):
        name = line.text[start : line.at].strip()
    if name and line.word(words("padding"), alone=False):
        return name
    line.at = start
    return None


def modifier(line: Line, roll: str) -> Modifier:
    text = line.take_rest().strip()
    improves = line.ctx.game.actions.improves(line.ctx, text)
    return Modifier(roll, text, helps=improves != (roll == "attacked"))


def value_clause(line: Line, sheet: Sheet | None) -> Bonus | Modifier:
    """`防御 +2` adds to the value, and `意志 1减损` modifies its rolls."""
    ctx = line.ctx
    if open_bonus := _open_bonus(line, sheet):
        return open_bonus
    key = _value(line, sheet)
    blank = sheet or ctx.game.sheet(0, "", None)
    line.skip_filler()
    # A value's name may itself end in a word for its roll.
    fillers = tuple(map(fold, ctx.game.lexicon.words("filler").spellings()))
    is_of_rolls = line.folded[: line.at].endswith(fillers)
    if key in ctx.state.SHARED:
        raise Mistyped("args.unexpected", text=line.text)
    if not is_of_rolls and (bonus := line.take(SHAPES.plain_bonus)):
        return Bonus(blank.stat(key).maximum or key, int(bonus["sign"] + bonus["digits"]))
    if not ctx.game.actions.is_rolled(ctx, blank, key):
        raise Mistyped("clause.not_rolled", name=blank.label(key))
    return modifier(line, key)


def _open_bonus(line: Line, sheet: Sheet | None) -> Bonus | None:
    """Consumes a bonus to a value that counts from 0 for a bearer who lacks it."""
    bonus = SHAPES.plain_bonus.search(line.folded)
    name = line.text[: bonus.start()].strip(" :：") if bonus else ""
    if not bonus or not line.ctx.game.actions.counts_from_zero(name):
        return None
    line.take_rest()
    key = find_name(sheet.values if sheet else (), name) or _within(name, MAX_NAME)
    return Bonus(key, int(bonus["sign"] + bonus["digits"]))


def _within(text: str, limit: int) -> str:
    if len(text) > limit:
        raise Mistyped("st.too_long", name=text[:MAX_NAME], limit=limit)
    return text
