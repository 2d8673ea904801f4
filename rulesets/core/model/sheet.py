"""A character: named values, notes, saved formulas and conditions."""

from collections.abc import Iterable
from typing import Any, ClassVar, Literal, Self, TypeVar

from msgspec import UNSET
from msgspec.structs import replace

from grammar.errors import MAX_VALUE
from rulesets.core.language.lexicon import name_key
from rulesets.core.model.clauses import MAX_DEFINITIONS, Action, Bonus, Guard, Trait
from rulesets.core.model.conditions import Condition, Kind
from rulesets.core.model.stats import Amount, Rule, Stat
from rulesets.core.model.stored import Stored
from rulesets.core.replies.text import Mistyped, NpcNumber, Part, Refusal, Secret, Text

MAX_VALUES = 1_000
MAX_CONDITIONS = 50
UNNAMED = "?"
_CUSTOM_STAT: Stat[Any] = Stat(low=None, fractional=True)

ClauseT = TypeVar("ClauseT")


class Missing(Refusal):
    """A rule needs a value that the sheet lacks."""


class Sheet(Stored):
    """One character. A game subclasses this with its own tables of values and conditions."""

    STATS: ClassVar[dict[str, Stat[Any]]] = {}
    """The game's values by id, each after those that it is computed from."""
    CONDITIONS: ClassVar[dict[str, Kind]] = {}
    """The game's conditions by id."""
    ATTRIBUTES: ClassVar[tuple[str, ...]] = ()
    """The ids of the values that head the sheet when it is shown."""
    OF_THE_TABLE: ClassVar[tuple[str, ...]] = ("id", "name", "owner", "alias")
    """The fields that stay as they are when the sheet is given other contents."""
    HEALTH: ClassVar[tuple[str, str]] = ("hp", "hp_max")
    """The ids of the values for current and maximum health."""
    OVERDRAWN: ClassVar[tuple[str, ...]] = ()
    """The ids of the values that may be spent past 0. `Game.change` says what that costs."""

    id: int
    """Unique within the game's state at a table. It is 0 until `State.seat` gives one."""
    name: str
    """Unique within the game's state at a table, ignoring case and script."""
    owner: str | None
    """The player's id. An NPC has none."""
    values: dict[str, int | float] = {}
    """Only what was set: by the game's id or, for a custom value, by its name as typed."""
    notes: dict[str, str] = {}
    """Free text, by its name as typed."""
    formulas: dict[str, str] = {}
    """Saved dice formulas, by name."""
    conditions: list[Condition] = []
    """The instances that were put on it. `in_force` adds computed and implied ones."""
    actions: dict[str, Action] = {}
    own_traits: dict[str, Trait] = {}
    """Those that are always in force. `clauses` adds those of its conditions."""
    unshown: list[str] = []
    """The actions that it got in a private room, and has not used in the open."""
    alias: str = ""
    """Its name in a second language, which finds it too."""

    @property
    def npc(self) -> bool:
        """True if no player owns it."""
        return self.owner is None

    @property
    def is_blank(self) -> bool:
        """True if it holds nothing but its name and owner."""
        return self == type(self)(self.id, self.name, self.owner)

    @property
    def has_conditions(self) -> bool:
        """Whether any were put on it. To ask this of a whole table costs little."""
        return bool(self.conditions)

    @property
    def is_dying(self) -> bool:
        """True if a roll in a coming round could kill it."""
        return self.has("dying")

    @property
    def ref(self) -> str:
        """The `@#id` that names this sheet in a command, even after it is renamed."""
        return f"@#{self.id}"

    def stat(self, key: str) -> Stat[Self]:
        """How the game describes the value. A custom value is unbounded and may be fractional."""
        return self.STATS.get(key, _CUSTOM_STAT)

    def is_skill(self, key: str) -> bool:
        """Whether the value is shown among the skills."""
        return False

    def label(self, key: str) -> Part:
        """The value's name for a reply: translated if it is the game's, else as typed."""
        return Text(f"value.{key}") if key in self.STATS else key

    def __getitem__(self, key: str) -> int:
        """What `get` returns, as a whole number. Raises Missing if the value is unset."""
        value = self.get(key)
        if value is None:
            raise self.missing(key)
        return value if isinstance(value, int) else int(value)

    def missing(self, key: str) -> Missing:
        """The refusal for a value that is unset. Only a name makes `.st` reach an NPC."""
        text = "sheet.npc_missing" if self.npc else "sheet.missing"
        return Missing(text, who=self.name, value=self.label(key))

    def get(self, key: str) -> Amount | None:
        """The value within its bounds, or None if unset. An NPC's integer is an `NpcNumber`."""
        stat = self.stat(key)
        value = self.values.get(key)
        if value is None:
            value = self._evaluate(stat.start) if stat.start else stat.default
        if value is None:
            return None
        value = self._bounded(stat, value + self.lent(key))
        return NpcNumber(value) if self.npc and isinstance(value, int) else value

    def clauses(self, kind: type[ClauseT]) -> list[tuple[str, ClauseT]]:
        """The clauses of this kind that are in force, each with its trait's name.

        The same condition twice counts once, and one from a private room is `UNNAMED`.
        """
        traits = list(self.own_traits.items())
        for condition in {each.id: each for each in self.conditions}.values():
            if condition.trait:
                name = UNNAMED if condition.private is True else condition.id
                traits.append((name, condition.trait))
        return [(n, c) for n, trait in traits for c in trait.clauses if isinstance(c, kind)]

    def guards(self) -> list[tuple[str, Guard]]:
        """Its immunities, resistances and vulnerabilities, each with the name of what gives it."""
        return self.clauses(Guard)

    def plain(self) -> Self:
        """A view of the sheet, to read, without its traits and conditions."""
        return replace(self, own_traits={}, conditions=[])

    def lent(self, key: str) -> int:
        """What traits add to a value: to itself, and to what it follows once it has been set.

        A game may add more. It is never stored: `get` adds it, and `put` takes it off.
        """
        if not self.own_traits and not self.conditions:
            return 0
        bonuses = [bonus for _, bonus in self.clauses(Bonus)]
        lent = sum(bonus.amount for bonus in bonuses if bonus.key == key)
        follows = self.stat(key).follows
        if bonuses and follows and key in self.values:
            lent += (self._evaluate(follows) or 0) - (self.plain()._evaluate(follows) or 0)
        return lent

    def require(self, *keys: str) -> None:
        """Raises Missing unless each of the values is set."""
        for key in keys:
            self[key]

    def figure(self, key: str) -> Part:
        """The effective value, for a reply. Players read an NPC's as a question mark."""
        value = self.effective(key)
        return self.secret("—" if value is None else value, "?")

    def entry(self, key: str, name: str) -> str | None:
        """The `.st` entry that sets the value again, if the game has a notation of its own."""
        return None

    def shown(self, key: str) -> Part | None:
        """The value's name and figure for a reply, if the game has a notation of its own."""
        return None

    def secret(self, part: Part, instead: Part = "") -> Part:
        """Wraps a part of a reply so that, if this is an NPC, players read `instead`."""
        return Secret(self, part, instead)

    def put(self, key: str, value: Amount) -> None:
        """Sets a value within its bounds, and moves those that follow it."""
        if abs(value) >= MAX_VALUE:
            raise Mistyped("notation.too_large")
        stats = [(other, self.stat(other)) for other in self.STATS if other in self.values]
        followers = [
            (other, stat.follows, self._evaluate(stat.follows))
            for other, stat in stats
            if stat.follows and other != key
        ]
        self.values[key] = self._bounded(self.stat(key), value)
        self.values[key] -= self.lent(key)
        for other, rule, before in followers:
            if before is not None:
                self.values[other] += rule(self) - before
        for other, stat in stats:
            if stat.maximum or (callable(stat.high) and not stat.follows):
                lent = self.lent(other)
                self.values[other] = self._bounded(stat, self.values[other] + lent) - lent
        self.check_size()

    def assign(self, key: str, value: Amount, *, signed: bool) -> bool:
        """Sets a value as `.st` gives it, with or without a sign. False if a bound stopped it."""
        self.put(key, value)
        return self.get(key) == value

    def add(self, key: str, amount: int) -> int:
        """Changes a value as far as its bounds allow, and returns how far that was."""
        before = self[key]
        self.put(key, before + amount)
        return self[key] - before

    def check_size(self) -> None:
        """Refuses if the sheet holds too many entries or conditions."""
        if len(self.values) + len(self.notes) + len(self.formulas) > MAX_VALUES:
            raise Refusal("sheet.too_many_values", limit=MAX_VALUES)
        if max(len(self.actions), len(self.own_traits)) > MAX_DEFINITIONS:
            raise Refusal("sheet.too_many_definitions", limit=MAX_DEFINITIONS)
        if len(self.conditions) > MAX_CONDITIONS:
            raise Refusal("aff.full", limit=MAX_CONDITIONS)

    def _evaluate(self, rule: Rule[Self]) -> int | None:
        try:
            return rule(self)
        except Missing:
            return None

    def _bounded(self, stat: Stat[Self], value: Amount) -> Amount:
        high = self._evaluate(stat.high) if callable(stat.high) else stat.high
        if high is not None:
            value = min(value, high)
        if stat.maximum and (ceiling := self.ceiling(stat.maximum)) is not None:
            value = min(value, ceiling)
        return value if stat.low is None else max(value, stat.low)

    def ceiling(self, maximum: str) -> Amount | None:
        """How full the pool can be that has this value for its maximum."""
        return self.get(maximum)

    def effective(self, key: str) -> Amount | None:
        """The value with condition modifiers applied, or None if unset."""
        return self.get(key)

    def in_formula(self, key: str) -> Amount | None:
        """The number that the value's name stands for in a roll, or None if unset."""
        return self.effective(key)

    def all_formulas(self) -> dict[str, str]:
        """The saved formulas and any that the game computes, by name."""
        return self.formulas

    def view(self) -> dict[str, Amount]:
        """Every effective value that is set, by key, as the terminal's JSON lines show them."""
        values = {key: self.effective(key) for key in self.STATS | self.values}
        return {key: value for key, value in values.items() if value is not None}

    def extras(self) -> list[Part]:
        """Lines of `.st show` for what a game keeps besides values."""
        return []

    def unsound_fields(self) -> Iterable[str]:
        """The game's own fields that hold what no command could put there. Asked on import."""
        return ()

    def leave_table(self) -> None:
        """Drops references to other sheets and to the fight. Called on export and import."""
        self.unshown = []
        self.conditions = [condition for condition in self.conditions if not condition.bond]
        for condition in self.conditions:
            condition.by = None
            condition.giver = UNSET

    def computed_conditions(self) -> Iterable[str]:
        """The ids of the conditions that follow from the sheet's values."""
        return ()

    def in_force(self) -> list[str]:
        """The id of each condition that applies, once, computed and implied ones included.

        An immunity suspends a condition that came before it.
        """
        borne = (each.id for each in self.conditions if not self.is_immune_to(each.id))
        ids = [*self.computed_conditions(), *borne]
        for known in ids:
            if kind := self.CONDITIONS.get(known):
                implied = (each for each in kind.implies if each not in ids)
                ids.extend(each for each in implied if not self.is_immune_to(each))
        return list(dict.fromkeys(ids))

    def is_immune_to(self, condition: str) -> bool:
        guards = (guard for _, guard in self.guards() if guard.how == "immune")
        return any(name_key(condition) in map(name_key, guard.names) for guard in guards)

    def has(self, *conditions: str) -> bool:
        """True if any of these conditions is in force."""
        return not set(conditions).isdisjoint(self.in_force())

    def remove(self, *conditions: str) -> list[Condition]:
        """Takes off every instance of these conditions, and returns them."""
        removed = [condition for condition in self.conditions if condition.id in conditions]
        self.conditions = [c for c in self.conditions if c.id not in conditions]
        return removed

    def condition_label(self, condition: str) -> Part:
        """The condition's name for a reply: translated if it is the game's, else as typed."""
        return Text(f"condition.{condition}") if condition in self.CONDITIONS else condition

    def health(self) -> tuple[int, int] | None:
        """Current and maximum health, or None if either is unset."""
        now = self.get(self.HEALTH[0])
        most = self.ceiling(self.HEALTH[1])
        return None if now is None or most is None else (int(now), int(most))

    def harm_in(self, key: str, amount: int) -> int:
        """How much damage it is to add this amount to a value. Healing is negative."""
        return -amount if key == self.HEALTH[0] else 0

    def require_health(self) -> None:
        """Raises Missing if its current health is unset."""
        self.require(self.HEALTH[0])

    def health_text(self) -> Part:
        """Its exact health, as the game writes it."""
        now, most = self.health() or ("?", "?")
        return f"{now}/{most}"

    def health_left(self) -> Part:
        """Its exact health for a reply. Players read only an NPC's `vitality`."""
        return self.secret(self.health_text(), Text(f"vitality.{self.vitality()}"))

    def vitality(self) -> Literal["healthy", "injured", "down"]:
        """All that players learn of an NPC's health: down at 0 or dead, injured at half."""
        now, most = self.health() or (1, 1)
        if now <= 0 or self.has("dead"):
            return "down"
        return "injured" if now * 2 <= most else "healthy"


def find_name(names: Iterable[str], typed: str) -> str | None:
    """The one of `names` that was typed, ignoring script and case, or None.

    A speciality such as `格斗:斗殴` is also found by `斗殴`.
    """
    key = name_key(typed)
    keys = {name_key(name): name for name in names}
    if exact := keys.get(key) or keys.get(key.rpartition(":")[2]):
        return exact
    return next((name for known, name in keys.items() if known.endswith(f":{key}")), None)


SheetT = TypeVar("SheetT", bound=Sheet)
