"""Words that look like rules. One that a command cannot use is refused, and is never a reason."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import islice

from grammar.errors import NotationError
from grammar.folding import fold
from grammar.mistakes import check_reason
from rulesets.core.context import AnyContext
from rulesets.core.language.lexicon import is_latin
from rulesets.core.replies.text import Mistyped, Part, Refusal, Text
from rulesets.core.syntax.command import Command, Field
from rulesets.core.syntax.formula_slots import FormulaSlot, ModifiersSlot, Tagged, skill_in
from rulesets.core.syntax.line import Line
from rulesets.core.syntax.shapes import SHAPES
from rulesets.core.syntax.slots import Rank
from rulesets.core.syntax.spelled_rules import is_spelled_rule, shortened_keyword
from rulesets.core.syntax.text_slots import ReasonSlot

_MODIFIERS = Field("modifiers", ModifiersSlot(), required=False)
_LONGEST_ENDING = 12
_MOST_PIECES = 8
_MOST_PREFIXES = 20
_LONGEST_CALL = 40
_LARGEST_FACTOR = 10
"""A larger number before a value's name is more likely that value: `50侦查`."""


def refuse_notation(line: Line, word: str, command: Command) -> None:
    """Refuses if the next word is a formula, a stray number, or a count of something unknown."""
    try:
        check_reason(line.rest if line.start > line.at else f" {line.rest}", 0, line.ctx.game.words)
    except NotationError:
        raise Mistyped("args.not_a_reason", text=word) from None
    if line.peek(SHAPES.stray_notation) or (_takes_a_reason(command) and _counts_the_unknown(line)):
        raise Mistyped("args.not_a_reason", text=word)
    takes_boons = any(isinstance(field.slot, ModifiersSlot) for field in command.fields)
    if takes_boons and line.start > line.at and SHAPES.worded_count.fullmatch(fold(word)):
        raise Mistyped("args.not_a_reason", text=word)


def _counts_the_unknown(line: Line) -> bool:
    """True for `2减益`, which may be a mistyped bane, and false for `2号门`."""
    count = line.peek(SHAPES.digit_count)
    counters = line.ctx.game.lexicon.words("counter")
    return bool(count and not any(counters.prefixes(line.folded, count.end())))


def refuse_unclear_counts(line: Line) -> None:
    """Refuses `增益+1` and `惩罚骰:2` anywhere in the line: a count, or a bonus of its own?"""
    counted = line.ctx.game.lexicon.words("counted")
    for mark in SHAPES.sign_or_colon.finditer(line.folded):
        for start in range(max(0, mark.start() - _LONGEST_ENDING), mark.start()):
            word = line.folded[start : mark.start()]
            has_count = line.folded[:start].rstrip(" 个")[-1:].isdecimal() and not mark["colon"]
            if word.isalpha() and counted.get(word) and not has_count:
                likely = f"{mark[0][-1]}{line.text[start : mark.start()]}"
                raise Mistyped(
                    "notation.astray_likely", text=line.text[start : mark.end()], likely=likely
                )


def refuse_after(line: Line, word: str, last: Field, start: int, command: Command) -> None:
    """Refuses prose that casts doubt on the argument just before it, which began at `start`."""
    lexicon = line.ctx.game.lexicon
    argument = line.folded[start : line.at]
    slot = last.slot.inner if isinstance(last.slot, Tagged) else last.slot
    if isinstance(slot, FormulaSlot):
        check_reason(line.text[start:], line.at - start, line.ctx.game.words)
        is_doubtful = _is_a_factor(line, word) and not skill_in(line, word)  # `0.5 凶猛`
    elif SHAPES.signed.search(argument):
        tags = (lexicon.words("word", f.name) for f in command.fields if isinstance(f.slot, Tagged))
        is_doubtful = any(words.get(word[-2:]) for words in tags)  # `+1d6 火焰伤害`
    else:
        is_counted = (
            any(lexicon.words("counter").prefixes(line.folded, line.start)) or word[0] in "个個"
        )
        is_bare = last.slot.rank == Rank.POSITION and SHAPES.small_number.search(argument)
        is_rolled = last.slot.rank == Rank.POSITION and command.plan
        is_unlikely = is_rolled and SHAPES.unlikely_number.search(argument)
        is_doubtful = bool((is_counted and is_bare) or is_unlikely)  # `3 具尸体`, `2 ghouls`
    if is_doubtful:
        raise Mistyped("args.not_a_reason", text=line.text[start : line.start].lstrip() + word)


