"""What must hold whatever people type."""

import itertools
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulesets import installed_games
from tests.support.runs import commands_of, speakers
from tests.support.stage import stage

each_game = pytest.mark.parametrize("game", installed_games())
channels = itertools.count()
PIECES = [*"d02+-*/()#@!=:&\\`１²\n\x00          ", "1d20", "-1", "999999", "@all", "@Ming", "1.5"]
PIECES += [
    "Goblin",
    "Cultist",
    "力量",
    "hp",
    "增益",
    "取高",
    "dc",
    "3轮",
    "1/1d6",
    "b",
    "p2",
    "1e9",
]
PIECES += ["困难", "中毒", "sword", "**", "{x}", "<@1>"]


@each_game
@settings(max_examples=500)
@given(data=st.data())
def test_any_text_gets_a_result_a_refusal_or_silence(tavern, game, data):
    if tavern.channel == "table":
        tavern.channel = "fuzzed"
        tavern.play(*stage(game, "en"))
    names = [
        n.rstrip("$")
        for c in tavern.engine.commands[game].all
        for n in c.names
        if c.id.split()[0] not in ("table", "bot", "gm")
    ]
    tail = data.draw(
        st.text(max_size=12) | st.lists(st.sampled_from(PIECES), max_size=6).map("".join)
    )
    said = tavern.say(
        f"gm> .{data.draw(st.sampled_from(names))}{data.draw(st.sampled_from(['', ' ']))}{tail}",
        state=False,
    )
    assert said.status in ("ok", "refused", "ignored")
    assert bool(said.messages) == (said.status != "ignored")
    assert all(0 < len(message["text"]) <= 2000 for message in said.messages)


@each_game
@settings(max_examples=25)
@given(data=st.data())
def test_undos_restore_the_table_and_a_refusal_changes_nothing(tavern, game, data):
    tavern.channel = f"run{next(channels)}"
    tavern.play(*stage(game, "en"))
    states = [tavern.documents()]
    for speaker, line in data.draw(
        st.lists(st.tuples(speakers, commands_of(game)), min_size=10, max_size=30)
    ):
        said, now = tavern.say(f"{speaker}> {line}", state=False), tavern.documents()
        if now != states[-1]:
            assert said.status == "ok"
            states.append(now)
    while len(states) > 1:
        undone = states.pop()
        # Harm that was left waiting is a step of its own, though it changed no sheet.
        while tavern.documents() == undone:
            tavern.play("gm> .undo")
        assert tavern.documents() == states[-1]


@each_game
@settings(max_examples=25)
@given(data=st.data())
def test_an_npcs_numbers_never_reach_the_players(tavern, game, data):
    tavern.channel = f"run{next(channels)}"
    npc = "Cultist" if game == "coc" else "Goblin"
    secret = {"sotdl": "health7717", "btr": "health_max7717 health7717"}.get(
        game, "hpmax7717 hp7717"
    )
    tavern.play(*stage(game, "en"), "gm> .log new", f"gm> .st {secret} @{npc}")
    lines = data.draw(st.lists(st.tuples(speakers, commands_of(game)), min_size=10, max_size=25))
    for speaker, line in [*lines, ("bob", ".init"), ("bob", ".history 50"), ("bob", ".log end")]:
        said = tavern.say(f"{speaker}> {line}", state=False)
        assert not re.search(r"\b7[67]\d\d\b", said.public + said.to("bob")), line
