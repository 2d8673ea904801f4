"""Every way to type a command: its declared names, its Chinese slash names and shorthands."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product

from grammar.folding import fold
from rulesets.core.language.catalogues import LANGUAGES
from rulesets.core.language.command_words import CORE, chinese_path, names_file
from rulesets.core.syntax.command import Command


@dataclass(frozen=True)
class DotName:
    """One way to type a command. A `bare` one matches only without arguments."""

    command: Command
    head: str
    verb: str = ""
    """An id of the catalogues' `verb`, or else the word itself."""
    bare: bool = False
    hidden: bool = False
    arguments: str = ""
    """What the name stands for besides the command, as the `1` of `.cc1` is a bonus die."""


def dot_names(package: str, own: Sequence[Command], shared: Sequence[Command]) -> list[DotName]:
    """The names at a table of the game in this package, in the order in which to try them."""
    return list(_dot_names(package, tuple(own), tuple(shared)))


@lru_cache(maxsize=64)
def _dot_names(package: str, own: Sequence[Command], shared: Sequence[Command]) -> list[DotName]:
    names = [name for command in own for name in _names_of(package, command)]
    names += [name for command in shared for name in _names_of(CORE, command)]
    names += [name for each in (package, CORE) for name in _shorthands(each, names)]
    return sorted(dict.fromkeys(names), key=lambda name: (not name.verb, not name.bare))


def _names_of(package: str, command: Command) -> Iterator[DotName]:
    for spelling in command.names + command.hidden_names:
        head, _, verb = spelling.removesuffix("$").partition(" ")
        hidden = spelling in command.hidden_names
        yield DotName(command, head, verb, spelling.endswith("$"), hidden)
    paths = [path for each in LANGUAGES if (path := chinese_path(package, command.id, each))]
    # People mix the scripts' wordings, so either head goes with either verb.
    for first, second in product(paths, paths):
        yield DotName(command, fold(first[0]), fold("".join(second[1:])))


def _shorthands(package: str, names: Sequence[DotName]) -> Iterator[DotName]:
    for meaning, words in names_file(package).shorthand.items():
        head, _, arguments = meaning.partition(" ")
        meant = [name for name in names if name.head == head]
        for word, name in product(filter(None, words), meant):
            yield replace(name, head=fold(word), arguments=arguments)
