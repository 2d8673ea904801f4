import re
from datetime import UTC
from html import unescape

import pytest

from bot.rendering.log_kinds import Clues, entries, passages
from bot.rendering.transcripts import page as page_of
from bot.storage.logs import Line


def shown(tavern):
    """Each line's text on the page, with its kinds."""
    page = tavern.play(".log get").files["a.html"].decode()
    found = re.findall(r'<div class="\w+ ?(.*?)">.*?</time>(.*?)</div>', page, re.DOTALL)
    return [(unescape(re.sub("<.*?>", "", text)), kind) for kind, text in found]


def test_each_line_has_the_kinds_that_hide_it(tavern):
    tavern.play("cat> .ob", ".log new a")
    for line in ("推门。", "。。。好吧", "（等我一下", ".r1d1", "cat> 好看", "cat> .r1d1"):
        tavern.say(line)
    assert [kind for _, kind in shown(tavern)] == [
        *["", "", "aside", "command", "command"],
        *["spectator", "spectator command", "spectator command"],
    ]


def test_talk_before_a_hidden_command_or_around_an_open_one_stays_talk(tavern):
    tavern.play(".log new a")
    for line in ("推门。", ".rh1d1", "我看看\n.r1d1\n然后走开"):
        tavern.say(line)
    talk = "".join(text for text, kind in shown(tavern) if not kind)
    assert all(words in talk for words in ("推门。", "我看看", "然后走开"))


def test_spectators_are_known_after_a_change_of_language(tavern):
    tavern.play("cat> .ob", ".log new a")
    tavern.say("cat> 好看")
    tavern.play(".set lang en")
    assert shown(tavern)[0] == ("好看", "spectator")


@pytest.mark.parametrize(
    ("text", "is_answered", "expected"),
    [
        ("。ra侦查", False, ["command"]),
        ("!r", False, ["command"]),
        ("/roll 1d6", True, ["command"]),
        (".侦查", True, ["command"]),
        ("。好吧", False, []),
        ("...ok", True, []),
        ("[附件：map.png]", False, []),
    ],
)
def test_an_imported_line_is_judged_by_its_shape(text, is_answered, expected):
    lines = [Line(0, "1", "ann", text), Line(0 if is_answered else 9, "", "bot", "4")]
    found = entries(lines, Clues(set(), "!", "{name}"))
    assert [kinds for _, kinds in found] == [expected, ["command"]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("推门（轻轻地）", [("推门（轻轻地）", False)]),
        ("（好耶\n推门", [("（好耶", True), ("推门", False)]),
        ("推门\n (brb,\ntea)\n进去", [("推门", False), (" (brb,\ntea)", True), ("进去", False)]),
    ],
)
def test_only_the_bracketed_rows_are_out_of_character(text, expected):
    assert passages(text) == expected


def test_a_page_can_be_made_of_lines_alone():
    assert "場外話" in page_of("a", [Line(0, "1", "ann", "hi")], UTC, "zh-TW").decode()


def test_the_page_has_three_switches_and_needs_nothing_else(tavern):
    page = tavern.play(".log new a", ".log end").files["a.html"].decode()
    assert re.findall(r'id="(\w+)" checked', page) == ["command", "aside", "spectator"]
    assert not re.search(r"<script|<link|src=|url\(", page)
