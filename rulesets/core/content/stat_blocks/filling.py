"""Puts a stat block on sheets, and tells the GM what was understood and what was left."""

import re
from collections.abc import Callable, Iterator
from itertools import count
from textwrap import wrap

from msgspec.structs import asdict, replace

from grammar.errors import MAX_LENGTH, NotationError
from rulesets.core.actions.definitions import define_action, define_trait
from rulesets.core.actions.spelling import describe_trait, spell_action
from rulesets.core.content.st_entries import knows
from rulesets.core.content.st_line import Edit
from rulesets.core.content.stat_blocks.block import Block, Definition, Note, Weapon
from rulesets.core.content.stat_blocks.syntax import syntax_of
from rulesets.core.context import AnyContext
from rulesets.core.language.catalogues import texts
from rulesets.core.language.lexicon import name_key
from rulesets.core.model.sheet import Sheet
from rulesets.core.model.state import MAX_NAME
from rulesets.core.replies.text import Part, Refusal, Text, spaced
from rulesets.core.syntax.arguments import read_part
from rulesets.core.syntax.dispatch import run_quietly

_GUARDS = ("immune", "resistant", "vulnerable")
_MAX_VALUES_SHOWN = 80
_MAX_NOTES_SHOWN = 15
_NOTE_SHOWN = 70
"""How many characters of a note the reply quotes."""


def fill_from_block(ctx: AnyContext, sheets: list[Sheet], block: Block) -> None:
    """Gives each sheet all that the block has. The report is for the GM alone."""
    for sheet in sheets:
        Edit(ctx, sheet, echoed=_MAX_VALUES_SHOWN, is_printed=True).apply(block.entries)
        if block.names:
            _give_alias(sheet, *block.names)
    add_definitions(ctx, sheets, block)


def _give_alias(sheet: Sheet, name: str, alias: str) -> None:
    """An NPC under some other name gets none, since players could test a guess with it."""
    number = sheet.name.removeprefix(name)
    if sheet.name.startswith(name) and (not number or number.isdecimal()):
        sheet.alias = alias + number if len(alias + number) <= MAX_NAME else ""


def add_definitions(ctx: AnyContext, sheets: list[Sheet], block: Block) -> None:
    """Gives each sheet the block's attacks, traits and notes, and reports those of the first."""
    reports = [_add_to(ctx, sheet, block) for sheet in sheets]
    ctx.reply.private.lines += map(sheets[0].secret, reports[0])


def _add_to(ctx: AnyContext, sheet: Sheet, block: Block) -> list[Part]:
    lines: list[Part] = []
    notes = list(block.notes)
    for action in block.actions:
        if name := _defined(ctx, sheet, _with_skill(ctx, sheet, action), define_action):
            sheet.actions[name].alias = action.alias
            lines.append(Text("block.action", text=spell_action(ctx, name, sheet.actions[name])))
        else:
            notes.append(Note("", action.printed))
    for weapon in block.weapons:
        if _armed(ctx, sheet, weapon):
            kind = Text(f"word.{weapon.kind}") if weapon.kind else ""
            skill = sheet.label(weapon.skill) if weapon.skill else ""
            text = spaced(weapon.name, skill, weapon.percent, weapon.damage, kind)
            lines.append(Text("block.action", text=text))
        else:
            notes.append(Note(weapon.name, weapon.damage))
    for trait in block.traits:
        if name := add_trait(ctx, sheet, trait):
            lines.append(
                Text("block.trait", text=describe_trait(ctx, name, sheet.own_traits[name]))
            )
        else:
            notes.append(Note("", trait.printed))
    kept = _keep_notes(ctx, sheet, notes)
    return lines + list(_left(kept))


def add_trait(ctx: AnyContext, sheet: Sheet, trait: Definition) -> str | None:
    """The name that the trait is saved under, or None if the game refuses its clauses."""
    return _defined(ctx, sheet, trait, define_trait)