def refuse_coefficient(line: Line, start: int) -> None:
    """Refuses a product at `start` whose sign was left out: `2凶猛`, `0.5CL`."""
    found = SHAPES.coefficient.match(line.folded, start)
    if not found or not _is_a_factor(line, found["name"]):
        return
    name = line.text[found.start("name") : found.end("name")]
    if line.folded[start - 1 : start] == "d" or float(found["number"]) > _LARGEST_FACTOR:
        raise Mistyped("notation.astray", text=name)
    before = line.text[: found.start("name")].split()[-1]
    after = line.text[found.start("name") :].split()[0]
    raise Mistyped("notation.astray_likely", text=name, likely=f"{before}*{after}")


def _is_a_factor(line: Line, name: str) -> bool:
    """A gauge or a type of damage is an amount's unit: `5生命`. Other values could be factors."""
    ctx = line.ctx
    if ctx.game.value_id(name):
        return not any(
            ctx.game.lexicon.words(units).get(name) for units in ("gauge", "damage_type")
        )
    is_formula = any(ctx.names.formula_key(s, name) for s in line.subjects if not s.npc)
    return is_formula or ctx.game.table_value(ctx.state, name) is not None


def refuse_another_gauge(line: Line, word: str, command: Command) -> None:
    """Refuses the 理智 of `.dmg 3 理智`: an amount's unit that the command does not work on."""
    game = line.ctx.game
    name = SHAPES.unit_of_an_amount.fullmatch(fold(word))
    key = game.value_id(name["name"]) if name else None
    is_a_gauge = name and game.lexicon.words("gauge").get(name["name"])
    has_amount = any(f.required and isinstance(f.slot, FormulaSlot) for f in command.fields)
    if has_amount and is_a_gauge and key and key not in game.sheet.HEALTH and key not in command.id:
        raise Mistyped("args.another_value", name=Text(f"value.{key}"))


def refuse_a_second_command(line: Line, word: str) -> None:
    """Refuses `.next` among another command's words."""
    ctx = line.ctx
    rest = fold(word).removeprefix(ctx.table.prefix)
    if line.start > line.at and rest != fold(word) and ctx.commands.built_in(ctx, rest):
        raise Mistyped("args.second_command", text=word)


def refuse_commands_within(ctx: AnyContext, text: str, *, but: str = "") -> None:
    """Refuses a command that follows another on its line, outside quotes: `.r 1d8。r 1d6`.

    `but` is the name of one that the first reads as more of itself.
    """
    folded = SHAPES.quoted.sub(lambda found: "_" * len(found[0]), fold(text))
    prefix = ctx.table.prefix
    for mark in islice(re.finditer(re.escape(prefix), folded), _MOST_PREFIXES):
        before = folded[: mark.start()]
        name = SHAPES.command_name.match(folded, mark.end())
        if not name or name[0] == but or not before.strip() or is_latin(before[-1]):
            continue
        may_be_a_full_stop = not name[0].isascii() or ctx.game.value_id(name[0])
        if may_be_a_full_stop and not before[-1].isspace():
            continue
        try:
            call = ctx.commands.built_in(ctx, text[mark.end() : mark.end() + _LONGEST_CALL])
        except Refusal:
            continue
        if call:
            raise Mistyped("args.second_command", text=text[mark.start() : name.end()])


def refuse_keyword(line: Line, word: str, command: Command) -> None:
    """Refuses a word that this game's rolls read as a rule, or that ends in one with a number."""
    tags = (field.name for field in command.fields if isinstance(field.slot, Tagged))
    if any(line.ctx.game.lexicon.words("word", tag).get(word) for tag in tags):
        raise Mistyped("args.no_value", text=word)
    fields = _rule_fields(tuple(line.ctx.commands.own), command)
    pieces = SHAPES.piece.findall(fold(word))
    is_a_rule = any(
        _is_read_whole(line, piece, fields) or _is_a_foreign_rule(line, piece, fields)
        for piece in dict.fromkeys([word, *pieces[:_MOST_PIECES]])
    )
    is_a_rule = is_a_rule or (_rolls(command) and bool(SHAPES.so_many_times.fullmatch(fold(word))))
    if is_a_rule and (keyword := _keyword_meant(line, word, command)):
        raise Mistyped("args.keyword_meant", text=word, keyword=keyword)
    if is_a_rule or _sets_a_value(line, word) or _gives_a_tag_a_number(line, word, command):
        raise Mistyped("args.not_a_reason", text=word)
    if any(char.isdecimal() for char in word) and _ends_in_a_rule(line, word, fields):
        raise Mistyped("args.run_together", text=word)
    if _rolls(command) and SHAPES.dice_within.search(fold(word)):
        raise Mistyped("args.not_a_reason", text=word)
    if has_numbers(command):
        _refuse_a_spelled_rule(line, word, command)


