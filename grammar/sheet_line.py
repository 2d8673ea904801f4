"""Reads the line that follows `.st`, whether typed or exported by a spreadsheet card."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from importlib.resources import files
from string import Template
from typing import Literal, TypeAlias, cast

from lark import Lark, ParseTree, Token, Tree, UnexpectedInput
from msgspec import Struct

from grammar.errors import NotationError
from grammar.folding import fold
from grammar.once import built_once

MAX_ENTRIES = 3_000
_OWNER_WITHIN = 200
"""How many characters into a line its owner's name is looked for."""

_LETTER = r'[^\s0-9=:&,;|、()+\-*\/.^#!<>"]'
_INK = r"[^\s,;|、]"
_QUOTED = r'"(?>(?:[^"\n]|""){1,1000})"'
# A slash or a dot joins only letters, and a space only Latin words (`spot hidden`).
_IN_A_WORD = rf"(?!(?<![a-z])d[0-9]){_LETTER}|[\/.](?={_LETTER})"
_BARE = rf"(?>(?:{_IN_A_WORD})+)"
_WORD = rf"(?>(?:{_IN_A_WORD}|(?<=[a-z]) (?=[a-z]{{2}}))+)"
_UNIT = rf"(?:[岁点%]|cm|kg)(?!{_INK})"
# The `10米` of `绳子10米` counts something, and sets no value.
_COUNT = rf"[0-9]++(?!{_UNIT}){_BARE}(?! *+[-+*\/=:(0-9]|d[0-9])"
_BLANKS = {
    "listed": r"\([^()&\n]{1,100}\)|\[[^\[\]&\n]{1,100}\]",
    "letter": _LETTER,
    "ink": _INK,
    "quoted": _QUOTED,
    "bare": _BARE,
    "word": _WORD,
    "unit": _UNIT,
    "count": _COUNT,
    "name": rf"{_WORD}(?:[0-9]?:{_WORD}(?!{_COUNT})(?=[-+0-9:=(]| ++[0-9]++(?!{_LETTER})))?"
    rf"(?: ?\({_WORD}\))?",
    "term": r"(?:(?:\(++-?)?(?:[0-9]*+d[0-9]++(?:(?:k[hl]?|q)[0-9]++)?(?:x[0-9]++)?|"
    rf"[0-9]*+\.[0-9]++|[0-9]++(?:x[0-9]++)?|{_LETTER}++(?![0-9=:]))(?>(?:\)(?:x[0-9]++)?)*))",
}

Kind: TypeAlias = Literal["assignment", "change", "formula", "note"]


class Entry(Struct, frozen=True):
    """One name and what is done to it.

    A change's text starts with its operator. A note's or a formula's may be empty.
    """

    kind: Kind
    name: str
    text: str


class Terms(Struct, frozen=True, cache_hash=True):
    """A game's words, which show where a note starts and ends."""

    values: tuple[str, ...] = ()
    fields: tuple[str, ...] = ()
    """The names that always hold text, such as 职业."""
    headings: tuple[str, ...] = ()
    """The words that may open a line and mean nothing."""
    lists: tuple[str, ...] = ()
    """The names that hold a list of things, such as 背包."""

    def patterns(self) -> dict[str, str]:
        """The grammar's blanks that depend on the game."""
        value = _any_of(word for word in self.values if len(word) > 1)
        field = _any_of(self.fields)
        starts = (
            rf"&(?! )|{_QUOTED}[=:]",
            rf"[0-9]*+{_BARE}[0-9]*+(?: ?\({_WORD}\))? *+[=:](?!\/)",
            rf"[0-9]++{_BARE}[0-9]*+[-+]d?[0-9]",
            rf"{value}(?: ?\({_WORD}\))? *+(?:[-+=:]|[*\/]?\(*+d?[0-9])",
            rf"{_BARE}(?<![^a-z]x)(?:\({_WORD}\))?(?:(?<![a-z]) ++|[0-9]*+[-+]=?)?"
            rf"(?!{_COUNT})d?[0-9]",
        )
        return {
            "value": value,
            "field": field,
            "list": _any_of(self.lists),
            "heading": _any_of(self.headings),
            "next_entry": "|".join(starts),
            "glued": rf"{field}[=:]|&{_BARE}=|{value}[=:]?(?!{_COUNT})[0-9]",
        }


_NO_TERMS = Terms()


def split_owner(text: str, known: Callable[[str], bool]) -> tuple[str | None, str]:
    """The owner in a leading `阿明-`, `阿明？` or `"阿明"-`, or None, and the rest of the text.

    A known value's name before a dash means a subtraction, and so is no owner.
    """
    folded = fold(text[:_OWNER_WITHIN])
    if quoted := re.match(rf"({_QUOTED})-", folded):
        return _unquoted(text[: quoted.end(1)]), text[quoted.end() :]
    opens_an_entry = rf'\s*(?!d[0-9])(?={_LETTER}|[&"])'
    for mark in (r"\?+", "-+"):
        for found in re.finditer(mark + opens_an_entry, folded):
            head = folded[: found.start()]
            valued = re.findall(r"([^-+0-9]+)[-+]?[0-9]", head)
            if re.search(r"[=:&\n]", head) or any(map(known, [head, *valued])):
                break
            # In `Jean-Luc-str50` the name goes on past the first dash.
            if not re.match(rf"{_WORD}-+{_LETTER}", folded[found.end() :]):
                return text[: found.start()].strip() or None, text[found.end() :]
    return None, text


