import discord

from bot.flood import COMMANDS, FloodGuard
from tests.support.server import running


async def test_a_roll_as_a_message_and_as_a_slash_command(server):
    server.load_dice(d20=[9, 9])
    reply = await server.say(server.ann, ".r1d20+4 热忱强韧")
    slash = await server.ann.slash(server.channel, "roll", formula="1d20+4", reason="热忱强韧")
    assert reply.content == slash.response.content == "🎲 **ann** 热忱强韧：1d20+4 = [9]+4 = **13**"
    assert not slash.ephemeral


async def test_a_thread_plays_at_its_parents_table_and_a_forum_post_at_its_own(server):
    await server.say(server.gm, ".set 12")
    forum = server.guild.create_forum_channel("games")
    await server.env.settle()
    bot = server.env.bot
    await bot.get_channel(server.channel.id).create_thread(
        name="t", type=discord.ChannelType.public_thread
    )
    await bot.get_channel(forum.id).create_thread(name="post", content="welcome")
    await server.env.settle()
    assert "1d12" in (await server.say(server.ann, ".r", channel=server.channel.threads[0])).content
    assert "1d100" in (await server.say(server.ann, ".r", channel=forum.threads[0])).content


async def test_mentions_and_markdown_in_a_reason_stay_text(server):
    reply = await server.say(
        server.ann, f".r1d6*2 @everyone ||**b**|| [a](http://b.c) {server.bob.mention} `x`"
    )
    assert "1d6\\*2" in reply.content
    assert (
        "@\u200beveryone \\|\\|\\*\\*b\\*\\*\\|\\| [a]\\(<http://b.c>) @bob \\`x\\`"
        in reply.content
    )
    assert not reply.mention_everyone
    assert not reply.mentions


async def test_an_oversized_result_loses_its_dice_and_keeps_its_totals(server):
    server.load_dice(d1000000=[999_999] * 990)
    reply = await server.say(server.ann, ".r30#33d1000000 " + "长_" * 900)
    assert len(reply.content) <= 2000
    assert reply.content.count("**32999967**") == 30


async def test_a_hidden_roll_goes_to_the_roller_and_the_gm(server):
    await server.say(server.gm, ".gm")
    server.load_dice(d1000=[777])
    assert "777" not in (await server.say(server.ann, ".rh1d1000")).content
    assert "777" in server.ann.user.dm_channel.last_message.content
    assert "777" in server.gm.user.dm_channel.last_message.content


async def test_with_closed_dms_a_button_shows_it_to_those_entitled(server):
    server.env.inject_error("POST", "/users/@me/channels", status=403, code=50007, times=None)
    server.load_dice(d1000=[777])
    await server.say(server.ann, ".rh1d1000")
    notice = server.channel.last_message
    assert not any(
        "777" in message.content for message in server.channel.history(viewer=server.bob)
    )
    await server.restart()
    shown, refused = [await server.tap(who, notice, "查看") for who in (server.ann, server.bob)]
    assert shown.ephemeral
    assert "777" in shown.response.content
    assert "777" not in refused.response.content


async def test_a_hidden_slash_roll_is_ephemeral(server):
    server.load_dice(d1000=[777])
    result = await server.ann.slash(server.channel, "roll", formula="1d1000", hidden=True)
    assert "777" not in result.response.content
    assert [(m.ephemeral, "777" in m.content) for m in result.followups] == [(True, True)]


async def test_an_edit_does_not_roll_again(server):
    sent = await server.ann.send(server.channel, ".r1d20")
    await server.ann.edit(sent, ".r1d20+10")
    assert len(server.channel.history()) == 2


async def test_a_dm_is_a_table_and_a_hidden_roll_there_comes_once(server):
    server.load_dice(d1000=[777])
    await server.ann.send_dm(".rh1d1000")
    [_, reply] = server.ann.user.dm_channel.history()
    assert "777" in reply.content


async def test_a_mention_of_the_bot_is_heard_while_it_is_off(server):
    await server.say(server.gm, ".bot off")
    assert await server.say(server.ann, ".r") is None
    assert "1d100" in (await server.say(server.ann, f"<@{server.env.bot.user.id}> .r")).content


async def test_a_member_who_manages_the_channel_can_always_take_the_seat(server):
    role = server.guild.create_role("mods", permissions=discord.Permissions(manage_channels=True))
    mod = server.guild.add_member(server.env.create_user("mod"), roles=[role])
    await server.say(server.gm, ".gm")
    assert (await server.say(server.ann, ".gm")).content.startswith("❌")
    assert (await server.say(mod, ".gm")).content == "本桌 GM：gm、mod"


async def test_a_mention_names_a_players_sheet_and_a_file_is_read(server):
    await server.say(server.gm, ".gm")
    assert "**bob**" in (await server.say(server.gm, f".st 力量50 {server.bob.mention}")).content
    csv = [("foes.csv", "名字,力量\n食尸鬼,80\n".encode())]
    assert "食尸鬼" in (await server.say(server.gm, ".npc import", attachments=csv)).content


async def test_a_flood_is_answered_once(tmp_path):
    async with running(tmp_path, flood=FloodGuard(), clock=lambda: 1000.0) as server:
        await server.say(server.ann, *[".r"] * (COMMANDS + 5))
        answers = [m.content[0] for m in server.channel.history() if m.author.bot]
        assert answers == ["🎲"] * COMMANDS + ["❌"]
        assert (await server.say(server.bob, ".r")).content.startswith("🎲")


async def test_a_mention_of_the_bots_own_role_is_one_of_the_bot(server):
    [own] = [role for role in server.guild.me.roles if role.managed]
    other = server.guild.create_role("players")
    assert "1d100" in (await server.say(server.ann, f"{own.mention} r")).content
    assert await server.say(server.ann, f"{other.mention} r") is None


async def test_a_gm_prepares_in_a_dm_without_taking_the_seat_first(server):
    await server.gm.send_dm(".npc 食尸鬼 hp13")
    assert "13" in server.dms(server.gm)[-1].content
    assert "GM" in (await server.say(server.gm, ".npc 食尸鬼 hp13")).content


async def test_a_nickname_with_figures_never_stands_in_for_a_name(server):
    dee = server.guild.add_member(server.env.create_user("dee"), nick="林晚 SAN55 HP1/11 DEX70")
    eve = server.guild.add_member(server.env.create_user("eve"), nick="小夏")
    await server.say(server.gm, ".gm", ".log new 夜")
    assert "dee" in (await server.say(dee, "你好", ".rh")).content
    assert "小夏" in (await server.say(eve, ".rh")).content
    assert "dee" in (await server.say(server.gm, f".gm add {dee.mention}")).content
    assert "SAN55" not in str(await server.log())
