"""Reads a stat block from left to right, as fields and the prose between them.

A field is looked for only at the start of a line or after another field, so a number inside a
sentence is never seen.
"""

from msgspec.structs import replace

from grammar.folding import fold
from grammar.sheet_line import Entry, Kind
from rulesets.core.content.stat_blocks.attacks import Attack, AttackReader
from rulesets.core.content.stat_blocks.block import Block, Definition, Note, Weapon, reminder
from rulesets.core.content.stat_blocks.immunities import Immunities, keep_guard
from rulesets.core.content.stat_blocks.layout import plain_lines, two_names
from rulesets.core.content.stat_blocks.prose import Prose
from rulesets.core.content.stat_blocks.riders import Phrases, Rider
from rulesets.core.content.stat_blocks.syntax import Cursor, GameTerms, Syntax, syntax_of
from rulesets.core.content.stat_blocks.values import Value, ValueReader
from rulesets.core.language.lexicon import name_key
from rulesets.core.replies.text import Refusal

MAX_BLOCK = 20_000
MAX_ATTACKS = 30
_LIST = 200
"""How far into a list of guards a field is looked for."""


def read_block(game: GameTerms, text: str) -> Block:
    """All that can be told from the text. The rest of it is in the notes."""
    syntax = syntax_of(game.package, game.lexicon)
    block = game.read_stat_block(text) or _Reader(game, syntax, text).read()
    block.names = two_names(game, text)
    return block


def printed_block(game: GameTerms, text: str) -> Block | None:
    """The text as a stat block, or None if it is an `.st` line, whether sound or mistyped."""
    opening = text[:MAX_BLOCK]
    if syntax_of(game.package, game.lexicon).typed.search(fold(opening)):
        return None
    block = read_block(game, opening)
    if not block.is_printed:
        return None
    if len(text) > MAX_BLOCK:
        raise Refusal("block.too_long", limit=MAX_BLOCK)
    return block


