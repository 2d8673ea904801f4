"""What the core promises of every game: effects, refusals and secrets."""

import itertools
import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulesets import installed_games
from tests.support.runs import commands_of
from tests.support.stage import stage

each_game = pytest.mark.parametrize("game", installed_games())
channels = itertools.count()
NPC = {"sotdl": "Goblin", "btr": "Goblin", "coc": "Cultist", "dnd5e": "Goblin"}


def seat(tavern, game, *lines):
    """A fresh table, at which ann has a character too. Returns its channel."""
    tavern.channel = f"table {next(channels)}"
    sheet = stage(game, "en")[4].partition("-")[2]
    tavern.play(*stage(game, "en"), f"ann> .st Ann-{sheet}", *lines)
    return tavern.channel


def script(seed):
    """Low, high or mixed faces for every die that the rules use."""
    chance = random.Random(seed)
    face = {0: lambda sides: 1, 1: lambda sides: sides}.get(seed, lambda n: chance.randint(1, n))
    return {f"d{n}": [face(n) for _ in range(30)] for n in (2, 3, 4, 5, 6, 7, 8, 9, 10, 20, 100)}


BLOWS = {
    "sotdl": [".atk Ming strength damage {n} +30", ".fall 10 onto Ming"],
    "btr": [
        ".effect {n} spell at Ming",
        ".effect {n} spell at Ming fire",
        ".effect {n} spell might at Ming halved reduction3 fire damage",
        ".effect {n} spell at Ming indirect fire",
        ".effect {n} spell at Ming 2nd fire",
    ],
    "coc": [".hit Ming {n}", ".hit Ming {n} spot hidden", ".rav spot hidden swim damage {n} @Ming"],
    "dnd5e": [".atk Ming str damage {n} +30", ".atk Ming str damage 1d6+{n} +30 ranged"],
}
FRAILTIES = {
    "dnd5e": [
        "gm> .dmg 30 @Ming",
        "bob> .aff concentrating",
        "bob> .buff hp:5",
        "bob> .aff petrified",
    ],
    "sotdl": ["gm> .dmg 29 @Ming", "bob> .act concentrate", "bob> .aff poisoned"],
    "btr": ["bob> .st fire resistance 5", "bob> .st shield 9", "bob> .dmg 90"],
    "coc": ["bob> .st armor2", "bob> .dmg 6", "bob> .dmg 1"],
}


@each_game
@settings(max_examples=6)
@given(data=st.data(), amount=st.integers(1, 40))
def test_an_effect_is_the_same_at_once_tapped_typed_or_approved_later(tavern, game, data, amount):
    before = data.draw(st.lists(st.sampled_from(FRAILTIES[game]), unique=True))
    blow = data.draw(st.sampled_from(BLOWS[game])).format(n=amount)
    dice = {"d100": [10, 90], "d20": [9] * 3, "d6": [3] * 9}

    def outcome(finish):
        seat(tavern, game, *before)
        said = finish(tavern.say(blow, **dice))
        assert said.status == "ok", said.public
        return said.state["sheets"]["Ming"]

    def typed(said):
        return tavern.say("gm> " + re.findall(r"\.(?:dmg|approve) .*", said.public)[-1], **dice)

    def later(said):
        tavern.play("gm> .r1d6", "ann> .st gold3")
        tavern.stop()
        tavern.start()
        return tavern.say("bob> .approve 1", **dice)

    tapped = outcome(lambda said: tavern.press("gm", said.button("Ming"), **dice))
    assert outcome(typed) == tapped
    assert tavern.say("gm> .approve 1").status == "refused"
    assert outcome(later) == tapped
    seat(tavern, game, *before, "gm> .gm add ann")
    assert tavern.say(blow, **dice).state["sheets"]["Ming"] == tapped


@each_game
@settings(max_examples=8)
@given(data=st.data())
def test_whether_a_command_is_refused_never_depends_on_its_dice(tavern, game, data):
    seat(tavern, game, "gm> .npc Blank", "cat> .nn Empty")
    speakers = st.sampled_from(["gm", "gm", "bob", "cat"])
    for speaker, line in data.draw(
        st.lists(st.tuples(speakers, commands_of(game)), min_size=15, max_size=30)
    ):
        statuses = {tavern.rehearse(f"{speaker}> {line}", **script(seed)) for seed in range(4)}
        assert len(statuses) == 1, line
        tavern.say(f"{speaker}> {line}", state=False)


def plant(tavern, game, marker, hidden):
    """A table whose NPC has the marker in every value, and whose GM has rolled in secret."""
    stats = installed_games()[game].sheet.STATS
    # A chase shows positions, which follow from MOV. Damage and Insanity would be visible states.
    keys = [key for key in stats if key not in ("mov", "damage", "insanity", "age")]
    # So would exhaustion and failed death saves. A modifier cannot be set.
    keys = [key for key in keys if not key.endswith(("exhaustion", "_failures", "_mod"))]
    values = " ".join(f"{key}={marker}" for key in [*keys, "secret", "fire resistance"])
    channel = seat(tavern, game, "gm> .log new", f"gm> .st {values} @{NPC[game]}")
    check = {"sotdl": "rch will", "btr": "rch reflex 15", "coc": "rah spot hidden"}.get(
        game, "rch wis"
    )
    tavern.play("ann> .weapon sword 1d6" if game in ("sotdl", "dnd5e") else "ann> .st &knife=1d6")
    assert tavern.say("gm> .combat start @Ann @Ming", **script(2)).status == "ok"
    assert tavern.say("gm> .rh1d9999 @Ann", d9999=[marker]).status == "ok"
    assert tavern.say(f"gm> .{check} @Ann", d20=[hidden], d100=[5 * hidden]).status == "ok"
    return channel


@each_game
@settings(max_examples=8)
@given(data=st.data())
def test_no_run_of_players_commands_and_taps_tells_two_secrets_apart(tavern, game, data):
    tables = [plant(tavern, game, 7717, hidden=1), plant(tavern, game, 8828, hidden=19)]
    buttons = [[], []]
    moves = commands_of(game) | st.integers(0, 5)
    run = data.draw(st.lists(moves, min_size=15, max_size=30))
    for seed, move in enumerate([*run, ".init", ".history 50", ".stats table", ".log end"], 2):
        seen = []
        for channel, shown in zip(tables, buttons, strict=True):
            tavern.channel = channel
            if isinstance(move, str):
                said = tavern.say(move, state=False, **script(seed))
            else:
                said = tavern.press("ann", (shown[move:] or ["none"])[0], **script(seed))
            shown[:0] = said.buttons.values()
            text = "\n".join([said.public, said.to("ann"), *said.buttons])
            seen.append((said.status, re.sub(r"\d\d:\d\d(:\d\d)?", "", text)))
        assert seen[0] == seen[1], move
        assert not re.search(r"\b7[67]\d\d\b", seen[0][1]), move