def _keyword_meant(line: Line, word: str, command: Command) -> Part:
    """The command's own keyword that a word puts otherwise, such as 优势 for `有优势`."""
    lexicon = line.ctx.game.lexicon
    own = [field for field in command.fields if field.slot.rank == Rank.KEYWORD]
    if lexicon.words("scaling", "halving").get(word) and any(f.name == "half" for f in own):
        return Text("word.half")
    having = SHAPES.having.match(fold(word))
    plain = word[having.end() :] if having else ""
    return plain if plain and _is_read_whole(line, plain, own) else ""


def _refuse_a_spelled_rule(line: Line, word: str, command: Command) -> None:
    lexicon = line.ctx.game.lexicon
    own = (field for field in command.fields if field.slot.rank == Rank.KEYWORD)
    keywords = [words for field in own if (words := field.slot.keywords(lexicon, field.name))]
    pieces = dict.fromkeys([word, *SHAPES.piece.findall(fold(word))[:_MOST_PIECES]])
    if any(is_spelled_rule(lexicon, piece, keywords) for piece in pieces):
        raise Mistyped("args.not_a_reason", text=word)
    for piece in pieces if _rolls(command) else ():
        if key := shortened_keyword(lexicon, piece, keywords):
            raise Mistyped("args.short_form", text=word, keyword=Text(key))


def has_numbers(command: Command) -> bool:
    """Whether a rule in the command's prose could be meant to change a number."""
    return _rolls(command) or _takes_a_reason(command)


def _rolls(command: Command) -> bool:
    """Whether the command makes a check or takes an amount."""
    return bool(command.plan) or any(isinstance(f.slot, FormulaSlot) for f in command.fields)


@cache
def _rule_fields(commands: Sequence[Command], own: Command) -> list[Field]:
    """The keywords of the command, and of each of the game's that rolls or takes a reason."""
    rolling = [each for each in commands if each.plan or _takes_a_reason(each)]
    fields = (field for command in (own, *rolling) for field in command.fields)
    return [_MODIFIERS, *(f for f in fields if f.slot.rank == Rank.KEYWORD and not f.required)]


def _takes_a_reason(command: Command) -> bool:
    return any(type(field.slot) is ReasonSlot for field in command.fields)


def _is_read_whole(line: Line, word: str, fields: Sequence[Field]) -> bool:
    alone = Line(line.ctx, f" {word}", line.subjects)
    for field in fields:
        alone.at = 0
        try:
            if field.slot.read(alone, field.name) is not None and alone.ends_a_word:
                return True
        except NotationError:
            continue
        except Refusal:
            return True
    return False


def _sets_a_value(line: Line, word: str) -> bool:
    """True for a value's or a label's name with a number: `生命5`, `5点法力`, `难度15`."""
    ctx = line.ctx
    found = SHAPES.value_with_number.fullmatch(fold(word))
    if not found and line.start > line.at:
        found = SHAPES.number_with_value.fullmatch(fold(word))
    name = found["name"] if found else ""
    return bool(name and (ctx.game.value_id(name) or ctx.game.lexicon.words("label").get(name)))


def _gives_a_tag_a_number(line: Line, word: str, command: Command) -> bool:
    """True for `上限为3` and `上限3点吧`, where the command takes a 上限."""
    found = SHAPES.value_with_number.match(fold(word))
    tags = [field.name for field in command.fields if isinstance(field.slot, Tagged)]
    words = line.ctx.game.lexicon.words("word", *tags)
    return bool(found and tags and any(end > 1 for _, end in words.prefixes(found["name"], 0)))


def _is_a_foreign_rule(line: Line, word: str, fields: Sequence[Field]) -> bool:
    """True for another bot's word for a modifier, and for any keyword in trimmings: `困难级`."""
    lexicon = line.ctx.game.lexicon
    core = SHAPES.trimmings.sub("", fold(word))
    plain = SHAPES.having.sub("", fold(word))
    if any(map(lexicon.words("lookalike").get, (word, core, plain))):
        return True
    keywords = (field.slot.keywords(lexicon, field.name) for field in fields)
    is_a_unit = lexicon.words("gauge").get(core)
    return core != fold(word) and not is_a_unit and any(k and k.get(core) for k in keywords)


def _ends_in_a_rule(line: Line, word: str, fields: Sequence[Field]) -> bool:
    """True for `推门+2`, `背刺伤害1d6` and `猛击法力10`."""
    folded = fold(word)
    if SHAPES.ends_in_notation.search(folded[-_LONGEST_ENDING:]):
        return True
    starts = range(max(1, len(word) - _LONGEST_ENDING), len(word))
    endings = (word[at:] for at in starts if not folded[at - 1].isascii())
    counted = (ending for ending in endings if any(char.isdecimal() for char in ending))
    return any(_is_read_whole(line, ending, fields) for ending in counted)
