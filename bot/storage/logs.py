"""Recorded sessions."""

import json
from collections.abc import AsyncIterator, Iterable, Sequence
from typing import Annotated, Literal

from msgspec import Meta, Struct

from bot.storage.database import Database, Write
from rulesets.core.model.stored import Stored
from rulesets.core.replies.text import Refusal

Status = Literal["on", "off", "ended"]

MAX_LOGS = 500
MAX_LOG_MEBIBYTES = 8
MAX_MEBIBYTES = 40
"""Of all of a table's logs."""
HAS_ROOM = f"""(logs.size < {MAX_LOG_MEBIBYTES << 20} AND {MAX_MEBIBYTES << 20} >
    (SELECT sum(size) FROM logs AS others WHERE others.channel = logs.channel))"""
"""Whether a row of `logs` takes more lines. The last line may pass the limit."""
_ROW_BYTES = 64
_PAGE = 2_000


class Log(Struct):
    """A log without its lines. `length` is how many it has."""

    id: int
    name: str
    status: Status
    length: int
    started_by: str = ""
    """The id of whoever began it, or empty if that is not known."""
    size: int = 0
    """In bytes, as `size_of` counts them."""


class Line(Stored):
    at: Annotated[int, Meta(ge=0, lt=10**11)]
    user: str
    """Empty for the bot."""
    name: str
    text: str


async def of_table(db: Database, channel: str) -> list[Log]:
    """The table's logs, oldest first. One whose status is garbled has ended."""
    sql = """SELECT id, name, CASE WHEN status IN ('on', 'off') THEN status ELSE 'ended' END,
        (SELECT count(*) FROM log_lines WHERE log = logs.id),
        started_by, size FROM logs WHERE channel = ? ORDER BY id"""
    return [Log(*row) for row in await db.read(sql, channel)]


def size_of(content: Iterable[Line]) -> int:
    """What lines count towards the limits. The migrations count a recorded one in the same way."""
    return sum(_ROW_BYTES + len(f"{n.user}{n.name}{n.text}".encode()) for n in content)


def check_room(present: Sequence[Log], *, count: int, size: int) -> None:
    """Refuses to add so many logs and bytes to a table's, if that passes a limit."""
    too_many = count and len(present) + count > MAX_LOGS
    if too_many or sum(log.size for log in present) + size > MAX_MEBIBYTES << 20:
        raise Refusal("log.no_room", count=MAX_LOGS, all=MAX_MEBIBYTES)


async def pages(db: Database, log: Log) -> AsyncIterator[dict[int, Line]]:
    """The log's lines by id, a few at a time, so that other tables are served in between."""
    sql = """SELECT id, at, user, name, text FROM log_lines WHERE log = ? AND id > ?
        ORDER BY id LIMIT ?"""
    last = 0
    while rows := await db.read(sql, log.id, last, _PAGE):
        yield {line: Line(*fields) for line, *fields in rows}
        last = rows[-1][0]


async def lines(db: Database, log: Log) -> list[Line]:
    return [line async for page in pages(db, log) for line in page.values()]


async def lines_and_commands(db: Database, log: Log) -> tuple[list[Line], set[int]]:
    """The log's lines, and the places among them of people's lines that are known to be commands.

    That is known if the line's event has an answer in the log, or is still in the journal. An
    imported line has no event.
    """
    sql = """WITH said AS (SELECT id, substr(event, 1, length(event) - 2) AS cause FROM log_lines
            WHERE log = ?1 AND id BETWEEN ?2 AND ?3 AND user != '')
        SELECT id FROM said
        WHERE EXISTS (SELECT 1 FROM log_lines WHERE log = ?1 AND event = cause || '/1')
        OR EXISTS (SELECT 1 FROM journal WHERE event = cause)"""
    found: list[Line] = []
    commands: set[int] = set()
    async for page in pages(db, log):
        known = {line for (line,) in await db.read(sql, log.id, min(page), max(page))}
        commands |= {place for place, line in enumerate(page, len(found)) if line in known}
        found += page.values()
    return found, commands


def create(
    channel: str, name: str, status: Status, content: Sequence[Line] = (), started_by: str = ""
) -> list[Write]:
    add = "INSERT INTO logs (channel, name, status, started_by, size) VALUES (?, ?, ?, ?, ?)"
    fill = """INSERT INTO log_lines (log, at, user, name, text)
        VALUES ((SELECT id FROM logs WHERE channel = ? AND name = ?), ?, ?, ?, ?)"""
    return [
        Write(add, [[channel, name, status, started_by, size_of(content)]]),
        Write(fill, [(channel, name, n.at, n.user, n.name, n.text) for n in content]),
    ]


def set_status(log: Log, status: Status) -> Write:
    return Write("UPDATE logs SET status = ? WHERE id = ?", [[status, log.id]])


def delete(log: Log) -> Write:
    return Write("DELETE FROM logs WHERE id = ?", [[log.id]])


def record(log: int, event: str, said: Sequence[Line]) -> Write:
    """Appends an event's lines, unless they are recorded already or the log is off or full."""
    sql = f"""INSERT OR IGNORE INTO log_lines (log, event, at, user, name, text)
        SELECT id, ?, ?, ?, ?, ? FROM logs WHERE id = ? AND status = 'on' AND {HAS_ROOM}"""
    rows = [(f"{event}/{i}", n.at, n.user, n.name, n.text, log) for i, n in enumerate(said)]
    return Write(sql, rows)


async def lines_of_talk(db: Database, channel: str, events: Iterable[str]) -> list[int]:
    """The ids of the lines that these events left in the table's open log, commands aside."""
    sql = """SELECT line.id FROM logs, json_each(?) AS said
        JOIN log_lines AS line ON line.log = logs.id AND line.event = said.value || '/0'
        WHERE channel = ? AND status != 'ended'
        AND NOT EXISTS (SELECT 1 FROM journal WHERE event = said.value)"""
    return [line for (line,) in await db.read(sql, json.dumps(list(events)), channel)]


def rewrite_lines(ids: Iterable[int], text: str) -> Write:
    return Write("UPDATE log_lines SET text = ? WHERE id = ?", [(text, line) for line in ids])


def delete_lines(ids: Iterable[int]) -> Write:
    return Write("DELETE FROM log_lines WHERE id = ?", [[line] for line in ids])
