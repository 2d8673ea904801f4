"""SinaNya's YAML decks."""

import yaml

from grammar.budget import Budget
from grammar.errors import MAX_DEPTH
from rulesets.core.content.decks import read_deck
from rulesets.core.model.shelf import MAX_SHELF_MEBIBYTES, Deck
from rulesets.core.replies.text import Refusal

_A_YAML_EVENT = 4
"""Steps of work."""
_YAML_HEADER = {"name", "author", "version", "command", "desc", "license"}
_YAML_NOT_CARDS = {"info", "include", "includes", "update_urls"}


def read_yaml_deck(text: str, budget: Budget) -> Deck:
    """The deck in a YAML file. Refuses one that is malformed or too large."""
    return _sinanya_deck(_parse_yaml(text, budget), budget)


def _parse_yaml(text: str, budget: Budget) -> object:
    """The base loader makes only text, lists and maps, so the cards `no` and `1:30` stay text."""
    try:
        _check_yaml_size(text, budget)
        return yaml.load(text, yaml.CBaseLoader)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        raise Refusal("deck.yaml", row=mark.line + 1 if mark else 1) from None
    except yaml.reader.ReaderError as error:
        raise Refusal("deck.yaml", row=text.encode().count(b"\n", 0, error.position) + 1) from None


def _check_yaml_size(text: str, budget: Budget) -> None:
    """Refuses deep nesting, and aliases that repeat more than a table holds, without building."""
    size = 0
    anchored: dict[str | None, int] = {}
    unclosed: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, yaml.CBaseLoader):
        budget.spend(_A_YAML_EVENT, "deck")
        match event:
            case yaml.ScalarEvent():
                anchored[event.anchor] = len(event.value) + 3
                size += anchored[event.anchor]
            case yaml.AliasEvent():
                size += anchored.get(event.anchor, 0)
            case yaml.CollectionStartEvent():
                unclosed.append((event.anchor, size))
                size += 2
            case yaml.CollectionEndEvent():
                anchor, size_before = unclosed.pop()
                anchored[anchor] = size - size_before
        if len(unclosed) > MAX_DEPTH:
            raise Refusal("deck.shape")
        if size > MAX_SHELF_MEBIBYTES << 20:
            raise Refusal("deck.no_room", limit=MAX_SHELF_MEBIBYTES)


def _sinanya_deck(document: object, budget: Budget) -> Deck:
    """`command` draws `default`, and opens the lists in `includes`. Without `default` all are open.

    A file with no header at all is a Dice! deck written as YAML, and keeps Dice!'s signs.
    """
    if not isinstance(document, dict):
        raise Refusal("deck.shape")
    header = {key: value for key, value in document.items() if isinstance(value, str)}
    deck = read_deck(
        {
            name: cards or []
            for name, cards in document.items()
            if name not in _YAML_NOT_CARDS and not _is_header(name, cards)
        },
        budget,
    )
    deck.puts_back = not _YAML_HEADER.isdisjoint(header)
    command = (header.get("command") or header.get("name", "")).strip()
    if command and "default" in deck.lists:
        included = read_deck({"includes": document.get("includes", [])}, budget).lists["includes"]
        parts = {f"{command} {part}": part for part in included if part != "default"}
        deck.aliases = {command: "default"} | parts
        deck.lists["_export"] = list(deck.aliases)
    if title := header.get("name") or command:
        deck.lists["_title"] = [title]
    return deck


def _is_header(name: str, content: object) -> bool:
    """Whether a key's value is a line about the file, and neither cards nor an empty list."""
    if not isinstance(content, str) or name == "default":
        return False
    return bool(content) or name in _YAML_HEADER
