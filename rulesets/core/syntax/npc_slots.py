"""Arguments that name NPCs."""

from collections.abc import Iterator
from typing import Annotated

from rulesets.core.context import AnyContext
from rulesets.core.language.lexicon import is_latin
from rulesets.core.syntax.command import Args
from rulesets.core.syntax.line import Line
from rulesets.core.syntax.shapes import SHAPES
from rulesets.core.syntax.slots import Suggestion
from rulesets.core.syntax.text_slots import TextSlot, WordSlot
from rulesets.core.syntax.who import suggest_sheets


class NameSlot(WordSlot):
    """A name in quotes, or else all that comes before the first value."""

    def read(self, line: Line, field: str) -> str | None:
        if line.peek(SHAPES.repeat):
            return None
        if quoted := line.take(SHAPES.quoted):
            return line.typed(quoted)[1:-1].strip()
        start = line.start
        for at in range(start + 1, len(line.text)):
            inside_word = is_latin(line.folded[at - 1]) and is_latin(line.folded[at])
            ends = () if inside_word else _ends_of_a_value(line, at)
            is_value = any(SHAPES.given_number.match(line.folded, end) for end in ends)
            is_entry = line.folded[at - 1].isspace() and SHAPES.entry.match(line.folded, at)
            if is_value or is_entry:
                break
        else:
            at = len(line.text)
        line.at = at
        return " ".join(line.text[start:at].rstrip(" \n-－,，").split()) or None


def _ends_of_a_value(line: Line, start: int) -> Iterator[int]:
    """Where a value's name that starts here may end: also after `敏捷 DEX` and `侦查（%）`."""
    words = line.ctx.game.lexicon.words
    for key, end in words("value").prefixes(line.folded, start):
        yield end
        gap = SHAPES.within_a_name.match(line.folded, end)
        for more in (words("value", key), words("idle_ending")):
            for _, further in more.prefixes(line.folded, gap.end() if gap else end):
                yield further + line.folded.startswith(")", further)


def suggest_on_stage(ctx: AnyContext, typed: str) -> list[Suggestion]:
    return suggest_sheets((sheet for sheet in ctx.state.sheets if sheet.npc), typed)


def suggest_off_stage(ctx: AnyContext, typed: str) -> list[Suggestion]:
    return suggest_sheets(ctx.state.backstage, typed)


def suggest_npcs(ctx: AnyContext, typed: str) -> list[Suggestion]:
    return suggest_on_stage(ctx, typed) + suggest_off_stage(ctx, typed)


class NpcsArgs(Args):
    name: Annotated[str, TextSlot(suggest_npcs)]
