"""A Discord server simulated by simcord, with the real discord.py and the real bot in it."""

from contextlib import AsyncExitStack, asynccontextmanager
from unittest.mock import patch

import discord
import simcord
from simcord.backend.models import Overwrite

from bot.discord.client import TavernClient
from bot.engine import Engine
from bot.entropy import scripted_dice
from bot.settings import Settings
from bot.storage import logs
from bot.storage.database import open_database
from rulesets import installed_games
from tests.support.network import Network
from tests.support.tavern import seeded_dice


class Server:
    def __init__(self, folder, **options):
        self.network = Network()
        self.message_content = True
        self.settings = Settings(database=folder / "taverndice.db")
        self._options = options
        self._dice = self._seeded = seeded_dice()

    def load_dice(self, **faces):
        self._dice = scripted_dice(
            {int(key[1:]): each for key, each in faces.items()}, self._seeded
        )

    async def client(self):
        self._stack = AsyncExitStack()
        db = await self._stack.enter_async_context(open_database(self.settings.database))
        dice = lambda count, sides: self._dice(count, sides)  # noqa: E731
        self.engine = Engine(db, self.settings, installed_games(), dice=dice, **self._options)
        return TavernClient(self.engine, message_content=self.message_content)

    async def close(self):
        await self._stack.aclose()

    async def restart(self):
        await self.close()
        await self.env.restart_bot(await self.client())

    def seat(self, env):
        self.env, self.guild = env, env.create_guild()
        self.channel = self.guild.create_text_channel("table")
        self.people = {
            n: self.guild.add_member(env.create_user(n)) for n in ("gm", "ann", "bob", "cat")
        }
        self.gm, self.ann, self.bob, self.cat = self.people.values()

    async def say(self, member, *lines, channel=None, **options):
        """Sends each line, and returns the bot's first answer to the last."""
        channel = channel or self.channel
        for line in lines:
            sent = await member.send(channel, line, **options)
        return next((m for m in channel.history() if m.id > sent.id), None)

    async def thread(self, *members):
        """A new thread of the table: private to the members and the bot, or public with none."""
        kind = discord.ChannelType.private_thread if members else discord.ChannelType.public_thread
        backend = self.env.backend
        made = backend.create_thread(self.channel.id, "aside", backend.bot_user.id, type=kind.value)
        for member in members:
            backend.add_thread_member(made.id, member.id)
        await self.env.settle()
        return next(thread for thread in self.channel.threads if thread.id == made.id)

    async def deny(self, *permissions):
        """Takes the named permissions from the bot at the table, and gives back all others."""
        denied = discord.Permissions(**dict.fromkeys(permissions, True)).value
        backend = self.env.backend
        backend.set_overwrite(self.channel.id, Overwrite(backend.bot_user.id, 1, 0, denied))
        await self.env.settle()

    def close_dms(self, member):
        path = f"/channels/{member.user.dm_channel.id}/messages"
        self.env.inject_error("POST", path, status=403, code=50007, times=None)

    def seen_by(self, member, channel=None):
        """The bot's messages that the member can read in a channel, by default the table's."""
        history = (channel or self.channel).history(viewer=member)
        return [m for m in history if m.author.id == self.env.bot.user.id and not m.is_system()]

    def dms(self, member):
        return self.seen_by(member.user, member.user.dm_channel)

    async def log(self):
        """The table's newest log, as each line's speaker and text."""
        newest = (await logs.of_table(self.engine.db, str(self.channel.id)))[-1]
        return [(line.name, line.text) for line in await logs.lines(self.engine.db, newest)]

    def board(self, channel=None):
        boards = list(filter(is_a_board, (channel or self.channel).history()))
        assert len(boards) == 1
        return boards[0]

    async def tap(self, member, message, text):
        """Presses the button, or picks the entry of a menu, whose label holds the text."""
        value = next(value for label, value in controls(message).items() if text in label)
        for item in items(message):
            if value in [option.value for option in getattr(item, "options", [])]:
                return await member.select(message, [value], custom_id=item.custom_id)
        return await member.click(message, custom_id=value)

    async def choose(self, member, *labels, on=None):
        """Taps a label on the board, or `on` a message, and each further one on the menu it gives.

        Returns the bot's first answer to the last tap.
        """
        message = on or self.board()
        for label in labels:
            channel = self._channel_of(message)
            newest = max(m.id for m in channel.history())
            result = await self.tap(member, message, label)
            new = [m for m in channel.history() if m.id > newest]
            message = result.response.message if result.response else next(iter(new), None)
        return message

    def _channel_of(self, message):
        places = [self.channel, *self.channel.threads]
        places += [member.user.dm_channel for member in self.people.values()]
        wanted = getattr(message, "message", message).channel.id
        return next(place for place in places if place.id == wanted)

    async def fill(self, member, opened, **values):
        """Submits the modal that an interaction opened, with these fields changed."""
        return await member.submit_modal(opened, fields(opened) | values)


def is_a_board(message):
    return any(control.startswith("b:") for control in controls(message).values())


def fields(opened):
    """The text that each field of an interaction's modal begins with."""
    entries = [label["component"] for label in opened.modal["components"]]
    return {entry["custom_id"]: entry.get("value", "") for entry in entries}


def items(message):
    return [
        item for row in getattr(message, "message", message).components for item in row.children
    ]


def controls(message):
    found = {}
    for item in items(message):
        options = getattr(item, "options", None)
        found |= {o.label: o.value for o in options} if options else {item.label: item.custom_id}
    return found


@asynccontextmanager
async def running(folder, **options):
    server = Server(folder, **options)
    env = simcord.Env(await server.client(), settle_timeout=20)
    try:
        await env.start()
        server.seat(env)
        await env.settle()
        with server.network.installed(), patch("bot.discord.transport.PAUSES", (0, 0, 0)):
            yield server
        env.raise_errors()
    finally:
        await env.shutdown()
        await server.close()
