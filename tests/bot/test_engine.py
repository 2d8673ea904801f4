import asyncio
import sqlite3
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from bot.entropy import fair_dice
from bot.errors import SetupError
from bot.messages import Request, Typed
from bot.rendering.voice import Voice
from rulesets import installed_games
from rulesets.core.model.table import Person
from tests.support.tavern import Tavern


def request(channel, event, text):
    return Request(channel, Person("ann", "ann"), event, Typed(text))


def at_once(tavern, requests):
    async def run():
        return await asyncio.gather(*map(tavern.engine.handle, requests))

    return [answer.status for answer in tavern.run(run())]


def test_an_event_that_arrives_twice_at_once_counts_once(tavern):
    tavern.play(".st 金币0")
    requests = [request("table", f"e{n // 2}", ".st 金币+1") for n in range(40)]
    assert Counter(at_once(tavern, requests)) == {"ok": 20, "duplicate": 20}
    assert tavern.say("").values("ann")["金币"] == 20


def test_a_write_that_fails_does_not_fail_those_that_share_its_commit(tavern):
    statuses = at_once(
        tavern, [request(channel, event, ".set 6") for channel, event in ("ax", "bx", "cy")]
    )
    assert statuses == ["ok", "refused", "ok"]


def test_an_exception_discards_its_command_and_harms_no_other(tavern, monkeypatch, faults):
    faults()
    tavern.play(".st hp10")
    with monkeypatch.context() as patch:
        patch.setattr("rulesets.coc.wounds.add_condition", lambda *_: 1 / 0)
        said = tavern.say(".dmg 6")
    assert (said.status, said.values("ann")["hp"]) == ("refused", 10)
    assert tavern.play(".dmg 6").values("ann")["hp"] == 4


def check_rolls_answer_and_changes_say_so(tavern):
    roll, change = tavern.say(".r1d20", d20=[7], id="once"), tavern.say(".st 力量60")
    assert (roll.status, roll.total) == ("ok", 7)
    assert "没有存下来" in roll.public
    assert tavern.say(".r1d20", id="once").status == "duplicate"
    assert (change.status, change.values("ann")["str"]) == ("refused", 50)
    assert "没有保存" in change.public


def test_with_the_database_locked(tavern):
    tavern.play(".st 力量50")
    with closing(sqlite3.connect(tavern.settings.database)) as other:
        other.execute("BEGIN EXCLUSIVE")
        check_rolls_answer_and_changes_say_so(tavern)
    assert tavern.play(".st 力量60").values("ann")["str"] == 60


def test_with_the_disk_full(tavern):
    resource = pytest.importorskip("resource")
    tavern.play(".st 力量50")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    full = tavern.settings.database.with_name("taverndice.db-wal").stat().st_size
    resource.setrlimit(resource.RLIMIT_FSIZE, (full, limits[1]))
    try:
        check_rolls_answer_and_changes_say_so(tavern)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert tavern.play(".st 力量60").values("ann")["str"] == 60


def test_other_tables_play_on_while_odds_are_worked_out(tavern, monkeypatch):
    release = threading.Event()
    monkeypatch.setattr(
        "rulesets.core.commands.odds._work_out",
        lambda ctx, *_: release.wait(30) and ctx.say("none"),
    )

    async def run():
        odds = asyncio.create_task(tavern.engine.handle(request("a", "1", ".odds 1d6")))
        other = await tavern.engine.handle(request("b", "2", ".st 力量50"))
        waiting = not odds.done()
        release.set()
        return other.status, waiting, (await odds).status

    assert tavern.run(run()) == ("ok", True, "ok")


def test_only_the_last_fifty_changes_can_be_undone(tavern):
    tavern.play(*(f".st 金币{n}" for n in range(55)))
    assert tavern.play(*[".undo"] * 50).values("ann")["金币"] == 4
    assert tavern.say(".undo").status == "refused"


def test_a_table_keeps_the_defaults_that_it_began_with(tmp_path):
    for game, language in (("sotdl", "en"), ("coc", "zh-CN")):
        tavern = Tavern(tmp_path, game=game, language=language)
        assert tavern.say(".r", d20=[3]).public == "🎲 ann: 1d20 = 3"
        tavern.close()


def test_dice_have_no_modulo_bias():
    top = 2**32 - 1
    assert fair_dice(iter([top, top - 3, top - 4, 0]))(2, 6) == [6, 1]
    assert set(fair_dice()(600, 6)) == set(range(1, 7))


def test_a_voice_rewords_replies(tmp_path):
    voice = tmp_path / "voice.toml"
    voice.write_text('[zh-CN]\nroll.line = "泠酱为{heading}掷出 {result}"', encoding="utf-8-sig")
    tavern = Tavern(tmp_path, voice=voice)
    assert tavern.say(".r1d6", d6=[4]).public == "泠酱为ann掷出 1d6 = 4"
    tavern.close()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('en.roll.lime = "x"', "not a reply's key"),
        ('fr.roll.line = "x"', "not a reply's key"),
        ('en.roll.line = "{who.__class__}"', "{heading}, {result}"),
        ('en.roll.line = "{"', "brace"),
        ("en.roll.line = 1", "text"),
        ("en.roll.line =", "TOML"),
    ],
)
def test_a_faulty_voice_stops_the_start(tmp_path, text, cause):
    (tmp_path / "voice.toml").write_text(text)
    with pytest.raises(SetupError) as error:
        Voice(installed_games(), tmp_path / "voice.toml")
    assert cause in str(error.value)


def test_threads_may_share_the_dice():
    def slow_words():
        for word in range(8):
            time.sleep(0.005)
            yield word

    roll = fair_dice(slow_words())
    with ThreadPoolExecutor(4) as pool:
        rolls = list(pool.map(roll, [2] * 4, [8] * 4))
    assert sorted(rolls) == [[1, 2], [3, 4], [5, 6], [7, 8]]
