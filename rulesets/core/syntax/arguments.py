"""Fills a command's argument struct, from the text of a dot command or from slash options.

A dot command is read in four steps. Quotations and flags are marked off (markings.py), `@who` is
taken out (who.py), the words are sorted (prose.py), and the slots read those that are arguments.
"""

from collections.abc import Mapping
from functools import cache
from typing import Any

from grammar.folding import fold
from rulesets.core.context import AnyContext
from rulesets.core.language.lexicon import Vocabulary, did_you_mean
from rulesets.core.model.sheet import Sheet
from rulesets.core.replies.text import Mistyped, Refusal, Text
from rulesets.core.syntax.bare_names import names_at_the_ends, part_at_the_end
from rulesets.core.syntax.command import Access, Args, Command, Field
from rulesets.core.syntax.formula_slots import ModifiersSlot, Tagged
from rulesets.core.syntax.line import Line
from rulesets.core.syntax.lookalikes import refuse_commands_within
from rulesets.core.syntax.markings import Marked, mark_off, with_targets_as_dc
from rulesets.core.syntax.prose import sort_words
from rulesets.core.syntax.rehearsal import reading_order
from rulesets.core.syntax.slots import Choice, FileSlot, FlagSlot, Rank, Slot
from rulesets.core.syntax.sorted_words import SortedWords
from rulesets.core.syntax.text_slots import NotationSlot, ReasonSlot, TextSlot
from rulesets.core.syntax.who import TargetSlot, WhoSlot, check_one_stage, default_sheet


def from_text(ctx: AnyContext, command: Command, text: str) -> Args:
    """The arguments of a dot command. Refuses text that no field reads, or a missing field."""
    keywords = _keywords(ctx, command)
    verbatim = _verbatim_slot(command)
    if isinstance(verbatim, NotationSlot) or any(
        isinstance(field.slot, ReasonSlot) for field in command.fields
    ):
        refuse_commands_within(ctx, text)
    marked = Marked(text, []) if verbatim else mark_off(ctx, text, keywords)
    who = next((field.slot for field in command.fields if isinstance(field.slot, WhoSlot)), None)
    text, named = _without_mentions(ctx, command, who, marked.text)
    if not verbatim and any(isinstance(field.slot, ModifiersSlot) for field in command.fields):
        text = with_targets_as_dc(ctx.game.lexicon, text)
    trial = Line(ctx, text, named or _usual_subjects(ctx), keywords)
    words = _sorted(trial, command, fold(marked.text).find("@") if named else None)
    subjects = who.subjects(ctx, named, [*words.names.values()]) if who else []
    keeps = any(isinstance(f.slot, ReasonSlot) and f.slot.keeps_quotes for f in command.fields)
    arguments, prose = words.part(text, marked.quotations, keeps_quotes=keeps)
    line = Line(ctx, arguments, subjects, keywords)
    values = _read_arguments(line, command, keywords) | _prose_value(line, command, prose)
    values |= {f.name: subjects for f in command.fields if isinstance(f.slot, WhoSlot)}
    return _complete(ctx, command, values)


def read_part(ctx: AnyContext, kind: type[Args], text: str, sheet: Sheet | None) -> Any:
    """Reads text that holds arguments and no `@who`, such as a clause's, for this sheet."""
    part = part_of(kind)
    keywords = _keywords(ctx, part)
    marked = mark_off(ctx, f" {text}", keywords)
    subjects = [sheet] if sheet else []
    words = sort_words(Line(ctx, marked.text, subjects, keywords), part)
    arguments, prose = words.part(marked.text, marked.quotations)
    line = Line(ctx, arguments, subjects, keywords)
    return _complete(
        ctx, part, _read_arguments(line, part, keywords) | _prose_value(line, part, prose)
    )


@cache
def part_of(kind: type[Args]) -> Command:
    """A command that has these arguments, no name and nothing to do."""
    return Command("", (), lambda ctx, args: None, kind, Access.ANYONE, (), None)


def _prose_value(line: Line, command: Command, prose: str) -> dict[str, Any]:
    fields = ((field.name, field.slot) for field in command.fields)
    return {
        n: slot.finish(line, prose) for n, slot in fields if isinstance(slot, ReasonSlot) and prose
    }


def from_options(ctx: AnyContext, command: Command, options: Mapping[str, object]) -> Args:
    """The arguments of a slash command. Refuses an option that its slot cannot read in full."""
    values: dict[str, Any] = {}
    subjects: list[Sheet] = []
    for field in sorted(command.fields, key=lambda field: not isinstance(field.slot, WhoSlot)):
        given = options.get(field.name)
        if isinstance(field.slot, WhoSlot):
            subjects = field.slot.from_option(ctx, str(given or ""))
            values[field.name] = subjects
        elif isinstance(field.slot, FlagSlot):
            values[field.name] = bool(given)
        elif given is not None:
            line = Line(ctx, str(given), subjects)
            while not line.done:
                start = line.at
                if not _store(field, field.slot.read_option(line, field.name), values):
                    line.at = start
                    raise _unread_refusal(line, [field], [])
    return _complete(ctx, command, values)


