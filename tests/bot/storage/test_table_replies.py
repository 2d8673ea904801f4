"""`.table` says what it brings in and what it leaves out."""


def exported(tavern):
    return "t.json", tavern.play("gm> .table export").files["table.json"]


def test_an_import_names_the_logs_that_it_skips(tavern):
    tavern.play("gm> .gm", "gm> .log new 序章", "gm> .log end", "gm> .log new 终章", "gm> .log end")
    file = exported(tavern)
    tavern.channel = "well"
    tavern.play("gm> .gm", "gm> .log new 序章", "gm> .log end")
    said = tavern.say("gm> .table import", file=file).public
    assert ("1 份日志" in said, "没有导入：序章。" in said) == (True, True)
    tavern.channel = "cellar"
    assert "没有导入" not in tavern.say("gm> .table import", file=file).public


def test_an_import_of_decks_alone_counts_only_them(tavern):
    tavern.play("gm> .gm")
    tavern.say("gm> .deck add", file=("a.json", b'{"a": ["x"]}'))
    said = tavern.say("gm> .table import", file=exported(tavern)).public
    assert ("1 个牌堆" in said, "0 张" in said) == (True, False)


def test_erasing_warns_that_an_export_holds_no_history(tavern):
    tavern.play("gm> .gm")
    said = tavern.say("gm> .table erase")
    assert "历史不会导出" in said.public + said.to("gm")


def test_a_skipped_log_comes_in_as_the_reply_advises(tavern):
    tavern.play("gm> .gm", "gm> .log new 序章", "gm> .log end")
    file = exported(tavern)
    said = tavern.say("gm> .table import", file=file).public
    assert (".log del" in said, "再次替换" in said) == (True, True)
    tavern.play("gm> .log get 序章", "gm> .log del 序章")
    said = tavern.say("gm> .table import", file=file).public
    assert ("1 份日志" in said, ".log del" in said) == (True, False)


def test_an_import_counts_what_it_replaced_and_those_off_stage_in_private(tavern):
    tavern.play("gm> .gm")
    file = exported(tavern)
    tavern.play(".st 力量50", "bob> .st 力量60", "gm> .npc prep 怪 力量77")
    tavern.say("gm> .deck add", file=("a.json", b'{"a": ["x"]}'))
    said = tavern.say("gm> .table import", file=file)
    assert ("原有的 2 张" in said.public, "原有的 1 个牌堆" in said.public) == (True, True)
    assert ("共替换了 3 张" in said.to("gm"), "幕后" in said.public) == (True, False)
    assert "替换" not in tavern.say("gm> .table import", file=file).public
