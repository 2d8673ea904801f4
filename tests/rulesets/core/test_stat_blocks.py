"""What is read from a printed block, what is left, and that any text is one or the other."""

import random
import sys
from collections import Counter

import pytest

from rulesets import installed_games
from rulesets.core.content.stat_blocks.reading import MAX_BLOCK, printed_block, read_block

GAMES = installed_games()


def values(game, text):
    return " ".join(f"{entry.name}={entry.text}" for entry in read_block(GAMES[game], text).entries)


VALUES = [
    ("coc", "力量(STR) 45 智力 INT 60 聆聽（65%）", "str=45 int=60 listen=65"),
    ("coc", "ＳＴＲ ４５ APP — DB 无 Dodge n/a", "str=45 db=0 dodge=0"),
    (
        "coc",
        "STR 45 (1D6+6) ×5 SIZ 3D6×5 50 DEX 2D6×5 HP 22（5d8）",
        "str=45 siz=50 dex=2d6*5 hp=22",
    ),
    ("coc", "Average Damage Bonus: –1 Average Build: -1 Magic Points: 9", "db=-1 build=-1 mp=9"),
    ("coc", "移动：8/ 游泳 10\n护甲：1 点皮肤", "mov=8 armor=1"),
    ("coc", "| 力量 | 体质 | 体型 |\r\n|---|---|---|\r\n| 50 | — | 65 |", "str=50 siz=65"),
    ("coc", "看门的，STR 50 CON 60 SIZ 40 APP —", "str=50 con=60 siz=40"),
    ("coc", "It eats those with STR 90 CON 90 SIZ 90 DEX 90.\nHP 9", "hp=9"),
    ("coc", "DEX\n65\nPOW\n50", "dex=65 pow=50"),
    ("coc", "技能：潜行 70%，烹饪 30%。", "stealth=70 烹饪=30"),
    ("coc", "Skills\nSpot\nHidden 40%, Science (Physics) 25%", "spot_hidden=40 physics=25"),
    ("coc", "HP 9 Armor: 2-point hide. Skills Climb 40%.", "hp=9 armor=2 climb=40"),
    ("coc", "STR 50 CON 50\nAs a wolf\nSTR 90 CON 70\nBite 60% (30/12)", "str=50 con=50"),
    ("sotdl", "Size 1/2 faerie Perception 12 (+2); darksight", "size=1/2 perception=12"),
    ("sotdl", "Defense 15 (leather); Health 44; Insanity —", "defense=15 health=44"),
    ("sotdl", "Insanity 1d6; Corruption 1d3 + 1", "insanity=1d6 corruption=1d3+1"),
    ("sotdl", "生命 2d6；瘋狂 2（1d3）；腐化 1D3", "health=2d6 insanity=2 corruption=1d3"),
    ("coc", "Luck 3D6×5", "luck=3d6*5"),
    ("sotdl", "MAGIC\nPower 2\nCurse hex (3), frighten (2)", "power=2"),
    ("btr", "反射：7\n生命 80/100\n火焰抗性 6", "reflex=7 health=80/100 火焰抗性=6"),
]


@pytest.mark.parametrize(("game", "text", "read"), VALUES)
def test_values(game, text, read):
    assert values(game, text) == read


DOUBTFUL = [
    "力量 90 以下的人很难挣脱。",
    "狂暴时，力量 90，敏捷 80。",
    "生于 1890",
    "It lifts anything that has a\nSIZ 90.",
    "Luck 30 or less draws its eye.",
    "There is a 30% chance that it sleeps.",
    "Fighting attacks: as in Brawl 90% (45/18), damage 3D6.",
    "STR 60 70 CON 60 55",
    "STR 60, 70",
    "STR 3D6 10-11",
    "STR (3D6+3×5)",
    "STR CON SIZ\n80 65",
    "INT\nSAN\n50",
    "Listen 70% (15/6)",
    "Armor: 50% of damage is ignored",
    "Armor: 3 against blades",
    "护甲：3 点以下的伤害无效",
    "护甲：1D6",
    "SAN 1D6",
    "Listen 1D6",
    "Move: 8 or 12",
    "MP +5",
]


