"""Works out which command a request calls: from a message, a slash command or a button."""

import re
from collections import ChainMap
from contextlib import suppress
from dataclasses import replace

import msgspec
from msgspec import Struct

from bot.context import EngineContext
from bot.engine.button_words import in_the_tables_words
from bot.engine.composition import SavedOffer, SavedReply, control_id
from bot.engine.mentions import spell_out
from bot.messages import Action, Content, Press, Request, Slash, Submit, Typed
from bot.storage import journal
from bot.storage.database import Database
from grammar.budget import OverBudget
from grammar.errors import NotationError
from grammar.folding import fold
from rulesets.core.context import Filled
from rulesets.core.replies.text import Refusal
from rulesets.core.rolls.last_roll import last_record
from rulesets.core.syntax.dispatch import Call, require_call

MAX_MESSAGE = 20_000
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff\u00ad\x00"))


class Invocation(Struct):
    """A command that a request calls, however it was given."""

    call: Call
    typed: str
    """As it would be typed."""
    claim: str | None = None
    """The button that it uses up."""
    in_words: str = ""
    """A button's command as the table would have typed it."""

    @property
    def recorded(self) -> str:
        """What the history and the log show of it."""
        return self.in_words or self.typed


async def place_of(db: Database, request: Request) -> tuple[str, bool]:
    """The request's table, and whether it belongs to a private room.

    A button or a form belongs where it was offered, even if it is used in a DM.
    """
    action = request.action
    entry = None
    if isinstance(action, Submit):
        entry = await journal.find(db, action.form.removeprefix("f:"))
    elif isinstance(action, Press) and action.button.startswith("o:"):
        entry = await journal.find(db, action.button.split(":", 2)[-1])
    if not entry:
        return request.channel, request.private
    return entry.channel, request.private or entry.audience == "author"


async def read_action(ctx: EngineContext, action: Action) -> Invocation | None:
    """The command that the action calls, or None for talk. Refuses a stale or used button."""
    if isinstance(action, Typed):
        return _message(ctx, action)
    if isinstance(action, Slash):
        return _slash(ctx, action)
    if isinstance(action, Submit):
        return await _form(ctx, action)
    if action.button.startswith("o:"):
        return await _offer(ctx, action.button)
    return _control(ctx, action.button)


def text_of_message(ctx: EngineContext, content: Content) -> str:
    """The text that commands read and logs keep. Its mentions are noted in the context."""
    return spell_out(content, ChainMap(dict(ctx.mentioned), ctx.recent.people), ctx.mentions)


def _slash(ctx: EngineContext, slash: Slash) -> Invocation:
    options = {
        name: text_of_message(ctx, value) if isinstance(value, str | list) else value
        for name, value in slash.options.items()
    }
    call = Call(ctx.commands.by_id(slash.command), options, bool(options.get("hidden")))
    given = [name if value is True else str(value) for name, value in options.items()]
    return Invocation(ctx.game.redirect(ctx, call), " ".join([f"/{slash.command}", *given]))


def _message(ctx: EngineContext, message: Typed) -> Invocation | None:
    text = text_of_message(ctx, message.text).translate(_INVISIBLE).strip()
    prefixes = (ctx.table.prefix, ".", "") if message.addressed else (ctx.table.prefix,)
    prefix = next((each for each in prefixes if fold(text[: len(each)]) == each), None)
    if prefix is None:
        return None
    rest = text[len(prefix) :]
    if ctx.table.silent and not message.addressed and not fold(rest).lstrip().startswith("bot"):
        return None
    call = _call_without_talk(ctx, rest[:MAX_MESSAGE])
    if call and len(text) > MAX_MESSAGE:
        raise Refusal("reply.too_long", limit=MAX_MESSAGE)
    return Invocation(call, text) if call else None


def _call_without_talk(ctx: EngineContext, text: str) -> Call | None:
    """The call that the first line makes, with those further lines that its arguments go on in."""
    first, *others = text.strip().split("\n")
    if not others:
        return ctx.commands.find(ctx, first)
    tests = []
    with suppress(Refusal):
        whole = ctx.commands.find(ctx, text)
        fields = whole.command.fields if whole else []
        tests = [field.slot.continues for field in fields if field.slot.continues]
    own = [line for line in others if any(continues(line) for continues in tests)]
    return ctx.commands.find(ctx, "\n".join([first, *own]))


