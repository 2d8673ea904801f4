"""Tells a log's story from the rest: commands, out-of-character talk and spectators."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from bot.storage.logs import Line
from grammar.folding import fold

Kind: TypeAlias = Literal["command", "aside", "spectator"]

_STORED_SPECTATORS = ("{name}（旁观）", "{name}（旁觀）", "{name} (watching)")
"""How stored logs name a spectator, whatever the table's language and texts are now."""
_ASIDE = re.compile(r"^([^\S\n]*[(（](?:[^()（）]*[)）])?.*\n?)", re.MULTILINE)
"""A row that starts with a round bracket and, if a later row closes that, all up to its end."""


class Clues(Struct):
    """What is known of a log beyond its lines."""

    commands: set[int] = set()
    """The places of the lines that are surely commands."""
    prefix: str = "."
    spectator: str = "{name}"
    """How the table names a spectator now, with `{name}` for the name."""


def entries(lines: Sequence[Line], clues: Clues) -> Iterator[tuple[Line, list[Kind]]]:
    """Each line with its kinds. The bot's answer has those of the command that it answers.

    Rows below a dot command may be story, and so they become an entry of their own, as talk.
    """
    forms = (*_STORED_SPECTATORS, clues.spectator)
    names = (re.escape(form).replace(r"\{name\}", ".*") for form in forms if form != "{name}")
    spectator = re.compile("|".join(names))
    asker: list[Kind] = []
    for place, line in enumerate(lines):
        if not line.user:
            asker = asker if lines[place - 1].at == line.at else []
            yield line, [*asker, "command"]
            continue
        speaker: list[Kind] = ["spectator"] if spectator.fullmatch(line.name) else []
        command, talk = _split(line.text) if _is_command(lines, place, clues) else ("", line.text)
        asker = speaker if command else []
        if command:
            yield replace(line, text=command), [*speaker, "command"]
        if runs := passages(talk):
            aside: list[Kind] = ["aside"] if all(is_aside for _, is_aside in runs) else []
            yield replace(line, text=talk), speaker + aside


def _split(text: str) -> tuple[str, str]:
    """A command and the talk below it. A slash command has none."""
    command, _, talk = text.partition("\n")
    return (text, "") if text.startswith("/") else (command, talk)


def passages(text: str) -> list[tuple[str, bool]]:
    """The text in runs of whole rows, each with whether it is out of character."""
    runs = enumerate(_ASIDE.split(text))
    return [(run.strip("\n"), place % 2 == 1) for place, run in runs if run.strip()]


def _is_command(lines: Sequence[Line], place: int, clues: Clues) -> bool:
    """Unless it is known, a command is a prefix and then a Latin letter or the bot's answer."""
    if place in clues.commands:
        return True
    line = lines[place]
    start = fold(line.text[: len(clues.prefix) + 1])
    prefix = next((each for each in (clues.prefix, ".", "/") if start.startswith(each)), None)
    if prefix is None:
        return False
    first = start.removeprefix(prefix)[:1]
    is_answered = any(not each.user and each.at == line.at for each in lines[place + 1 : place + 2])
    return first.isalpha() and (first.isascii() or is_answered)
