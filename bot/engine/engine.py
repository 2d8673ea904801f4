"""The engine: every request of every front end goes through here.

Skip an event that was seen; load the table; run the command on a private copy; render the reply;
write state and journal in one transaction; and only then hand the reply over.
"""

import asyncio
import dataclasses
import logging
import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from weakref import WeakValueDictionary

import msgspec
from msgspec.structs import replace

from bot.commands import RECORDS
from bot.commands.forgetting import forget_caller
from bot.context import EngineContext, Pending
from bot.engine.batch import Batch, one_answer
from bot.engine.composition import SavedReply, board_message, make_file
from bot.engine.door import admit
from bot.engine.exchange import Exchange
from bot.engine.invocation import place_of, text_of_message
from bot.engine.mentions import spell_out
from bot.engine.message_parts import MAX_COMMANDS, PASTE, is_only_talk, may_have_a_paste, parts_of
from bot.engine.workers import StoppingError, Workers
from bot.entropy import fair_dice, scripted_dice
from bot.flood import SECONDS, FloodGuard
from bot.host import Host
from bot.messages import Action, Answer, Limits, Message, Request, Slash, Typed
from bot.rendering.markup import Styled
from bot.rendering.renderer import Renderer
from bot.rendering.voice import Voice
from bot.settings import Settings
from bot.storage import journal, people
from bot.storage.belongings import StoredBelongings
from bot.storage.database import Database, StorageError
from bot.storage.documents import Documents
from bot.storage.faults import with_cause
from bot.storage.layout import DamagedError
from grammar.cup import Cup, Source
from rulesets.core.commands import SHARED, commands_of
from rulesets.core.game import AbsentGame, AnyGame
from rulesets.core.model.table import Person, Table
from rulesets.core.replies.text import Refusal, Text
from rulesets.core.syntax.command import Access, Command
from rulesets.core.syntax.dispatch import CommandSet
from rulesets.core.syntax.slots import FileSlot

_MAX_RUNNING = 100
"""Each running command holds a copy of its table, so this bounds the memory of a burst."""

_SPARE_DICE = 20_000
"""Room for explosions and follow-up rolls, so that luck never gets a command refused."""

_DEFAULT_LIMITS = Limits()

log = logging.getLogger(__name__)


def _looks_like_chatter(request: Request) -> bool:
    """A guess for when the table, and so its prefix, cannot be loaded."""
    if not isinstance(request.action, Typed):
        return False
    return not spell_out(request.action.text, {}, {}).startswith((".", "。"))


def _own_commands(game: AnyGame) -> Sequence[Command]:
    return () if isinstance(game, AbsentGame) else commands_of(game)


