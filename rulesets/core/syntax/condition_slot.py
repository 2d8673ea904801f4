"""Reads a condition's name and its source."""

from collections.abc import Iterable

from rulesets.core.context import AnyContext
from rulesets.core.language.lexicon import Lexicon, Vocabulary, name_key
from rulesets.core.model.conditions import Condition
from rulesets.core.model.sheet import Sheet, find_name
from rulesets.core.model.state import MAX_NAME
from rulesets.core.replies.text import Mistyped, Text
from rulesets.core.syntax.durations import details, duration_end, holds_a_duration
from rulesets.core.syntax.line import Line
from rulesets.core.syntax.shapes import SHAPES
from rulesets.core.syntax.slots import Slot, Suggestion
from rulesets.core.syntax.text_slots import PhraseSlot
from rulesets.core.syntax.who import WhoSlot, suggest_names

_SEPARATORS = " ,，、"
_LONGEST_SOURCE = 100


def split_detail(ctx: AnyContext, source: str) -> tuple[str, str]:
    """Parts a source as it is listed, `食人魔，来源可见`, into itself and a detail's id."""
    words = details(ctx.game.lexicon)
    for at in range(min(len(source), _LONGEST_SOURCE)):
        starts_a_word = not at or source[at - 1] in _SEPARATORS
        if starts_a_word and (detail := words.get(source[at:])):
            return source[:at].rstrip(_SEPARATORS), detail
    return source, ""


class ConditionSlot(Slot):
    """One of the game's conditions, or any other word as a plain label."""

    completes = True

    def known(self, line: Line) -> str | None:
        """Consumes one of the game's conditions, or of the table's own."""
        own = Vocabulary((name, name) for name in line.ctx.state.own_conditions)
        return line.word(own) or line.word(line.ctx.game.lexicon.words("condition"))

    def read(self, line: Line, field: str) -> str | None:
        if known := self.known(line):
            return known
        if quoted := line.take(SHAPES.quoted):
            return line.typed(quoted)[1:-1].strip() or None
        found = line.take(SHAPES.label)
        if found and line.ctx.game.lexicon.words("verb", "add", "del", "clr").get(found[0]):
            raise Mistyped("args.verb_first", text=line.typed(found))
        return self._before_a_duration(line, found.start()) if found else None

    def _before_a_duration(self, line: Line, start: int) -> str:
        """The label that was just read, or the 中毒 of `中毒两轮`. Refuses `两轮中毒`."""
        label = line.text[start : line.at]
        state = line.ctx.state
        borne = (c.id for sheet in state.sheets for c in _known_on(line.ctx, sheet))
        if len(label) > MAX_NAME or find_name(borne, label):
            return label
        after = duration_end(line, start)
        if after and self.known(Line(line.ctx, line.text[after : line.at])):
            raise Mistyped("args.duration_in_source", text=label)
        for cut in range(start + 1, line.at):
            end = None if line.folded[cut].isascii() else duration_end(line, cut)
            head = Line(line.ctx, line.text[start:cut])
            known = self.known(head) if end else None
            known = known if head.done else None
            if end and (known or (cut > start + 1 and end >= line.at)):
                if SHAPES.vague_span.match(line.folded, cut):
                    raise Mistyped("args.duration_in_source", text=label)
                line.at = cut
                return known or head.text
        return label

    def read_option(self, line: Line, field: str) -> str | None:
        text = line.take_rest().strip()
        return line.ctx.game.lexicon.words("condition").get(text) or text

    def recognises(self, line: Line, field: str) -> bool:
        return bool(line.word(line.ctx.game.lexicon.words("condition")))

    def suggest(self, ctx: AnyContext, typed: str) -> Iterable[Suggestion]:
        matches = ctx.game.lexicon.words("condition").search(typed)
        for known, kind in ctx.game.sheet.CONDITIONS.items():
            if known in matches and not kind.computed:
                yield Text(f"condition.{known}"), known
        in_use = (c.id for sheet in ctx.state.sheets for c in _known_on(ctx, sheet))
        for label in dict.fromkeys([*ctx.own_conditions(), *in_use]):
            if label not in ctx.game.sheet.CONDITIONS and name_key(typed) in name_key(label):
                yield label, label


class PresentConditionSlot(ConditionSlot):
    """Suggests only the conditions that could be taken off those chosen."""

    def suggest(self, ctx: AnyContext, typed: str) -> Iterable[Suggestion]:
        matches = ctx.game.lexicon.words("condition").search(typed)
        labels = {c.id: sheet.condition_label(c.id) for sheet, c in _removable(ctx)}
        for known, label in labels.items():
            if known in matches or name_key(typed) in name_key(known):
                yield label, known


class SourceSlot(PhraseSlot):
    """Who or what caused a condition. Suggests those in use, then everyone on stage."""

    completes = True
    holds_anything = True

    def own_words(self, lexicon: Lexicon) -> list[Vocabulary]:
        return [details(lexicon)]

    def finish(self, line: Line, prose: str) -> str:
        source = super().finish(line, prose)
        if line.ctx.game.lexicon.words("verb", "del").get(source) and SHAPES.name.fullmatch(prose):
            raise Mistyped("args.not_a_reason", text=source)
        if holds_a_duration(line.ctx, source) and not split_detail(line.ctx, source)[1]:
            raise Mistyped("args.duration_in_source", text=source)
        return source

    def read_option(self, line: Line, field: str) -> str | None:
        source = super().read_option(line, field)
        return source and self.finish(line, source)

    def suggest(self, ctx: AnyContext, typed: str) -> Iterable[Suggestion]:
        sources = [c.source for sheet in ctx.state.sheets for c in _known_on(ctx, sheet)]
        names = [sheet.name for sheet in ctx.state.cast()]
        return suggest_names(filter(None, sources + names), typed)


class PresentSourceSlot(SourceSlot):
    """Suggests only the sources of the chosen condition on those chosen."""

    def suggest(self, ctx: AnyContext, typed: str) -> Iterable[Suggestion]:
        sources = [c.source for _, c in _removable(ctx) if c.source and _is_chosen(ctx, c)]
        return suggest_names(sources, typed)


class BearerSlot(WhoSlot):
    """Suggests only those who have the chosen condition or, with none chosen, any."""

    def choices(self, ctx: AnyContext) -> list[Sheet]:
        sheets = super().choices(ctx)
        return [s for s in sheets if any(_is_chosen(ctx, c) for c in s.conditions)]


def _known_on(ctx: AnyContext, sheet: Sheet) -> list[Condition]:
    """The sheet's conditions, less those from a private room if the caller does not control it."""
    conditions = sheet.conditions if sheet.has_conditions else []
    return [c for c in conditions if c.private is not True or ctx.rights.controls(sheet)]


def _removable(ctx: AnyContext) -> list[tuple[Sheet, Condition]]:
    """The conditions of those in the `who` option or, until it is filled, of all it could name."""
    who = WhoSlot(own=False)
    sheets = who.from_option(ctx, str(ctx.chosen.get("who") or "")) or who.choices(ctx)
    return [(sheet, condition) for sheet in sheets for condition in sheet.conditions]


def _is_chosen(ctx: AnyContext, condition: Condition) -> bool:
    """Whether the `condition` option names it, or is still empty."""
    typed = str(ctx.chosen.get("condition") or "").strip()
    known = ctx.game.lexicon.words("condition").get(typed) or typed
    return not typed or name_key(known) == name_key(condition.id)
