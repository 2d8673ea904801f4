"""A player who never types a dot command."""

from tests.support.server import fields


async def test_an_evening_by_slash_commands_forms_and_taps(server):
    gm, ann, channel = server.gm, server.ann, server.channel

    async def slash(member, command, **options):
        return (await member.slash(channel, command, **options)).response.message

    await slash(gm, "gm take")
    await slash(gm, "table set", game="sotdl")

    taken = await server.choose(ann, "佣兵", on=await slash(ann, "character load"))
    assert "佣兵" in taken.content
    form = await ann.slash(channel, "sheet edit")
    await server.fill(ann, form, name="老石", values=fields(form)["values"] + "\n金币7")
    sheet = await slash(ann, "sheet show")
    assert "老石" in sheet.content
    assert "金币 7" in sheet.content
    server.load_dice(d20=[12])
    assert "成功" in (await server.choose(ann, "察觉", on=sheet)).content

    form = await gm.slash(channel, "npc edit")
    prepared = await server.fill(gm, form, name="狼", values="力量12 敏捷10 防御10 生命9")
    assert not [message for message in server.seen_by(ann) if "狼" in message.content]
    await server.choose(gm, "登场", on=prepared.response.message)
    await slash(gm, "npc load", name="哥布林")
    await slash(gm, "sotdl combat")

    await server.choose(ann, "快速")
    server.load_dice(d20=[15], d6=[3])
    assert "5 点伤害" in (await server.choose(ann, "攻击", "剑", "狼")).content
    await server.choose(ann, "下一个")
    await slash(gm, "condition add", condition="中毒", duration="1轮", who="老石")
    await server.choose(gm, "结束本轮")
    assert "中毒" in server.board().content
    server.load_dice(d20=[15], d6=[2, 2])
    blow = await server.choose(ann, "攻击", "剑", "狼")
    assert "1减损" in blow.content
    assert "死亡" in blow.content
    assert "解除状态：中毒" in (await slash(gm, "combat end")).content
