"""Tells the dice that an `.st` line rolls at once from those that it saves, such as a weapon's."""

import re
from collections.abc import Iterator

from grammar import nodes
from grammar.errors import MAX_LENGTH, NotationError
from grammar.folding import fold
from grammar.parser import parse_formula
from grammar.sheet_line import Entry
from grammar.spelling import spell
from rulesets.core.context import AnyContext
from rulesets.core.language.catalogues import texts
from rulesets.core.language.lexicon import name_key
from rulesets.core.model.sheet import Sheet
from rulesets.core.replies.text import Mistyped, Part, Text
from rulesets.core.syntax.shapes import SHAPES

_A_CARD_HAS = 20
"""A line that sets this many values was exported, and its player cannot be asked to correct it."""
_DIE = re.compile(r"(?<![a-z])d[0-9]")
_BRACKETED_NAME = re.compile(r"[\[【{]([^\W\d]+)[\]】}]")
_OPERAND = re.compile(r"(?<![^-+*/( ])(半|½|1/2 ?|half ?)?([^\W\d]+)(?![^-+*/) ])")
_REMARK_IN_A_NAME = re.compile(r"[(（].*|\s")


def is_card(entries: list[Entry]) -> bool:
    """Whether the entries are a whole exported card."""
    return sum(entry.kind == "assignment" for entry in entries) >= _A_CARD_HAS


def plain_formula(ctx: AnyContext, text: str) -> str:
    """A card's `1D6+[DB]` or `1D3+半DB` in dice notation. Other formulas stay as they are."""

    def operand(found: re.Match[str]) -> str:
        name = found[2].removesuffix("的一半")
        key = ctx.game.lexicon.words("formula").get(name)
        if not key:
            return text[found.start() : found.end()]
        return f"{key}/2" if found[1] or name != found[2] else key

    text = _BRACKETED_NAME.sub(r"\1", text)
    pieces = []
    end = 0
    for found in _OPERAND.finditer(fold(text)):
        pieces += [text[end : found.start()], operand(found)]
        end = found.end()
    return "".join([*pieces, text[end:]])


def check_no_choice(ctx: AnyContext, sheet: Sheet, entry: Entry, formula: nodes.Node) -> None:
    """Refuses a formula in which a slash stands between alternatives, and is no division."""
    if _holds_a_choice(ctx, sheet, formula):
        raise Mistyped("st.not_division", text=entry.text)


def _holds_a_choice(ctx: AnyContext, sheet: Sheet, formula: nodes.Node) -> bool:
    for divisor in _divisors(formula):
        key = ctx.names.value_key(sheet, divisor.text) if isinstance(divisor, nodes.Name) else None
        if isinstance(divisor, nodes.Dice) or (key and sheet.is_skill(key)):
            return True
    return False


def _divisors(node: nodes.Node) -> Iterator[nodes.Node]:
    match node:
        case nodes.Chain(first, rest):
            yield from _divisors(first)
            for operator, operand in rest:
                if operator == "/":
                    yield operand
                yield from _divisors(operand)
        case nodes.Brackets(inner) | nodes.Negative(inner):
            yield from _divisors(inner)


