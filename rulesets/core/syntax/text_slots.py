"""The slots that take people's own words: a name, a reason, or the rest of the line."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Annotated, ClassVar, TypeAlias

from grammar.folding import fold
from rulesets.core.context import AnyContext
from rulesets.core.language.damage_types import bare_type
from rulesets.core.language.lexicon import Lexicon, Vocabulary
from rulesets.core.syntax.formula_slots import starts_formula
from rulesets.core.syntax.line import Line
from rulesets.core.syntax.shapes import SHAPES
from rulesets.core.syntax.slots import Rank, Slot, Suggester, Suggestion


class WordSlot(Slot):
    """One word of the user's own, up to a space or a die."""

    def read(self, line: Line, field: str) -> str | None:
        found = line.take(SHAPES.word)
        return line.typed(found) if found else None

    def read_option(self, line: Line, field: str) -> str | None:
        return TextSlot().read(line, field)

    def recognises(self, line: Line, field: str) -> bool:
        return False


@dataclass(frozen=True)
class ReasonSlot(Slot):
    """People's own words: all that the other fields leave. prose.py says which those are."""

    rank = Rank.LEFT_OVER
    holds_anything: ClassVar[bool] = False
    """If true, a keyword or a character's name in it can change no number, and is let be."""

    own_sections: tuple[str, ...] = ()
    """The sections of the catalogues whose words belong here, and so are no rules or names."""
    keeps_quotes: bool = False
    """If true, prose that is one quotation keeps its marks."""

    def read(self, line: Line, field: str) -> str | None:
        """One word of it."""
        found = line.take(SHAPES.prose_word)
        return line.typed(found) if found else None

    def read_option(self, line: Line, field: str) -> str | None:
        return TextSlot().read(line, field)

    def own_words(self, lexicon: Lexicon) -> list[Vocabulary]:
        """The words that belong here, whatever else they could be."""
        return [lexicon.words(section) for section in self.own_sections]

    def finish(self, line: Line, prose: str) -> str:
        """The field's value, given all of its words."""
        return prose


class PhraseSlot(ReasonSlot):
    """A name or a type of people's own. A keyword may follow it with no space: `火焰减半`."""

    def read(self, line: Line, field: str) -> str | None:
        start = line.start
        word = line.peek(SHAPES.word)
        if not word or not super().read(line, field):
            return None
        end = min(line.at, word.end())
        cuts = (at for at in range(start + 1, end) if not line.folded[at].isascii())
        cuts = (at for at in cuts if self.may_touch_a_keyword(line, line.folded[start:at]))
        line.at = next(filter(line.keyword_at, cuts), end)
        return line.text[start : line.at]

    def may_touch_a_keyword(self, line: Line, phrase: str) -> bool:
        return True

    def finish(self, line: Line, prose: str) -> str:
        return prose[1:-1].strip() if SHAPES.bracketed.fullmatch(fold(prose)) else prose


@dataclass(frozen=True)
class DamageWordsSlot(PhraseSlot):
    """A type of damage and a reason. What is in quotes stays so, and is never taken for a type."""

    keeps_quotes: bool = True

    def may_touch_a_keyword(self, line: Line, phrase: str) -> bool:
        """Only a type may, since `不减半` and `老铁减半` say something else."""
        sections = map(line.ctx.game.lexicon.words, ("damage_type", "type_root", "kind"))
        return any(words.get(bare_type(phrase)) for words in sections)


class TextSlot(Slot):
    """All the rest, as typed.

    `choices` gives its autocomplete. `opens` says whether text may follow the command's name with
    no space. With `yields_names`, a character's name as its first or last word is `@who`.
    """

    rank = Rank.LEFT_OVER
    yields_names = False
    _choices: Suggester | None = None
    _opens: Callable[[Line], object] | None = None

    def __init__(
        self,
        choices: Suggester | None = None,
        *,
        opens: Callable[[Line], object] | None = None,
        yields_names: bool = False,
        continues: Callable[[str], object] | None = None,
    ) -> None:
        self.continues = continues
        self.completes = choices is not None
        self.yields_names = yields_names
        self._choices = choices
        self._opens = opens

    def read(self, line: Line, field: str) -> str | None:
        return line.take_rest().strip() or None

    def recognises(self, line: Line, field: str) -> bool:
        return bool(self._opens and self._opens(line))

    def suggest(self, ctx: AnyContext, typed: str) -> Iterable[Suggestion]:
        return self._choices(ctx, typed) if self._choices else ()


Word: TypeAlias = Annotated[str, WordSlot()]
Phrase: TypeAlias = Annotated[str, PhraseSlot()]
Rest: TypeAlias = Annotated[str, TextSlot()]
Reason: TypeAlias = Annotated[str, ReasonSlot()]


class NotationSlot(TextSlot):
    """All the rest, unstripped and unparsed, for a command that reads dice notation itself."""

    def read(self, line: Line, field: str) -> str:
        return line.take_rest()

    def recognises(self, line: Line, field: str) -> bool:
        return starts_formula(line) or bool(line.peek(SHAPES.opens_a_roll))