@pytest.mark.parametrize("line", DOUBTFUL)
def test_a_doubtful_number_is_a_note(line):
    block = printed_block(GAMES["coc"], f"APP — HP 9\n{line}")
    assert ([entry.name for entry in block.entries], block.actions) == (["hp"], [])
    assert line.split()[-1] in block.notes[-1].text


ATTACKS = [
    ("coc", "格鬥 45%（22/9），傷害 1D6+ 傷害加值", "attack brawl; damage 1d6+db", False),
    ("coc", "Tail 30% 1D6 + half DB", "attack 30; damage 1d6+db/2", False),
    ("coc", "Brawl 25% (12/5), damage 1D3 or knife 1D4", "attack brawl; damage 1d3", True),
    ("coc", "Bite 30% (15/6), damage 1D10 STR", "", True),
    ("coc", "Bite 30% (15/6), damage 1D4 + 1D6 poison per round", "", True),
    (
        "sotdl",
        "Bow (long range) +3 with 2 boons (2d6 + 1)",
        "attack +3 2 boons ranged; damage 2d6+1",
        False,
    ),
    (
        "sotdl",
        "Tail (melee) +2 against Agility (1d6 plus 1d6 on attack roll 20+)",
        "attack +2 vs agility; damage 1d6; critical damage 1d6",
        False,
    ),
    (
        "sotdl",
        "毒牙（近戰）+3 帶有1優勢（1d6，目標必須通過一次力量挑戰，否則中毒1分鐘）",
        "attack +3 1 boon; damage 1d6; save strength; condition poisoned 1分鐘",
        False,
    ),
    (
        "sotdl",
        "Axe (melee) +4, or 2 boons against a\ngrabbed target (3d6)",
        "attack +4; damage 3d6",
        True,
    ),
    ("sotdl", "Axe (melee) +4 (1d6 plus 1d6 if it charged)", "attack +4; damage 1d6", True),
    ("sotdl", "Axe (melee) +1 with 1 boon against prone targets (1d6)", "", True),
    (
        "sotdl",
        "Immune damage from cold and poison; asleep,\nblinded",
        "immune cold poison asleep blinded",
        False,
    ),
    ("sotdl", "免疫 毒素伤害；获得疯狂；中毒", "immune 毒素 poisoned", True),
    ("sotdl", "Immune cold, fire while in water", "", True),
    (
        "sotdl",
        "Immune damage from poison or disease; asleep, poisoned",
        "immune poison disease asleep poisoned",
        False,
    ),
    ("sotdl", "免疫 毒素或疾病傷害；中毒狀態", "immune 毒素 disease poisoned", False),
    ("sotdl", "Immune dazed, any effect that changes its shape, prone", "immune dazed prone", True),
    ("sotdl", "Immune cold, fire while in water; asleep", "immune asleep", True),
    ("sotdl", "Immune asleep, cold, fire while in water", "immune asleep", True),
    ("sotdl", "Immune cold, nonmagical fire or acid", "immune cold", True),
    ("sotdl", "Immune cold; asleep, dazed, when it rages", "immune cold", True),
    ("sotdl", "Immune cold; asleep; except by day", "", True),
    *(
        ("sotdl", text, "attack +2 1 bane ranged; damage 1d6; critical damage 1d6", False)
        for text in (
            "長弓（遠程）+2，1減損（1d6，攻擊擲骰20+時額外1d6）",
            "飛刀（遠距）+2，1減損（1d6，若攻擊擲骰結果為20以上，則額外造成1d6點傷害）",
            "长弓（远距）+2，1减损（1d6，20+时+1d6）",
            "Bow +2 with 1 bane (1d6 plus an extra 1d6 on an attack roll of 20 or higher)",
        )
    ),
    ("btr", "猛击：伤害 2d6+4 火焰", "damage 2d6+4 火焰", False),
    ("sotdl", "免疫 疾病或毒素造成的伤害", "immune disease 毒素", False),
    (
        "sotdl",
        "免疫 来自寒冷、疾病和毒素的伤害；睡眠、疲乏",
        "immune 寒冷 disease 毒素 asleep fatigued",
        False,
    ),
    ("sotdl", "免疫 火焰造成的伤害", "immune 火焰", False),
    (
        "sotdl",
        "免疫：由毒素或者疾病所造成的傷害；疾病、中毒",
        "immune 毒素 disease diseased poisoned",
        False,
    ),
    ("sotdl", "免疫 所有火焰属性伤害，睡眠状态", "immune 火焰 asleep", False),
    ("sotdl", "免疫 疾病、毒素", "immune disease 毒素", False),
    ("sotdl", "免疫 疾病", "immune diseased", False),
    ("sotdl", "免疫 疾病或魔法造成的疲乏", "", True),
    ("sotdl", "免疫 来自寒冷或魔法的疲乏", "", True),
    ("sotdl", "免疫 寒冷、疾病和毒素造成的伤害减半", "", True),
    ("sotdl", "免疫 中毒或疾病造成的伤害", "immune disease", True),
    ("sotdl", "免疫 火焰 生命 10 以下时", "", True),
    (
        "sotdl",
        "生命 9 免疫 火焰 重拳（近战）+6（3d6+2）",
        "attack +6; damage 3d6+2; immune 火焰",
        False,
    ),
    ("sotdl", "免疫 火焰 寒冷 抗性 闪电 速度 10", "immune 火焰 寒冷; resistant 闪电", False),
    (
        "sotdl",
        "Immune fire, asleep Giant Slam (melee) +6 (3d6)",
        "attack +6; damage 3d6; immune fire asleep",
        False,
    ),
    ("sotdl", "生命 9 速度 10 飞行 重拳（近战）+6（3d6）", "attack +6; damage 3d6", True),
    (
        "coc",
        "HP 9 免疫 火焰 啃咬 45% (22/9)，伤害 1D6",
        "attack 45; damage 1d6; immune 火焰",
        False,
    ),
    ("btr", "易伤 寒冷\nResistant fire", "vulnerable 寒冷; resistant fire", False),
    (
        "btr",
        "生命 9 火焰抗性 5 寒冷抗性 3 免疫 毒素 猛击：伤害 2d6",
        "damage 2d6; immune 毒素",
        False,
    ),
    ("btr", "猛击：伤害 2d6；冰锥：伤害 1d6；生命 40", "damage 2d6; damage 1d6", False),
    ("btr", "猛击：伤害 2d6；消耗 体力 5；敌人倒地", "damage 2d6", True),
    ("btr", "喷发：消耗 体力 60；敌人豁免 反射；伤害 4d6", "", True),
    ("btr", "喷发：消耗 体力 60；伤害 4d6 若目标倒地", "", True),
    ("btr", "特性：状态良好", "", True),
    ("btr", "Fury: gains 2 AP when hit", "", True),
]


