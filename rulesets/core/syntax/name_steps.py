"""The steps of the reading rule that deal with characters' names. Each says if it took one."""

from string import digits

from grammar.folding import fold
from rulesets.core.language.lexicon import is_latin
from rulesets.core.replies.text import Refusal, Text
from rulesets.core.syntax.bare_names import (
    is_a_word_of_the_game,
    is_nearly_a_name,
    sheets_with_part,
    take_part_of_a_name,
)
from rulesets.core.syntax.formula_slots import Tagged
from rulesets.core.syntax.shapes import SHAPES
from rulesets.core.syntax.text_slots import WordSlot
from rulesets.core.syntax.walk import Walk, untagged
from rulesets.core.syntax.who import TargetSlot, default_sheet, unknown_sheet


def full_name(walk: Walk) -> bool:
    """A name goes before any slot that would take it, except one for a name of its own."""
    line = walk.line
    if walk.has_target or walk.lacks(WordSlot) or not _may_be_a_name(walk):
        return False
    open_fields = walk.rehearsal.open_fields()
    if any(field.required and field.slot.claims_name(line) for field in open_fields):
        return False
    before = line.at
    start = line.start
    name = walk.full_names.take(pointed=not walk.sorted.prose)
    if not name:
        # A part goes first only where any word would do: as a condition's label.
        return walk.prose_holds_anything and not walk.rehearsal.taken and part_of_a_name(walk)
    walk.refuse_inside_a_phrase(before)
    if walk.prose_slot and walk.mention is not None and start < walk.mention:
        raise Refusal("args.name_or_reason", text=name)
    _take_name(walk, start, name)
    return True


def part_of_a_name(walk: Walk) -> bool:
    """A part of a name counts only if no `@` has said who is meant."""
    line = walk.line
    if walk.has_target or walk.mention is not None or not _may_be_a_name(walk):
        return False
    start = line.start
    sheet = take_part_of_a_name(line, pointed=not walk.sorted.prose)
    if not sheet:
        return False
    if is_latin(line.folded[line.at - 1]) and walk.latin_prose_follows():
        raise Refusal("args.in_a_phrase", text=line.text[start : line.at])
    _take_name(walk, start, sheet.name)
    return True


def _take_name(walk: Walk, start: int, name: str) -> None:
    """Refuses `哥布林1、2`, and `林晚 给陈默`, in which one acts and the other is acted on."""
    line = walk.line
    more = SHAPES.another_number.match(line.folded, line.at)
    if more and name[-1].isdecimal():
        other = name.rstrip(digits) + (more["listed"] or more["counted"])
        if line.ctx.state.named(other):
            raise Refusal("args.in_full", text=line.text[start : more.end()], name=other)
    first = next(iter(walk.sorted.names.items()), None)
    if first and _is_pointed(walk, start, name) and not _is_pointed(walk, first[0][0], first[1]):
        raise Refusal("args.one_to_another", first=first[1], second=name)
    walk.sorted.names[start, line.at] = name


def _is_pointed(walk: Walk, start: int, name: str) -> bool:
    """Whether a word such as 给 stands before the name."""
    folded = walk.line.folded
    pointers = walk.line.ctx.game.lexicon.words("toward").prefixes(folded, start)
    return any(folded[start : end + 1] not in fold(name) for _, end in pointers)


def refuse_a_veiled_name(walk: Walk, word: str) -> None:
    """Refuses prose that is only a name which the caller could act for: `侦查林晚`, `||林晚||`."""
    ctx = walk.line.ctx
    if not walk.has_who or walk.has_target or walk.mention is not None or walk.sorted.names:
        return
    is_in_brackets = any(start < walk.line.start < end for start, end in walk.sorted.brackets)
    if walk.prose_holds_anything and is_in_brackets:
        return
    for piece in SHAPES.piece.findall(fold(word)):
        sheets = [] if is_a_word_of_the_game(ctx, piece) else sheets_with_part(ctx, piece)
        if any(ctx.rights.controls(s) and s is not default_sheet(ctx) for s in sheets):
            raise Refusal("args.name_or_reason", text=sheets[0].name)


def _may_be_a_name(walk: Walk) -> bool:
    """A name is a condition's source if it is in brackets, or if `@` says who is meant."""
    line = walk.line
    touches_a_word = line.start == line.at and line.folded[: line.at][-1:].isalpha()
    follows_a_name = any(end == line.at for _, end in walk.sorted.names)
    if not walk.has_who or (touches_a_word and not follows_a_name):
        return False
    if not walk.prose_holds_anything:
        return True
    is_bracketed = any(start < line.start < end for start, end in walk.sorted.brackets)
    return walk.mention is None and not is_bracketed


def refuse_a_stray_target(walk: Walk) -> None:
    """Refuses, in a command with a target, a next word that was probably meant for one."""
    if walk.prose_slot and walk.rehearsal.taken and _may_be_a_name(walk):
        _refuse_a_spare_name(walk)
    line = walk.line
    last = walk.last_argument()
    if last and isinstance(untagged(last.field.slot), TargetSlot) and not line.ends_a_word:
        # 哥布林王 is not 哥布林.
        word = line.text[last.start : line.at].split()[-1] + line.next_word
        raise unknown_sheet(line.ctx, word.lstrip("@"))
    word = line.next_word.lstrip("@")
    slots = (field.slot for field in walk.rehearsal.open_fields())
    takes_more = any(isinstance(slot, TargetSlot) and slot.repeats for slot in slots)
    is_mistyped = takes_more and walk.rehearsal.taken and is_nearly_a_name(line.ctx, word)
    if walk.lacks(TargetSlot) or is_mistyped:
        raise unknown_sheet(line.ctx, word)


def _refuse_a_spare_name(walk: Walk) -> None:
    tagged = (f for f in walk.rehearsal.open_fields() if isinstance(f.slot, Tagged))
    tag = next((f.name for f in tagged if isinstance(untagged(f.slot), TargetSlot)), None)
    if tag and (sheet := take_part_of_a_name(walk.line, pointed=False)):
        raise Refusal("args.needs_tag", text=sheet.name, tag=Text(f"word.{tag}"))
    if name := walk.full_names.take():
        raise Refusal("args.name_or_reason", text=name)
