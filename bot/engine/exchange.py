"""One request at one table: read it, run it on a private copy, and say what to save."""

import inspect
import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import TypeAlias

from bot.context import EngineContext
from bot.engine.composition import Composition
from bot.engine.damage import admit_despite_damage, damage_notice
from bot.engine.fitting import fit
from bot.engine.invocation import Invocation, read_action
from bot.engine.lineages import count_versions
from bot.engine.workers import StoppingError, Workers
from bot.messages import Answer, Message, Request, Typed
from bot.rendering.markup import plain
from bot.rendering.renderer import Renderer
from bot.storage import belongings, journal, logs
from bot.storage.closed_sheets import opened
from bot.storage.database import StorageError, Write
from bot.storage.documents import Changes, encode
from bot.storage.faults import with_cause
from bot.storage.layout import DamagedError, sheet_name
from grammar.budget import OverBudget
from grammar.errors import NotationError
from rulesets.core.actions.offers import noting_private_actions
from rulesets.core.content.copies import tell_of_newer_copies
from rulesets.core.context import explain
from rulesets.core.model.sheet import Sheet
from rulesets.core.replies.text import First, Mistyped, Part, Refusal, Text
from rulesets.core.syntax.arguments import sheets_in
from rulesets.core.syntax.command import Access, Args, Command, dot_name
from rulesets.core.syntax.dispatch import Call
from rulesets.core.syntax.everyone import pass_over_the_unfit

_MAX_PEOPLE = 200
_SELF_EXPLAINED = (
    "advantage",
    "advantage_d20",
    "after_target",
    "list_short",
    "no_die",
    "repeat_inside",
)
"""The faults of notation whose refusals hold an example already."""
_REMEDIES = ("hint", "likely", "keyword")
"""The placeholders in which a refusal says what to type instead."""
RendererOf: TypeAlias = Callable[[EngineContext], Renderer]
"""Gives the renderer with a table's settings as a command has left them."""
log = logging.getLogger(__name__)


def _needs_example(error: Exception) -> bool:
    if isinstance(error, NotationError):
        return error.cause not in _SELF_EXPLAINED
    if not isinstance(error, Mistyped):
        return False
    return not any(error.text.values.get(name) for name in _REMEDIES)


def _needs_own_belongings(ctx: EngineContext, command: Command) -> bool:
    """A check by someone with no values here offers their characters."""
    sheet = ctx.state.sheet_of(ctx.caller.id)
    return command.personal or bool(command.plan and not (sheet and sheet.values))


def _seat_a_lone_gm(ctx: EngineContext, command: Command) -> None:
    """Whoever prepares in a DM becomes its GM with the first command that needs one."""
    if command.access is Access.GM and ctx.caller.alone and not ctx.table.gms:
        ctx.table.gms.append(ctx.caller.id)


def _counted_dice(ctx: EngineContext, *, meets_an_npc: bool) -> dict[int, list[int]]:
    """The faces that `.stats` may count. Against an NPC, only those of the game's own die.

    The number of banes could tell its Size, and the damage dice its armour.
    """
    drawn = ctx.cup.drawn_openly.items()
    return {sides: faces for sides, faces in drawn if sides == ctx.game.die or not meets_an_npc}


def _nicknames(ctx: EngineContext, sheets: list[Sheet], limit: int) -> dict[str, str]:
    """What their players want to be called now, by id. A name is cut to leave its figures whole."""
    nicknames = {}
    for sheet in sheets:
        if sheet.owner and (nickname := ctx.game.nickname(sheet)):
            figures = nickname.removeprefix(sheet.name)
            name = nickname.removesuffix(figures)
            nicknames[sheet.owner] = (name[: max(0, limit - len(figures))] + figures)[:limit]
    return nicknames