@pytest.mark.parametrize(("game", "text", "clauses", "is_noted"), ATTACKS)
def test_attacks_and_traits(game, text, clauses, is_noted):
    block = read_block(GAMES[game], text)
    read = [clause for each in block.actions + block.traits for clause in each.clauses]
    rules = [clause for clause in read if not clause.startswith("note ")]
    assert ("; ".join(rules), bool(block.notes)) == (clauses, is_noted)


@pytest.mark.parametrize(("game", "text", "clauses", "is_noted"), [a for a in ATTACKS if a[2]])
@pytest.mark.parametrize("language", ["zh-TW", "en"])
def test_the_game_takes_the_clauses(tavern, language, game, text, clauses, is_noted):
    base = "STR 50 SIZ 50 CON 50" if game == "coc" else "生命 9"
    tavern.play("gm> .gm", f"gm> .set {game}", f"gm> .set lang {language}")
    said = tavern.play(f"gm> .npc 甲 {base}\n{text}")
    assert any(mark in said.messages[-1]["text"] for mark in "⚔✨")


def test_a_block_past_the_limit_is_refused(tavern):
    tavern.play("gm> .gm")
    paste = ".npc 甲 STR 50 APP —\n" + "很长。" * MAX_BLOCK
    said = tavern.say("gm> .npc", file=("message.txt", paste.encode()))
    assert (said.status, said.state["sheets"]) == ("refused", {})
    assert "20" in said.public


