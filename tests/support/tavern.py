"""The real engine on a scratch database, spoken to through the JSON line interface."""

import asyncio
import base64
import json
import random
import re
from contextlib import AsyncExitStack
from dataclasses import replace
from unittest.mock import AsyncMock, patch

from bot.engine import Engine
from bot.messages import Request
from bot.settings import Settings
from bot.storage.database import open_database
from bot.terminal.lines import answer_line
from rulesets import installed_games
from rulesets.core.model.table import Person


def seeded_dice(seed=0):
    chance = random.Random(seed)
    return lambda count, sides: [chance.randint(1, sides) for _ in range(count)]


class Said:
    """One answer, as the people at the table see it."""

    def __init__(self, answer):
        self.raw = answer
        self.status, self.messages = answer["status"], answer["messages"]
        self.rolls, self.drawn = answer["rolls"], answer["drawn"]
        self.state = answer.get("state") or {}
        self.files = {
            f["name"]: base64.b64decode(f["base64"]) for m in self.messages for f in m["files"]
        }
        self.buttons = {b["label"]: b["id"] for m in self.messages for b in m["buttons"]}
        self.public = self.to(None)

    def to(self, user):
        """The text that somebody gets, with that of its attachments."""
        texts = []
        for message in (message for message in self.messages if message["to"] == user):
            names = [file["name"] for file in message["files"] if not file["name"].endswith(".png")]
            texts += [
                message["text"],
                *(self.files[name].decode(errors="replace") for name in names),
            ]
        return "\n".join(texts)

    @property
    def total(self):
        return self.rolls[0]["total"]

    def values(self, name):
        return self.state["sheets"][name]["values"]

    def conditions(self, name):
        return self.state["sheets"][name]["conditions"]

    def button(self, text):
        return next(button for label, button in self.buttons.items() if text in label)


class Tavern:
    def __init__(self, folder, games=None, **settings):
        self.folder, self.channel = folder, "table"
        self.settings = replace(Settings(database=folder / "taverndice.db"), **settings)
        self._games = games or installed_games()
        self._runner = asyncio.Runner()
        self.run = self._runner.get_loop().run_until_complete
        self.start()

    def start(self):
        self._stack = AsyncExitStack()
        db = self.run(self._stack.enter_async_context(open_database(self.settings.database)))
        self.engine = Engine(db, self.settings, self._games, dice=seeded_dice())

    def stop(self):
        self.run(self._stack.aclose())

    def close(self):
        self.stop()
        self._runner.close()

    def ask(self, **request):
        request = {"channel": self.channel, "state": True} | request
        return Said(self.run(answer_line(self.engine, json.dumps(request).encode())))

    def say(self, line, file=None, **request):
        """`gm> .r` is said by gm, and a bare `.r` by ann. `d6=[…]` scripts dice."""
        spoken = re.fullmatch(r"(\w+)> (.*)", line, re.DOTALL)
        user, text = spoken.groups() if spoken else ("ann", line)
        if file:
            name, data = file
            (self.folder / name).write_bytes(data)
            request["attach"] = str(self.folder / name)
        return self.ask(user=user, text=text, **_with_dice(request))

    def person(self, name):
        return Person(name, name)

    def rehearse(self, line, **request):
        """The status that a line would get. Nothing is saved."""
        with patch.object(self.engine.db, "commit", AsyncMock()):
            return self.say(line, state=False, **request).status

    def rehearse_slash(self, person, slash):
        """The engine's answer to a slash command whose dice all show 1. Nothing is saved."""
        request = Request(self.channel, person, "rehearsal", slash)
        with (
            patch.object(self.engine.db, "commit", AsyncMock()),
            patch.object(self.engine, "_dice", lambda count, sides: [1] * count),
        ):
            return self.run(self.engine.handle(request))

    def press(self, user, button, **request):
        return self.ask(user=user, press=button, **_with_dice(request))

    def play(self, *lines):
        """Says lines that must all be carried out, and returns the last answer."""
        for number, line in enumerate(lines, 1):
            said = self.say(line, state=number == len(lines))
            assert said.status == "ok", f"{line}: {said.public}"
        return said

    def documents(self):
        """All that is stored of the table, its recent rolls aside."""
        ctx = self.run(self.engine.look(self.channel))
        states = {game: ctx.documents.game_state(game) for game in self._games}
        return ctx.table, states, ctx.shelf()


def _with_dice(request):
    dice = {key[1:]: request.pop(key) for key in list(request) if re.fullmatch(r"d\d+", key)}
    return request | {"dice": dice}