def options_as_text(ctx: AnyContext, command: Command, options: Mapping[str, object]) -> str:
    """Slash options as a dot command's arguments, with the keywords that their names stood for."""
    words: list[str] = []
    for field in command.fields:
        given = options.get(field.name)
        if given is None or given is False:
            continue
        if isinstance(field.slot, WhoSlot):
            words += [sheet.ref for sheet in field.slot.from_option(ctx, str(given))]
            continue
        if isinstance(field.slot, FlagSlot | Tagged):
            words.append(ctx.word(f"word.{field.name}"))
        if not isinstance(field.slot, FlagSlot):
            words.append(str(given))
    return " ".join(["", *words])


def opens(ctx: AnyContext, command: Command, text: str) -> bool:
    """Whether text that runs on from the command's name starts with a word that it knows."""
    own = [sheet for sheet in ctx.state.sheets if sheet.owner == ctx.caller.id]
    return any(f.slot.recognises(Line(ctx, text, own), f.name) for f in command.fields)


def sheets_in(command: Command, args: Args) -> list[Sheet]:
    """The sheets that the arguments name, as subjects or as targets."""
    values = [getattr(args, field.name) for field in command.fields]
    parts = (part for value in values for part in (value if isinstance(value, list) else [value]))
    return [part for part in parts if isinstance(part, Sheet)]


def _keywords(ctx: AnyContext, command: Command) -> list[Vocabulary]:
    optional = (field for field in command.fields if not field.required)
    found = (field.slot.keywords(ctx.game.lexicon, field.name) for field in optional)
    return [words for words in found if words]


def _without_mentions(
    ctx: AnyContext, command: Command, who: WhoSlot | None, text: str
) -> tuple[str, list[Sheet]]:
    if not who:
        return text, []
    # In `.atk @哥布林 长剑` the mention is the target.
    target_first = isinstance(command.fields[0].slot, TargetSlot)
    skip = len(text) - len(text.lstrip()) + 2 if target_first else 0
    return who.mentions(ctx, text, skip=skip)


def _verbatim_slot(command: Command) -> Slot | None:
    """The command's slot that takes the rest of the line as it was typed, if it has one."""
    slots = (field.slot for field in reading_order(command))
    return next((slot for slot in slots if slot.rank == Rank.LEFT_OVER), None)


def _sorted(line: Line, command: Command, mention: int | None) -> SortedWords:
    verbatim = _verbatim_slot(command)
    if not verbatim:
        return sort_words(line, command, mention)
    has_who = any(isinstance(field.slot, WhoSlot) for field in command.fields)
    if isinstance(verbatim, TextSlot) and verbatim.yields_names and has_who and mention is None:
        found = names_at_the_ends(line)
        is_a_roll = isinstance(verbatim, NotationSlot)
        return part_at_the_end(line) if is_a_roll and not found.names else found
    return SortedWords()


def _usual_subjects(ctx: AnyContext) -> list[Sheet]:
    sheet = default_sheet(ctx)
    return [sheet] if sheet else []


def _read_arguments(line: Line, command: Command, keywords: list[Vocabulary]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    fields = reading_order(command)
    while not line.done:
        if not any(_fill(line, field, values) for field in fields):
            _refuse_a_second_choice(line, [f for f in fields if f.name in values])
            near = [word for words in keywords for word in words.spellings()]
            raise _unread_refusal(line, [f for f in fields if f.name not in values], near)
    return values


def _refuse_a_second_choice(line: Line, filled: list[Field]) -> None:
    """Refuses a word that only a choice which is already made could read."""
    start = line.start
    for field in filled:
        if isinstance(field.slot, Choice) and field.slot.read(line, field.name):
            raise Mistyped("args.twice", text=line.text[start : line.at])


def _fill(line: Line, field: Field, values: dict[str, Any]) -> bool:
    start = line.at
    slot = field.slot
    if field.name in values and not slot.repeats:
        return False
    if _store(field, slot.read(line, field.name), values):
        return True
    line.at = start
    return False


def _store(field: Field, value: object, values: dict[str, Any]) -> bool:
    if value is None or (field.name in values and not field.slot.repeats):
        return False
    earlier = values.get(field.name)
    values[field.name] = value if earlier is None else field.slot.merge(earlier, value)
    return True


def _unread_refusal(line: Line, unfilled: list[Field], near: list[str]) -> Refusal:
    word = line.next_word.lstrip("@")
    if any(isinstance(field.slot, TargetSlot) for field in unfilled):
        near = near + [sheet.name for sheet in line.ctx.state.sheets]
    return Mistyped("args.unread", text=word, hint=did_you_mean(word, near))


def _complete(ctx: AnyContext, command: Command, values: dict[str, Any]) -> Args:
    for field in command.fields:
        if isinstance(field.slot, FileSlot) and (upload := field.slot.attached(ctx)):
            values[field.name] = upload
        if field.required and field.name not in values:
            raise Mistyped("args.missing", what=Text(f"option.{field.name}"))
    targets = [value for value in values.values() if isinstance(value, Sheet)]
    for field in command.fields:
        if isinstance(field.slot, WhoSlot):
            check_one_stage(ctx, [*values[field.name], *targets])
    return command.args(**values)