def test_a_long_paste_keeps_its_prose_and_can_be_exported(tavern):
    tavern.play("gm> .gm")
    paste = "Ghoul, a digger\nSTR 80 APP —\n" + "".join(f'It said "{n}".\n' for n in range(300))
    assert tavern.say("gm> .npc", file=("message.txt", paste.encode())).values("Ghoul")["str"] == 80
    exported = tavern.play("gm> .st export @Ghoul").files
    [file] = [each for each in exported.items() if each[0].endswith(".json")]
    assert b"299" in file[1]
    assert tavern.say("gm> .st import @Ghoul", file=file).status == "ok"


PIECES = [
    *(text for _, text, *_ in VALUES + ATTACKS),
    *DOUBTFUL,
    *'\n\n\n\t ()（）%/:：，。;—+-*"&#0',
    *("1d0", "999d999", "9" * 30, "Skills", "ATTACK OPTIONS", "免疫", "平均", "\x00", "😀", "²"),
]


@pytest.mark.parametrize("game", ["coc", "sotdl", "btr"])
def test_any_text_makes_an_npc_or_a_refusal(tavern, game):
    chance, outcomes = random.Random(game), Counter()
    tavern.play("gm> .gm", f"gm> .set {game}")
    for _ in range(120):
        pieces = chance.choices(PIECES, k=chance.randrange(1, 12))
        text = chance.choice(["", " ", "\n", "\n"]).join(pieces)
        cut = chance.randrange(len(text))
        said = tavern.say(f'gm> .npc "甲" {text[:cut]}{text[cut + chance.randrange(3) :]}')
        assert (said.status, list(said.state["sheets"])) in [("ok", ["甲"]), ("refused", [])]
        outcomes[said.status] += 1
        tavern.say("gm> .npc del 甲")
    assert min(outcomes["ok"], outcomes["refused"]) > 10


def steps_to_read(game, text):
    steps = Counter()
    sys.setprofile(lambda frame, event, arg: steps.update([event]))
    try:
        read_block(game, text)
    finally:
        sys.setprofile(None)
    return steps.total()


@pytest.mark.parametrize("game", ["coc", "sotdl", "btr"])
def test_the_work_grows_in_step_with_the_text(game):
    chance = random.Random(game)
    for _ in range(12):
        text = chance.choice(["", " ", "\n"]).join([*chance.choices(PIECES, k=2), ""])
        read_block(GAMES[game], text * 2)
        short, long = (steps_to_read(GAMES[game], text * times) for times in (8, 32))
        assert long < 5 * short, text


def send_form(tavern, command, **values):
    opened = tavern.play(f"gm> {command}")
    return tavern.ask(user="gm", submit=opened.raw["form"]["id"], values=values)


def test_a_form_takes_a_block_for_a_new_npc_or_for_one_that_exists(tavern):
    tavern.play("gm> .gm")
    said = send_form(tavern, ".npc edit", values="食尸鬼，掘墓者\nSTR 80 APP —\n闪避 40%（20/8）")
    assert (said.public, said.values("食尸鬼")["dodge"]) == ("", 40)
    said = send_form(tavern, ".npc edit 食尸鬼", values="DEX 65 EDU —\n它怕光，幸运 5 也没用。")
    ghoul = said.values("食尸鬼")
    assert (said.public, ghoul["str"], ghoul["dex"], ghoul.get("luck")) == ("", 80, 65, None)