def _with_skill(ctx: AnyContext, sheet: Sheet, action: Definition) -> Definition:
    """The action with its skill's name for its percentage, unless the name means more than that.

    `attack Knife` would also be the game's knife, with damage of its own.
    """
    _, _, percent = action.clauses[0].partition(" ")
    if not action.skill or _given(ctx, sheet, action.skill) != _given(ctx, sheet, percent):
        return action
    return replace(action, clauses=[f"attack {action.skill}", *action.clauses[1:]])


def _given(ctx: AnyContext, sheet: Sheet, attack: str) -> set[str]:
    """The arguments that the text of an attack clause fills."""
    assert ctx.game.actions.attack_args
    try:
        args = read_part(ctx, ctx.game.actions.attack_args, attack, sheet)
    except (Refusal, NotationError):
        return set()
    blank = asdict(type(args)())
    return {name for name, value in asdict(args).items() if value != blank[name]}


def _defined(
    ctx: AnyContext,
    sheet: Sheet,
    definition: Definition,
    define: Callable[[AnyContext, Sheet, str, str], str],
) -> str | None:
    """The name that it is saved under, or None if the game refuses its clauses."""
    clauses = "; ".join(_translated(ctx, clause) for clause in definition.clauses)
    try:
        return define(ctx, sheet, definition.name, clauses)
    except (Refusal, NotationError):
        return None


def _translated(ctx: AnyContext, clause: str) -> str:
    """The clause with the table's words for the ids that would be stored as they are typed."""
    keyword, *words = clause.split()
    known = texts("rulesets.core", ctx.table.language) | texts(ctx.game.package, ctx.table.language)
    if keyword == "condition":
        return " ".join([keyword, *(known.get(f"detail.{word}", word) for word in words)])
    if keyword not in ("attack", "save", *_GUARDS) or ctx.table.language == "en":
        return clause
    values = {} if keyword in _GUARDS else known
    typed = (values.get(f"value.{word}") or known.get(f"block_word.{word}", word) for word in words)
    return re.sub(r"(?<= [0-9]) ", "", " ".join([keyword, *typed]))


def _armed(ctx: AnyContext, sheet: Sheet, weapon: Weapon) -> bool:
    """Gives the sheet a weapon by the game's own command. False if that refuses it."""
    command = syntax_of(ctx.game.package, ctx.game.lexicon).layout.weapon_command
    try:
        run_quietly(ctx, f"{command.format_map(asdict(weapon))} {sheet.ref}")
    except (Refusal, NotationError):
        return False
    return True


def _keep_notes(ctx: AnyContext, sheet: Sheet, notes: list[Note]) -> list[Note]:
    """Stores the notes beside those that the sheet has, and returns each once."""
    distinct = {(note.name, note.text): note for note in notes if note.text}
    kept = [note for note in distinct.values() if name_key(note.text) != name_key(sheet.name)]
    taken = set(map(name_key, [*sheet.notes, *sheet.formulas, *sheet.values]))
    nameless = []
    for note in kept:
        is_free = name_key(note.name) not in taken and not knows(ctx, None, note.name)
        if note.name and is_free and len(note.text) <= MAX_LENGTH:
            sheet.notes[note.name] = note.text
            taken.add(name_key(note.name))
        elif sheet.notes.get(note.name) != note.text:
            nameless.append(_in_full(note))
    stem = texts("rulesets.core", ctx.table.language)["block.note"]
    names = (name for number in count(1) if name_key(name := f"{stem}{number}") not in taken)
    present = set(sheet.notes.values())
    pieces = wrap(" ¶ ".join(nameless), MAX_LENGTH)
    sheet.notes |= {next(names): piece for piece in pieces if piece not in present}
    sheet.check_size()
    return kept


def _in_full(note: Note) -> str:
    return f"{note.name}: {note.text}" if note.name else note.text


def _left(notes: list[Note]) -> Iterator[Part]:
    if notes:
        yield Text("block.left")
    for text in map(_in_full, notes[:_MAX_NOTES_SHOWN]):
        start = text if len(text) <= _NOTE_SHOWN else f"{text[:_NOTE_SHOWN]}…"
        yield Text("block.left_line", text=start)
    if len(notes) > _MAX_NOTES_SHOWN:
        yield Text("block.more_left", n=len(notes) - _MAX_NOTES_SHOWN)
