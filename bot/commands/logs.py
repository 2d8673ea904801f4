"""`.log`: records the table's talk and its open rolls."""

from collections import Counter
from datetime import datetime
from itertools import count

from bot.context import EngineContext
from bot.rendering import transcripts
from bot.rendering.log_kinds import Clues
from bot.storage import logs
from bot.storage.logs import Log
from rulesets.core.content.exports import file_name
from rulesets.core.language.lexicon import did_you_mean, name_key
from rulesets.core.model.state import MAX_NAME
from rulesets.core.replies.reply import File
from rulesets.core.replies.text import Mistyped, Refusal, Text, listed
from rulesets.core.syntax.command import Access, Args, command
from rulesets.core.syntax.text_slots import Rest

_MOST_SPEAKERS = 20


class LogArgs(Args):
    name: Rest = ""


class DeleteArgs(Args):
    name: Rest


def _find(all_logs: list[Log], name: str) -> Log | None:
    """The log of that name or, with none, the one that has not ended."""
    if name:
        return next((log for log in all_logs if name_key(log.name) == name_key(name)), None)
    return next((log for log in all_logs if log.status != "ended"), None)


def _require(all_logs: list[Log], name: str) -> Log:
    if log := _find(all_logs, name):
        return log
    if name:
        raise Refusal("log.unknown", name=name, hint=did_you_mean(name, [n.name for n in all_logs]))
    raise Refusal("log.none")


def _require_right_to_stop(ctx: EngineContext, log: Log) -> None:
    """Where there is a GM, only a GM or whoever began a log may pause or end it."""
    if not ctx.rights.is_host and ctx.caller.id != log.started_by:
        raise Refusal("log.not_yours", name=log.name)


def _require_open_room(ctx: EngineContext) -> None:
    """A log starts where those whom it records can see that it does."""
    if ctx.private:
        raise Refusal("log.private")


def _say_started(ctx: EngineContext, name: str) -> None:
    ctx.say("log.started" if ctx.hears_talk else "log.started_without_talk", name=name)


def _end_paused_log(ctx: EngineContext, all_logs: list[Log]) -> None:
    """Makes room for another open log: ends a paused one, and refuses if one is on."""
    if current := _find(all_logs, ""):
        if current.status == "on":
            raise Refusal("log.running", name=current.name)
        _require_right_to_stop(ctx, current)
        ctx.pending.writes.append(logs.set_status(current, "ended"))


@command("log new", "log new")
async def new(ctx: EngineContext, args: LogArgs) -> None:
    _require_open_room(ctx)
    all_logs = await logs.of_table(ctx.db, ctx.channel)
    name = " ".join(args.name.split())
    name = name or next(f"log{n}" for n in count(1) if not _find(all_logs, f"log{n}"))
    if len(name) > MAX_NAME:
        raise Mistyped("st.too_long", name=name[:MAX_NAME], limit=MAX_NAME)
    if _find(all_logs, name):
        raise Refusal("log.exists", name=name)
    logs.check_room(all_logs, count=1, size=1)
    _end_paused_log(ctx, all_logs)
    ctx.pending.writes += logs.create(ctx.channel, name, "on", started_by=ctx.caller.id)
    _say_started(ctx, name)


@command("log on", "log on")
async def resume(ctx: EngineContext, args: LogArgs) -> None:
    _require_open_room(ctx)
    all_logs = await logs.of_table(ctx.db, ctx.channel)
    log = _require(all_logs, args.name)
    logs.check_room(all_logs, count=0, size=1)
    if log.size >= logs.MAX_LOG_MEBIBYTES << 20:
        raise Refusal("log.full", one=logs.MAX_LOG_MEBIBYTES, all=logs.MAX_MEBIBYTES)
    if log.status != "off":
        _end_paused_log(ctx, all_logs)
    ctx.pending.writes.append(logs.set_status(log, "on"))
    _say_started(ctx, log.name)


@command("log off", "log off")
async def pause(ctx: EngineContext, args: Args) -> None:
    log = _require(await logs.of_table(ctx.db, ctx.channel), "")
    _require_right_to_stop(ctx, log)
    ctx.pending.writes.append(logs.set_status(log, "off"))
    ctx.say("log.paused", name=log.name)


async def _end(ctx: EngineContext) -> Log:
    log = _require(await logs.of_table(ctx.db, ctx.channel), "")
    _require_right_to_stop(ctx, log)
    ctx.pending.writes.append(logs.set_status(log, "ended"))
    ctx.say("log.line", name=log.name, n=log.length, status=Text("log.status.ended"))
    return log


@command("log end", "log end")
async def end(ctx: EngineContext, args: Args) -> None:
    await _attach(ctx, await _end(ctx))


@command("log halt", "log halt")
async def halt(ctx: EngineContext, args: Args) -> None:
    """Ends the log without sending its files."""
    await _end(ctx)


async def _announce(ctx: EngineContext, name: str) -> Log:
    """Says the state of the named log, or else the open one, or else the newest, and returns it."""
    all_logs = await logs.of_table(ctx.db, ctx.channel)
    newest = all_logs[-1].name if all_logs and not _find(all_logs, "") else ""
    log = _require(all_logs, name or newest)
    ctx.say("log.line", name=log.name, n=log.length, status=Text(f"log.status.{log.status}"))
    return log


@command("log get", "log get", "log export")
async def get(ctx: EngineContext, args: LogArgs) -> None:
    await _attach(ctx, await _announce(ctx, args.name))


@command("log stat", "log stat")
async def stat(ctx: EngineContext, args: LogArgs) -> None:
    """Says when a log's lines began and ended, and how many each speaker has."""
    lines = await logs.lines(ctx.db, await _announce(ctx, args.name))
    if not lines:
        return
    ctx.say("log.span", first=_time_of(ctx, lines[0]), last=_time_of(ctx, lines[-1]))
    speakers = Counter(line.name for line in lines).most_common(_MOST_SPEAKERS)
    counts = (Text("log.speaker", name=name, n=n) for name, n in speakers)
    ctx.say("log.speakers", counts=listed(counts))


def _time_of(ctx: EngineContext, line: logs.Line) -> str:
    return f"{datetime.fromtimestamp(line.at, ctx.zone):%Y-%m-%d %H:%M}"


async def _attach(ctx: EngineContext, log: Log) -> None:
    lines, commands = await logs.lines_and_commands(ctx.db, log)
    zone = ctx.zone
    language = ctx.table.language
    render = ctx.renderer
    clues = Clues(commands, ctx.table.prefix, render.plain(Text("ob.speaker", name="{name}")))
    ctx.reply.page.files += [
        File(file_name(log.name, ".txt"), lambda: transcripts.painter_text(lines, zone)),
        File(
            file_name(log.name, ".html"),
            lambda: transcripts.page(log.name, lines, zone, language, render, clues),
        ),
    ]


@command("log list", "log list", "log$")
async def list_(ctx: EngineContext, args: Args) -> None:
    for log in await logs.of_table(ctx.db, ctx.channel):
        ctx.say("log.line", name=log.name, n=log.length, status=Text(f"log.status.{log.status}"))
    if not ctx.reply.page.lines:
        ctx.say("log.none")


@command("log delete", "log del", access=Access.HOST)
async def delete(ctx: EngineContext, args: DeleteArgs) -> None:
    log = _require(await logs.of_table(ctx.db, ctx.channel), args.name)
    if log.status == "on":
        raise Refusal("log.running", name=log.name)
    ctx.pending.writes.append(logs.delete(log))
    ctx.say("pc.deleted", names=log.name)
