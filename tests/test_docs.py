"""The manual is true: its examples run, its exchanges happened, and its links lead somewhere.

A page's examples run on the stage of `tests.support.stage`, in the game and language of the last
`<!-- examples: GAME LANGUAGE -->` above them. `<!-- examples: refused -->` on a line turns its
examples round. Code with a placeholder, such as `.dmg <n>`, or a bare name is no example.
"""

import re
from pathlib import Path

import pytest

from bot.reference import reference
from tests.support.stage import try_example

ROOT = Path(__file__).parent.parent
CHINESE = ROOT / "docs" / "zh-CN"
REFERENCES = {"en": ROOT / "docs" / "commands.md", "zh-CN": CHINESE / "commands.md"}
FOR_PROGRAMMERS = {"adding-a-game.md", "architecture.md", "json-lines.md", "performance.md"}
PAGES = sorted({*ROOT.glob("README*.md"), *ROOT.glob("docs/**/*.md")} - {*REFERENCES.values()})
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def read(path):
    return path.read_text(encoding="utf-8")


@pytest.mark.parametrize("language", REFERENCES)
def test_the_command_reference_is_fresh(language):
    assert read(REFERENCES[language]) == reference(language), "run `make docs`"


def test_every_page_for_players_and_hosts_is_also_in_chinese():
    english = {page.name for page in ROOT.glob("docs/*.md")} - FOR_PROGRAMMERS
    assert english <= {page.name for page in CHINESE.glob("*.md")}


@each_page
def test_examples_run(tavern, page):
    game, failures = "coc", []
    language = "zh-CN" if "zh-CN" in page.parent.name + page.name else "en"
    for line in re.sub(r"(?s)```.*?```", "", read(page)).splitlines():
        if setting := re.search(r"<!-- examples: (\w+) ([\w-]+) -->", line):
            game, language = setting.groups()
        expected = "refused" if "<!-- examples: refused -->" in line else "ok"
        for example in re.findall(r"`(\.(?:[a-z]+(?![a-z/.])|[一-鿿]+ )[^`…]+)`", line):
            if re.search(r"<[a-z一-鿿]", example) or example.startswith(".venv"):
                continue
            _, said = try_example(tavern, game, language, example.replace(r"\|", "|"))
            if said.status != expected:
                failures.append((example, said.public))
    assert failures == []


@each_page
def test_exchanges_are_parts_of_the_evenings(page):
    evenings = [re.sub(" ## .*", "", read(path)) for path in ROOT.glob("tests/evenings/*.txt")]
    for block in re.findall(r"(?s)```exchange\n(.*?)```", read(page)):
        for part in block.split("…\n"):
            assert any(part in evening for evening in evenings), part


@each_page
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https:|#)([^)#]+)", read(page))
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize("name", ["taverndice_duel/__init__.py", "taverndice_duel/locales/en.toml"])
def test_the_page_on_adding_a_game_shows_the_tested_one(name):
    assert read(ROOT / "examples/duel" / name) in read(ROOT / "docs/adding-a-game.md")
