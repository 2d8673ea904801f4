"""Numbers that touch words, and so may be a rule or part of a reason: `侦查20分钟`, `太暗减20`."""

from typing import NamedTuple

from grammar.folding import fold
from grammar.numerals import numeral
from rulesets.core.language.lexicon import Lexicon
from rulesets.core.replies.text import Mistyped
from rulesets.core.syntax.command import Command
from rulesets.core.syntax.formula_slots import FormulaSlot, ModifiersSlot, Tagged
from rulesets.core.syntax.line import Line
from rulesets.core.syntax.rehearsal import Taken
from rulesets.core.syntax.shapes import SHAPES
from rulesets.core.syntax.slots import Rank, Whole
from rulesets.core.syntax.walk import Walk

_SIGNS = {"more": "+", "less": "-"}
_LONGEST_NAME = 12
_LONGEST_WORD = 80
_HIGHEST_SCORE = 100


class Term(NamedTuple):
    """A signed number that a word spells, and the folded text on either side of it."""

    signed: str
    before: str
    after: str


def starts_with_a_counter(lexicon: Lexicon, text: str) -> bool:
    """True for folded text such as `楼摔下`, and false for `点火焰`."""
    counters = lexicon.words("counter").prefixes(text, 0)
    return any(
        not lexicon.words("point").get(text[:end])
        and not (text[:end].isascii() and SHAPES.latin_name.match(text, end))
        for _, end in counters
    )


def refuse_a_shared_number(line: Line, word: str, last: Taken) -> None:
    """Refuses prose that touches the number which ends the argument before it, if it may own it."""
    argument = line.folded[last.start : line.at]
    found = SHAPES.last_number.search(argument[-_LONGEST_WORD:])
    touches = line.start == line.at and word[:1].isalpha()
    if not (found and touches and last.field.slot.rank == Rank.POSITION):
        return
    is_counted = starts_with_a_counter(line.ctx.game.lexicon, fold(word))
    if is_counted or (
        found["name"] and _is_an_unlikely_score(line, found["name"], found["digits"])
    ):
        raise Mistyped("args.whose_number", number=found["digits"], text=found["digits"] + word)


def refuse_a_counted_number(line: Line, word: str, last: Taken) -> None:
    """Refuses a number that may be left out if, past a space, a counter or a unit follows it."""
    slot = last.field.slot
    is_needed = last.field.required and isinstance(slot, Whole | FormulaSlot)
    if is_needed or slot.rank != Rank.POSITION or isinstance(slot, ModifiersSlot):
        return
    argument = line.folded[last.start : line.at][-_LONGEST_WORD:]
    found = SHAPES.lone_number.search(argument)
    if found and not SHAPES.signed.search(argument) and _counts(line.ctx.game.lexicon, fold(word)):
        raise Mistyped("args.not_a_reason", text=f"{found[0].strip()} {word}")


def _counts(lexicon: Lexicon, word: str) -> bool:
    """True for folded text such as `具尸体` or `美元`, and false for `天花板`."""
    if any(lexicon.words("no_counter").prefixes(word, 0)):
        return False
    return starts_with_a_counter(lexicon, word) or any(
        not (word[:end].isascii() and SHAPES.latin_name.match(word, end))
        for section in ("classifier", "unit")
        for _, end in lexicon.words(section).prefixes(word, 0)
    )


def _is_an_unlikely_score(line: Line, name: str, digits: str) -> bool:
    """Whether the number is very high, or not the sheet's own. An NPC's is never compared."""
    if int(digits) > _HIGHEST_SCORE:
        return True
    endings = [name[at:] for at in range(len(name))][-_LONGEST_NAME:]
    for sheet in line.subjects:
        key = next(filter(None, (line.ctx.names.value_key(sheet, each) for each in endings)), None)
        if sheet.npc or (key and key in sheet.values and sheet.get(key) != int(digits)):
            return True
    return False


