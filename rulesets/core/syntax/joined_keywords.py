"""Refuses a word of a reason that starts or ends with a keyword: `重甲劣势`, `格挡减半`."""

from collections.abc import Iterator

from grammar.folding import fold
from rulesets.core.language.lexicon import Lexicon, Vocabulary, is_latin
from rulesets.core.replies.text import Mistyped
from rulesets.core.syntax.command import Field
from rulesets.core.syntax.formula_slots import ModifiersSlot, Tagged
from rulesets.core.syntax.shapes import SHAPES
from rulesets.core.syntax.slots import Choice, FlagSlot, Rank
from rulesets.core.syntax.walk import Walk

_LONGEST_KEYWORD = 12
_MOST_PIECES = 8


def refuse_a_joined_keyword(walk: Walk, word: str) -> None:
    """Refuses the command's own keywords at either end, and at the end those that it lacks."""
    lexicon = walk.line.ctx.game.lexicon
    own = list(_own_keywords(walk))
    foreign = lexicon.words("lookalike" if walk.command.plan else "scaling")
    for piece in list(SHAPES.piece.finditer(fold(word)))[:_MOST_PIECES]:
        if piece[0].isascii():
            continue
        starts, ends = _starts_and_ends(lexicon, piece[0])
        for part in (*ends, *starts):
            if any(words.get(part) for words in own) and not lexicon.words("gauge").get(part):
                at = piece.start() + piece[0].rfind(part)
                raise Mistyped("args.joined_keyword", text=word, keyword=word[at : at + len(part)])
        if any(map(foreign.get, ends)):
            raise Mistyped("args.not_a_reason", text=word)


def _own_keywords(walk: Walk) -> Iterator[Vocabulary]:
    """The words that change the command's dice or amounts by themselves."""
    game = walk.line.ctx.game
    for field in walk.command.fields:
        slot = field.slot
        if isinstance(slot, ModifiersSlot):
            words = game.words
            yield Vocabulary((w, w) for w in (*words.boon, *words.bane, *words.high, *words.low))
            yield game.lexicon.words("modifying")
        names_a_value = isinstance(slot, Choice) and slot.section == "value"
        if field.required or slot.rank != Rank.KEYWORD or isinstance(slot, Tagged) or names_a_value:
            continue
        keywords = slot.keywords(game.lexicon, field.name)
        if keywords and not _is_given(walk, field, keywords):
            yield keywords


def _is_given(walk: Walk, field: Field, keywords: Vocabulary) -> bool:
    """A flag that is set anyway may be in the reason too: `治疗 治疗术`."""
    if not isinstance(field.slot, FlagSlot):
        return False
    line = walk.line
    first_prose = walk.sorted.prose[0][0] if walk.sorted.prose else line.at
    endings = (word[-n:] for word in line.folded[:first_prose].split() for n in _lengths(word))
    is_taken = any(taken.field is field for taken in walk.rehearsal.taken)
    return is_taken or any(map(keywords.get, [*endings, *line.folded[line.at :].split()]))


def _starts_and_ends(lexicon: Lexicon, piece: str) -> tuple[list[str], list[str]]:
    """What the word starts and ends with, the longest first, but for everyday words."""
    everyday = lexicon.words("everyday")
    bare = SHAPES.after_a_keyword.sub("", piece)
    starts = [piece[:length] for length in _lengths(piece)]
    ends = [word[-length:] for word in {piece: 0, bare: 0} for length in _lengths(word)]
    starts = [part for part in starts if _is_a_cut(piece, len(part))]
    ends = [part for part in ends if _is_a_cut(piece, piece.rfind(part))]
    return _unless_everyday(everyday, starts), _unless_everyday(everyday, ends)


def _lengths(word: str) -> range:
    return range(min(len(word), _LONGEST_KEYWORD), 1, -1)


def _is_a_cut(word: str, at: int) -> bool:
    return not (at and is_latin(word[at - 1]) and is_latin(word[at : at + 1]))


def _unless_everyday(everyday: Vocabulary, parts: list[str]) -> list[str]:
    """The parts that are longer than the longest everyday word among them."""
    return parts[: next((n for n, part in enumerate(parts) if everyday.get(part)), len(parts))]
