"""Where the prose of a stat block ends, and whether it is prose at all."""

import re

from grammar.errors import NotationError
from grammar.folding import fold
from grammar.sheet_line import parse_entries
from rulesets.core.content.st_entries import terms_of
from rulesets.core.content.stat_blocks.syntax import Cursor, GameTerms, Syntax

_SUBTITLE_WITHIN = 1_000
_LAST_WORD = 12
"""How many characters back the last word before a place is looked for."""


class Prose:
    """Prose runs to the end of its line, and on if the sentence does.

    On a line that holds fields, it also ends where an unmistakable one starts.
    """

    def __init__(self, game: GameTerms, syntax: Syntax, cursor: Cursor) -> None:
        self._game = game
        self._syntax = syntax
        self._cursor = cursor

    def skip(self, *, among_fields: bool, is_opening: bool) -> None:
        """Moves to where a field may next start. An opening also ends at a row of values."""
        syntax = self._syntax
        cursor = self._cursor
        if is_opening and (row := self._row_after_a_subtitle()):
            cursor.at = row.start()
            return
        for gap in syntax.gap.finditer(cursor.folded, cursor.start + 1):
            ends_opening = is_opening and gap["end"] and syntax.row.match(cursor.folded, gap.end())
            if ends_opening or self._ends_at(gap, among_fields=among_fields):
                cursor.at = gap.end("stop") if gap["stop"] else gap.start()
                return
        cursor.at = len(cursor.text)

    def _row_after_a_subtitle(self) -> re.Match[str] | None:
        """A row of values near the start of the first line, unless an English sentence holds it."""
        cursor = self._cursor
        line = cursor.folded[:_SUBTITLE_WITHIN].partition("\n")[0]
        row = self._syntax.row.search(line, cursor.start)
        if not row or row.start() == cursor.start:
            return None
        link = self._syntax.unfinished.search(line[: row.start()].rstrip(" ,"))
        return None if link and link[0].isascii() else row

    def _ends_at(self, gap: re.Match[str], *, among_fields: bool) -> bool:
        syntax = self._syntax
        folded = self._cursor.folded
        before, after = gap.span()
        if gap["stop"]:
            return among_fields and bool(syntax.field_after_stop.match(folded, after))
        if syntax.unfinished.search(folded, max(0, before - _LAST_WORD), before):
            return False
        if gap["end"]:
            return not self._goes_on_at(after)
        return among_fields and bool(syntax.field_after_space.match(folded, after))

    def _goes_on_at(self, line_start: int) -> bool:
        is_lower_case = self._cursor.text[line_start : line_start + 1].islower()
        return is_lower_case and not self._syntax.whole_line.match(self._cursor.folded, line_start)

    def is_a_sentence(self, text: str, *, is_a_line: bool) -> bool:
        """Whether the text is neither entries of an `.st` line nor a slip in typing one."""
        syntax = self._syntax
        folded = fold(text)
        has_full_stop = bool(syntax.full_stop.search(folded))
        try:
            entries = parse_entries(text, lambda _: False, terms_of(self._game.lexicon))
        except NotationError:
            is_long = (is_a_line and "\n" in self._cursor.text) or syntax.wordy.search(folded)
            return has_full_stop or bool(is_long and not syntax.slip.fullmatch(folded))
        return has_full_stop and any(entry.kind != "note" for entry in entries)