class Exchange:
    """One request and its outcome. Call `read`, `run`, `writes`, then `answer`."""

    def __init__(
        self, ctx: EngineContext, request: Request, now: int, workers: Workers | None = None
    ) -> None:
        self.ctx = ctx
        self._workers = workers or Workers()
        self._request = request
        self._now = now
        self.invocation: Invocation | None = None
        self.refusal: Text | None = None
        self._needs_example = False
        self.composition = Composition(self._request.limits)
        self._changed: Changes = {}
        self._previous: bytes | None = None
        self._nicknames: dict[str, str] = {}
        self._counted_dice: dict[int, list[int]] = {}
        self.writes_records = False
        """The command itself wrote more than the table's documents: a log, or a kept sheet."""
        self.saved_documents: Changes = {}
        """The bodies that `writes` stores."""

    @property
    def command(self) -> Command | None:
        return self.invocation.call.command if self.invocation else None

    @property
    def is_chatter(self) -> bool:
        """Whether `read` found ordinary talk: no command, and nothing to refuse."""
        return not self.invocation and not self.refusal

    @property
    def changes_anything(self) -> bool:
        """Whether the command succeeded and has more to save than its record."""
        return not self.refusal and bool(self._changed or self.ctx.pending.writes)

    @property
    def _is_a_step(self) -> bool:
        """Whether the history lists the command, and `.undo` takes it back."""
        ctx = self.ctx
        return bool(self._changed) or ctx.reply.befell_an_npc or ctx.recent.has_aimed(ctx.event)

    def fail(self, error: Exception) -> None:
        """Makes the outcome a refusal, so no change is saved. Unexpected errors are logged.

        A StoppingError is raised again, for the abandoned work may still be using the context.
        """
        if isinstance(error, Refusal | NotationError | OverBudget):
            self.refusal = explain(error)
            self._needs_example = _needs_example(error)
        elif isinstance(error, DamagedError):
            log.warning("Table %r has a damaged document: %s", self.ctx.channel, error)
            self.refusal = damage_notice(self.ctx)
        elif isinstance(error, StoppingError):
            raise error
        elif isinstance(error, StorageError):
            self.refusal = with_cause(Text("reply.not_saved"), error)
        else:
            log.error("Event %r failed", self._request.event, exc_info=error)
            self.refusal = Text("reply.bug")

    def blame(self, number: int, *, earlier_stand: bool, event: str) -> None:
        """Says which of a message's commands was refused. If none stands, it takes their event."""
        key = "reply.stopped_at" if earlier_stand else "reply.refused_at"
        self.refusal = Text(key, n=number, cause=self.refusal or "")
        if not earlier_stand:
            self.ctx = replace(self.ctx, event=event)

    async def read(self) -> None:
        """Sets `invocation` to the command that the request calls, if any, or sets `refusal`."""
        try:
            self.invocation = await read_action(self.ctx, self._request.action)
        except Exception as error:
            self.fail(error)

    async def run(self, renderer_of: RendererOf) -> None:
        """Runs the command on the private copy, unless refused already, and composes the outcome.

        An error sets `refusal`. All but an asynchronous handler runs off the event loop.
        """
        if self.invocation and not self.refusal:
            try:
                await self._run(self.invocation.call, renderer_of)
            except Exception as error:
                self.fail(error)
        if self.refusal:
            self._compose_refusal(self.refusal)

    async def _run(self, call: Call, renderer_of: RendererOf) -> None:
        ctx = self.ctx
        self._meet_people()
        await ctx.belongings.load(own=_needs_own_belongings(ctx, call.command))
        unfinished = await self._workers.run(lambda: self._begin(call, renderer_of))
        if not unfinished:
            return
        args, outcome = unfinished
        if inspect.isawaitable(outcome):
            await outcome
        if ctx.reply.slow_work:
            await self._workers.slow.run(ctx.channel, ctx.reply.slow_work)
        await self._workers.run(lambda: self._finish(call.command, args, renderer_of))

    def _meet_people(self) -> None:
        ctx = self.ctx
        people = ctx.recent.people
        people |= ctx.mentioned
        people |= {mention.user: mention.name for mention in ctx.mentions.values()}
        people[ctx.caller.id] = ctx.caller.name
        while len(people) > _MAX_PEOPLE:
            del people[next(iter(people))]

    def _begin(self, call: Call, renderer_of: RendererOf) -> tuple[Args, object] | None:
        """Runs the command to its end, or returns its arguments and outcome if it has to wait."""
        ctx = self.ctx
        admit_despite_damage(ctx, call.command)
        _seat_a_lone_gm(ctx, call.command)
        args = call.read(ctx)
        for sheet in sheets_in(call.command, args):
            # A game may hand its arguments to msgspec, which cannot open a sheet.
            with suppress(DamagedError):
                opened(sheet)
        pass_over_the_unfit(ctx, call.command, args)
        with noting_private_actions(ctx):
            outcome = call.command.run(ctx, args)
        if inspect.isawaitable(outcome) or ctx.reply.slow_work:
            return args, outcome
        self._finish(call.command, args, renderer_of)
        return None

    def _finish(self, command: Command, args: Args, renderer_of: RendererOf) -> None:
        """Works out what the command has changed, and composes its reply."""
        ctx = self.ctx
        documents = ctx.documents
        self.writes_records = bool(ctx.pending.writes)
        ctx.seats.take_back_blanks()
        self._changed = documents.changed()
        self._follow_characters(command, args)
        if ctx.pending.undoable:
            documents.check_room(self._changed, ctx.pending.spare_bytes)
        if ctx.pending.undoable and self._is_a_step:
            self._previous = documents.previous(self._changed)
            if not self._previous:
                ctx.reply.footnotes.append(Text("damage.no_undo"))
            elif ctx.pending.how_to_undo:
                ctx.reply.page.lines.append(ctx.pending.how_to_undo)
        if documents.table.game not in ctx.commands.games:
            ctx.reply.footnotes.append(Text("reply.game_absent", game=documents.table.game))
        if ctx.log_is_full and not self.writes_records:
            full = Text("log.full", one=logs.MAX_LOG_MEBIBYTES, all=logs.MAX_MEBIBYTES)
            ctx.reply.footnotes.append(full)
        render = renderer_of(ctx)
        self.composition.add_reply(ctx, render)
        meets_an_npc = render.has_veiled or any(sheet.npc for sheet in sheets_in(command, args))
        self._counted_dice = _counted_dice(ctx, meets_an_npc=meets_an_npc)

    def _follow_characters(self, command: Command, args: Args) -> None:
        """Tells of newer copies of the command's sheets, and records which are now the latest."""
        ctx = self.ctx
        states = ctx.documents.changed_states(self._changed)
        found, left = states.get(ctx.game.id, (ctx.state, ctx.state))
        tell_of_newer_copies(ctx, sheets_in(command, args), found)
        for game, (before, after) in states.items():
            if ctx.pending.undoable:
                count_versions(ctx, game, before, after)
                self._changed = ctx.documents.with_lineages(self._changed, game)
            ctx.pending.writes += belongings.index(ctx.channel, game, after, before)
        if ctx.game.id not in states:
            return
        concerned = [
            sheet
            for sheet in left.party()
            if sheet_name(ctx.game.id, sheet.id) in self._changed
            or found.playing.get(sheet.owner) != sheet.id
        ]
        self._nicknames = _nicknames(ctx, concerned, self._request.limits.nickname)

    def compose(self, render: Renderer) -> None:
        """Builds `composition` afresh from the reply or the refusal.

        A reply uses `render`, which has the table's settings after the command. A refusal uses the
        settings from before it.
        """
        self.composition = Composition(self._request.limits)
        if not self.refusal:
            try:
                self.composition.add_reply(self.ctx, render)
            except Exception as error:
                self.fail(error)
        if self.refusal:
            self._compose_refusal(self.refusal)

    def _compose_refusal(self, cause: Text) -> None:
        """One that tells of a hidden roll, or tells a GM of an NPC's numbers, is private."""
        ctx = self.ctx
        lines = self._refusal_lines(cause)
        render = replace(ctx.renderer)
        texts, files = fit(render, lines, self._request.limits.message)
        tells_the_gm = render.has_veiled and ctx.rights.is_gm
        if tells_the_gm:
            texts, files = fit(render.for_gm(), lines, self._request.limits.message)
        self.composition = Composition(self._request.limits)
        self.composition.messages = [Message(None, text, files) for text in texts]
        if tells_the_gm or ctx.reply.also_shown or ctx.reply.unannounced:
            self.composition.send_privately(ctx)

    def _refusal_lines(self, cause: Text) -> list[Part]:
        """The cause and, unless it shows one itself, a command that would have worked."""
        lines: list[Part] = [Text("reply.refused", cause=cause)]
        if (notice := damage_notice(self.ctx)) in self.ctx.reply.footnotes:
            lines.append(notice)
        typed = isinstance(self._request.action, Typed)
        if self.invocation and typed and self._needs_example:
            example = First(Text(f"example.{self.invocation.call.command.key}"))
            lines.append(Text("reply.example", example=example))
        return lines

    def writes(self) -> list[Write]:
        """What to commit. A refusal has only its journal entry. Call it once."""
        ctx = self.ctx
        invocation = self.invocation
        reply = self.ctx.reply
        whispered = bool(reply.private.lines)
        secret = bool(self.refusal) or reply.hidden or reply.secret or whispered
        entry = journal.Entry(
            event=ctx.event,
            channel=ctx.channel,
            at=self._now,
            user=ctx.caller.id,
            name=ctx.caller.name,
            command=dot_name(invocation.call.command) if invocation else "",
            typed=invocation.recorded[: journal.MAX_TYPED] if invocation else "",
            refused=bool(self.refusal),
            secret=secret,
            dice=encode({} if self.refusal else self._counted_dice),
            hidden=reply.hidden,
            reply=encode(self.composition.said(ctx.game.id)),
            audience=self._audience(),
        )
        if self.refusal or not invocation:
            return [journal.append(entry)]
        if ctx.pending.erased:
            return [journal.append(entry), *ctx.pending.writes]
        entry.claim = invocation.claim
        if self._is_a_step:
            ctx.recent.revision += 1
            entry.revision = ctx.recent.revision
        writes = [*ctx.pending.writes, journal.append(entry)]
        if entry.revision and ctx.pending.undoable:
            step = self._previous
            writes.append(
                journal.keep_step(ctx.event, step) if step else journal.drop_steps(ctx.channel)
            )
        self.saved_documents = ctx.documents.to_save(self._changed)
        if self.saved_documents:
            writes.append(journal.save(ctx.channel, self.saved_documents))
        if ctx.recording and (reply.for_table.lines or not reply.hidden) and not ctx.private:
            writes.append(self.for_the_log(ctx.recording, "" if secret else invocation.recorded))
        return writes

    def _audience(self) -> journal.Audience:
        if self.ctx.private:
            return "author"
        return "gms" if self.ctx.reply.unannounced else ""

    def for_the_log(self, recording: int, said: str, event: str = "") -> Write:
        """The write that adds the caller's text, if any, and the public replies to a log."""
        ctx = self.ctx
        speaker = (ctx.state.sheet_of(ctx.caller.id) or ctx.caller).name
        if ctx.caller.id in ctx.table.spectators:
            speaker = ctx.renderer.plain(Text("ob.speaker", name=ctx.caller.name))
        lines = []
        if said:
            lines.append(logs.Line(self._now, ctx.caller.id, speaker, said))
        for message in self.composition.messages:
            if message.to is None and message.kind == "reply":
                name = ctx.renderer.plain(Text("reply.bot_name"))
                lines.append(logs.Line(self._now, "", name, plain(message.text)))
        return logs.record(recording, event or ctx.event, lines)

    def answer(self) -> Answer:
        """The outcome for the front end. A refusal carries no rolls."""
        ctx = self.ctx
        reply = self.ctx.reply
        messages = self.composition.messages
        if self.refusal:
            return Answer("refused", ctx.channel, messages, private=ctx.private)
        rolls = reply.rolls + reply.consequent_rolls
        changed = bool(self._changed) or ctx.pending.erased
        answer = Answer("ok", ctx.channel, messages, rolls, ctx.cup.drawn, reply.odds, changed)
        answer.private = ctx.private
        answer.form = self.composition.form
        if changed:
            answer.nicknames = self._nicknames
        return answer
