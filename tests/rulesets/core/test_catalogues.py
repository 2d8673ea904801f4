import ast
import re
from importlib.resources import files
from pathlib import Path

import pytest

from bot.commands import RECORDS
from bot.rendering.renderer import placeholders
from bot.rendering.voice import Voice
from rulesets import installed_games
from rulesets.core.commands import SHARED, commands_of
from rulesets.core.language.catalogues import LANGUAGES, catalogue, read_toml
from rulesets.core.syntax.formula_slots import Tagged
from rulesets.core.syntax.slots import Choice, FlagSlot

GAMES = installed_games()
TEXTS = Voice(GAMES).catalogues
each_game = pytest.mark.parametrize("game", GAMES.values(), ids=list(GAMES))


@pytest.mark.parametrize("package", ["bot", "rulesets.core", *(g.package for g in GAMES.values())])
def test_the_languages_agree_on_keys_and_placeholders(package):
    first, *others = [
        {k: placeholders(v) for k, v in catalogue(package, language).items()}
        for language in LANGUAGES
    ]
    assert all(other == first for other in others)


@each_game
def test_english_is_english(game):
    chinese = {
        key for key, text in TEXTS[game.id, "en"].items() if re.search("[\u4e00-\u9fff]", text)
    }
    assert chinese == {"language.zh-CN", "language.zh-TW"}


def literal_uses(package):
    """Each key that the package's code names outright, with the values that it passes."""
    places = {
        "Text": 0,
        "Refusal": 0,
        "Missing": 0,
        "Mistyped": 0,
        "say": 0,
        "say_of": 1,
        "NotationError": 0,
    }
    for path in Path(str(files(package))).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            name = isinstance(node, ast.Call) and getattr(
                node.func, "id", getattr(node.func, "attr", "")
            )
            if name not in places or len(node.args) <= places[name]:
                continue
            key, given = node.args[places[name]], {keyword.arg for keyword in node.keywords}
            given |= {"who"} if name == "say_of" else set()
            for option in (key.body, key.orelse) if isinstance(key, ast.IfExp) else (key,):
                if isinstance(option, ast.Constant):
                    yield "notation." * (name == "NotationError") + option.value, given


@each_game
def test_every_key_in_the_code_has_a_text_that_it_can_fill(game):
    texts = TEXTS[game.id, "en"]
    uses = [
        use
        for package in ("grammar", "bot", "rulesets.core", game.package)
        for use in literal_uses(package)
    ]
    assert {key for key, _ in uses} - set(texts) == set()
    assert [
        key for key, given in uses if None not in given and placeholders(texts[key]) - given
    ] == []


@each_game
def test_every_declaration_has_its_texts(game):
    keys = {f"value.{key}" for key in game.sheet.STATS}
    keys |= {
        f"{section}.{known}"
        for known in game.sheet.CONDITIONS
        for section in ("condition", "effect")
    }
    keys |= {f"explain.{topic}" for topic in game.lexicon.ids("topic")}
    for command in (*SHARED, *RECORDS, *commands_of(game)):
        keys |= {f"about.{command.key}", f"example.{command.key}"}
        for field in command.fields:
            keys.add(f"option.{field.name}")
            if isinstance(field.slot, Choice):
                keys |= {f"{field.slot.section}.{known}" for known in field.slot.ids(game.lexicon)}
            elif isinstance(field.slot, FlagSlot | Tagged):
                keys.add(f"word.{field.name}")
    assert keys - set(TEXTS[game.id, "en"]) == set()


@each_game
def test_no_name_or_alias_collides(game):
    commands = (*SHARED, *RECORDS, *commands_of(game))
    names = [name for command in commands for name in command.names + command.hidden_names]
    assert len(names) == len(set(names))
    assert len({command.key for command in commands}) == len(commands)
    for section in ("value", "condition"):
        words = [
            (w, k)
            for k, all_ in read_toml(game.package, "data/aliases.toml").get(section, {}).items()
            for w in all_
        ]
        for language in LANGUAGES:
            named = catalogue(game.package, language).items()
            words += [
                (word, key.partition(".")[2])
                for key, word in named
                if key.startswith(f"{section}.")
            ]
        assert [
            word for word, meaning in words if game.lexicon.words(section).get(word) != meaning
        ] == []