class SavedDice:
    """Restates the entries of one line whose dice are to be kept. `remarks` tell of surprises."""

    def __init__(self, ctx: AnyContext, sheet: Sheet, *, from_card: bool) -> None:
        self._ctx = ctx
        self._sheet = sheet
        self._from_card = from_card
        self._numbered: set[str | None] = set()
        self._follows_a_note = False
        self.remarks: list[Part] = []

    def restate(self, entry: Entry) -> Entry:
        """The entry as a formula, or as a note if no one formula can hold it, or else unchanged."""
        restated = self._restated(entry)
        self._follows_a_note = entry.kind == "note"
        return restated

    def _restated(self, entry: Entry) -> Entry:
        ctx = self._ctx
        if len(entry.text) > MAX_LENGTH or not entry.text:
            return entry
        if ctx.game.lexicon.words("formula").get(entry.name):
            return self._formula(entry)
        if entry.kind == "formula" or (entry.kind == "assignment" and self._stays_dice(entry)):
            return self._formula(entry)
        if entry.kind == "assignment":
            self._numbered.add(ctx.game.value_id(entry.name))
        return entry

    def _stays_dice(self, entry: Entry) -> bool:
        sheet = self._sheet
        text = fold(entry.text)
        if not _DIE.search(text):
            return "/" in text and self._names_harm(entry.name) and not self._stat(entry)
        key = self._stat(entry)
        is_weapon = self._from_card or self._adds_a_bonus(text) or self._has_bands(text)
        if not key:
            is_score = SHAPES.score_dice.fullmatch(text)
            return is_weapon or self._names_harm(entry.name) or (sheet.npc and not is_score)
        if sheet.is_skill(key):
            has_a_number = key in self._numbered or key in sheet.values
            return is_weapon or has_a_number or self._follows_a_note
        return sheet.npc and self._names_harm(entry.name)

    def _stat(self, entry: Entry) -> str | None:
        return self._ctx.game.value_id(entry.name)

    def _names_harm(self, name: str) -> bool:
        endings = self._ctx.game.lexicon.words("harm_ending").spellings()
        return name_key(name).endswith(tuple(map(name_key, endings)))

    def _adds_a_bonus(self, text: str) -> bool:
        bonuses = self._ctx.game.lexicon.words("formula")
        return any(map(bonuses.get, re.findall(r"\w+", plain_formula(self._ctx, text))))

    def _has_bands(self, text: str) -> bool:
        return any(_DIE.search(band) for band in text.split("/")[1:])

    def _formula(self, entry: Entry) -> Entry:
        ctx = self._ctx
        name = self._name_for(entry)
        text = plain_formula(ctx, entry.text)
        text = text[1:] if fold(text).startswith("+") else text
        try:
            formula = parse_formula(text, ctx.dialect)
            if len(spell(formula)) > MAX_LENGTH:  # It is saved in full: `d` as `1d100`.
                raise NotationError("too_long", limit=MAX_LENGTH)
        except NotationError:
            if not self._from_card:
                raise
            return self._as_note("st.kept_as_text", name, entry)
        is_loss = self._names_harm(name) and re.fullmatch(r"[0-9]+/[0-9]+", fold(text))
        if is_loss or any(isinstance(each, nodes.Dice) for each in _divisors(formula)):
            return self._as_note("st.kept_as_choices", name, entry)
        if self._from_card and not can_name_a_formula(ctx, name):
            return self._as_note("st.kept_as_text", name, entry)
        check_no_choice(ctx, self._sheet, entry, formula)
        return Entry("formula", name, text)

    def _name_for(self, entry: Entry) -> str:
        """A weapon that is called like its skill gets a name of its own: 手枪 becomes 手枪伤害."""
        ctx = self._ctx
        name = entry.name
        if self._from_card and not ctx.game.lexicon.words("formula").get(name):
            name = _REMARK_IN_A_NAME.sub("", name) or name
        key = ctx.game.value_id(name)
        words = texts("rulesets.core", ctx.table.language)
        if key and self._sheet.is_skill(key) and _DIE.search(fold(entry.text)):
            return "".join(name.split()) + words["st.damage_suffix"]
        if key and self._sheet.npc and self._names_harm(name):
            return words["st.attack_damage"]
        return name

    def _as_note(self, remark: str, name: str, entry: Entry) -> Entry:
        self.remarks.append(Text(remark, name=name, text=entry.text))
        return Entry("note", name, entry.text)


def can_name_a_formula(ctx: AnyContext, name: str) -> bool:
    """Whether a roll would read the name as a name, and as nothing else."""
    try:
        return parse_formula(name, ctx.dialect) == nodes.Name(name)
    except NotationError:
        return False