class _Reader:
    def __init__(self, game: GameTerms, syntax: Syntax, text: str) -> None:
        self._game = game
        self._syntax = syntax
        self._cursor = Cursor(plain_lines(syntax, text))
        self._value_reader = ValueReader(game, syntax, self._cursor)
        self._attack_reader = AttackReader(game, syntax, self._cursor)
        self._prose_reader = Prose(game, syntax, self._cursor)
        self._phrases = Phrases(game, syntax)
        self._immunities = Immunities(game, syntax)
        self._block = Block()
        self._amounts: dict[str, str] = {}
        self._attacks: list[tuple[Attack, str]] = []
        self._paragraphs: dict[str, Note] = {}
        self._line_has_fields = False
        self._in_skills = False

    def read(self) -> Block:
        cursor = self._cursor
        while not cursor.done:
            if cursor.take(self._syntax.end):
                self._line_has_fields = False
            elif not cursor.take(self._syntax.separator):
                self._read_next()
        self._define_attacks()
        if not (self._amounts or self._block.has_rules):
            self._block.is_printed = False
        return self._block

    def _read_next(self) -> None:
        cursor = self._cursor
        start = cursor.start
        for read in (self._label, self._heading, self._attack, self._value, self._trait):
            if read(start):
                return
            cursor.at = start
        self._prose(start)

    # Fields. Each is given its start, and returns whether it was there.

    def _heading(self, start: int) -> bool:
        syntax = self._syntax
        cursor = self._cursor
        if cursor.take(syntax.column_titles):
            self._block.is_printed = True
            return True
        found = cursor.take(syntax.heading)
        if not found:
            return False
        if not (cursor.peek(syntax.end) or cursor.peek(syntax.field) or self._attack_follows()):
            return False
        self._in_skills = bool(syntax.skills.fullmatch(found["words"]))
        if cursor.peek(syntax.end) or syntax.section.fullmatch(found["words"]):
            self._block.is_printed = True
        return True

    def _attack_follows(self) -> bool:
        start = self._cursor.at
        attack = self._attack_reader.attack()
        self._cursor.at = start
        return attack is not None

    def _label(self, start: int) -> bool:
        """A field that no rule uses, such as the attacks per round, is a note of that name."""
        cursor = self._cursor
        found = cursor.take(self._syntax.label)
        if not found or cursor.peek(self._syntax.end):
            return False
        is_a_line = not self._line_has_fields
        self._line_has_fields = True
        self._in_skills = False
        if not (cursor.take(self._syntax.count) and self._field_follows()):
            self._skip_prose()
            self._block.is_printed |= is_a_line and "\n" in cursor.text
        self._block.notes.append(Note(cursor.typed(found, "name"), cursor.since(found.end())))
        return True

    def _trait(self, start: int) -> bool:
        cursor = self._cursor
        found = cursor.take(self._syntax.trait)
        if not found or not found.lastgroup or cursor.peek(self._syntax.end):
            return False
        self._skip_list()
        items, is_whole = self._immunities.read(cursor.since(found.end()))
        if not items:
            return False
        name = cursor.typed(found, found.lastgroup)
        keep_guard(self._block, found.lastgroup, name, items, cursor.since(start))
        if not is_whole:
            self._leave(start)
        self._block.is_printed = True
        return True

    def _skip_list(self) -> None:
        """Moves past a list of guards, which ends as prose does, or where a field follows it."""
        cursor = self._cursor
        start = cursor.at
        self._skip_prose()
        end = cursor.at
        gaps = self._syntax.list_gap.finditer(cursor.folded, start + 1, min(end, start + _LIST))
        for gap in reversed(list(gaps)):
            cursor.at = gap.end()
            if not self._firm_field_follows():
                continue
            items, is_whole = self._immunities.read(cursor.text[start : gap.start()])
            if items and is_whole:
                cursor.at = gap.start()
                self._line_has_fields = True
                return
        cursor.at = end

    def _firm_field_follows(self) -> bool:
        cursor = self._cursor
        if cursor.peek(self._syntax.field_after_stop) or self._attack_follows():
            return True
        start = cursor.at
        value = self._value_reader.known()
        follows = bool(value and (value.is_described or self._field_follows()))
        cursor.at = start
        return follows

    def _attack(self, start: int) -> bool:
        attack = self._attack_reader.attack() if len(self._attacks) < MAX_ATTACKS else None
        if not attack or any(name_key(attack.name) == name_key(a.name) for a, _ in self._attacks):
            return False
        self._line_has_fields = True
        self._block.is_printed |= attack.is_printed
        if attack.skill and not any(map(str.isdecimal, attack.name)):
            self._keep(attack.skill)
        if not (self._field_follows() or self._attack_follows()):
            self._skip_prose()
            attack.is_whole = False
        self._attacks.append((attack, self._cursor.since(start)))
        return True

    def _value(self, start: int) -> bool:
        cursor = self._cursor
        value = self._value_reader.known()
        if not value:
            cursor.at = start
            value = self._value_reader.freely_named()
        if not value or not self._stands_alone(value) or not self._is_wanted(value):
            return False
        if not self._keep(value):
            return self._leave_the_rest(start, value)
        self._line_has_fields = True
        self._keep_armor(value)
        has_remark = cursor.take(self._syntax.remark)
        is_described = value.is_described and not self._field_follows()
        if is_described:
            self._skip_description()
        stat = self._game.sheet.STATS.get(value.key or "")
        is_derived_anyway = not value.amount and stat and stat.start
        if has_remark or is_described or is_derived_anyway:
            self._leave(start)
        is_worded = has_remark or (is_described and (value.has_colon or "\n" in cursor.text))
        if value.is_glossed or (value.key and is_worded) or (value.is_percent and self._in_skills):
            self._block.is_printed = True
        return True

    def _skip_description(self) -> None:
        """Passes a value's other speeds or its words, up to a field in Chinese on the same line."""
        cursor = self._cursor
        if cursor.take(self._syntax.other_speeds) and self._field_follows():
            return
        start = cursor.at
        self._skip_prose()
        end = cursor.at
        words = self._syntax.description.match(cursor.folded, start, end)
        cursor.at = words.end() if words else end
        if words and not (self._attack_follows() or self._other_value_follows()):
            cursor.at = end

    def _other_value_follows(self) -> bool:
        """Whether a value that is no skill comes next. A skill could be one more way of moving."""
        cursor = self._cursor
        start = cursor.at
        value = self._value_reader.known()
        cursor.at = start
        return bool(value and value.key and not self._game.sheet(0, "", None).is_skill(value.key))

    def _keep_armor(self, value: Value) -> None:
        """Armour in the brackets after a value keeps that from following an attribute."""
        armor = self._syntax.layout.armored.get(value.key or "")
        if armor and value.amount and self._cursor.peek(self._syntax.fixed_armor):
            self._block.entries.insert(0, Entry("assignment", armor, value.amount))

    def _stands_alone(self, value: Value) -> bool:
        """Whether what follows a number shows that it is neither in a sentence nor in a list."""
        syntax = self._syntax
        cursor = self._cursor
        if value.is_described or cursor.peek(syntax.field):
            return True
        if cursor.peek(syntax.more_numbers) and not cursor.peek(syntax.listed_field):
            return False
        if cursor.peek(syntax.stop) or cursor.peek(syntax.separator):
            return True
        if cursor.peek(syntax.remark):
            return value.is_glossed or value.has_colon or self._remark_ends_a_field()
        is_spaced = cursor.start > cursor.at
        is_in_a_row = bool(value.key) and (self._line_has_fields or value.is_glossed)
        is_in_a_row |= bool(value.key and cursor.peek(syntax.custom_field))
        return is_spaced and is_in_a_row and not cursor.peek(syntax.doubt)

    def _remark_ends_a_field(self) -> bool:
        start = self._cursor.at
        self._cursor.take(self._syntax.remark)
        ends = self._line_has_fields or self._field_follows()
        self._cursor.at = start
        return ends

    def _is_wanted(self, value: Value) -> bool:
        """A name that the game lacks needs some sign that it is a value's."""
        if value.key or value.is_glossed or self._syntax.custom_ending.search(fold(value.name)):
            return True
        if self._syntax.doubt.search(fold(value.name).partition("(")[0]):
            return False
        if self._in_skills or (value.has_colon and self._amounts):
            return True
        return self._line_has_fields and bool(self._cursor.peek(self._syntax.listed_field))

    def _keep(self, value: Value) -> bool:
        """Adds a value, unless the block has given it another amount already."""
        key = value.key or name_key(value.name)
        if key in self._amounts:
            return self._amounts[key] == value.amount
        self._amounts[key] = value.amount
        if value.amount:
            kind: Kind = "formula" if value.is_formula else "assignment"
            self._block.entries.append(Entry(kind, value.key or value.name, value.amount))
        return True

    def _leave_the_rest(self, start: int, repeated: Value) -> bool:
        """A second STR starts another creature or another form, of which nothing is read."""
        if repeated.key not in self._game.sheet.ATTRIBUTES or not self._row_at(start):
            return False
        self._cursor.at = len(self._cursor.text)
        self._leave(start)
        return True

    def _row_at(self, start: int) -> bool:
        folded = self._cursor.folded
        return bool(
            self._syntax.firm_field.match(folded, start)
            or self._syntax.two_lines.match(folded, start)
        )

    def _field_follows(self) -> bool:
        syntax = self._syntax
        return any(map(self._cursor.peek, (syntax.field_end, syntax.field, syntax.listed_field)))

    # Prose

    def _prose(self, start: int) -> None:
        cursor = self._cursor
        is_a_line = not self._line_has_fields
        caption = cursor.peek(self._syntax.caption)
        self._skip_prose()
        text = cursor.since(start)
        if is_a_line:
            self._in_skills = False
        if not self._block.is_printed and self._prose_reader.is_a_sentence(
            text, is_a_line=is_a_line
        ):
            self._block.is_printed = True
        name = cursor.typed(caption, "name") if caption and caption.end() < cursor.at else ""
        if caption and name and not self._game.value_id(name):
            self._block.notes.append(Note(name, cursor.since(caption.end())))
        else:
            self._leave(start)
        self._paragraphs[text] = self._block.notes[-1]

    def _skip_prose(self) -> None:
        self._prose_reader.skip(among_fields=self._line_has_fields, is_opening=not self._amounts)

    def _leave(self, start: int) -> None:
        self._block.notes.append(Note("", self._cursor.since(start)))

    def _define_attacks(self) -> None:
        """Adds the attacks, now that the paragraphs that explain their riders have been read."""
        unfinished = []
        for attack, printed in self._attacks:
            read = self._phrases.rider(attack.rider, [*self._paragraphs]) if attack.rider else None
            rider = read or Rider()
            clauses = attack.clauses.copy()
            if not attack.is_whole or (attack.rider and not read):
                left = printed.replace(attack.rider, " …", 1) if read else printed
                unfinished.append(Note("", left))
                clauses.append(reminder(left))
            if rider.left:
                clauses.append(reminder(rider.left))
            self._trim_note(rider)
            name = self._action_name(attack.name)
            if attack.weapon and attack.skill:
                self._block.weapons.append(self._following(replace(attack.weapon, name=name)))
            elif attack.weapon:
                self._block.weapons.append(attack.weapon)
            elif attack.clauses:
                action = Definition(
                    name, clauses + rider.clauses, f"{printed} {rider.paragraph}".strip()
                )
                if attack.skill:
                    self._follow(action, attack.skill)
                self._block.actions.append(action)
        self._block.notes = [note for note in unfinished + self._block.notes if note.text]

    def _trim_note(self, rider: Rider) -> None:
        """Takes out of a rider's note what its clauses say."""
        if rider.paragraph and rider.left != rider.paragraph:
            note = self._paragraphs[rider.paragraph]
            note.name, note.text = "", rider.left

    def _following(self, weapon: Weapon) -> Weapon:
        """A weapon's percentage is its skill's, unless the block gives that skill another."""
        is_the_skills = weapon.skill and self._keep(Value("", weapon.skill, weapon.percent))
        return replace(weapon, percent="") if is_the_skills else weapon

    def _follow(self, action: Definition, skill: Value) -> None:
        """Has the action roll the sheet's skill, unless the block gives that another percentage."""
        if self._amounts.get(skill.key or name_key(skill.name)) != skill.amount:
            return
        if skill.key:
            action.clauses[0] = f"attack {skill.key}"
        else:
            action.skill = skill.name

    def _action_name(self, printed: str) -> str:
        """A name that can be typed in a command: `.38 revolver` is `revolver-38`."""
        name = self._syntax.calibre_first.sub(r"\g<rest>-\g<calibre>", printed)
        return "-".join(filter(None, self._syntax.not_in_a_name.split(name))).replace("--", "-")
