"""Reads arguments only to see where they end. Nothing is kept, and no die is rolled."""

from dataclasses import replace
from typing import NamedTuple

from grammar.cup import Cup
from grammar.errors import NotationError
from rulesets.core.syntax.command import Command, Field
from rulesets.core.syntax.line import Line
from rulesets.core.syntax.shapes import SHAPES
from rulesets.core.syntax.slots import Rank, Whole
from rulesets.core.syntax.text_slots import ReasonSlot


class Taken(NamedTuple):
    """A field that has read something, and the place where it began."""

    field: Field
    start: int


def reading_order(command: Command) -> list[Field]:
    """The fields that read arguments, in the order in which each word is offered to them."""

    def place(field: Field) -> int:
        return -1 if field.required and field.slot.rank < Rank.LEFT_OVER else field.slot.rank

    return sorted((f for f in command.fields if not isinstance(f.slot, ReasonSlot)), key=place)


class Rehearsal:
    """Moves a line's cursor over arguments, and remembers which fields took them."""

    def __init__(self, line: Line, command: Command) -> None:
        line.ctx = replace(line.ctx, cup=Cup(lambda count, sides: [1] * count))
        self._line = line
        self._fields = reading_order(command)
        self._has_reason = any(type(field.slot) is ReasonSlot for field in command.fields)
        self.taken: list[Taken] = []

    def rewind(self, place: int) -> None:
        """Goes back to an earlier place, and forgets what was read from there on."""
        self._line.at = place
        self.taken = [taken for taken in self.taken if taken.start < place]

    def open_fields(self) -> list[Field]:
        """The fields that may still be given."""
        filled = {taken.field.name for taken in self.taken}
        return [field for field in self._fields if field.slot.repeats or field.name not in filled]

    def whole_word(self) -> bool:
        """Passes arguments up to the end of a word, or else passes none."""
        start = self._line.at
        while self.argument(after_prose=True):
            if self._line.ends_a_word:
                return True
        self.rewind(start)
        return False

    def argument(self, *, after_prose: bool) -> bool:
        """Passes one argument, if there is one. Before any prose, bad notation is refused."""
        line = self._line
        before = line.at
        start = line.start
        for field in self.open_fields():
            try:
                is_read = field.slot.read(line, field.name) is not None
            except NotationError:
                if not after_prose and not SHAPES.bracketed.match(line.folded, start):
                    raise
                is_read = False
            if is_read and line.at > before and not self._is_doubtful(field, after_prose):
                self.taken.append(Taken(field, start))
                return True
            line.at = before
        return False

    def _is_doubtful(self, field: Field, after_prose: bool) -> bool:
        """The 2 of `2只深潜者` or of `房间 2` does not fill a number that may be left out."""
        if type(field.slot) is not Whole or field.required or not self._has_reason:
            return False
        return after_prose or not self._line.breaks_at(self._line.at)