class Engine:
    """Answers requests: one at a time for each table, and many tables at once."""

    def __init__(
        self,
        db: Database,
        settings: Settings,
        games: Mapping[str, AnyGame],
        flood: FloodGuard | None = None,
        clock: Callable[[], float] | None = None,
        dice: Source | None = None,
    ) -> None:
        self.db = db
        self.settings = settings
        self.games = games
        self.voice = Voice(games, settings.voice)
        self.host = Host(db, settings, games, self.voice)
        self.shared = (*SHARED, *RECORDS)
        self.commands = {
            game.id: CommandSet(game, self.shared, games, commands_of) for game in games.values()
        }
        self._flood = flood
        self._clock = clock or time.time
        self._steady_clock = clock or time.monotonic
        self._workers = Workers()
        self._dice = dice or fair_dice()
        self._table_locks = WeakValueDictionary[str, asyncio.Lock]()
        self._running = asyncio.Semaphore(_MAX_RUNNING)
        self._unjournaled: deque[str] = deque(maxlen=1_000)

    async def handle(self, request: Request) -> Answer:
        """The answer, once any change is committed. A failure is a refusal, not an exception."""
        try:
            return await self._handle(request)
        except StoppingError:
            return self.refusal(Text("reply.stopping"))
        except Exception as error:
            log.exception("Cannot load the table for event %r", request.event)
            if _looks_like_chatter(request):
                return Answer("ignored")
            return self.refusal(with_cause(Text("reply.not_saved"), error))

    def stop(self) -> None:
        """Refuses long work from now on, so that the process can end soon."""
        self._workers.stop()

    def refusal(self, cause: Text) -> Answer:
        """A refusal in the operator's default language, for a request that reached no table."""
        render = self.voice.renderer(self.settings.game, self.settings.language)
        return Answer(
            "refused", messages=[Message(None, render(Text("reply.refused", cause=cause)))]
        )

    async def _handle(self, request: Request) -> Answer:
        channel, private = await place_of(self.db, request)
        request = replace(request, private=private)
        # A table takes its commands one at a time, and many tables run at once.
        async with self._table_locks.setdefault(channel, asyncio.Lock()), self._running:
            loaded = await journal.load(self.db, channel, request.event)
            if loaded.seen or request.event in self._unjournaled:
                return Answer("duplicate")
            exchanges = await self._play(channel, request, loaded)
        if not exchanges:
            return Answer("ignored")
        first = exchanges[0]
        forgets = first.ctx.pending.forgets_caller and not first.refusal
        if forgets and not await self._forget(first.ctx.caller):
            first.fail(Refusal("damage.not_forgotten"))
            first.compose(first.ctx.renderer)
        for each in exchanges:
            await self._attach_files(each)
        return one_answer(exchanges, request.limits)

    async def _play(self, channel: str, request: Request, loaded: journal.Loaded) -> list[Exchange]:
        """Runs and commits the request's commands. There are none if it is to be ignored."""
        documents = self._documents(request, loaded)
        if not loaded.recording and is_only_talk(request, documents.table.prefix):
            return []
        ctx = self._context(channel, request, loaded, documents)
        exchange, parts = await self._read(ctx, request)
        if exchange.is_chatter or not await admit(self.host, exchange, request.action):
            return []
        verdict = self._flood.admit(ctx.caller.id, self._steady_clock()) if self._flood else "yes"
        if verdict == "drop":
            return []
        if verdict == "warn":
            exchange.fail(Refusal("reply.flood", seconds=SECONDS))
        if parts and verdict == "yes":
            return await self._run_batch(exchange, parts, request, loaded)
        await exchange.run(self._renderer_after)
        await self._commit(exchange)
        return [exchange]

    async def _read(self, ctx: EngineContext, request: Request) -> tuple[Exchange, list[Typed]]:
        """The exchange of the request's first command and, if it has several, all of them.

        Talk, also that before a command, goes to the log.
        """
        action = request.action
        parts = await self._parts_of(ctx, action) if isinstance(action, Typed) else []
        exchange = await self._read_action(ctx, replace(request, action=(*parts, action)[0]))
        if exchange.is_chatter and parts:
            talk = parts.pop(0)
            if parts:
                exchange = await self._read_action(ctx, replace(request, action=parts[0]))
            if exchange.is_chatter:
                await self._record_chatter(exchange, action, request.event)
            else:
                await self._record_chatter(exchange, talk, journal.part_event(request.event, 0))
        if len(parts) > MAX_COMMANDS and not exchange.is_chatter:
            exchange.fail(Refusal("reply.too_many", limit=MAX_COMMANDS))
        return exchange, parts if 1 < len(parts) <= MAX_COMMANDS else []

    async def _parts_of(self, ctx: EngineContext, message: Typed) -> list[Typed]:
        if ctx.upload:  # It may be a long paste.
            return await self._workers.run(lambda: parts_of(ctx, message))
        return parts_of(ctx, message)

    async def _read_action(self, ctx: EngineContext, request: Request) -> Exchange:
        exchange = Exchange(ctx, request, int(self._clock()), self._workers)
        await exchange.read()
        return exchange

    async def _run_batch(
        self, first: Exchange, parts: list[Typed], request: Request, loaded: journal.Loaded
    ) -> list[Exchange]:
        """Runs and commits several commands. If they cannot be saved, `first` says so."""

        def open_part(
            part: Typed, event: str, saved: Mapping[str, bytes], dice: Source
        ) -> Exchange:
            own = replace(request, action=part, event=event)
            documents = self._documents(own, replace(loaded, documents=saved))
            ctx = self._context(first.ctx.channel, own, loaded, documents, dice)
            ctx.mentions.update(first.ctx.mentions)
            return Exchange(ctx, own, int(self._clock()), self._workers)

        batch = Batch(first, parts, open_part, self._renderer_after)
        await batch.run(self._dice_of(request))
        try:
            await self.db.commit(batch.writes)
        except StorageError as error:
            log.error("Event %r was not saved: %s", request.event, error)
            first.fail(error)
            first.compose(first.ctx.renderer)
            return [first]
        return batch.exchanges

    def _renderer_after(self, ctx: EngineContext) -> Renderer:
        """With the table's settings as the command has left them."""
        table = ctx.documents.table
        return self.voice.renderer(ctx.game.id, table.language, table.prefix)

    def _dice_of(self, request: Request) -> Source:
        return scripted_dice(request.dice, self._dice) if request.dice else self._dice

    async def _forget(self, person: Person) -> bool:
        """Deletes what is stored about a person, a table at a time and under that table's lock.

        False if a table had to be left as it is, because it is damaged.
        """
        is_complete = True
        for channel in await people.tables_of(self.db, person.id):
            async with self._table_locks.setdefault(channel, asyncio.Lock()):
                ctx = await self.look(channel, person)
                try:
                    writes = await forget_caller(ctx)
                    ctx.documents.require_sound()
                    await self.db.commit(writes)
                except DamagedError as error:
                    log.error("Somebody cannot be forgotten at table %r: %s", channel, error)
                    is_complete = False
        await self.db.commit([people.delete_keepsakes(person.id)])
        await self.db.scrub()
        return is_complete

    async def _commit(self, exchange: Exchange) -> None:
        try:
            await self.db.commit(exchange.writes())
        except StorageError as error:
            log.error("Event %r was not saved: %s", exchange.ctx.event, error)
            if exchange.changes_anything:
                exchange.fail(error)
            else:
                exchange.ctx.reply.footnotes[:] = [with_cause(Text("reply.not_recorded"), error)]
                exchange.ctx.reply.page.offers.clear()
                self._unjournaled.append(exchange.ctx.event)
            exchange.compose(self._renderer_after(exchange.ctx))

    async def _record_chatter(self, exchange: Exchange, talk: Action, event: str) -> None:
        ctx = exchange.ctx
        if not ctx.recording or ctx.private or not isinstance(talk, Typed):
            return
        text = text_of_message(ctx, talk.text).strip()
        try:
            await self.db.commit([exchange.for_the_log(ctx.recording, text, event)])
        except StorageError as error:
            log.error("Event %r was not recorded in its log: %s", event, error)

    async def _attach_files(self, exchange: Exchange) -> None:
        """The change is saved by now, so a file that cannot be made must not cost the reply."""
        if not exchange.composition.slow:
            return
        try:
            await self._workers.files.run(exchange.ctx.channel, exchange.composition.attach)
        except Exception as error:
            if not isinstance(error, StoppingError):
                log.exception("Cannot make the files of event %r", exchange.ctx.event)
            note = exchange.ctx.renderer(Text("reply.no_attachment"))
            exchange.composition.messages.append(Message(None, note))

    def _documents(self, request: Request, loaded: journal.Loaded) -> Documents:
        new = Table(self.settings.game, request.language or self.settings.language)
        return Documents(loaded.documents, new, self.games)

    def _context(
        self,
        channel: str,
        request: Request,
        loaded: journal.Loaded,
        documents: Documents,
        dice: Source | None = None,
    ) -> EngineContext:
        table = documents.table
        pending = Pending()
        belongings = StoredBelongings(
            db=self.db,
            game=documents.game,
            channel=channel,
            user=request.person.id,
            state=documents.state,
            writes=pending.writes,
            has_copies=loaded.has_copies,
        )
        return EngineContext(
            game=documents.game,
            commands=self._commands_at(documents.game),
            table=table,
            state=documents.state,
            recent=documents.recent,
            shelf=documents.shelf,
            caller=request.person,
            event=request.event,
            cup=Cup(dice or self._dice_of(request), _SPARE_DICE),
            mentioned=request.mentioned,
            names_are_ids=request.names_are_ids,
            upload=request.upload,
            private=request.private,
            hears_talk=request.hears_talk,
            caller_is_owner=self.host.is_owner(request.person.id),
            channel=channel,
            documents=documents,
            db=self.db,
            zone=self.settings.zone,
            renderer=self.voice.renderer(table.game, table.language, table.prefix),
            recording=loaded.recording,
            log_is_full=loaded.log_is_full,
            belongings=belongings,
            now=int(self._clock()),
            pending=pending,
        )

    def _commands_at(self, game: AnyGame) -> CommandSet[AnyGame]:
        return self.commands.get(game.id) or CommandSet(
            game, self.shared, self.games, _own_commands
        )

    async def look(
        self, channel: str, person: Person | None = None, *, private: bool = False
    ) -> EngineContext:
        """A copy of a table, to read. Changes to it are never saved."""
        request = Request(channel, person or Person("", ""), "", Typed(""), private=private)
        loaded = await journal.load(self.db, channel, "")
        return self._context(channel, request, loaded, self._documents(request, loaded))

    async def board(self, channel: str, limits: Limits = _DEFAULT_LIMITS) -> Message | None:
        """The table's current board with its picture, or None if it has no board."""
        ctx = await self.look(channel)
        try:
            board = ctx.game.board(ctx)
        except DamagedError:
            return None
        message = board_message(ctx.renderer, board, limits) if board else None
        if message and board and (file := board.file()):
            with suppress(StoppingError):
                picture = await self._workers.files.run(channel, lambda: make_file(file, limits))
                message.files = [picture]
        return message

    async def takes_a_file(self, request: Request, name: str = "") -> bool:
        """Whether the request has a use for a file of this name, which is then worth a download."""
        ctx = await self.look(request.channel, request.person)
        action = request.action
        if isinstance(action, Typed) and name == PASTE and may_have_a_paste(ctx, action):
            return not ctx.table.silent or action.addressed
        for part in parts_of(ctx, action) if isinstance(action, Typed) else [action]:
            command = (await self._read_action(ctx, replace(request, action=part))).command
            if command and any(isinstance(field.slot, FileSlot) for field in command.fields):
                return True
        return False

    async def suggest(
        self, channel: str, person: Person, slash: Slash, option: str, *, private: bool = False
    ) -> list[tuple[str, str]]:
        """Labels and values for autocomplete, of only what the person may see.

        `slash` holds what has been typed into this option and into the others.
        """
        ctx = dataclasses.replace(
            await self.look(channel, person, private=private), chosen=slash.options
        )
        await ctx.belongings.load(own=True)
        with suppress(Refusal, DamagedError):
            command = ctx.commands.by_id(slash.command)
            if command.access is Access.ANYONE or ctx.rights.is_host:
                slot = next(field.slot for field in command.fields if field.name == option)
                found = slot.suggest(ctx, str(slash.options.get(option, "")))
                return [(ctx.renderer.plain(label), value) for label, value in found]
        return []

    async def private_messages(self, event: str, user: str) -> list[Message]:
        """The texts of an earlier reply that were addressed to this person alone."""
        entries = await journal.of_one_message(self.db, event)
        saved = (msgspec.json.decode(entry.reply, type=SavedReply) for entry in entries)
        return [Message(to, Styled(text)) for s in saved for to, text in s.texts if to == user]
