"""Plays a transcript through the real discord.py, and writes down what the bot answers.

| Line | Means |
|---|---|
| `ann> text` | A message in the channel. `\\n` is a line break |
| `gm(dm)> text`, `gm(aside)> text` | One in a DM, or in a private thread of gm and ann |
| `ann> [label]` | A tap on the newest such button or menu entry that ann can see |
| `ann> {"field": "text"}` | Submits the form that ann opened last |
| `ann> /name option=value` | A slash command |
| `… ## d20=9,3 attach=a.csv` | Loads dice, of which the rest are seeded; attaches from `files/` |
| `-- a week later` | The clock moves on, and the bot is restarted |

Indented lines are the bot's. Any other line is a comment.
"""

import json
import re
from pathlib import Path

from simcord.results import to_discord_message

from tests.support.server import controls, fields, running

FILES = Path(__file__).parent.parent / "evenings" / "files"
SPOKEN = re.compile(r"(?P<who>\w+)(?:\((?P<where>dm|aside)\))?> (?P<text>.+?)(?: ## (?P<more>.*))?")
A_WEEK_LATER = "-- a week later"
_START = 1_800_000_000
_SAID = (0, 19, 20)
"""The types of a plain message, a reply and a slash command's answer."""


class Evening:
    def __init__(self, server):
        self._server = server
        self._aside = None
        self._forms = {}

    def _stored(self):
        """The bot's messages as the simulated Discord keeps them, oldest first."""
        channels = self._server.env.backend.messages.values()
        messages = (message for channel in channels for message in channel.values())
        bot = self._server.env.bot.user.id
        own = (message for message in messages if message.author_id == bot)
        said = (message for message in own if message.type in _SAID)
        return sorted(said, key=lambda message: message.id)

    def _reader(self, stored):
        """The one person who can see a message, or None."""
        for name, member in self._server.people.items():
            is_dm = stored.channel_id == member.user.dm_channel.id
            if is_dm or (stored.is_ephemeral and stored.visible_to(member.id)):
                return name
        return None

    def _is_aside(self, stored):
        return bool(self._aside) and stored.channel_id == self._aside.id

    def _shown(self, stored):
        """Roughly as a phone shows it."""
        message = to_discord_message(self._server.env, stored)
        text = re.sub(r"\\(.)|\*\*|`", lambda mark: mark[1] or "", message.content)
        for name, member in self._server.people.items():
            text = text.replace(member.mention, f"@{name}")
        lines = text.replace("~~", "~").split("\n")
        lines += [f"📎 {file.filename}" for file in message.attachments]
        if message.components:
            lines.append(" ".join(f"[{label}]" for label in controls(message)))
        reader = self._reader(stored)
        mark = f"(to {reader}) " if reader else "(aside) " if self._is_aside(stored) else ""
        return [f"  {mark}{line}" for line in lines]

    async def answers(self, spoken):
        """The messages that a line brings, and the private menus that it takes a step further."""
        before = {stored.id: stored.content for stored in self._stored()}
        options = dict(pair.split("=") for pair in (spoken["more"] or "").split())
        attached = options.pop("attach", None)
        self._server.load_dice(**{die: json.loads(f"[{faces}]") for die, faces in options.items()})
        lines = await self._act(spoken, attached) or []
        for stored in self._stored():
            is_new = stored.id not in before
            if is_new or (stored.content != before[stored.id] and self._reader(stored)):
                lines += self._shown(stored)
        return lines

    async def _act(self, spoken, attached):
        name, text = spoken["who"], spoken["text"]
        member = self._server.people[name]
        if text.startswith("["):
            return await self._tap(name, text[1:-1])
        if text.startswith("{"):
            actor, opened = self._forms[name]
            await self._server.fill(actor, opened, **json.loads(text))
            return None
        if spoken["where"] == "aside" and not self._aside:
            self._aside = await self._server.thread(self._server.gm, self._server.ann)
        channel = self._aside if spoken["where"] == "aside" else self._server.channel
        if text.startswith("/"):
            command, *options = re.split(r" (?=\w+=)", text[1:])
            values = dict(option.split("=", 1) for option in options)
            return self._note_form(name, member, await member.slash(channel, command, **values))
        text = text.replace("\\n", "\n")
        files = {"attachments": [(attached, (FILES / attached).read_bytes())]} if attached else {}
        if spoken["where"] == "dm":
            await member.send_dm(text, **files)
        else:
            await member.send(channel, text, **files)
        return None

    async def _tap(self, name, label):
        member = self._server.people[name]
        for stored in reversed(self._stored()):
            is_hidden = self._is_aside(stored) and name not in ("gm", "ann")
            if is_hidden or not stored.components or self._reader(stored) not in (None, name):
                continue
            message = to_discord_message(self._server.env, stored)
            if any(label in each for each in controls(message)):
                actor = member.user if stored.channel_id == member.user.dm_channel.id else member
                return self._note_form(name, actor, await self._server.tap(actor, message, label))
        return [f"  (!) {name} sees no [{label}]"]

    def _note_form(self, name, actor, result):
        if not result.modal:
            return None
        self._forms[name] = (actor, result)
        return [f"  (form for {name}) {', '.join(fields(result))}"]


async def replayed(folder, written):
    """The transcript's lines, with what the bot answers today in place of its own."""
    played, now = [], [_START]
    async with running(folder, clock=lambda: now[0]) as server:
        evening = Evening(server)
        for line in (line for line in written if not line.startswith("  ")):
            played.append(line)
            if line == A_WEEK_LATER:
                now[0] += 7 * 24 * 3600
                await server.restart()
            elif spoken := SPOKEN.fullmatch(line):
                played += await evening.answers(spoken)
    return played
