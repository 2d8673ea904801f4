"""Excel cards, workbooks of NPCs, and typing back what the bot prints."""

import io
import re
import zipfile

import pytest
from openpyxl import Workbook

from rulesets import installed_games
from rulesets.core.content import workbooks
from rulesets.dnd5e.creature import MODIFIERS
from tests.support.workbooks import DETAILS, LINES, NAME, VALUES, card, saved, workbook


def import_card(tavern, data):
    return tavern.say(".st import", file=("card.xlsx", data))


def import_npcs(tavern, data):
    tavern.play("gm> .gm")
    return tavern.say("gm> .npc import", file=("npcs", data))


def with_part(data, name, content):
    file = io.BytesIO(data)
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize(("line", "name"), [*zip(LINES, ["ann", NAME, NAME, "ann"], strict=True)])
def test_each_line_of_a_card(tavern, line, name):
    said = tavern.play(line)
    values = said.values(name)
    assert [values[key] for key in ("str", "handgun", "法语", "artillery")] == [70, 50, 60, 1]
    assert said.drawn == {}


def test_a_workbook_gives_the_name_of_one_line_and_the_rest_of_the_fullest(tavern):
    said = import_card(tavern, card())
    assert (list(said.state["sheets"]), said.values(NAME)["age"]) == ([NAME], 31)
    assert tavern.say(".r 短棍", d6=[5], d4=[3]).total == 8
    assert tavern.say(".r 小刀", d4=[1, 2]).total == 3
    assert tavern.say(".r 手枪伤害", d10=[9]).total == 9
    shown = tavern.play(".st show").public
    assert all(
        text in shown for text in ("私家 侦探", "New York", "4D6/2D6/1D6", ".38左轮", "4D10/3码")
    )


def test_a_full_line_that_cannot_be_read_gives_way_to_a_shorter_one_with_a_warning(tavern):
    said = import_card(tavern, card([LINES[1], f".st {VALUES}^^{DETAILS}"]))
    assert said.values(NAME)["str"] == 70
    assert "较短" in said.public


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (card([".st 0-" + re.sub("[0-9]{2}", "0", VALUES)]), "空白卡"),
        (card([]), "找不到"),
        (card()[:-40], ".xlsx"),
        (with_part(card(), "xl/media/big.bin", bytes(51 << 20)), "50 MiB"),
        (card() + bytes(10 << 20), "10 MiB"),
    ],
    ids=["blank", "no line", "cut short", "unpacks to too much", "too large"],
)
def test_a_workbook_that_is_no_card_says_why(tavern, data, cause):
    said = import_card(tavern, data)
    assert (said.status, said.state["sheets"]) == ("refused", {})
    assert cause in said.public


def test_a_workbook_may_be_larger_than_a_text_file(tavern):
    file = io.BytesIO(card())
    with zipfile.ZipFile(file, "a") as archive:
        archive.writestr("xl/media/portrait.png", bytes(2 << 20))
    assert import_card(tavern, file.getvalue()).values(NAME)["str"] == 70


