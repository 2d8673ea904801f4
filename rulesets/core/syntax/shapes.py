"""The grammars of arguments: the core's, and those that games keep beside their slots."""

import re
from functools import cached_property
from importlib.resources import files

from lark.load_grammar import load_grammar


class Shapes:
    """The terminals of a package's Lark file, each as a pattern under its name in lower case.

    Nothing is read or compiled until it is first asked for.
    """

    def __init__(self, package: str, file: str) -> None:
        self._package = package
        self._file = file

    @property
    def source(self) -> str:
        return files(self._package).joinpath(self._file).read_text(encoding="utf-8")

    @cached_property
    def _expressions(self) -> dict[str, str]:
        grammar, _ = load_grammar(self.source, self._file, [], False)
        terminals, _, _ = grammar.compile([], "*")
        return {terminal.name.lower(): terminal.pattern.to_regexp() for terminal in terminals}

    def __getattr__(self, name: str) -> re.Pattern[str]:
        if name.startswith("_") or name not in self._expressions:
            raise AttributeError(name)
        pattern = re.compile(self._expressions[name])
        setattr(self, name, pattern)
        return pattern


SHAPES = Shapes("rulesets.core.syntax", "arguments.lark")
