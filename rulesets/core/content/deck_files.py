"""Deck files: the JSON of Dice! and OlivaDice, SealDice's TOML and SinaNya's YAML."""

import json
import re
import tomllib
from pathlib import PurePath
from typing import Any

import msgspec

from grammar.budget import Budget
from rulesets.core.content.decks import read_deck
from rulesets.core.context import Upload
from rulesets.core.model.shelf import Deck, label
from rulesets.core.replies.text import Refusal
from rulesets.core.syntax.uploads import text_of

MAX_DECK_MEBIBYTES = 5

_A_TOML_ITEM = 3
_A_TOML_TABLE = 10
"""Steps of work."""

_ZIP = b"PK\x03\x04"
_TOML_TABLE = re.compile(rb"^(?:\xef\xbb\xbf)?\[(?:meta|decks)\]", re.MULTILINE)
_TOML_DEEP_KEY = re.compile(
    r"""(?:^|[\[{,])(?:[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.){30}""",
    re.MULTILINE | re.ASCII,
)
"""tomllib's work grows with the square of a key's parts."""


class _SealList(msgspec.Struct):
    """A list with settings, which has a TOML table of its own."""

    options: list[Any] = []
    aliases: list[str] = []
    export: bool = True
    visible: bool = True


def read_deck_file(upload: Upload, budget: Budget | None = None) -> Deck:
    """The deck in a file. Its name tells the format or, failing that, its content does."""
    if upload.data.startswith(_ZIP):
        raise Refusal("deck.archive")
    budget = budget or Budget()
    budget.spend(_price_of_scanning(upload.data), "deck")
    suffixes = PurePath(upload.name.lower()).suffixes
    if ".toml" in suffixes or _TOML_TABLE.search(upload.data):
        return _sealdice_deck(_parse_toml(upload.data, budget), budget)
    text = text_of(upload)
    if ".json" in suffixes or text.lstrip().startswith(("{", "[", "/")):
        return read_deck(_parse_json(text), budget)
    from rulesets.core.content.yaml_decks import read_yaml_deck  # Its parser costs 1 MB.

    return read_yaml_deck(text, budget)


def _price_of_scanning(data: bytes) -> int:
    return len(data) // 50 + data.count(b",") // 8 + data.count(b"[") // 2


def _parse_json(text: str) -> object:
    """Decks break JSON in two ways that no one parser takes: raw line breaks, and comments."""
    try:
        return json.loads(text, strict=False, parse_float=str, parse_int=str)
    except json.JSONDecodeError as error:
        return _parse_json5(text, error)
    except RecursionError:
        raise Refusal("deck.shape") from None


def _parse_json5(text: str, strict_error: json.JSONDecodeError) -> object:
    import pyjson5  # Here, since few decks need it and it costs 1 MB.

    try:
        return pyjson5.decode(text)
    except pyjson5.Json5DecoderException as error:
        near = re.search(r"near (\d+)", str(error.message))
        position = int(near[1]) - 1 if near else 0
        # The parser that read further is the one that found the real mistake.
        if position <= strict_error.pos:
            raise Refusal("deck.json", row=strict_error.lineno, cause=strict_error.msg) from None
        row = text.count("\n", 0, position) + 1
        raise Refusal("deck.json", row=row, cause=text[position : position + 1]) from None


def _parse_toml(data: bytes, budget: Budget) -> dict[str, Any]:
    try:
        text = data.decode("utf-8-sig")
        if _TOML_DEEP_KEY.search(text):
            raise Refusal("deck.shape")
        items = max(text.count(","), text.count("\n")) + text.count("\\") + text.count(".") // 3
        tables = text.count("=") + text.count("\n[")
        budget.spend(len(text) // 12 + _A_TOML_ITEM * items + _A_TOML_TABLE * tables, "deck")
        return tomllib.loads(text, parse_float=str)
    except UnicodeDecodeError:
        raise Refusal("deck.not_utf8") from None
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"at line (\d+)", str(error))
        row = int(line[1]) if line else len(text.splitlines())
        raise Refusal("deck.toml", row=row) from None
    except (ValueError, RecursionError):
        raise Refusal("deck.shape") from None


def _sealdice_deck(document: dict[str, Any], budget: Budget) -> Deck:
    """`[decks]` holds plain lists, and each other table but `[meta]` is a list with settings."""
    meta = document.pop("meta", {})
    plain = document.pop("decks", {})
    if not isinstance(meta, dict) or not isinstance(plain, dict):
        raise Refusal("deck.shape")
    contents = plain | {name: each for name, each in document.items() if not isinstance(each, str)}
    lists: dict[str, _SealList] = {}
    for name, content in contents.items():
        cards = content if isinstance(content, list) else [content]
        try:
            table = content if isinstance(content, dict) else {"options": cards}
            lists[name.strip()] = msgspec.convert(table, _SealList)
        except msgspec.ValidationError:
            raise Refusal("deck.list", name=label(name, contents)) from None
    deck = read_deck({name: each.options for name, each in lists.items()}, budget)
    deck.aliases = {
        alias.strip(): name
        for name, each in lists.items()
        for alias in each.aliases
        if each.export and alias.strip() not in lists
    }
    deck.lists["_export"] = [*(name for name, each in lists.items() if each.export), *deck.aliases]
    deck.lists["_keys"] = [name for name, each in lists.items() if each.visible]
    if isinstance(title := meta.get("title"), str):
        deck.lists["_title"] = [title]
    return deck
