"""The words that people may type, in every language at once, and the ids that they stand for.

A thing's name in any catalogue is a word for it, and so is its id. `data/aliases.toml` adds more.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from difflib import get_close_matches
from functools import cache, lru_cache
from typing import TypeAlias

from grammar.folding import fold
from rulesets.core.language.catalogues import LANGUAGES, read_toml, texts
from rulesets.core.replies.text import Part, Text, listed

_Texts: TypeAlias = dict[str, str]


@lru_cache(maxsize=8192)
def name_key(name: str) -> str:
    """One key for every way of writing a name: `格斗（斗毆）Ω` is `格斗:斗殴`."""
    return re.sub(r"[\s_)ω]", "", fold(name)).replace("(", ":")


def is_latin(char: str) -> bool:
    """True for a lower-case ASCII letter, as folded text has them."""
    return "a" <= char <= "z"


@lru_cache(maxsize=16)
def _indexed(words: tuple[tuple[str, str], ...]) -> tuple[_Texts, _Texts, dict[str, int]]:
    """Ids, spellings, and the greatest length for each first character.

    It is cached, since slots ask for a table's names at every word.
    """
    ids: dict[str, str] = {}
    spellings: dict[str, str] = {}
    for word, meaning in words:
        folded = fold(word).replace("_", " ")
        spellings.setdefault(folded, word.replace("_", " "))
        for joint in (" ", "_", "-", ""):
            ids.setdefault(folded.replace(" ", joint), meaning)
        ids.setdefault(name_key(word), meaning)
        for joint in (".", " ", "-", "") if "·" in folded else ():
            ids.setdefault(folded.replace("·", joint), meaning)
    return ids, spellings, {word[:1]: len(word) for word in sorted(ids, key=len)}


class Vocabulary:
    """Maps words to ids, ignoring case and script. If two ids share a word, the first wins."""

    def __init__(self, words: Iterable[tuple[str, str]]) -> None:
        self._ids, self._spellings, self._longest = _indexed(tuple(words))

    def get(self, word: str) -> str | None:
        """The id that the word stands for, or None."""
        return self._ids.get(fold(word).strip()) or self._ids.get(name_key(word))

    def prefixes(self, folded: str, start: int) -> Iterable[tuple[str, int]]:
        """The id and the end of each word that `folded` has at `start`, the longest first."""
        longest = self._longest.get(folded[start : start + 1], 0)
        for end in range(min(len(folded), start + longest), start, -1):
            if meaning := self._ids.get(folded[start:end]):
                yield meaning, end

    def search(self, typed: str) -> set[str]:
        """The ids of the words that contain what was typed."""
        folded = fold(typed).strip()
        return {meaning for word, meaning in self._ids.items() if folded in word}

    def spellings(self) -> list[str]:
        """Each word once, as its catalogue writes it."""
        return list(self._spellings.values())


@cache
def _aliases_of(package: str) -> list[dict[str, dict[str, list[str]]]]:
    return [read_toml(package, file) for file in ("data/aliases.toml", "data/reading.toml")]


class Lexicon:
    """The vocabularies of some packages' catalogues and aliases, by section."""

    def __init__(self, *packages: str) -> None:
        self._packages = packages
        self._aliases = {package: _aliases_of(package) for package in packages}
        self._sections: dict[str, dict[str, list[str]]] = {}
        self._vocabularies: dict[tuple[str, tuple[str, ...]], Vocabulary] = {}

    def _section(self, section: str) -> dict[str, list[str]]:
        """The words for each id, gathered on first use: most of a catalogue is never typed."""
        if section not in self._sections:
            known: dict[str, list[str]] = {}
            for meaning, words in self._entries(section):
                known.setdefault(meaning, [meaning]).extend(words)
            self._sections[section] = known
        return self._sections[section]

    def _entries(self, section: str) -> Iterator[tuple[str, list[str]]]:
        prefix = f"{section}."
        for package in self._packages:
            for language in LANGUAGES:
                catalogue = texts(package, language)
                keys = [key for key in catalogue if key.startswith(prefix)]
                yield from ((key.removeprefix(prefix), [catalogue[key]]) for key in keys)
            for file in self._aliases[package]:
                yield from file.get(section, {}).items()

    def ids(self, section: str) -> list[str]:
        return list(self._section(section))

    def words(self, section: str, *ids: str) -> Vocabulary:
        """The words of a section: all of them, or those for some ids."""
        if (section, ids) not in self._vocabularies:
            known = self._section(section)
            self._vocabularies[section, ids] = Vocabulary(
                (word, meaning)
                for meaning in ids or known
                for word in known.get(meaning, [meaning])
            )
        return self._vocabularies[section, ids]

    def did_you_mean(self, section: str, typed: str, others: Collection[str] = ()) -> Part:
        """A hint of the section's words and `others` that are near what was typed, or empty text.

        It matches words of any language, and names them in the table's.
        """
        words = self.words(section)
        near = _near_names(typed, [*others, *words.spellings()])
        meant = dict.fromkeys(words.get(word) or word for word in near)
        return _hint([word if word in others else Text(f"{section}.{word}") for word in meant])


def did_you_mean(typed: str, names: Collection[str]) -> Part:
    """A hint of up to three names that are near what was typed, or empty text."""
    return _hint([*_near_names(typed, names)])


def _near_names(typed: str, names: Collection[str]) -> list[str]:
    by_key = {name_key(name): name for name in reversed(list(names))}
    cutoff = 0.65 if typed.isascii() else 0.5  # One character is half of most Chinese names.
    return [by_key[key] for key in get_close_matches(name_key(typed[:40]), by_key, 3, cutoff)]


def _hint(names: list[Part]) -> Part:
    return Text("did_you_mean", names=listed(names)) if names else ""
