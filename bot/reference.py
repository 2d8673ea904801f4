"""Writes the command reference from the declarations: `python -m bot.reference FILE [LANGUAGE]`."""

import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple, cast

from bot.commands import RECORDS
from bot.discord.slash_entries import options_of
from bot.discord.slash_layout import path_in_game
from bot.rendering.voice import Voice
from rulesets import installed_games
from rulesets.core.commands import SHARED, commands_of
from rulesets.core.language.catalogues import LANGUAGES, Language, catalogue
from rulesets.core.language.command_words import CORE, chinese_path
from rulesets.core.syntax.command import Access, Command


class _Page(NamedTuple):
    """The words of the page itself."""

    introduction: str
    every_game: str
    columns: str
    full_stop: str
    access: Mapping[Access, str]


_ENGLISH = """# Commands

Generated from the declarations by `make docs`.

A dot command takes its arguments in any order, with free text last and `@who` at the end. A slash
command takes the same ones as options; those in brackets are optional. *Host* means a GM, or anyone
while the table has none. Keywords work in Simplified Chinese, Traditional Chinese and English, and
`.help COMMAND` lists them. Discord set to Chinese shows the slash forms under Chinese names, such
as `/coc 检定`. Give a person either as `member`, from Discord's list, or as `person`, by name.
"""
_CHINESE = """# 指令一览

本页由 `make docs` 根据指令的声明生成。

点号指令的参数不分先后，理由和 `@角色` 写在最后。斜杠指令把同样的参数做成选项，方括号里的可以不填。
“仅限主持”指 GM；本桌还没有 GM 时谁都能用。关键词可以写简体、繁体或英文，`.help 指令名` 会列出来。
Discord 的界面是中文时，斜杠指令显示中文名，如 `/coc 检定`。指定一个人，可以用 `member` 从名单里选，
也可以在 `person` 里写名字。
"""
_PAGES: dict[Language, _Page] = {
    "en": _Page(
        _ENGLISH,
        "Every game",
        "| Dot form | In Chinese | Slash form | Does | Example |",
        ".",
        {Access.HOST: " *Host only.*", Access.GM: " *GM only.*"},
    ),
    "zh-CN": _Page(
        _CHINESE,
        "各规则通用",
        "| 点号指令 | 中文名 | 斜杠指令 | 作用 | 例 |",
        "。",
        {Access.HOST: "（仅限主持）", Access.GM: "（仅限 GM）"},
    ),
}


def reference(language: Language = "en") -> str:
    """The Markdown page of the shared commands and those of every installed game."""
    page = _PAGES[language]
    games = installed_games()
    shared = catalogue("rulesets.core", language) | catalogue("bot", language)
    paths = {command: command.id for command in (*SHARED, *RECORDS)}
    lines = [page.introduction, *_section(page, page.every_game, paths, shared, CORE)]
    voice = Voice(games)
    for game in games.values():
        texts = voice.catalogues[game.id, language]
        paths = {command: path_in_game(game, command) for command in commands_of(game)}
        lines += _section(page, texts[f"game.{game.id}"], paths, texts, game.package)
    return "\n".join(lines)


def _section(
    page: _Page, title: str, paths: Mapping[Command, str], texts: Mapping[str, str], package: str
) -> Iterator[str]:
    yield f"## {title}\n\n{page.columns}"
    yield "|---|---|---|---|---|"
    for command, path in paths.items():
        names = dict.fromkeys(n.removesuffix("$") for n in command.names + command.hidden_names)
        options = [each.name if each.required else f"[{each.name}]" for each in options_of(command)]
        dot = " ".join(f"`.{name}`" for name in names)
        scripts = dict.fromkeys(
            " ".join(chinese_path(package, command.id, each)) for each in LANGUAGES
        )
        chinese = " ".join(f"`.{name}`" for name in scripts if name)
        slash = f"`/{path}` {' '.join(options)}".rstrip()
        about = f"{texts[f'about.{command.key}']}{page.full_stop}"
        about += page.access.get(command.access, "")
        yield f"| {dot} | {chinese} | {slash} | {about} | {texts[f'example.{command.key}']} |"
    yield ""


if __name__ == "__main__":
    _, file, *chosen = sys.argv
    Path(file).write_text(
        reference(*cast("list[Language]", chosen)), encoding="utf-8", newline="\n"
    )