def after_prefix(prefix: str, line: str) -> str | None:
    """The rest of a line that starts with the prefix. None for any other."""
    text = line.translate(_INVISIBLE).strip()
    return text[len(prefix) : MAX_MESSAGE] if fold(text[: len(prefix)]) == prefix else None


def calls_a_command(ctx: EngineContext, line: str) -> bool:
    """Whether a line starts with the prefix and a command, be it one that would be refused."""
    text = after_prefix(ctx.table.prefix, line)
    try:
        return text is not None and bool(ctx.commands.find(ctx, text))
    except (Refusal, NotationError, OverBudget):
        return True


def _control(ctx: EngineContext, button: str) -> Invocation:
    board = ctx.game.board(ctx)
    if board:
        for control in board.controls:
            if control_id(control) == button:
                return _pressed(ctx, control.command)
    raise Refusal("button.stale")


async def _offer(ctx: EngineContext, button: str) -> Invocation:
    _, number, event = (*button.split(":", 2), "", "")[:3]
    entry = await journal.find(ctx.db, event)
    saved = msgspec.json.decode(entry.reply, type=SavedReply) if entry else SavedReply()
    offer = {str(place): each for place, each in enumerate(saved.offers)}.get(number)
    if not entry or not offer or entry.undone or saved.game != ctx.game.id:
        raise Refusal("button.stale")
    if _has_lapsed(ctx, offer, entry):
        raise Refusal("button.stale")
    invocation = _pressed(ctx, offer.command)
    if offer.hidden:
        invocation.call = replace(invocation.call, hidden=True)
    if offer.reusable:
        return invocation
    invocation.claim = f"{event} {offer.group} {ctx.caller.id if offer.each else ''}"
    if await journal.claimed(ctx.db, invocation.claim):
        raise Refusal("button.used")
    if (
        offer.group.isdecimal()
        and not offer.each
        and await journal.typed_since(ctx.db, entry, invocation.typed)
    ):
        raise Refusal("button.used")
    return invocation


async def _form(ctx: EngineContext, submit: Submit) -> Invocation:
    """A form is good once, and only for the person whom it was opened for."""
    entry = await journal.find(ctx.db, submit.form.removeprefix("f:"))
    saved = msgspec.json.decode(entry.reply, type=SavedReply) if entry else SavedReply()
    if not entry or not saved.form or (entry.user, saved.game) != (ctx.caller.id, ctx.game.id):
        raise Refusal("button.stale")
    command, before = saved.form
    for name, text in before.items():
        after = submit.values.get(name, text).translate(_INVISIBLE).strip()
        if len(after) > MAX_MESSAGE:
            raise Refusal("reply.too_long", limit=MAX_MESSAGE)
        ctx.answers[name] = Filled(text, after)
    invocation = _pressed(ctx, command)
    invocation.claim = f"{entry.event} form"
    if await journal.claimed(ctx.db, invocation.claim):
        raise Refusal("button.used")
    return invocation


def _has_lapsed(ctx: EngineContext, offer: SavedOffer, entry: journal.Entry) -> bool:
    if offer.revision is not None:
        return ctx.recent.revision != (entry.revision or offer.revision)
    if offer.turn is not None:
        return offer.turn != (ctx.state.round, ctx.state.turn)
    return offer.amends_roll and not _still_last(ctx, offer, entry.event)


def _still_last(ctx: EngineContext, offer: SavedOffer, event: str) -> bool:
    """Whether the roll that the button amends is still its sheet's last."""
    if not offer.sheet:
        return any(roll.event == event for roll in ctx.recent.by_sheet.values())
    sheet = ctx.state.find(offer.sheet)
    last = last_record(ctx, sheet) if sheet else None
    return last is not None and last.event == event


def _pressed(ctx: EngineContext, command: str) -> Invocation:
    def name(reference: re.Match[str]) -> str:
        sheet = ctx.state.named(reference[0]) or next(iter(ctx.state.off_stage(reference[0])), None)
        return str(sheet.name) if sheet else reference[0]

    def spelled(text: str) -> str:
        return ctx.table.prefix + re.sub("#[0-9]+", name, text)

    in_words = spelled(in_the_tables_words(ctx, command))
    return Invocation(require_call(ctx, command), spelled(command), in_words=in_words)


async def channel_of(db: Database, request: Request) -> str:
    """The request's table. A released name: see `place_of`."""
    return (await place_of(db, request))[0]