def test_empty_rows_count_towards_the_limit_of_cells(tavern, monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_CELLS", 1000)
    book = Workbook()
    book.active["A2000"] = LINES[0]
    assert "单元格" in import_card(tavern, saved(book)).public


def test_npcs_come_from_each_visible_worksheet_that_has_a_header(tavern):
    book = Workbook()
    for row in (
        ["第一章"],
        [],
        ["名字", "力量", "斗殴", "现金", "利爪"],
        ["食尸鬼", 80.0, 0.4, 1200.5, "1D6+[DB]"],
    ):
        book.active.append(row)
    book.active["C4"].number_format = "0%"
    for title, name in (("第二章", "僵尸"), ("草稿", "弃案")):
        book.create_sheet(title).append(["name", "hp"])
        book[title].append([name, 9])
    book["草稿"].sheet_state = "hidden"
    book.create_sheet("说明").append(["力量", "越大越好"])
    said = import_npcs(tavern, saved(book))
    assert list(said.state["sheets"]) == ["食尸鬼", "僵尸"]
    assert [said.values("食尸鬼")[key] for key in ("str", "brawl", "现金")] == [80, 40, 1200.5]
    assert "&利爪=1d6+db" in said.to("gm")


def test_a_bad_row_of_a_workbook_is_named_with_its_worksheet(tavern):
    said = import_npcs(tavern, workbook(怪物=[["name", "str"], ["Rat", 5], ["Ox", "big"]]))
    assert said.status == "refused"
    assert "“怪物”：第 3 行" in said.public


@pytest.mark.parametrize(
    ("cell", "number"),
    [
        ("1,200", 1200),
        ("-1,200,000.5", -1200000.5),
        ("$1,200", 1200),
        ("１，２００", 1200),
        ("60%", 60),
        ("1.200,5", 1200.5),
        ("2,5", 2.5),
        ("1.2005E+03", 1200.5),
    ],
)
def test_numbers_as_a_spreadsheet_shows_them(tavern, cell, number):
    said = import_npcs(tavern, f'name,赏金\nBanker,"{cell}"\n'.encode())
    assert said.values("Banker")["赏金"] == number


def test_a_point_that_may_mark_thousands_is_refused(tavern):
    said = import_npcs(tavern, b"name;bounty\nRat;2,5\nOgre;25.000\n")
    assert said.status == "refused"
    assert "25.000" in said.public


def test_range_bands_in_a_list_are_not_divided(tavern):
    said = import_npcs(tavern, "name,猎枪,理智损失\nHunter,4d6/2d6/1d6,0/1\n".encode())
    assert said.drawn == {}
    assert "猎枪:4d6/2d6/1d6、理智损失:0/1" in said.to("gm")


def test_a_short_big5_card(tavern):
    said = tavern.say(".st import", file=("a.txt", ".st 強盜-敏捷17 體質71".encode("big5")))
    assert (said.values("強盜")["dex"], said.values("強盜")["con"]) == (17, 71)


@pytest.mark.parametrize(
    "name", ["★月", "*月*", "Zoë", "力量", "hp2", "A-1", "谁？", "a:b", "show", '"Doc"']
)
def test_an_export_comes_back_under_any_name(tavern, name):
    before = tavern.play(
        f".nn {name}", LINES[3], '.st 债=-5 弹匣1=7 口令:"力量50 ""开门"""', ".st export"
    )
    line = before.messages[0]["text"]
    [file] = before.files.items()
    for channel, upload in {"json": file, "text": ("a.txt", line.encode())}.items():
        tavern.channel = channel
        assert tavern.say(".st import", file=upload).state == before.state
        assert tavern.play(".st export").public == before.public
    tavern.channel = "typed"
    assert tavern.play(line, ".st export").public == before.public


@pytest.mark.parametrize("language", ["zh-CN", "zh-TW", "en"])
@pytest.mark.parametrize("game", installed_games())
@pytest.mark.parametrize("command", [".st show", ".st export"])
def test_a_printed_sheet_can_be_typed_back(tavern, command, game, language):
    stats = installed_games()[game].sheet.STATS
    left_out = ["damage", *MODIFIERS]
    if command == ".st export":
        left_out += installed_games()[game].sheet.CONDITIONS
    typable = [key for key in stats if key not in left_out]
    amounts = {key: max(3, stats[key].low or 0) for key in typable}
    every_value = " ".join(f"{key}={amount}" for key, amount in amounts.items())
    setup = (f".set {game}", f".set lang {language}")
    others = ".st 债=-5 弹匣1=7 bounty3.5 &刀=1d4+1 背包:灯、绳子 era:1920"
    before = tavern.play(*setup, f".st {every_value}", others, command)
    tavern.channel = "other"
    printed = before.messages[0]["text"]
    after = tavern.play(*setup, ".st " + printed.removeprefix(".st "), command)
    assert after.state == before.state
    assert sorted(after.public) == sorted(before.public)


def test_a_cell_may_hold_feet_or_a_modifier(tavern):
    tavern.play("gm> .gm", "gm> .set dnd5e")
    rows = "名字,生命,速度,力量\n狼,11,40尺,12（+1）\n"
    values = tavern.say("gm> .npc import", file=("npcs.csv", rows.encode())).values("狼")
    assert (values["speed"], values["str"]) == (40, 12)


@pytest.mark.parametrize("title", ["序号", "編號", "No.", "#", "ID"])
def test_a_column_that_counts_the_rows_is_no_value(tavern, title):
    tavern.play("gm> .gm")
    rows = f"{title},姓名,力量\n731,甲,60\n"
    values = tavern.say("gm> .npc import", file=("npcs.csv", rows.encode())).values("甲")
    assert values["str"] == 60
    assert 731 not in values.values()


def test_a_cell_that_lists_skills_sets_each(tavern):
    said = import_npcs(tavern, "名称,HP,技能\n甲,10,侦查60，手枪45\n".encode())
    assert said.values("甲")["handgun"] == 45


def test_cells_of_saves_and_skills_are_totals(tavern):
    tavern.play("gm> .set dnd")
    said = import_npcs(tavern, "名称,HP,敏捷,豁免,Skills\n甲,10,14,敏捷+4,Stealth +6\n".encode())
    values = said.values("甲")
    assert (values["dex"], values["dex_save"], values["stealth"]) == (14, 4, 6)


@pytest.mark.parametrize("cell", ["(2D6+6 x5)", "2D6+6 ×5", "2d6+6*5", "(2d6+6)*5"])
def test_a_characteristics_factor_is_of_the_whole_sum(tavern, cell):
    said = import_npcs(tavern, f"名称,体型\n甲,{cell}\n".encode())
    assert said.values("甲")["siz"] == (sum(said.drawn["6"]) + 6) * 5


def test_no_damage_bonus_in_a_list_is_none(tavern):
    said = import_npcs(tavern, "名称,力量,体型,伤害加值\n犬,80,70,无\n".encode())
    assert "&db=0" in said.to("gm")


@pytest.mark.parametrize("rating", ["5", "5.0", '"5 (1,800 XP)"', "5（XP 1800）"])
def test_a_column_of_challenge_ratings_gives_proficiency(tavern, rating):
    tavern.play("gm> .set dnd")
    said = import_npcs(
        tavern, f"名称,体质,CR,豁免熟练\n巨人,19,{rating},体质\n鼠,10,1/4,\n".encode()
    )
    assert said.values("巨人")["con_save"] == 7
    assert "CR:1/4" in said.to("gm")


def test_a_cell_in_a_chinese_date_format_is_no_number(tavern):
    book = Workbook()
    book.active.append(["名称", "力量"])
    book.active.append(["甲", 46024])
    book.active["B2"].number_format = "0"
    book.active["B2"]._style.numFmtId = 58
    assert import_npcs(tavern, saved(book)).status == "refused"


@pytest.mark.parametrize("dice", ["2d8+0.5*凶猛", "1d8+凶猛", "2d8+0.5*20"])
def test_an_npcs_dice_with_a_value_or_a_factor_stay_dice(tavern, dice):
    tavern.play("gm> .set btr")
    listed = import_npcs(tavern, f"名称,凶猛,重锤\n石像,30,{dice}\n".encode())
    typed = tavern.play(f"gm> .npc 铜像 凶猛30 重锤{dice}")
    for said in (listed, typed):
        assert said.drawn == {}
        assert f"&重锤={dice}" in said.to("gm")


@pytest.mark.parametrize(
    ("game", "title", "cell", "told"),
    [
        ("sotdl", "防御", "19（板甲、大盾）", "护甲 19"),
        ("coc", "啃咬", "啃咬 47% (23/9)，伤害 1D8+DB", "⚔️ 啃咬"),
        ("dnd5e", "动作", "骨剑。近战攻击检定：+7，触及5尺。命中：7（1d8+3）挥砍伤害。", "⚔️ 骨剑"),
    ],
)
def test_a_cell_is_read_as_the_same_text_in_a_block(tavern, game, title, cell, told):
    tavern.play(f"gm> .set {game}")
    columns = "力量,体型" if game != "dnd5e" else "力量,敏捷"
    assert told in import_npcs(tavern, f"名称,{columns},{title}\n甲,12,2,{cell}\n".encode()).to(
        "gm"
    )
