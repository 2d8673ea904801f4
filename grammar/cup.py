"""Where dice come from. The source of chance is always passed in."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeAlias

from grammar.errors import MAX_DICE, MAX_SIDES, NotationError

Source: TypeAlias = Callable[[int, int], list[int]]
"""Given a count and a number of sides, that many faces."""


def check_dice(count: int, sides: int) -> None:
    """Raises NotationError unless the count and the size are within the limits."""
    if count < 0:
        raise NotationError("negative_count")
    if count > MAX_DICE:
        raise NotationError("too_many_dice", limit=MAX_DICE)
    if not 1 <= sides <= MAX_SIDES:
        raise NotationError("sides", limit=MAX_SIDES)


class Cup:
    """The dice of one command: enforces the limits, and records each face in `drawn`."""

    def __init__(self, source: Source, spare: int = 0) -> None:
        """`spare` dice may be drawn beyond the limit, for explosions and follow-up rolls."""
        self._source = source
        self._left = MAX_DICE + spare
        self._planned = 0
        self.drawn: dict[int, list[int]] = {}
        self.drawn_openly: dict[int, list[int]] = {}
        """`drawn` as far as it was rolled `openly`."""
        self._is_open = False

    @contextmanager
    def openly(self, *, only_if: bool = True) -> Iterator[None]:
        """Wraps rolls whose faces anyone may learn."""
        before = self._is_open
        self._is_open = only_if
        try:
            yield
        finally:
            self._is_open = before

    def roll(self, count: int, sides: int) -> list[int]:
        """The faces of `count` dice. Raises NotationError if they would pass a limit."""
        if not (0 < count <= MAX_DICE and 0 < sides <= MAX_SIDES):
            check_dice(count, sides)
            return []
        self.spend(count)
        faces = self._source(count, sides)
        self.drawn.setdefault(sides, []).extend(faces)
        if self._is_open:
            self.drawn_openly.setdefault(sides, []).extend(faces)
        return faces

    def die(self, sides: int) -> int:
        return self.roll(1, sides)[0]

    def total(self, count: int, sides: int) -> int:
        return sum(self.roll(count, sides))

    def plan(self, count: int) -> None:
        """Counts dice that the command means to roll, and refuses it if they pass the limit."""
        self._planned += count
        check_dice(self._planned, 1)

    def spend(self, count: int) -> None:
        """Takes dice from the allowance without rolling, and refuses if it runs out."""
        self._left -= count
        if self._left < 0:
            raise NotationError("too_many_dice", limit=MAX_DICE)
