"""Turns the few set phrases of a stat block into clauses: what rides on a hit.

A phrase counts only if it is read to its end, since any further word could be an exception.
"""

from msgspec import Struct
from msgspec.structs import replace

from grammar.folding import fold
from rulesets.core.content.stat_blocks.attacks import edge_of
from rulesets.core.content.stat_blocks.syntax import Cursor, GameTerms, Syntax


class Rider(Struct):
    clauses: list[str] = []
    paragraph: str = ""
    """The one that explains it, if any."""
    left: str = ""
    """What the clauses do not say of that paragraph, under its name."""


class Phrases:
    def __init__(self, game: GameTerms, syntax: Syntax) -> None:
        self._game = game
        self._syntax = syntax

    def rider(self, text: str, paragraphs: list[str]) -> Rider | None:
        """What `plus …` does, or None. A name at its end is that of one of the paragraphs."""
        cursor = Cursor(text)
        cursor.take(self._syntax.plus)
        text = text[cursor.start :].strip()
        if rider := self._named(text, paragraphs):
            return rider
        if clauses := self._spelled_out(text):
            return Rider(clauses)
        for plus in self._syntax.later_plus.finditer(fold(text)):
            rider = self._named(text[plus.end() :], paragraphs)
            if rider and (clauses := self._spelled_out(text[: plus.start()])):
                return replace(rider, clauses=clauses + rider.clauses)
        return None

    def _named(self, name: str, paragraphs: list[str]) -> Rider | None:
        paragraph = next((each for each in paragraphs if fold(each).startswith(fold(name))), "")
        if not name or not paragraph:
            return None
        cursor = Cursor(paragraph[len(name) :])
        clauses = self._save(cursor)
        if not clauses:
            return Rider([], paragraph, paragraph)
        left = "" if cursor.done else f"{name} … {cursor.text[cursor.start :]}"
        return Rider(self._typed(clauses, name), paragraph, left)

    def _spelled_out(self, text: str) -> list[str]:
        """The clauses for all of the text, or none."""
        cursor = Cursor(text)
        is_critical = cursor.take(self._syntax.critical)
        effects = self._typed(self._effects(cursor))
        is_critical = is_critical or cursor.take(self._syntax.critical)
        if effects and cursor.done:
            return [f"critical {each}" for each in effects] if is_critical else effects
        cursor.at = 0
        clauses = self._save(cursor)
        return self._typed(clauses) if cursor.done else []

    def _typed(self, clauses: list[str], name: str = "") -> list[str]:
        """Untyped damage is of the type that the rider's name implies, or else its condition."""
        signs = [
            fold(name),
            *(each.split()[1] for each in clauses if each.startswith("condition ")),
        ]
        types = self._syntax.layout.rider_types.items()
        implied = (kind for sign in signs for kind, words in types if sign in map(fold, words))
        is_a_type = self._syntax.damage_type.fullmatch(fold(name))
        kind = name.lower() if is_a_type else next(implied, "")
        return [_of_type(clause, kind) for clause in clauses]

    def _save(self, cursor: Cursor) -> list[str]:
        """`The target must get a success on a Strength challenge roll or become poisoned.`"""
        syntax = self._syntax
        save = cursor.take(syntax.save)
        inside = syntax.edge.search(save["edge"]) if save and save["edge"] else None
        edge = edge_of(inside or cursor.take(syntax.edge))
        if not save or not cursor.take(syntax.otherwise):
            return []
        effects = self._effects(cursor)
        if not effects or not cursor.take(syntax.sentence_end):
            return []
        return [f"save {self._game.value_id(save['name'])} {edge}".strip(), *effects]

    def _effects(self, cursor: Cursor) -> list[str]:
        effects = [self._effect(cursor)]
        while effects[-1] and cursor.take(self._syntax.conjunction):
            effects.append(self._effect(cursor))
        return effects if all(effects) else []

    def _effect(self, cursor: Cursor) -> str:
        syntax = self._syntax
        if condition := cursor.take(syntax.condition):
            duration = cursor.take(syntax.duration)
            key = self._game.lexicon.words("condition").get(condition["name"])
            length = cursor.typed(duration, "length") if duration else ""
            return f"condition {key} {length}".strip()
        cursor.take(syntax.extra)
        if not (dice := cursor.take(syntax.dice_formula)):
            return ""
        cursor.take(syntax.damage_unit)
        kind = cursor.take(syntax.damage_type)
        words = cursor.typed(kind, "name") if kind else ""
        return f"damage {dice[0].replace(' ', '')} {words}".strip()


def _of_type(clause: str, kind: str) -> str:
    """Gives the type to damage that has none."""
    keyword, *words = clause.split()
    return f"{clause} {kind}".strip() if keyword == "damage" and len(words) == 1 else clause
