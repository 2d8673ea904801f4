"""Applies the entries of an `.st` line to a sheet."""

import re
from fractions import Fraction
from functools import cached_property
from math import floor

from grammar import nodes
from grammar.errors import MAX_LENGTH
from grammar.folding import fold
from grammar.parser import parse_formula
from grammar.sheet_line import (
    MAX_ENTRIES,
    Entry,
)
from grammar.spelling import spell
from rulesets.core.combat.effects import apply
from rulesets.core.combat.waiting import approve_typed, remind_of_waiting
from rulesets.core.content.saved_dice import SavedDice, can_name_a_formula, check_no_choice, is_card
from rulesets.core.content.st_entries import (
    knows,
)
from rulesets.core.content.value_names import (
    is_plainly_custom,
    value_within,
)
from rulesets.core.context import AnyContext
from rulesets.core.model.effects import Damage, Healing
from rulesets.core.model.sheet import MAX_VALUES, Sheet, find_name
from rulesets.core.model.state import MAX_NAME
from rulesets.core.model.stats import Amount
from rulesets.core.replies.text import (
    Detail,
    Mistyped,
    Part,
    Refusal,
    Text,
    Working,
    aside,
    clauses,
    listed,
)
from rulesets.core.syntax.rule_stems import names_a_guard
from rulesets.core.syntax.shapes import SHAPES

_MAX_ECHOED = 12
_MAX_REMARKS = 5
_SCORE_AND_MODIFIER = re.compile(r"[0-9]{1,2} +[-+][0-9]")
_SPELLED_CHANGE = re.compile(r"[—→~]|[加减扣]\Z")


def damage_command(ctx: AnyContext, sheet: Sheet, amount: str) -> str:
    """The `.dmg` that deals this to the sheet."""
    is_own = sheet is ctx.state.sheet_of(ctx.caller.id)
    return f"{ctx.table.prefix}dmg {amount}" + ("" if is_own else f" @{sheet.name}")


def shown(sheet: Sheet, key: str) -> Part:
    """A value's name and its figure, in a form that can be typed back."""
    if own := sheet.shown(key):
        return own
    is_custom = key not in sheet.STATS
    if is_custom and (re.search(r"\d", key) or (sheet.get(key) or 0) < 0):
        return Text("st.equals", name=key, value=sheet.figure(key))
    return Text("st.value", name=sheet.label(key), value=sheet.figure(key))