def worded_term(lexicon: Lexicon, word: str) -> Term | None:
    """The `-20` of `太暗减20`. There is none in `多3个人` or `参加2次`."""
    folded = fold(word)[:_LONGEST_WORD]
    signs = lexicon.words("term_sign")
    at = 0
    while at < len(folded):
        kind, end = next(iter(signs.prefixes(folded, at)), ("", at + 1))
        found = SHAPES.before_a_term.match(folded, end) if kind in _SIGNS else None
        if found and _is_a_term(lexicon, found["number"], folded[found.end() :], leads=not at):
            number = found["number"]
            digits = number if number.isascii() else numeral(number)
            return Term(f"{_SIGNS[kind]}{digits}", folded[:at], folded[found.end() :])
        at = end
    found = SHAPES.sign_within.search(folded)
    if found and not starts_with_a_counter(lexicon, folded[found.end() :]):
        return Term(found[0], folded[: found.start()], folded[found.end() :])
    return None


def _is_a_term(lexicon: Lexicon, number: str, after: str, *, leads: bool) -> bool:
    """A number in words must end the word or have a unit, unlike that of `加一把劲`."""
    if number.isascii():
        is_counted = starts_with_a_counter(lexicon, after) and not leads
        return not (is_counted or any(lexicon.words("classifier").prefixes(after, 0)))
    units = ("gauge",) if numeral(number) == 1 else ("gauge", "point")
    return not after or any(any(lexicon.words(unit).prefixes(after, 0)) for unit in units)


def refuse_a_worded_term(line: Line, word: str, command: Command) -> None:
    """Refuses `太暗减20`, and gives the spelling that counts if only one can be meant."""
    term = worded_term(line.ctx.game.lexicon, word)
    if not term:
        return
    if likely := _spelling(line, term, command):
        raise Mistyped("args.worded_term", text=word, likely=likely)
    raise Mistyped("args.not_a_reason", text=word)


def _spelling(line: Line, term: Term, command: Command) -> str | None:
    """`伤害+2` for a term beside that keyword. One beside another rule's name has no spelling."""
    lexicon = line.ctx.game.lexicon
    after = term.after.removeprefix("点")
    beside = [part for n in range(2, _LONGEST_NAME) for part in (term.before[-n:], after[:n])]
    for field in command.fields:
        if isinstance(field.slot, Tagged) and any(
            map(lexicon.words("word", field.name).get, beside)
        ):
            adds = isinstance(field.slot.inner, FormulaSlot) and term.signed.startswith("+")
            return line.ctx.word(f"word.{field.name}") + term.signed if adds else None
    names = (lexicon.words(section) for section in ("label", "target", "value", "counted"))
    is_of_another = any(any(map(words.get, beside)) for words in names)
    has_amount = any(f.required and isinstance(f.slot, FormulaSlot) for f in command.fields)
    if is_of_another and not (has_amount and any(map(lexicon.words("gauge").get, beside))):
        return None
    return term.signed if any(field.slot.takes_terms for field in command.fields) else None


def refuse_dice_after_a_reason(walk: Walk) -> None:
    """In an attack, the dice of `背刺 +1d6` could be for the roll or for the damage.

    Those of `祝福 +1d4` are for the roll, and dice with a type or a tag after them are damage.
    """
    line = walk.line
    words = line.ctx.game.lexicon.words
    if not any(map(words("striking_scope").get, walk.command.names)):
        return
    for start, end in walk.sorted.prose:
        dice = SHAPES.added_dice.match(line.folded, end)
        if not dice or any(words("of_the_roll").prefixes(line.folded, start)):
            continue
        kinds = (words("damage_type"), words("word", "damage"))
        if not any(any(kind.prefixes(line.folded, dice.end())) for kind in kinds):
            text = line.text[start : dice.end("dice")]
            raise Mistyped("args.roll_or_damage", text=text, dice=dice["dice"])
