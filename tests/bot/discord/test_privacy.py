from bot.discord.boards import SCROLLED_AFTER
from tests.bot.discord.test_boards import fight
from tests.support.server import is_a_board


def texts(messages):
    return "\n".join(message.content for message in messages)


async def test_a_private_thread_changes_the_table_and_stays_out_of_its_log(server):
    await server.say(server.gm, ".gm", ".log new 夜")
    thread = await server.thread(server.gm, server.ann)
    before = await server.log(), texts(server.seen_by(server.bob))
    said = await server.ann.send(thread, "悄悄话", attachments=[("map.png", b"x")])
    await server.ann.edit(said, "改过的悄悄话")
    await server.say(server.ann, ".st 法语77", ".r 密谋", channel=thread)
    await server.ann.slash(thread, "roll", reason="密谋")
    assert texts(server.seen_by(server.ann, thread)).count("密谋") == 2
    assert (await server.log(), texts(server.seen_by(server.bob))) == before
    assert "77" in (await server.say(server.ann, ".ra 法语")).content


async def test_a_log_does_not_start_from_a_private_thread(server):
    thread = await server.thread(server.gm)
    assert "私密子区" in (await server.say(server.gm, ".log new", channel=thread)).content


async def test_a_private_thread_neither_gets_nor_moves_the_board(server):
    await fight(server)
    board = server.board().id
    thread = await server.thread(server.gm, server.ann)
    await server.say(server.bob, *["闲聊"] * SCROLLED_AFTER)
    newest = server.channel.last_message.id
    await server.say(server.gm, ".round", ".init", channel=thread)
    await server.gm.slash(thread, "board")
    assert texts(thread.history()).count("30/30") == 2
    assert not any(map(is_a_board, thread.history()))
    assert (server.board().id, server.channel.last_message.id) == (board, newest)
    assert "第 2 轮" in server.board().content


async def test_a_fight_begun_in_private_gets_its_board_with_the_next_public_reply(server):
    await server.say(server.gm, ".gm", ".set sotdl")
    await server.say(server.ann, ".st 力量12 生命30")
    thread = await server.thread(server.gm)
    await server.say(server.gm, ".combat start", channel=thread)
    assert not any(m.components for m in thread.history() + server.channel.history())
    await server.say(server.ann, ".r")
    assert "第 1 轮" in server.board().content


async def test_a_private_threads_button_in_a_dm_is_answered_in_that_dm(server):
    await server.say(server.ann, ".st 力量50")
    thread = await server.thread(server.gm, server.ann)
    before = texts(server.seen_by(server.bob))
    await server.say(server.ann, ".st edit", channel=thread)
    opened = await server.tap(server.ann.user, server.dms(server.ann)[-1], "")
    answered = await server.fill(server.ann.user, opened, values="力量77")
    assert "77" in answered.response.content
    assert texts(server.seen_by(server.bob)) == before


async def test_what_a_private_thread_missed_is_told_only_there(server):
    thread = await server.thread(server.gm, server.ann)
    server.close_dms(server.ann)
    with server.network.failing("503"):
        await server.say(server.ann, ".r 密谋", ".rh 暗算", channel=thread)
    await server.say(server.ann, ".r")
    assert len(server.seen_by(server.bob)) == 1
    await server.say(server.gm, ".r", channel=thread)
    assert texts(server.seen_by(server.gm, thread)).count("密谋") == 1
    notice = next(message for message in thread.history() if message.components)
    assert "暗算" in (await server.choose(server.ann, "查看", on=notice)).content


async def test_preparing_off_stage_puts_nothing_in_the_channel(server):
    await fight(server)
    await server.say(server.bob, *["闲聊"] * SCROLLED_AFTER)
    with server.network.failing("503"):
        await server.say(server.bob, ".r")
    before = [(message.id, message.content) for message in server.seen_by(server.bob)]
    await server.say(server.gm, ".npc prep 幕后黑手 生命20")
    slash = await server.gm.slash(server.channel, "sheet show", who="幕后黑手")
    assert "幕后黑手" in server.dms(server.gm)[-1].content
    assert "幕后黑手" in slash.response.content
    assert slash.ephemeral
    assert [(message.id, message.content) for message in server.seen_by(server.bob)] == before


async def test_with_closed_dms_what_is_off_stage_waits_for_the_gms_next_interaction(server):
    await server.say(server.gm, ".gm")
    server.close_dms(server.gm)
    assert await server.say(server.gm, ".npc prep 幕后黑手 力量50") is None
    await server.bob.slash(server.channel, "roll")
    for _ in range(2):
        await server.gm.slash(server.channel, "roll")
    assert sum("幕后黑手" in message.content for message in server.seen_by(server.gm)) == 1
    assert "幕后黑手" not in texts(server.seen_by(server.bob))


async def test_an_outsider_learns_nothing_by_history_statistics_undo_or_autocomplete(server):
    await server.say(server.gm, ".gm")
    await server.say(server.ann, ".st 林晚-敏捷50")
    aside = await server.thread(server.gm, server.ann)
    await server.say(server.ann, ".r1d1000", ".st 教团3", channel=aside)
    await server.say(server.gm, ".aff 教团印记 教团 @林晚", channel=aside)
    for option in ("condition", "source"):
        assert await server.bob.autocomplete(server.channel, "condition add", option, "教团") == []
    assert "❌" in (await server.say(server.bob, ".stats d1000 ann")).content
    await server.say(server.bob, ".history", ".aff", ".undo")
    await server.say(server.gm, ".undo", ".undo", ".history")
    heard = server.seen_by(server.bob) + server.dms(server.bob)
    assert [message.content for message in heard if "教团" in message.content] == []
    assert "教团" in server.dms(server.gm)[-1].content
