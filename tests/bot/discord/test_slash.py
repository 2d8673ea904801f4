import asyncio
import re

import discord
import pytest


async def demon_lord(server):
    await server.say(server.gm, ".gm", ".set sotdl", ".npc 食人魔 力量14 防御13 生命137")
    await server.say(server.ann, ".st 力量12 敏捷11 智力10 意志9")
    await server.say(server.bob, ".st 力量10")


async def test_a_gm_adds_a_condition_that_bites_outlives_a_restart_and_expires(server):
    await demon_lord(server)
    gm, channel = server.gm, server.channel
    for typed in ("中", "pois"):
        assert {"name": "中毒", "value": "poisoned"} in await gm.autocomplete(
            channel, "condition add", "condition", typed
        )
    for typed in ("恐懼", "恐慌"):
        assert [
            c["value"] for c in await gm.autocomplete(channel, "condition add", "condition", typed)
        ] == ["frightened"]
    [who] = await gm.autocomplete(channel, "condition add", "who", "AN")
    await gm.slash(
        channel,
        "condition add",
        condition="poisoned",
        duration="1轮",
        source="蛇咬",
        who=who["value"],
    )
    await server.restart()
    server.load_dice(d20=[12], d6=[4])
    assert "**10** **成功**（中毒 1减损）" in (await server.say(server.ann, ".rc 力量")).content
    await gm.slash(channel, "round")
    assert "中毒（蛇咬、本轮）" in (await gm.slash(channel, "condition list")).response.content
    assert "解除状态：中毒" in (await gm.slash(channel, "round")).response.content


async def test_a_player_cannot_afflict_another_nor_see_an_npcs_numbers(server):
    await demon_lord(server)
    refused = await server.bob.slash(server.channel, "condition add", condition="中毒", who="ann")
    assert refused.ephemeral
    assert refused.response.content.startswith("❌")
    offered = [
        await server.bob.autocomplete(server.channel, command, option, "")
        for command, option in [
            ("condition add", "who"),
            ("sheet show", "name"),
            ("sotdl attack", "target"),
        ]
    ]
    assert [choice["value"] for choice in offered[0]] == ["bob"]
    assert not re.search("137|13|14", str(offered))
    assert all(len(choices) <= 25 for choices in offered)


async def test_an_npcs_numbers_are_ephemeral(server):
    await demon_lord(server)
    shown = await server.gm.slash(server.channel, "sheet show", who="食人魔")
    assert shown.ephemeral
    assert "137" in shown.response.content


async def test_skills_complete_from_the_players_sheet(server):
    await server.say(server.ann, ".st 侦查65 法语60")
    choices = await server.ann.autocomplete(server.channel, "coc check", "skill", "")
    assert [choice["name"] for choice in choices[:2]] == ["侦查", "法语"]
    server.load_dice(d100=[64], d10=[1])
    result = await server.ann.slash(
        server.channel, "coc check", skill="spot_hidden", bonus="b", difficulty="hard"
    )
    assert "**14**/32" in result.response.content


async def test_another_games_slash_command_says_what_to_set(server):
    result = await server.ann.slash(server.channel, "btr save", attribute="reflex", dc="20")
    assert "`.set btr`" in result.response.content


async def test_a_slow_answer_is_deferred_and_still_reaches_the_channel(server, monkeypatch):
    monkeypatch.setattr("bot.discord.delivery._PATIENCE", 0.01)
    handle = server.engine.handle

    async def slowly(request):
        await asyncio.sleep(0.05)
        return await handle(request)

    monkeypatch.setattr(server.engine, "handle", slowly)
    result = await server.ann.slash(server.channel, "roll", formula="1d20")
    assert result.deferred
    assert ["1d20" in m.content for m in server.channel.history(viewer=server.bob)] == [True]


async def gms(server):
    return (await server.engine.look(str(server.channel.id))).table.gms


async def test_a_person_is_picked_from_the_members_or_named_as_text(server):
    await server.say(server.gm, ".gm")
    await server.say(server.ann, ".nn 小满")
    added = await server.gm.slash(server.channel, "gm add", member=server.bob)
    assert "bob" in added.response.content
    await server.gm.slash(server.channel, "gm add", person="小满")
    await server.gm.slash(server.channel, "gm add", person=server.cat.mention)
    assert set(await gms(server)) == {str(each.id) for each in server.people.values()}
    await server.gm.slash(server.channel, "gm remove", member=server.bob)
    assert str(server.bob.id) not in await gms(server)


async def test_no_person_or_two_are_refused(server):
    await demon_lord(server)
    for options in ({}, {"member": server.bob, "person": "ann"}):
        refused = await server.gm.slash(server.channel, "gm add", **options)
        assert refused.response.content.startswith("❌")
    assert await gms(server) == [str(server.gm.id)]


@pytest.fixture
def asked(server, monkeypatch):
    """The options and the privacy of each request for suggestions."""
    calls = []
    suggest = server.engine.suggest

    async def noting(channel, person, slash, option, *, private):
        calls.append((slash.options, private))
        return await suggest(channel, person, slash, option, private=private)

    monkeypatch.setattr(server.engine, "suggest", noting)
    return calls


async def test_autocomplete_knows_the_other_options(server, asked):
    await server.ann.autocomplete(server.channel, "coc check", "skill", "侦", who="ann", count=2)
    assert asked == [({"skill": "侦", "who": "ann", "count": 2}, False)]


@pytest.mark.parametrize("kind", ["public_thread", "private_thread"])
async def test_autocomplete_is_private_in_a_private_thread(server, asked, kind):
    channel = server.env.bot.get_channel(server.channel.id)
    thread = await channel.create_thread(name="aside", type=discord.ChannelType[kind])
    await thread.add_user(discord.Object(server.ann.id))
    await server.env.settle()
    await server.ann.autocomplete(server.channel.threads[0], "coc check", "skill", "")
    assert asked == [({"skill": ""}, kind == "private_thread")]


async def test_a_suggestion_that_would_be_cut_is_dropped(server, monkeypatch):
    fitting = [("长" * 100, "v" * 100), *((f"label {n}", str(n)) for n in range(30))]

    async def suggest(*_, private):
        return [("长" * 101, "short"), ("short", "v" * 101), ("", "blank"), *fitting]

    monkeypatch.setattr(server.engine, "suggest", suggest)
    offered = await server.ann.autocomplete(server.channel, "coc check", "skill", "")
    assert [(choice["name"], choice["value"]) for choice in offered] == fitting[:25]


async def test_commands_are_synced_only_when_they_change(server):
    await server.restart()
    assert sum(request.method == "PUT" for request in server.env.http_requests) == 1