class Edit:
    """Applies one line to one sheet. A value is set before those that are computed from it."""

    def __init__(
        self, ctx: AnyContext, sheet: Sheet, *, echoed: int = _MAX_ECHOED, is_printed: bool = False
    ) -> None:
        """A printed creature's own skills are expected, and are not pointed out as custom."""
        self._is_printed = is_printed
        self._echoed = echoed
        self._ctx = ctx
        self._sheet = sheet
        self._assigned: dict[str, Amount] = {}
        self._signed: set[str] = set()
        self._workings: dict[str, Part] = {}
        self._formulas_and_notes: list[Part] = []
        self._saved: list[str] = []
        self._new_names: list[str] = []
        self._remarks: list[Part] = []

    def apply(self, entries: list[Entry]) -> None:
        """Applies the entries, reports them, and lets the game settle the sheet."""
        ctx = self._ctx
        sheet = self._sheet
        if len(entries) > MAX_ENTRIES:
            raise Refusal("sheet.too_many_values", limit=MAX_VALUES)
        self._check_not_healing_the_dead(entries)
        entries = self._restated(ctx.game.take_entries(ctx, sheet, entries))
        importing = any(entry.kind == "assignment" for entry in entries)
        for entry in entries:
            if len(entry.name) > MAX_NAME or len(entry.text) > MAX_LENGTH:
                raise Mistyped("st.too_long", name=entry.name[:MAX_NAME], limit=MAX_NAME)
            key = ctx.names.value_key(sheet, entry.name)
            # A card writes a Build of -1 as `体格-1`.
            signed = importing and key in sheet.STATS and sheet.stat(key or "").low is None
            if entry.kind == "formula":
                self._save_formula(entry)
            elif entry.kind == "note":
                self._note(entry, key)
            elif entry.kind == "assignment" or signed:
                self._assign(entry, key)
            else:
                self._store_assigned()
                self._change(entry, ctx.names.value_key(sheet, entry.name))
        self._store_assigned()
        self._drop_formulas_that_follow()
        sheet.check_size()
        ctx.game.settle(ctx, sheet)

    def _restated(self, entries: list[Entry]) -> list[Entry]:
        """The entries without a card's empty cells, and with the dice that are kept as formulas."""
        from_card = is_card(entries)
        fields = self._ctx.game.lexicon.words("note")
        for entry in entries:
            if not (entry.text and entry.name) and not (from_card or fields.get(entry.name)):
                raise Mistyped("notation.sheet_entry", text=entry.name or entry.text or "&")
            if not from_card:
                self._check_not_the_tables(entry.name)
        dice = SavedDice(self._ctx, self._sheet, from_card=from_card)
        restated = [dice.restate(entry) for entry in entries if entry.name and entry.text]
        self._remarks += dice.remarks
        return restated

    def _check_not_the_tables(self, name: str) -> None:
        """Refuses to start a custom value under the name of one that the table shares."""
        shared = self._ctx.state.SHARED
        key = self._ctx.game.lexicon.words("word", *shared).get(name) if shared else None
        if key and not knows(self._ctx, self._sheet, name):
            raise Mistyped("st.shared", name=Text(f"word.{key}"), command=key)

    def _drop_formulas_that_follow(self) -> None:
        """A typed damage bonus that is the sheet's own anyway goes on following its source."""
        sheet = self._sheet
        for name in filter(self._ctx.game.lexicon.words("formula").get, self._saved):
            typed = sheet.formulas.pop(name, None)
            if typed and sheet.all_formulas().get(name) != typed:
                sheet.formulas[name] = typed

    def _check_not_healing_the_dead(self, entries: list[Entry]) -> None:
        """Refuses a change of health that could come out as healing, before its dice are rolled."""
        ctx = self._ctx
        sheet = self._sheet
        if not sheet.has("dead"):
            return
        for entry in entries:
            is_health = ctx.names.value_key(sheet, entry.name) == sheet.HEALTH[0]
            if entry.kind == "change" and is_health and ctx.plan(f"0{entry.text}", sheet).high > 0:
                ctx.game.check_effect(ctx, sheet, Healing(1))

    def _assign(self, entry: Entry, key: str | None) -> None:
        name = entry.name
        if not key:
            self._check_not_a_spelled_change(entry)
            self._check_not_anothers(name)
            key = find_name(self._assigned, name) or name.rstrip("Ωω") or name
            self._remark_on_a_new_value(key)
        value = self._evaluate(entry, key)
        if self._assigned.get(key, value) != value:
            earlier = self._assigned[key]
            self._remarks.append(Text("st.twice", name=name, first=earlier, last=value))
        self._assigned[key] = value
        if fold(entry.text).startswith(("+", "-")):
            self._signed.add(key)
        if len(self._assigned) > MAX_VALUES:
            raise Refusal("sheet.too_many_values", limit=MAX_VALUES)

    def _remark_on_a_new_value(self, name: str) -> None:
        """Tells that no rule reads a custom value, since its name may be meant as the game's."""
        ctx = self._ctx
        if ctx.game.actions.counts_from_zero(name):
            return
        if key := value_within(ctx, name):
            self._remarks.append(Text("st.near_value", name=name, value=self._sheet.label(key)))
        elif not (self._is_printed or is_plainly_custom(ctx, name) or name in self._new_names):
            self._new_names.append(name)

    def _check_not_a_spelled_change(self, entry: Entry) -> None:
        """Refuses `hp减3` or `hp—3`, which would otherwise make a custom value of that name."""
        spelled = _SPELLED_CHANGE.search(fold(entry.name))
        if not spelled:
            return
        head = entry.name[: spelled.start()]
        if not spelled[0].isalpha() or knows(self._ctx, self._sheet, head):
            raise Mistyped("notation.sheet_entry", text=entry.name + entry.text)

    def _check_not_anothers(self, name: str) -> None:
        """Refuses `哥布林hp`, which is that character's value, as the name of a custom one."""
        for cut in range(1, len(name)):
            who = self._names_on_stage.get(fold(name[:cut]))
            if who and knows(self._ctx, None, name[cut:]):
                raise Mistyped("st.anothers", who=who, name=name[cut:])

    @cached_property
    def _names_on_stage(self) -> dict[str, str]:
        return {fold(sheet.name): sheet.name for sheet in self._ctx.state.sheets}

    def _evaluate(self, entry: Entry, key: str) -> Amount:
        """The amount that an assignment gives. A rolled one's working is kept for the reply."""
        if _SCORE_AND_MODIFIER.fullmatch(fold(entry.text)):
            raise Mistyped("st.score_or_sum", text=f"{entry.name} {entry.text}")
        text = fold(entry.text).removeprefix("+")
        scaled = SHAPES.scaled_sum.fullmatch(text)
        if scaled and (scaled["space"] or key in self._sheet.ATTRIBUTES):
            text = f"({scaled['sum']})*{scaled['factor']}"
        node = parse_formula(text, self._ctx.dialect)
        if self._sheet.stat(key).fractional and (exact := _fraction(node)) is not None:
            return exact
        if (first := self._first_of_several(key, entry)) is not None:
            return first
        check_no_choice(self._ctx, self._sheet, entry, node)
        self._ctx.plan(node, self._sheet)
        rolled = self._ctx.roll(node, self._sheet)
        bare = node.inner if isinstance(node, nodes.Brackets) else node
        if not isinstance(bare, nodes.Number | nodes.Negative):
            self._workings[key] = Detail(aside([Working(rolled.steps)]))
        return rolled.total

    def _first_of_several(self, key: str, entry: Entry) -> int | None:
        """`hp10/14` is a value and its maximum, and `侦查60/30/12` one with its half and fifth."""
        parts = [part.strip() for part in fold(entry.text).split("/")]
        if len(parts) < 2 or not all(part.isascii() and part.isdecimal() for part in parts):
            return None
        value, *others = map(int, parts)
        if (maximum := self._sheet.stat(key).maximum) and len(others) == 1 and value <= others[0]:
            self._assigned[maximum] = others[0]
        elif others != [value // 2, value // 5]:
            if len(others) == 1 and 0 < others[0] <= 10 < value:
                return None  # Plain division.
            raise Mistyped("notation.sheet_entry", text=entry.name + entry.text)
        return value

    def _store_assigned(self) -> None:
        """Puts the assignments collected so far on the sheet, and reports them."""
        sheet = self._sheet
        assigned = self._assigned
        if not assigned and not self._formulas_and_notes:
            return
        had = list(sheet.computed_conditions())
        maxima = {stat.maximum for stat in map(sheet.stat, assigned) if stat.maximum}
        unset = {key for key in maxima if sheet.get(key) is None and key not in assigned}
        for key in [key for key in sheet.STATS if key in assigned]:
            value = assigned[key]
            maximum = sheet.stat(key).maximum
            # A first value is also the maximum, unless it is a player's who is already hurt.
            if maximum in unset and (sheet.npc or value > (sheet.get(maximum) or -1)):
                sheet.put(maximum, value)
            if not sheet.assign(key, value, signed=key in self._signed):
                self._remarks.append(Text("st.bounded", name=sheet.label(key), typed=value))
        for key in [key for key in assigned if key not in sheet.STATS]:
            sheet.values[key] = assigned[key]
            sheet.formulas.pop(find_name(sheet.formulas, key) or key, None)
        self._report()
        self._ctx.game.after_assigning(self._ctx, sheet, had)

    def _report(self) -> None:
        sheet = self._sheet
        done: list[Part] = [
            Text("aff.instance", name=shown(sheet, key), notes=self._workings.get(key, ""))
            for key in self._assigned
        ]
        done += self._formulas_and_notes
        more = Text("st.more", n=len(done)) if len(done) > self._echoed else ""
        self._ctx.reply.say_of(sheet, "st.set", values=listed(done[: self._echoed]), more=more)
        if self._remarks:
            self._ctx.reply.say_of(sheet, "st.remarks", text=clauses(*self._remarks[:_MAX_REMARKS]))
        if names := self._new_names:
            more = Text("st.more", n=len(names)) if len(names) > _MAX_REMARKS else ""
            self._ctx.reply.say_of(
                sheet, "st.custom", names=listed(names[:_MAX_REMARKS]), more=more
            )
        self._assigned = {}
        self._new_names = []
        self._formulas_and_notes = []
        self._remarks = []

    def _change(self, entry: Entry, key: str | None) -> None:
        ctx = self._ctx
        sheet = self._sheet
        key = key or self._start_from_zero(entry)
        whole_before = sheet[key]
        before = sheet.get(key) or 0
        formula = parse_formula(f"{before}{entry.text}", ctx.dialect)
        check_no_choice(ctx, sheet, entry, formula)
        has_dice = ctx.plan(formula, sheet).dice > 0
        rolled = ctx.roll(formula, sheet)
        amount = rolled.total - whole_before
        harm = 0 if has_dice else sheet.harm_in(key, amount)
        typed = Damage(harm) if harm > 0 else Healing(-harm)
        approved = approve_typed(ctx, sheet, typed) if harm else None
        with ctx.reply.held_back() as consequences:
            if sheet.stat(key).fractional:
                sheet.put(key, _exact_change(formula, rolled.total))
            elif approved:
                apply(ctx, sheet, approved)
            else:
                ctx.game.change(ctx, sheet, key, amount)
        after = sheet.get(key) or 0
        values: dict[str, Part] = {"before": before, "after": after, "name": sheet.label(key)}
        steps = rolled.steps
        if floor(after) != rolled.total:
            # A bound or a shield stepped in, so the whole sum would read as wrong arithmetic.
            # Leave out the old value, whose minus sign is a step of its own.
            steps = steps[2:] if before < 0 else steps[1:]
        ctx.reply.say_of(sheet, "st.changed", working=Working(steps), **values)
        ctx.reply.page.lines += consequences
        loss = SHAPES.loss_and_more.match(fold(entry.text))
        if loss and key == sheet.HEALTH[0] and sheet.harm_in(key, -1) > 0:
            command = damage_command(ctx, sheet, loss["amount"])
            ctx.reply.say_of(sheet, "st.left_to_right", command=command)
        if harm > 0:
            remind_of_waiting(ctx, sheet)

    def _start_from_zero(self, entry: Entry) -> str:
        """Makes the custom value that `线索+1` adds to, says so, and returns its key."""
        ctx = self._ctx
        sheet = self._sheet
        name = entry.name
        if find_name([*sheet.formulas, *sheet.notes], name):
            raise Mistyped("st.not_a_number", name=name)
        self._check_not_anothers(name)
        hint = ctx.names.near_values(sheet, name)
        # `.st 哥布林-3` was meant for that character.
        if ctx.state.named(name) or entry.text[0] not in "+-":
            raise Mistyped("st.unknown", name=name, hint=hint)
        sheet.put(name, 0)
        ctx.reply.say_of(sheet, "st.from_zero", name=name, hint=hint)
        return name

    def _save_formula(self, entry: Entry) -> None:
        ctx = self._ctx
        sheet = self._sheet
        if ctx.game.value_id(entry.name):
            raise Mistyped("st.is_number", name=entry.name)
        known = ctx.game.lexicon.words("formula").get(entry.name)
        name = known or find_name(sheet.formulas, entry.name) or entry.name
        if not can_name_a_formula(ctx, name):
            raise Mistyped("st.formula_name", name=name)
        sheet.formulas[name] = spell(parse_formula(entry.text, ctx.dialect))
        self._saved.append(name)
        sheet.values.pop(find_name(sheet.values, name) or name, None)
        self._formulas_and_notes.append(f"&{name}={sheet.formulas[name]}")

    def _note(self, entry: Entry, key: str | None) -> None:
        sheet = self._sheet
        if key in sheet.STATS:
            raise Mistyped("st.is_number", name=entry.name)
        name = find_name(sheet.notes, entry.name) or entry.name
        sheet.notes[name] = entry.text
        sheet.values.pop(find_name(sheet.values, name) or name, None)
        if "/" in entry.text:  # A weapon's range bands replace its one formula.
            sheet.formulas.pop(find_name(sheet.formulas, name) or name, None)
        self._formulas_and_notes.append(f"{name}:{entry.text}")
        if names_a_guard(self._ctx, name):
            self._remarks.append(Text("st.idle_guard", name=name))


def _fraction(node: nodes.Node) -> Amount | None:
    """`0.5` and `1/2` as they stand, for a value that is not rounded."""
    match node:
        case nodes.Number(value):
            return _amount(Fraction(value))
        case nodes.Negative(nodes.Number(value)):
            return _amount(-Fraction(value))
        case nodes.Chain(nodes.Number(1), (("/", nodes.Number(2 | 4 | 8 as parts)),)):
            return _amount(1 / Fraction(parts))
    return None


def _exact_change(formula: nodes.Node, rounded: int) -> Amount:
    """Money and the like keep their decimals when a plain number is added or taken away."""
    match formula:
        case nodes.Chain(first, (("+" | "-" as operator, nodes.Number(change)),)):
            before = Fraction(str(_fraction(first) or 0))
            return _amount(before + change if operator == "+" else before - change)
    return rounded


def _amount(value: Fraction) -> Amount:
    return floor(value) if value.denominator == 1 else float(value)
