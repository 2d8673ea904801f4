"""A command's arguments as they are read, from left to right."""

import re
from collections.abc import Sequence
from typing import TypeAlias

from grammar.folding import fold
from rulesets.core.context import AnyContext
from rulesets.core.language.lexicon import Vocabulary, is_latin
from rulesets.core.model.sheet import Sheet
from rulesets.core.syntax.shapes import SHAPES

Shape: TypeAlias = re.Pattern[str] | str


class Line:
    """Argument text with a cursor, `at`. Matching uses `folded`, which aligns with `text`."""

    def __init__(
        self,
        ctx: AnyContext,
        text: str,
        subjects: Sequence[Sheet] = (),
        keywords: Sequence[Vocabulary] = (),
    ) -> None:
        self.ctx = ctx
        self.text = text
        self.folded = fold(text)
        self.at = 0
        self.subjects = subjects
        """The sheets that the command works on, whose own names may be among the arguments."""
        self._keywords = keywords

    @property
    def start(self) -> int:
        """Where the next word starts."""
        space = SHAPES.gap.match(self.folded, self.at)
        return space.end() if space else self.at

    @property
    def done(self) -> bool:
        """True if no word is left to read."""
        return self.start >= len(self.text)

    @property
    def rest(self) -> str:
        """What is unread, with the spaces before it, which the dice grammar needs."""
        return self.text[self.at :]

    @property
    def next_word(self) -> str:
        return next(iter(self.text[self.start :].split()), "")

    def peek(self, pattern: Shape) -> re.Match[str] | None:
        """Matches the pattern at the next word, and consumes nothing."""
        compiled = re.compile(pattern) if isinstance(pattern, str) else pattern
        return compiled.match(self.folded, self.start)

    def take(self, pattern: Shape) -> re.Match[str] | None:
        """Matches the pattern at the next word, and consumes the match."""
        if found := self.peek(pattern):
            self.at = found.end()
        return found

    def take_attached(self, pattern: Shape) -> re.Match[str] | None:
        """Like `take`, but only if no space comes first."""
        return self.take(pattern) if self.start == self.at else None

    @property
    def ends_a_word(self) -> bool:
        """True if the cursor is at the end of a word, and not inside one."""
        return bool(SHAPES.end_of_word.match(self.folded, self.at))

    def blank(self, start: int, end: int) -> None:
        """Puts spaces in place of a part of the text, so that no slot reads it."""
        spaces = " " * (end - start)
        self.text = self.text[:start] + spaces + self.text[end:]
        self.folded = self.folded[:start] + spaces + self.folded[end:]

    def take_rest(self) -> str:
        """Consumes and returns all that is unread."""
        rest = self.rest
        self.at = len(self.text)
        return rest

    def typed(self, found: re.Match[str]) -> str:
        """The matched text as it was typed, not folded."""
        return self.text[found.start() : found.end()]

    def word(self, vocabulary: Vocabulary, *, alone: bool = True) -> str | None:
        """Consumes the longest known word and returns its id, or returns None.

        With `alone` false, more Chinese may follow the word without a space.
        """
        for meaning, end in vocabulary.prefixes(self.folded, self.start):
            runs_on = is_latin(self.folded[end - 1]) and is_latin(self.folded[end : end + 1])
            if self.breaks_at(end) or not (alone or runs_on):
                self.at = end
                return meaning
        return None

    @property
    def is_at_a_count(self) -> bool:
        """True before `1 boon` or `2奖励骰`, whose number is no amount."""
        count = self.peek(SHAPES.count)
        counted = self.ctx.game.lexicon.words("counted")
        return bool(count and any(counted.prefixes(self.folded, count.end())))

    def skip_measure(self) -> None:
        """Consumes a unit of measure if one comes next, such as the 码 of `15码`."""
        self.word(self.ctx.game.lexicon.words("measure"))

    def skip_filler(self) -> None:
        """Consumes a word that adds nothing to a value's name, such as the 检定 of `侦查检定`."""
        if not self.keyword_at(self.start):
            self.word(self.ctx.game.lexicon.words("filler"))

    def keyword_at(self, at: int) -> bool:
        """Whether one of the command's keywords starts here and ends where a word may."""
        ends = (end for words in self._keywords for _, end in words.prefixes(self.folded, at))
        return any(map(self.breaks_at, ends))

    def breaks_at(self, end: int) -> bool:
        """Whether a word may end here: at a space, a sign, another script, a filler or keyword."""
        last = self.folded[end - 1]
        following = self.folded[end : end + 1]
        if last.isdecimal() and following.isdecimal():
            return False
        if not following.isalpha() or (last.isalpha() and is_latin(last) != is_latin(following)):
            return True
        if is_latin(following):
            return False
        filler = self.ctx.game.lexicon.words("filler")
        if any(self.breaks_at(after) for _, after in filler.prefixes(self.folded, end)):
            return True
        return any(any(words.prefixes(self.folded, end)) for words in self._keywords)