def parse_entries(text: str, known: Callable[[str], bool], terms: Terms = _NO_TERMS) -> list[Entry]:
    """The line's entries in order, or a NotationError that quotes the unreadable part.

    `known` tells whether a name is a value's, which decides how names with digits are read.
    """
    entries: list[Entry] = []
    branches = cast("list[Tree[Token]]", _tree(text, terms).children)
    words = {found.span() for found in re.finditer(f"{_INK}+", text)}
    start = 0
    for branch in branches:
        label, *values = cast("list[Token]", branch.children)
        name = _unquoted(_typed(text, label).strip().strip("&＆=＝:：").strip())
        written = "".join(_typed(text, value) for value in values)
        # `第2技能=50` reads as two entries. It is one, unless either half is a known name.
        if entries and label.type == "LABEL" and (start, values[0].end_pos) in words:
            last = entries[-1]
            if last.text.isdecimal() and not known(last.name) and not known(name):
                name = last.name + entries.pop().text + name
        start = label.start_pos or 0
        entry = Entry(cast("Kind", branch.data), name, _unquoted(written))
        # `弹匣1-1` takes one from 弹匣1 if the sheet has that.
        counter = re.match(r"[0-9]+(?=[-+])", values[0]) if label.type == "NAME" else None
        if counter and known(name + counter[0]):
            entry = Entry("change", name + counter[0], entry.text[counter.end() :])
        if entry.kind == "change":
            entry = Entry("change", entry.name, fold(entry.text[0]) + entry.text[1:].lstrip("=＝"))
        entries.append(entry)
    return entries


def spell_entry(entry: Entry, terms: Terms) -> str:
    """The plainest way to write an assignment or a note that is read back as the same entry."""
    name = entry.name
    text = entry.text
    if entry.kind == "note":
        plain = [f"{name}:{text}", f"{name}:{quote(text)}"]
        safest = f"{quote(name)}:{quote(text)}"
    else:
        plain = [f"{name}{text}", f"{name}={text}"]
        safest = f"{quote(name)}={text}"
    # A note before it must not run on into it.
    before = [Entry("note", "a", "b")] if entry.kind == "note" else []
    lead = "a:b " if before else ""
    return next((each for each in plain if _reads_as(lead + each, [*before, entry], terms)), safest)


def quote(text: str) -> str:
    """The text in quotation marks, inside which a name or a note may hold anything."""
    return '"' + text.replace('"', '""') + '"'


def _unquoted(text: str) -> str:
    return text[1:-1].replace('""', '"') if re.fullmatch(_QUOTED, fold(text)) else text


def _reads_as(text: str, entries: list[Entry], terms: Terms) -> bool:
    try:
        return parse_entries(text, lambda _: False, terms) == entries
    except NotationError:
        return False


def _typed(text: str, token: Token) -> str:
    return text[token.start_pos : token.end_pos]


def _tree(text: str, terms: Terms) -> ParseTree:
    parse = _parse_cached if len(text) < 40 else _parse
    try:
        return parse(fold(text), terms)
    except UnexpectedInput as error:
        at = max(0, min(error.pos_in_stream or 0, len(text.rstrip()) - 1))
        start = max(fold(text).replace("\n", " ").rfind(" ", 0, at) + 1, at - 12)
        raise NotationError("sheet_entry", text=text[start : at + 12].split()[0]) from None


def _parse(folded: str, terms: Terms) -> ParseTree:
    """Stops as soon as the line has more tokens than `MAX_ENTRIES` could."""
    parser = _lark(terms).parse_interactive(folded)
    last = None
    for count, token in enumerate(parser.iter_parse()):
        if count > 4 * MAX_ENTRIES:
            raise NotationError("too_many_entries", limit=MAX_ENTRIES)
        last = token
    return cast("ParseTree", parser.feed_eof(last))


_parse_cached = lru_cache(maxsize=256)(_parse)
"""For short lines such as `hp-1`, which tables type over and over."""


def _any_of(words: Iterable[str]) -> str:
    """A pattern for any of the words, unless it would start inside a Latin word."""
    escaped = (re.escape(word).replace("/", r"\/") for word in sorted(set(map(fold, words))))
    return rf"(?!(?<=[a-z])[a-z])(?:{'|'.join(escaped) or '(?!)'})"


@built_once
def _lark(terms: Terms) -> Lark:
    source = files("grammar").joinpath("sheet_line.lark").read_text(encoding="utf-8")
    return Lark(Template(source).substitute(_BLANKS | terms.patterns()), parser="lalr")
