"""What a log needs beyond plain messages: attachments, proxied speech, edits and deletions.

Commands and their results stay as they happened, and a log that has ended never changes.
"""

import dataclasses
import zlib
from collections.abc import Iterable

import discord
from msgspec.structs import replace

from bot.context import EngineContext
from bot.discord.places import name_of
from bot.engine import Engine
from bot.engine.exchange import Exchange
from bot.engine.invocation import text_of_message
from bot.messages import Request, Typed
from bot.storage import logs
from rulesets.core.model.table import Person
from rulesets.core.replies.text import Text


def is_proxied(message: discord.Message) -> bool:
    """Whether a webhook posted it, as proxy bots do. Replies to interactions do not count."""
    is_reply = message.webhook_id == message.application_id or message.interaction_metadata
    return bool(message.webhook_id) and not is_reply


def has_attachments(message: discord.Message) -> bool:
    return bool(message.attachments or message.stickers)


class Talk:
    """Each method raises StorageError if the database fails."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    async def record(self, request: Request, message: discord.Message) -> None:
        """Logs the message with its attachments, in place of any line that it has already.

        A proxy bot deletes the original, and so its line. A proxied command is not logged: the
        original has been dealt with, and may have been secret.
        """
        if request.private:
            return
        if is_proxied(message):
            request = replace(request, person=_character(message))
        ctx = await self._engine.look(request.channel, request.person)
        if not ctx.recording:
            return
        now = int(message.created_at.timestamp())
        exchange = Exchange(dataclasses.replace(ctx, event=request.event), request, now)
        await exchange.read()
        text = _line(ctx, request, message)
        if text and exchange.is_chatter:
            known = await logs.lines_of_talk(ctx.db, ctx.channel, [request.event])
            add = exchange.for_the_log(ctx.recording, text)
            await ctx.db.commit([logs.rewrite_lines(known, text) if known else add])

    async def edited(self, request: Request, message: discord.Message) -> None:
        db = self._engine.db
        known = await logs.lines_of_talk(db, request.channel, [request.event])
        if known and request.hears_talk:
            ctx = await self._engine.look(request.channel, request.person)
            text = _line(ctx, request, message)
            await db.commit([logs.rewrite_lines(known, text) if text else logs.delete_lines(known)])

    async def deleted(self, table: str, messages: Iterable[int]) -> None:
        known = await logs.lines_of_talk(self._engine.db, table, map(str, messages))
        if known:
            await self._engine.db.commit([logs.delete_lines(known)])


def _character(message: discord.Message) -> Person:
    """One webhook speaks for many characters, so each gets an id made from its name."""
    name = name_of(message.author)
    return Person(str(zlib.crc32(name.encode())), name)


def _line(ctx: EngineContext, request: Request, message: discord.Message) -> str:
    """The message's text, and under it a note of each attachment."""
    assert isinstance(request.action, Typed)
    names = [file.filename for file in message.attachments]
    names += [sticker.name for sticker in message.stickers]
    notes = [ctx.renderer.plain(Text("log.attachment", name=name)) for name in names]
    return "\n".join([text_of_message(ctx, request.action.text).strip(), *notes]).strip()
