"""Runs a command's code off the event loop, so that a long one holds up no other table."""

import asyncio
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from typing import Any, TypeVar
from weakref import WeakValueDictionary

_PATIENCE_SECONDS = 0.005
_GRACE_SECONDS = 0.5
_MOST_IDLE = 4

T = TypeVar("T")


class StoppingError(Exception):
    """The bot is stopping, and does not wait for this work."""


class _Thread:
    """Does one job at a time. It is a daemon, so that no job delays the process's exit."""

    def __init__(self) -> None:
        self.jobs = SimpleQueue[tuple[Callable[[], Any], Future[Any]]]()
        threading.Thread(target=self._serve, name="worker", daemon=True).start()

    def _serve(self) -> None:
        while self._do(*self.jobs.get()):
            pass

    def _do(self, job: Callable[[], T], outcome: Future[T]) -> bool:
        """Returns whether the thread stays for another job. After a burst, most do not."""
        try:
            settle = partial(outcome.set_result, job())
        except BaseException as error:
            settle = partial(outcome.set_exception, error)
        stays = len(_idle) < _MOST_IDLE
        if stays:
            _idle.append(self)
        settle()
        return stays


_idle: deque[_Thread] = deque()


def _start(job: Callable[[], T]) -> Future[T]:
    outcome = Future[T]()
    outcome.set_running_or_notify_cancel()
    try:
        thread = _idle.pop()
    except IndexError:
        thread = _Thread()
    thread.jobs.put((job, outcome))
    return outcome


class Workers:
    """Nobody knows beforehand which command is long, so each runs in a thread.

    The loop waits a moment for it, which is cheaper than being woken, and lets short commands
    share one thread. One that takes longer keeps its thread, and the loop goes on.
    """

    def __init__(self) -> None:
        self._stopped = asyncio.Event()
        self.slow = Lane(self)
        """For `Reply.slow_work`. Being one at a time, odds need no lock on icepool's caches."""
        self.files = Lane(self)
        """For pictures and transcripts, so that a board never waits for an upload."""

    async def run(self, job: Callable[[], T]) -> T:
        """What the job returns or raises. After `stop`, a long one raises StoppingError."""
        outcome = _start(job)
        with suppress(TimeoutError):
            outcome.exception(_PATIENCE_SECONDS)
        if outcome.done():
            return outcome.result()
        finished = asyncio.wrap_future(outcome)
        stopped: asyncio.Future[Any] = asyncio.create_task(self._stopped.wait())
        try:
            await asyncio.wait([finished, stopped], return_when=asyncio.FIRST_COMPLETED)
            if not finished.done():
                raise StoppingError
            return finished.result()
        finally:
            finished.cancel()
            stopped.cancel()

    def stop(self) -> None:
        """Gives the work under way a moment, and then waits for none that is long."""
        asyncio.get_running_loop().call_later(_GRACE_SECONDS, self._stopped.set)


class Lane:
    """Work that is known to be long. One job runs at a time, and the tables take turns."""

    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self._turn = asyncio.Lock()
        self._places = WeakValueDictionary[str, asyncio.Lock]()

    async def run(self, channel: str, job: Callable[[], T]) -> T:
        """A table has one place in the queue, however many jobs it has waiting."""
        async with self._places.setdefault(channel, asyncio.Lock()), self._turn:
            return await self._workers.run(job)
