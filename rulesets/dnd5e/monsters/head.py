"""Reads the fields at the head of a printed monster: its figures, and what it is immune to."""

import re

from grammar.sheet_line import Entry
from rulesets.api import Block, BlockNote, GameTerms, add_guards, keep_guard
from rulesets.dnd5e.creature import ABILITIES, proficiency_at
from rulesets.dnd5e.monsters.paragraphs import one_line
from rulesets.dnd5e.monsters.wording import Wording, cased

_GUARDS = ("immune", "resistant", "vulnerable")
_GOES_ON = {
    ("abilities", "abilities"),
    ("speed", "speed"),
    *((field, "totals") for field in ("saves", "skills", "totals")),
}
"""After a label of the first kind, one of the second is a part of the same field."""
_NAMELESS = ("abilities", "totals")
"""The labels that are the first word of their field's text."""


class Head:
    """What its fields say. Each reader of a field returns whether it understood all of it."""

    def __init__(self, game: GameTerms, wording: Wording, block: Block) -> None:
        self._game = game
        self._wording = wording
        self._layout = wording.layout
        self._block = block
        self._amounts: dict[str, str] = {}
        """As `.st` takes them: an NPC's bonus with a sign is a total."""
        self._implied: dict[str, str] = {}
        """What holds unless a field of its own says otherwise."""

    def read(self, text: str) -> None:
        text = self._layout.column_titles.sub("", text)
        folded = cased(text)
        labels = self._labels(folded)
        starts = [*(label.start() for label in labels), len(text)]
        self._leave("", text[: starts[0]])
        for label, end in zip(labels, starts[1:], strict=True):
            kind = label.lastgroup or ""
            name = one_line(text[label.start() : label.end()])
            gap = self._layout.label_end.match(folded, label.end())
            assert gap
            start = label.start() if kind in _NAMELESS else gap.end()
            printed = one_line(text[start:end]).strip(" ,;/，；")
            if not self._read_field(kind, name, printed):
                self._leave("" if kind in _NAMELESS else name, printed)
        for key, amount in self._implied.items():
            self._amounts.setdefault(key, amount)
        self._block.entries += [Entry("assignment", *each) for each in self._amounts.items()]

    def _labels(self, text: str) -> list[re.Match[str]]:
        """Where each field starts. A label in brackets belongs to the field before it."""
        labels: list[re.Match[str]] = []
        for label in self._layout.label.finditer(text):
            before = text[labels[-1].end() : label.start()] if labels else ""
            is_bracketed = before.rfind("(") > before.rfind(")") and "\n" not in before
            goes_on = labels and (labels[-1].lastgroup, label.lastgroup) in _GOES_ON
            if not is_bracketed and not goes_on:
                labels.append(label)
        return labels

    def _leave(self, name: str, text: str) -> None:
        self._block.notes.append(BlockNote(name, one_line(text).strip(" ,，")))

    def _read_field(self, kind: str, name: str, printed: str) -> bool:
        text = cased(printed)
        if kind in _GUARDS:
            return self._guards(kind, name, text)
        if kind == "abilities":
            return self._abilities(text)
        if kind in ("saves", "skills", "totals"):
            return self._totals(text)
        if kind == "challenge":
            self._imply_proficiency(text)
        if kind in ("challenge", "other") or kind in self._amounts:
            return False
        return self._number(kind, text)

    def _imply_proficiency(self, challenge: str) -> None:
        """The bonus in the brackets after a challenge rating, or else the rating's own."""
        if printed := self._layout.bracketed_proficiency.search(challenge):
            self._implied["proficiency"] = printed["number"]
        elif rating := self._layout.rating.match(challenge):
            self._implied.setdefault("proficiency", str(proficiency_at(int(rating["whole"]))))

    def _guards(self, how: str, name: str, text: str) -> bool:
        layout = self._layout
        text = layout.guarded.sub(lambda word: word[0].replace(" ", ""), text)
        if mundane := layout.nonmagical.search(text):
            types = layout.guarded.findall(mundane[0])
            keep_guard(self._block, how, name, ["nonmagical", *types], mundane[0])
            text = text[: mundane.start()]
            self._block.is_printed = True
        return add_guards(self._game, self._block, how, name, text)

    def _number(self, key: str, text: str) -> bool:
        layout = self._layout
        if key == "hp" and (rolled := layout.rolled.match(text)):
            self._amounts[key] = rolled["number"] or rolled["dice"].replace(" ", "")
            return True
        found = layout.number.match(text)
        if not found:
            return False
        rest = text[found.end() :].strip(" .")
        if key == "initiative":
            self._amounts[key] = found["number"]
            return not rest or bool(layout.passive.fullmatch(rest))
        self._amounts[key] = found["number"].removeprefix("+")
        if key == "speed":
            return bool(layout.feet.fullmatch(rest))
        has_dice = key == "hp" and bool(layout.hit_dice.fullmatch(rest))
        self._block.is_printed |= has_dice
        return not rest or has_dice

    def _abilities(self, text: str) -> bool:
        """Each name and then its figures, or a row of names and then a row of figures."""
        at = 0
        is_whole = True
        while at < len(text):
            keys, at = self._names_at(text, at)
            scores = []
            while found := self._layout.score.match(text, at):
                scores.append(found)
                at = found.end()
            if not keys or len(keys) != len(scores):
                return False
            self._block.is_printed |= len(keys) > 1
            for key, score in zip(keys, scores, strict=True):
                is_whole &= self._keep_score(key, score)
        return is_whole

    def _names_at(self, text: str, at: int) -> tuple[list[str], int]:
        """The abilities named here, each once though it be in two languages, and where they end."""
        keys = []
        while found := self._layout.ability.match(text, at):
            keys += [self._wording.id_of("value", name) for name in found.groups() if name]
            at = found.end()
        return list(dict.fromkeys(keys)), at

    def _keep_score(self, key: str, found: re.Match[str]) -> bool:
        """A score that its modifier contradicts is a misprint, of which number nobody knows."""
        modifier = found["bracketed"] or found["modifier"]
        if key in self._amounts or (modifier and _signed(modifier) != _modifier_of(found["score"])):
            return False
        self._block.is_printed |= bool(found["bracketed"] or found["save"])
        self._amounts[key] = found["score"]
        if found["save"] and _signed(found["save"]) != _signed(modifier):
            self._amounts[f"{key}_save"] = f"{_signed(found['save']):+}"
        return not found["unsigned"]

    def _totals(self, text: str) -> bool:
        is_whole = True
        for item in self._layout.list_item.findall(text):
            rest = item.strip()
            while found := self._layout.total.match(rest):
                key = self._wording.id_of("value", found["name"])
                key = f"{key}_save" if key in ABILITIES else key
                self._amounts.setdefault(key, f"{_signed(found['total']):+}")
                rest = rest[found.end() :].strip()
            is_whole &= not rest
        return is_whole


def _modifier_of(score: str) -> int:
    return (int(score) - 10) // 2


def _signed(text: str) -> int:
    return int("".join(text.split()))
