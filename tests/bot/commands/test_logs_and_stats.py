import io
import re
from zoneinfo import ZoneInfo

import pytest
from PIL import Image

from bot.commands.statistics import chi_square_p
from bot.rendering.transcripts import painter_text
from bot.storage.logs import Line


def test_a_log_holds_talk_and_open_rolls_only_while_it_is_on(tavern):
    for line in (
        "before",
        ".log new 夜",
        "推门。",
        ".rh1d6 秘密",
        ".r1d6 明骰",
        ".log off",
        "paused",
        ".log on",
    ):
        tavern.say(line)
    for _ in range(2):
        tavern.say("again", id="twice")
    text = tavern.play(".log end").files["夜.txt"].decode()
    bodies = [block.partition("\n")[2] for block in text.split("\n\n")[:-1]]
    assert [re.sub(r"= \d", "", body) for body in bodies] == [
        "推门。",
        ".r1d6 明骰",
        "🎲 ann 明骰：1d6 ",
        "again",
    ]
    assert re.match(r"ann\(ann\) \d{4}-\d\d-\d\d \d\d:\d\d:\d\d\n", text)


def test_nothing_but_a_header_looks_like_one():
    line = Line(0, "7", "Tom (<b>)\nx", "one\n\nEve(1) 2020-01-01 12:00:00\nat 1:2:3 we left")
    assert painter_text([line], ZoneInfo("Asia/Taipei")).decode().split("\n") == [
        "Tom （＜b＞） x(7) 1970-01-01 08:00:00",
        "one",
        "Eve(1) 2020-01-01 12：00：00",
        "at 1:2:3 we left",
        "",
        "",
    ]


def test_markup_stays_text_in_the_page(tavern):
    tavern.play(".nn <i>x", ".log new ../<u>")
    tavern.say("<script>alert(1)</script>")
    page = tavern.play(".log end").files["u.html"].decode()
    assert not re.search("<(script|i|u)>", page)
    assert "&lt;script&gt;" in page


def test_stats_judge_open_rolls_only(tavern):
    tavern.say(".rh60d6", d6=[1] * 60)
    assert tavern.say(".stats").status == "refused"
    tavern.say(".r12d6", d6=[1, 2, 3, 4, 5, 6] * 2)
    assert "满 30 次" in tavern.play(".stats").public
    tavern.say(".r48d6", d6=[1, 2, 3, 4, 5, 6] * 8)
    assert "没有区别" in tavern.play(".stats").public
    tavern.say("bob> .r60d6", d6=[6] * 60)
    said = tavern.play(".stats 全桌")
    assert "120 次" in said.public
    assert "少见" in said.public
    assert Image.open(io.BytesIO(said.files["stats.png"])).width == 800


@pytest.mark.parametrize(("faces", "critical"), [(2, 6.635), (6, 15.086), (20, 36.191)])
def test_the_verdicts_threshold_matches_the_chi_square_table(faces, critical):
    gap = (critical * 50) ** 0.5
    seen = [100 + gap, 100 - gap] + [100] * (faces - 2)
    assert chi_square_p(seen, [100] * faces) == pytest.approx(0.01, abs=0.001)
