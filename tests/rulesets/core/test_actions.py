"""Properties of actions and traits."""

import random
import re

import pytest

from rulesets.core.language.catalogues import LANGUAGES
from rulesets.core.model.stored import to_json
from tests.support.stage import names, stage

ACTIONS = {
    "sotdl": ["attack {sword} 1 boon", "attack +4 ranged", "attack will vs agility", "rank 0"],
    "btr": ["damage 1d6+0.5*fec physical fire", "cost stamina 5 power 1", "gain power 2"],
    "coc": ["attack hard brawl b", "attack handgun 45", "cost mp 1d4 san 1"],
    "dnd5e": ["attack {sword} adv", "attack +4 ranged", "level 1", "concentration 10 minutes"],
}
SAVES = {"sotdl": "save agility 1 bane", "btr": "save reflex dc10+CL", "coc": "save hard con"}
SAVES["dnd5e"] = "save dex dc8+proficiency+int_mod"
EVERY_ACTION = [
    *("damage 2d6 fire", "heal 1d6+1", "condition marked 1d3 rounds", "uses 2/short rest"),
    *('note "left; to the GM"', "cost {gold} 1", "gain {gold} 1d3"),
]
TRAITS = {
    "sotdl": ["weapon attack 1 boon", "will 1 bane", "will roll +1", "defense +2", "immune prone"],
    "btr": ["reflex amplified", "attack +1d4", "defense -2", "health +10"],
    "coc": ["spot hidden 1 bonus die", "attacked p", "str +10", "checks 2 penalty dice"],
    "dnd5e": ["saves +1d4", "stealth dis", "ac +2", "attacked adv", "resistant all nonmagical"],
}
EVERY_TRAIT = ["damage +1d6", "damage -1", "resistant fire acid", "each round heal 2", "note old"]


def own_sheet(tavern):
    ctx = tavern.run(tavern.engine.look(tavern.channel))
    return ctx.state.sheet_of("gm")


def meaning_of(sheet):
    """Its actions and traits, with the types of damage that these tests use in one language."""
    stored = to_json([sheet.actions, sheet.own_traits]).decode()
    return (
        re.sub("[强強]酸", "acid", stored).replace("火焰", "fire").replace("非魔法", "nonmagical")
    )


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("game", ACTIONS)
def test_what_is_printed_can_be_typed_back(tavern, game, language):
    tavern.play(*stage(game, language))
    chance = random.Random(0)
    for name in ("火球", "Sneak Attack:", "Old Rage", *(f"n{n}" for n in range(12))):
        clauses = chance.sample([*ACTIONS[game], *EVERY_ACTION], 3)
        clauses += chance.choice([[], [SAVES[game], "damage 3", "half"]])
        traits = chance.sample([*TRAITS[game], *EVERY_TRAIT], 3)
        for command, parts in (("action", clauses), ("trait", traits)):
            tavern.play(f"gm> .{command} {name} {'; '.join(parts)}".format_map(names(language)))
    before = own_sheet(tavern)
    printed = re.findall(r"(?m)^\.(?:action|trait) .*", tavern.play("gm> .st show").public)
    assert len(printed) == 30
    for line in printed:
        command, name = re.match(r"(\S+) ([A-Z][^:]+|\S+)", line).groups()
        tavern.play(f"gm> {command} del {name}")
    assert own_sheet(tavern).actions == {}
    tavern.play(*(f"gm> {line}" for line in printed))
    assert meaning_of(own_sheet(tavern)) == meaning_of(before)


EQUIVALENTS = [
    ("sotdl", "attack {sword} 1 boon; damage 1d6", [".atk {goblin} {sword} 1 boon damage 1d6"]),
    ("sotdl", "attack {sword} unbalancing", [".atk {goblin} {sword} unbalancing"]),
    ("sotdl", "damage 2d6; condition prone", [".dmg 2d6 @{goblin}", ".aff prone {me} @{goblin}"]),
    (
        "btr",
        "cost stamina 30; damage 2d6+fec physical fire",
        [".use stamina 30", ".effect 2d6+fec physical at {goblin} fire"],
    ),
    ("btr", "heal 1d6 might", [".effect 1d6 might healing at {goblin}"]),
    ("coc", "attack brawl no defence; damage 1d3+db", [".hit {cultist} 1d3+db brawl"]),
    ("dnd5e", "attack {sword} adv; damage 1d6", [".atk {goblin} {sword} adv damage 1d6"]),
]


@pytest.mark.parametrize(("game", "clauses", "commands"), EQUIVALENTS)
def test_an_action_leaves_the_state_that_its_separate_commands_do(tavern, game, clauses, commands):
    named = names("en")
    target = named["cultist" if game == "coc" else "goblin"]
    tavern.play(*stage(game, "en"), f"gm> .dmg 4 @{target}")
    tavern.play(f"gm> .action move {clauses}".format_map(named))
    before = tavern.say("").state
    states = []
    for seed in range(12):
        chance = random.Random(seed)
        dice = {f"d{n}": [chance.randint(1, n) for _ in range(5)] for n in (3, 6, 20, 100, 8)}
        results = []
        for text in (f".do move {target}", "\n".join(commands).format_map(named)):
            said = tavern.say(f"gm> {text}", **dice)
            assert said.status == "ok", said.public
            results.append((said.state, said.drawn))
            if said.state != before:
                tavern.play("gm> .undo")
        assert results[0] == results[1]
        states.append(results[0][0])
    assert any(state != before for state in states)


def test_a_form_changes_adds_and_deletes_only_its_own_lines(tavern):
    tavern.play(
        ".st 力量50", ".action 甲 治疗 1；次数 1/天", ".action 乙 伤害 2", ".action 丙 伤害 3"
    )
    form = tavern.play(".action edit").raw["form"]
    tavern.play(".action 丁 伤害 4")
    first, _, _ = form["fields"][0]["text"].splitlines()
    values = {"actions": f"{first}\n丙 伤害 1d6\n戊 伤害 5", "traits": "壮 力量 +10"}
    said = tavern.ask(user="ann", submit=form["id"], values=values)
    assert re.findall(r"\.action (\w) 伤害 (\S+)", said.public) == [
        ("丙", "1d6"),
        ("丁", "4"),
        ("戊", "5"),
    ]
    assert said.values("ann")["str"] == 60


def test_an_export_holds_actions_and_what_a_tables_condition_does(tavern):
    tavern.play(".st 力量50", ".action 甲 伤害 1", ".aff def 巨力 力量 +10", ".aff 巨力")
    [file] = tavern.play(".st export").files.items()
    said = tavern.say(".st import", file=file, channel="other")
    assert said.values("ann")["str"] == 60
    assert ".action 甲 伤害 1" in tavern.say(".action", channel="other").public
    name, data = file
    broken = name, data.replace(b'"formula": "1"', b'"formula": "1+"')
    assert tavern.say(".st import", file=broken, channel="third").status == "refused"
