"""Reads what follows `.ri`: `+2`, `20 狼, 15 熊`, `野狗+2`, `3#哥布林+1`, `敏捷+50`."""

from collections.abc import Sequence

from msgspec import Struct

from grammar.errors import MAX_REPEATS, NotationError, whole
from grammar.folding import fold
from grammar.mistakes import check_reason
from grammar.nodes import Node, Options
from grammar.parser import read_formula
from rulesets.core.context import AnyContext
from rulesets.core.language.lexicon import Vocabulary
from rulesets.core.model.sheet import Sheet
from rulesets.core.replies.text import Mistyped, Refusal, Text
from rulesets.core.syntax.formula_slots import ModifiersSlot, starts_formula
from rulesets.core.syntax.joined_numbers import starts_with_a_counter, worded_term
from rulesets.core.syntax.line import Line
from rulesets.core.syntax.reading_costs import plan_words
from rulesets.core.syntax.secrecy import refuse_secrecy
from rulesets.core.syntax.shapes import SHAPES


class Entrant(Struct):
    """One entry. Without a name, it is for the sheets that the command works on."""

    name: str
    roll: Node | Options
    """The whole roll, or what is added to the game's own."""
    count: int = 0
    """The 3 of `3#哥布林`, or 0 if no count was given."""


def read_entrants(ctx: AnyContext, subjects: Sequence[Sheet], text: str) -> list[Entrant]:
    """The entries of a line, less its quotations. An empty one is one of the game's own roll."""
    plan_words(ctx, text)
    refuse_secrecy(ctx, text)
    text = SHAPES.idle_brackets.sub(r" \g<word> ", SHAPES.quoted.sub(" ", text))
    text = SHAPES.idle_words.sub(" ", text)
    entries = [entry.strip() for entry in SHAPES.entry_separator.split(text) if entry.strip()]
    return [_entrant(ctx, subjects, entry) for entry in entries or [""]]


def _entrant(ctx: AnyContext, subjects: Sequence[Sheet], text: str) -> Entrant:
    text, count = _without_count(text)
    entrant = _known_name_first(ctx, subjects, text)
    term = None if entrant else worded_term(ctx.game.lexicon, text)
    if term and term.signed not in fold(text) and not SHAPES.loose_number.search(term.after):
        raise Mistyped("args.worded_term", text=text, likely=term.signed)
    entrant = entrant or _roll_first(ctx, subjects, text) or _new_name_first(ctx, subjects, text)
    entrant.name, later_count = _without_count(entrant.name)
    entrant.count = count or later_count
    if not ctx.state.named(entrant.name) and SHAPES.loose_number.search(fold(entrant.name)):
        raise Refusal("order.which_number", text=text)
    if entrant.count and not entrant.name:
        raise Mistyped("args.missing", what=Text("option.name"))
    return entrant


def _without_count(text: str) -> tuple[str, int]:
    found = SHAPES.repeat.match(fold(text))
    if not found:
        return text, 0
    count = whole(found["digits"])
    if not 1 <= count <= MAX_REPEATS:
        raise Mistyped("args.range", text=count, low=1, high=MAX_REPEATS)
    return text[found.end() :].strip(), count


def _known_name_first(ctx: AnyContext, subjects: Sequence[Sheet], text: str) -> Entrant | None:
    line = Line(ctx, text)
    names = [sheet.name for sheet in ctx.state.sheets if not sheet.name.isdecimal()]
    name = line.word(Vocabulary((name, name) for name in names), alone=False)
    if not name or line.folded[line.at : line.at + 1].isdecimal():
        return None
    roll = _whole_roll(ctx, [*subjects, *filter(None, [ctx.state.named(name)])], line.rest)
    return None if roll is None else Entrant(name, roll)


def _roll_first(ctx: AnyContext, subjects: Sequence[Sheet], text: str) -> Entrant | None:
    roll, length = _roll(ctx, subjects, text)
    name = text[length:]
    if not length and name:
        return None
    # In `3号 15`, the 3 is not the roll.
    if text[:length].isdecimal() and name[:1].strip() and SHAPES.loose_number.search(fold(name)):
        return None
    is_counted = text[:length].isdecimal() and starts_with_a_counter(ctx.game.lexicon, fold(name))
    if is_counted and not ctx.state.named(name):
        raise Refusal("order.which_number", text=text)
    check_reason(text, length, ctx.game.words)
    return Entrant(name.strip(), roll)


def _new_name_first(ctx: AnyContext, subjects: Sequence[Sheet], text: str) -> Entrant:
    folded = fold(text)
    for cut in (found.start() for found in SHAPES.roll_after_name.finditer(folded, 1)):
        name = text[:cut].rstrip(" :：")
        rest = text[cut:]
        if SHAPES.rest_of_a_name.match(folded, cut):
            continue
        roll = _whole_roll(ctx, subjects, rest)
        if roll is None:
            continue
        touches = name == text[:cut] and SHAPES.plain_number.match(folded, cut)
        # `野狗15` is an initiative, but `哥布林1` and `哥布林1+2` could be a numbered name.
        if touches and (len(rest) == 1 or not rest.isdecimal() or ctx.state.group(name)):
            raise Refusal("order.which_number", text=text)
        return Entrant(name, roll)
    return Entrant(text, Options())


def _whole_roll(ctx: AnyContext, subjects: Sequence[Sheet], text: str) -> Node | Options | None:
    """The roll that the text is, or None if some of it is something else."""
    try:
        roll, length = _roll(ctx, subjects, text.strip())
    except NotationError:
        return None
    return roll if length >= len(text.strip()) else None


def _roll(ctx: AnyContext, subjects: Sequence[Sheet], text: str) -> tuple[Node | Options, int]:
    """The roll that the text starts with, and its length. A signed number is a bonus."""
    line = Line(ctx, text, subjects)
    is_whole = line.take(SHAPES.equals) or (not line.peek(SHAPES.minus) and starts_formula(line))
    if is_whole and not line.peek(SHAPES.repeat):
        formula, length = read_formula(line.rest, ctx.dialect)
        line.at += length
        options = _options(line)
        return options.around(formula), line.at
    return _options(line), line.at


def _options(line: Line) -> Options:
    """Bonuses and rerolls. Advantage is a reroll that keeps the higher."""
    options = Options()
    while not line.done:
        if advantage := SHAPES.advantage.match(line.folded, line.at):
            line.at = advantage.end()
            more: Options | None = Options(high=1) if advantage["high"] else Options(low=1)
        else:
            more = ModifiersSlot().read(line, "")
        if not more:
            break
        options = ModifiersSlot().merge(options, more)
    if options.target:
        raise Mistyped("args.unexpected", text=line.text)
    return options
