import io

import pytest
from PIL import Image

from bot.rendering.canvas import WIDTH, Canvas
from bot.rendering.pictures import draw
from rulesets.core.replies.pictures import Bar, Chart, Stop, Token, Track
from tests.support.manual_pictures import FOLDERS, SCENES, make


@pytest.fixture
def written(monkeypatch):
    """The texts of captions, names and legends, as they are drawn."""
    texts = []
    write = Canvas.write

    def spy(canvas, x, y, text, *args, **options):
        texts.append(text.strip())
        end = write(canvas, x, y, text, *args, **options)
        assert end <= WIDTH
        return end

    monkeypatch.setattr(Canvas, "write", spy)
    return texts


@pytest.mark.parametrize(("name", "language"), SCENES)
def test_the_manuals_pictures_can_be_made_again_and_are_small(tavern, name, language):
    assert len(make(tavern, name, language)) < 60_000
    assert (FOLDERS[language] / f"{name}.png").stat().st_size < 60_000


@pytest.mark.parametrize(
    ("name", "has", "lacks"),
    [
        ("odds", {"Odds · Mara", "84% to succeed", "Success", "Failure"}, set()),
        ("stats", {"60 open rolls of a d6", "Rolled", "A fair die"}, set()),
        ("track", {"Cultist is after Mara", "2 locations apart", "Barrier"}, {"Down", "Parked"}),
    ],
)
def test_a_picture_says_what_it_is_and_names_the_marks_it_has(tavern, written, name, has, lacks):
    make(tavern, name, "en")
    assert has <= set(written)
    assert not lacks & set(written)


def test_a_formula_without_a_target_has_no_success(tavern, written):
    tavern.play(".set lang en", ".odds 3d6")
    assert written == ["Odds", "3d6", "Mean 10.5", "Range 3 to 18", "Chance"]


def test_only_the_gm_gets_the_picture_of_an_npcs_odds(tavern, written):
    tavern.play("gm> .gm", "gm> .npc 邪教徒 侦查67")
    said = tavern.play("gm> .odds ra 侦查 @邪教徒")
    assert [message["to"] for message in said.messages if message["files"]] == ["gm"]
    assert "成功率 67%" in written


def test_the_caption_leaves_out_a_runner_who_is_out_of_sight(tavern, written):
    make(tavern, "track", "en")
    tavern.play("gm> .chase set location 20 @Cultist")
    written.clear()
    tavern.play(".chase")
    assert "Mara" in written
    assert not [text for text in written if "Cultist" in text or "apart" in text]


def test_pictures_without_words_or_with_too_many_are_drawn(written):
    long = "很长的名字🎲" * 200
    crowd = [Stop(str(n), [Token(n, n % 2, long, long, is_current=True)]) for n in range(70)]
    for picture in (Chart([Bar("1", 1.0)], 0.5), Track([Stop("0", [])]), Track(crowd, long, long)):
        assert Image.open(io.BytesIO(draw(picture))).height < 4_200
