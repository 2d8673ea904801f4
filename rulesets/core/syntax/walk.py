"""The place that the reading rule has reached in a line, and what it has found so far."""

from rulesets.core.language.lexicon import is_latin
from rulesets.core.replies.text import Refusal
from rulesets.core.syntax.bare_names import FullNames
from rulesets.core.syntax.command import Command
from rulesets.core.syntax.formula_slots import Tagged
from rulesets.core.syntax.line import Line
from rulesets.core.syntax.rehearsal import Rehearsal, Taken
from rulesets.core.syntax.shapes import SHAPES
from rulesets.core.syntax.slots import Slot
from rulesets.core.syntax.sorted_words import SortedWords
from rulesets.core.syntax.text_slots import ReasonSlot
from rulesets.core.syntax.who import TargetSlot, WhoSlot


def untagged(slot: Slot) -> Slot:
    return slot.inner if isinstance(slot, Tagged) else slot


class Walk:
    """One pass over a command's words. `mention` is the place of the first `@who`, if any."""

    def __init__(self, line: Line, command: Command, mention: int | None) -> None:
        self.line = line
        self.command = command
        self.mention = mention
        self.rehearsal = Rehearsal(line, command)
        self.sorted = SortedWords()
        slots = [untagged(field.slot) for field in command.fields]
        self.prose_slot = next((slot for slot in slots if isinstance(slot, ReasonSlot)), None)
        self.full_names = FullNames(line, takes_groups=not self.prose_slot)
        self.prose_holds_anything = bool(self.prose_slot and self.prose_slot.holds_anything)
        self.has_who = any(isinstance(slot, WhoSlot) for slot in slots)
        self.has_target = any(isinstance(slot, TargetSlot) for slot in slots)

    def lacks(self, kind: type[Slot] = Slot) -> bool:
        """Whether a required field with a slot of this kind has yet to be given."""
        return any(f.required and isinstance(f.slot, kind) for f in self.rehearsal.open_fields())

    def last_argument(self) -> Taken | None:
        """The argument that was read last, unless prose has come since."""
        last = self.rehearsal.taken[-1] if self.rehearsal.taken else None
        is_passed = last and any(end > last.start for _, end in self.sorted.prose[-1:])
        return None if is_passed else last

    def prose_before(self, place: int) -> str:
        """The word of prose that ends at this place, or `""`."""
        spans = (span for span in self.sorted.prose[-1:] if span[1] == place)
        return next((self.line.folded[start:end] for start, end in spans), "")

    def latin_prose_follows(self) -> bool:
        line = self.line
        before = line.at
        if not line.folded.startswith(" ", before) or not line.peek(SHAPES.latin_word):
            return False
        is_prose = not self.rehearsal.whole_word() and not self.full_names.take()
        self.rehearsal.rewind(before)
        return is_prose

    def refuse_inside_a_phrase(self, before: int) -> None:
        """Latin words between two of prose could be a rule, or part of it: `try hard to see`."""
        line = self.line
        is_latin_only = SHAPES.latin_words.fullmatch(line.folded[before : line.at].strip())
        follows_latin_prose = is_latin(self.prose_before(before)[-1:])
        if is_latin_only and follows_latin_prose and self.latin_prose_follows():
            raise Refusal("args.in_a_phrase", text=line.text[before : line.at].strip())
