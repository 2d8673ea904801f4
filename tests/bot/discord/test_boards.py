import discord

from bot.discord.boards import SCROLLED_AFTER
from tests.support.server import is_a_board


async def fight(server):
    await server.say(
        server.gm,
        ".gm",
        ".set sotdl",
        ".npc 食人魔 力量14 敏捷9 防御13 生命137",
        ".weapon 巨棒 2d6 @食人魔",
    )
    await server.say(server.ann, ".st 力量12 敏捷11 智力10 意志9 生命30", ".weapon 长剑 1d6+2")
    await server.say(server.gm, ".combat start")


async def test_a_demon_lord_round_with_buttons_alone_across_a_restart(server):
    await fight(server)
    await server.choose(server.ann, "快速回合")
    server.load_dice(d20=[15, 15], d6=[4, 3, 2])
    assert "受到 6 点伤害" in (await server.choose(server.ann, "攻击", "长剑")).content
    await server.restart()
    await server.choose(server.gm, "下一个")
    assert "25/30" in (await server.choose(server.gm, "攻击", "食人魔", "巨棒")).content
    await server.choose(server.gm, "＋状态", "ann", "中毒", "2轮")
    called = await server.choose(server.gm, "结束本轮")
    assert server.ann.mention in called.content
    assert [user.id for user in called.mentions] == [server.ann.id]
    assert "第 2 轮" in server.board().content
    assert "25/30 中毒（1轮）" in server.board().content
    await server.choose(server.ann, "－状态", "中毒")
    assert "中毒" not in server.board().content
    await server.choose(server.ann, "撤销")
    assert "中毒" in server.board().content
    assert not any(
        "137" in m.content or "131" in m.content
        for m in server.channel.history(viewer=server.ann)
        if m.author.bot
    )


async def test_a_chase_round_with_buttons_alone_across_a_restart(server):
    await server.say(server.gm, ".gm", ".npc 邪教徒 体质50 体型50 敏捷50 mov8")
    await server.say(server.ann, ".st 体质60 体型60 敏捷70 跳跃60 mov10")
    server.load_dice(d100=[40, 40, 71], d10=[2])
    await server.say(
        server.gm,
        ".chase new",
        ".chase add 逃 @邪教徒",
        ".chase add 追 @ann",
        ".chase hazard 2 跳跃",
    )
    await server.choose(server.gm, "开始")
    assert [file.filename for file in server.board().attachments] == ["track.png"]
    await server.choose(server.ann, "前进 1")
    await server.restart()
    assert "❗" in (await server.choose(server.ann, "更多行动", "谨慎 1")).content
    await server.choose(server.ann, "下一个")
    await server.choose(server.gm, "前进 1")
    await server.choose(server.gm, "下一个")
    assert "第 2 轮" in server.board().content
    assert "`2` 🟥1 ▶**ann** 行动3" in server.board().content
    assert "`3` 🔵2 邪教徒 行动1" in server.board().content


async def test_a_players_click_on_a_gms_button_is_refused(server):
    await fight(server)
    for label in ("结束本轮", "GM 视图"):
        result = await server.choose(server.ann, label)
        assert result.flags.ephemeral
        assert result.content.startswith("❌")
    view = await server.choose(server.gm, "GM 视图")
    assert view.flags.ephemeral
    assert "137/137" in view.content


async def test_a_stale_click_does_no_harm(server):
    await fight(server)
    await server.deny("view_channel")
    first, second = [await server.choose(server.gm, "结束本轮") for _ in range(2)]
    assert "第 2 轮" in first.content
    assert second.flags.ephemeral
    assert "不再有效" in second.content


async def test_a_deleted_or_worn_out_board_is_posted_again(server):
    await fight(server)
    role = server.guild.create_role("mods", permissions=discord.Permissions(manage_messages=True))
    first = server.board()
    await server.guild.add_member(server.env.create_user("mod"), roles=[role]).delete(first)
    second = server.board()
    server.env.inject_error(
        "PATCH", f"/channels/{server.channel.id}/messages/{second.id}", status=400, code=30046
    )
    await server.say(server.ann, ".dmg 5")
    assert len({first.id, second.id, server.board().id}) == 3
    assert "25/30" in server.board().content


async def test_asking_for_the_board_moves_it_down_and_the_end_takes_its_buttons(server):
    await fight(server)
    assert (await server.say(server.ann, ".init")).id == server.board().id
    assert (await server.ann.slash(server.channel, "board")).response.id == server.board().id
    await server.say(server.gm, ".combat end")
    assert not any(map(is_a_board, server.channel.history()))


async def test_each_player_answers_a_request_once_with_their_own_sheet(server):
    await fight(server)
    await server.say(server.bob, ".st 意志14")
    asked = await server.say(server.gm, ".ask rc 意志 1减损")
    ann, again, bob = [
        await server.tap(who, asked, "掷骰") for who in (server.ann, server.ann, server.bob)
    ]
    assert "1d20-1 1减损" in ann.response.content
    assert "已经用过" in again.response.content
    assert "1d20+4 1减损" in bob.response.content


async def test_the_board_stays_within_a_round_and_comes_down_at_the_next(server):
    await fight(server)
    first = server.board().id
    await server.restart()
    await server.say(server.ann, ".dmg 5")
    assert server.board().id == first
    await server.say(server.gm, ".round")
    assert server.board().id == server.channel.last_message.id


async def test_a_board_that_has_scrolled_away_comes_down_with_the_next_reply(server):
    await fight(server)
    first = server.board().id
    await server.say(server.bob, *["闲聊"] * SCROLLED_AFTER)
    assert server.board().id == first
    await server.say(server.ann, ".r")
    second = server.board().id
    assert second == server.channel.last_message.id
    await server.say(server.ann, ".r")
    assert server.board().id == second


async def test_talk_in_a_side_thread_does_not_draw_the_board_there(server):
    await fight(server)
    first = server.board().id
    thread = await server.thread()
    await server.say(server.bob, *["闲聊"] * SCROLLED_AFTER, ".r", channel=thread)
    assert server.board().id == first


async def test_a_board_in_an_archived_thread_is_posted_where_the_command_came_from(server):
    await fight(server)
    thread = await server.thread()
    await server.say(server.gm, ".init", channel=thread)
    archived = f"/channels/{thread.id}/messages/*"
    server.env.inject_error("*", archived, status=400, code=50083, times=None)
    await server.say(server.ann, ".dmg 5")
    assert "25/30" in server.board().content


async def test_a_board_that_missed_an_edit_catches_up_at_the_next_press(server):
    await fight(server)
    with server.network.failing("closed", "PATCH /channels/*"):
        await server.say(server.ann, ".dmg 5")
    assert "30/30" in server.board().content
    assert "不再有效" in (await server.choose(server.gm, "下一个")).content
    assert "25/30" in server.board().content


async def test_without_attach_files_a_board_loses_only_its_picture(server):
    await server.deny("attach_files")
    await server.say(server.gm, ".gm", ".npc 邪教徒 体质50 体型50 敏捷50 mov8")
    await server.say(server.ann, ".st 体质60 体型60 敏捷70 mov10")
    server.load_dice(d100=[40, 40])
    await server.say(server.gm, ".chase new", ".chase add 逃 @邪教徒", ".chase add 追 @ann")
    await server.choose(server.gm, "开始")
    assert not server.board().attachments
    assert "添加附件" not in (await server.say(server.ann, ".init")).content
    assert "添加附件" in server.channel.last_message.content
    await server.choose(server.ann, "前进 1")
    assert "行动2" in server.board().content
