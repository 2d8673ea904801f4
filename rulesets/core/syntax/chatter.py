"""Tells a Chinese command from a sentence that starts with the same word.

`。` is both a prefix and a full stop, and Chinese has no spaces to show where a name ends.
"""

import re
from contextlib import suppress

from grammar.errors import MAX_LENGTH, NotationError
from grammar.folding import fold
from rulesets.core.context import AnyContext
from rulesets.core.language.command_words import CORE, names_file
from rulesets.core.replies.text import Refusal
from rulesets.core.syntax import arguments
from rulesets.core.syntax.command import Command, Field
from rulesets.core.syntax.formula_slots import FormulaSlot
from rulesets.core.syntax.line import Line

_TAKE_QUESTIONS = ("help", "find")
_NUMBERS = re.compile(r"[-+]?d?[0-9][-+*/#d0-9]*")


def stands_apart(rest: str) -> bool:
    """Whether a name ends for certain before this text: at its end, a space or a mention."""
    return fold(rest[:1]).strip() in ("", "@")


def ends_like_speech(text: str) -> bool:
    """Whether the text ends as `好吗` and `算了吧。` do."""
    file = names_file(CORE)
    ending = fold(text).rstrip(" .!~…")
    return ending.endswith(tuple(file.particles)) and not ending.endswith(tuple(file.not_particles))


def is_chatter(ctx: AnyContext, command: Command, rest: str, *, apart: bool) -> bool:
    """Whether the text after a command's Chinese name makes a sentence of it.

    Text that stands `apart` from the name is arguments, unless it reads like speech and starts with
    nothing that the command knows. Text that runs on is arguments only if its first word is read
    to the end, with none of it left for a reason.
    """
    if command.id in _TAKE_QUESTIONS:
        return not apart and not arguments.opens(ctx, command, rest)
    if apart:
        return (ends_like_speech(rest) or _is_a_remark(ctx, command, rest)) and not arguments.opens(
            ctx, command, rest
        )
    word = re.split(r"\s|[@＠]", rest)[0]
    if _NUMBERS.fullmatch(fold(word)):
        return False
    return ends_like_speech(word) or not _reads_all(ctx, command, word)


def _is_a_remark(ctx: AnyContext, command: Command, rest: str) -> bool:
    """Whether all that a command would take for its first argument is a remark: `不太好`."""
    text = fold(rest).strip()
    is_needed = any(field.required for field in command.fields)
    is_plain = not re.search(r"[\s@0-9]", text)
    return is_needed and is_plain and any(ctx.game.lexicon.words("remark").prefixes(text, 0))


def _reads_all(ctx: AnyContext, command: Command, word: str) -> bool:
    own = [sheet for sheet in ctx.state.sheets if sheet.owner == ctx.caller.id]
    line = Line(ctx, word[:MAX_LENGTH], own)
    with suppress(Refusal, NotationError):
        while line.start == line.at and any(_read(line, field) for field in command.fields):
            if not line.rest:
                return True
    return False


def _opens_with_entry(line: Line, field: Field) -> bool:
    """Whether free text that the command needs starts as `力量50` does."""
    entry = line.peek(r"([^\W\d]+)[-+:=]?d?[0-9]")
    needs_text = field.required and field.slot.rank == 2
    return bool(needs_text and entry and line.ctx.game.value_id(entry[1]))


def _read(line: Line, field: Field) -> bool:
    """Consumes a value that the field knows. A value's name alone is too like talk to be a sum."""
    slot = field.slot
    start = line.at
    if slot.rank == 2 and not line.peek(r"[0-9#]*d[0-9]|.*[0-9]\Z"):
        return False
    if isinstance(slot, FormulaSlot) and not line.peek("d?[0-9]"):
        return False
    is_known = slot.recognises(line, field.name) or _opens_with_entry(line, field)
    line.at = start
    if is_known and slot.read(line, field.name) is not None and line.at > start:
        return True
    line.at = start
    return False
