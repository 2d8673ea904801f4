"""A character or a monster: abilities, what follows from them, hit points and conditions."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import ClassVar, TypeAlias

from rulesets.api import (
    MAX_NAME,
    Amount,
    Context,
    Guard,
    Kind,
    Missing,
    Mistyped,
    Part,
    Shapes,
    Sheet,
    Stat,
    State,
    Stored,
    Text,
    derived,
    dot_command,
    pool,
    spaced,
)

SYNTAX = Shapes("rulesets.dnd5e", "arguments.lark")

ABILITIES = ("str", "dex", "con", "int", "wis", "cha")
SAVES = {f"{ability}_save": ability for ability in ABILITIES}
SKILLS = {
    "athletics": "str",
    **dict.fromkeys(("acrobatics", "sleight_of_hand", "stealth"), "dex"),
    **dict.fromkeys(("arcana", "history", "investigation", "nature", "religion"), "int"),
    **dict.fromkeys(("animal_handling", "insight", "medicine", "perception", "survival"), "wis"),
    **dict.fromkeys(("deception", "intimidation", "performance", "persuasion"), "cha"),
}
BONUSES = {**SAVES, **SKILLS, "initiative": "dex"}
"""The ability of each value that is added to a d20. Only what is extra to that is stored."""
MODIFIERS = {f"{ability}_mod": ability for ability in ABILITIES}
SLOT_LEVELS = range(1, 10)
TRAININGS = (0, 0.5, 1, 2)
"""How many times the proficiency bonus can count."""
PROPERTIES = ("finesse", "ranged", "magical", "unproficient", "off_hand")
"""What a weapon can be."""
DAMAGE_TYPES = (
    *("bludgeoning", "piercing", "slashing", "acid", "cold", "fire", "force"),
    *("lightning", "necrotic", "poison", "psychic", "radiant", "thunder"),
)
MINUTE = 10
"""In rounds."""
DEATH_SAVES = 3
FATAL_EXHAUSTION = 6
MAX_WEAPONS = 30
_WORST_BONUS = -99
MAX_SLOTS = 99
UNPOISONABLE = Guard("immune", ["poisoned"])
"""Of the petrified. In 2014 it keeps off poison damage too."""


def modifier_of(ability: str, sheet: "Creature") -> int:
    return (sheet[ability] - 10) // 2


def proficiency_at(rating: int) -> int:
    """The proficiency bonus of a monster with this challenge rating."""
    return 2 + max(0, rating - 1) // 4


def trained_by(key: str) -> str:
    """The bonus that a star on this value's name trains. An ability's is its save."""
    return f"{key}_save" if key in ABILITIES else key


def _no_extra(ability: str, sheet: "Creature") -> int:
    """A bonus that was never typed exists once its ability does."""
    sheet.require(ability)
    return 0


class Weapon(Stored):
    damage: str
    type: str = ""
    """One of `DAMAGE_TYPES`, if any."""
    bonus: int = 0
    """A magic weapon's, to hit and to damage."""
    properties: list[str] = []
    """Ids of the catalogue's `property`."""
    ability: str = ""
    """What it is wielded with, if not by the usual rule."""


class Creature(Sheet):
    STATS: ClassVar[dict[str, Stat["Creature"]]] = {
        **dict.fromkeys(ABILITIES, Stat(high=30)),
        **{
            key: Stat(start=partial(modifier_of, ability), low=None, minor=True)
            for key, ability in MODIFIERS.items()
        },
        "level": Stat(1, low=1, high=30, minor=True),
        "proficiency": Stat(2),
        "ac": Stat(),
        "speed": Stat(),
        "hp_max": Stat(),
        "hp": pool("hp_max"),
        "temp_hp": Stat(0, minor=True),
        **{
            key: Stat(start=partial(_no_extra, ability), low=_WORST_BONUS, minor=True)
            for key, ability in BONUSES.items()
        },
        "passive_perception": derived(lambda sheet: 10 + sheet["perception"]),
        "hit_die": Stat(low=4, high=20),
        "hit_dice_max": Stat(start=lambda sheet: sheet["level"], minor=True),
        "hit_dice": Stat(
            start=lambda sheet: sheet["hit_dice_max"], maximum="hit_dice_max", minor=True
        ),
        "exhaustion": Stat(start=lambda sheet: sheet.exhaustion, high=FATAL_EXHAUSTION, minor=True),
        "death_successes": Stat(0, high=DEATH_SAVES, minor=True),
        "death_failures": Stat(0, high=DEATH_SAVES, minor=True),
        **{f"slots_{level}_max": Stat(high=MAX_SLOTS) for level in SLOT_LEVELS},
        **{f"slots_{level}": pool(f"slots_{level}_max") for level in SLOT_LEVELS},
    }
    ATTRIBUTES: ClassVar[tuple[str, ...]] = ABILITIES
    CONDITIONS: ClassVar[dict[str, Kind]] = {
        **dict.fromkeys(("blinded", "charmed", "deafened", "frightened", "grappled"), Kind()),
        **dict.fromkeys(("incapacitated", "invisible", "poisoned", "prone", "restrained"), Kind()),
        **dict.fromkeys(("paralyzed", "petrified", "stunned"), Kind(implies=("incapacitated",))),
        "unconscious": Kind(implies=("incapacitated", "prone")),
        "exhaustion": Kind(lasting=True, stacks=True),
        "concentrating": Kind(),
        "dodging": Kind(),
        "dying": Kind(implies=("unconscious",), computed=True),
        "stable": Kind(implies=("unconscious",), lasting=True),
        "dead": Kind(implies=("incapacitated",), lasting=True),
    }

    training: dict[str, float] = {}
    """For each of `BONUSES` that has any, how many times the proficiency bonus counts."""
    buffs: dict[str, int] = {}
    """What `.buff` adds to values."""
    buffed_training: dict[str, float] = {}
    weapons: dict[str, Weapon] = {}
    frail: bool = False
    """Exhaustion halves its maximum hit points, as it does in 2014's rules."""
    wakes_in: int | None = None
    """Once time passes for it while stable, the rounds until it regains a hit point."""
    shows_in_name: bool = False

    @property
    def exhaustion(self) -> int:
        """Its level: each instance of the condition is one, unless an immunity suspends them."""
        if self.is_immune_to("exhaustion"):
            return 0
        return len([each for each in self.conditions if each.id == "exhaustion"])

    def missing(self, key: str) -> Missing:
        """Asks for the ability, if the value follows from one."""
        return super().missing((MODIFIERS | BONUSES | {"passive_perception": "wis"}).get(key, key))

    def modifier(self, ability: str) -> int:
        return self[f"{ability}_mod"] if self.get(ability) is not None else self[ability]

    def bonus(self, key: str) -> int:
        """What a roll of this value adds to the d20. An NPC's printed bonus needs no ability."""
        if key in ABILITIES:
            return self.modifier(key)
        if key in BONUSES and not (self.npc and key in self.values):
            self.require(BONUSES[key])
        return self[key]

    def lent(self, key: str) -> int:
        lent = super().lent(key) + self.buffs.get(key, 0)
        if key not in BONUSES:
            return lent
        times = max(self.training.get(key, 0), self.buffed_training.get(key, 0))
        modifier = self.get(f"{BONUSES[key]}_mod") or 0
        return lent + int(modifier) + int(times * self["proficiency"])

    def assign(self, key: str, value: Amount, *, signed: bool) -> bool:
        """A typed number is the value's own part, but a signed bonus is a printed total."""
        is_total = signed and key in BONUSES
        return super().assign(key, value if is_total else value + self.lent(key), signed=signed)

    def ceiling(self, maximum: str) -> Amount | None:
        most = self.get(maximum)
        return max(1, most // 2) if most and self.frail and maximum == "hp_max" else most

    def in_formula(self, key: str) -> Amount | None:
        """Refuses a score, which nobody who adds an ability to a roll means."""
        if key in ABILITIES:
            raise Mistyped("check.score", name=self.label(key), modifier=self.label(f"{key}_mod"))
        return self.get(key)

    def is_skill(self, key: str) -> bool:
        return key in SKILLS

    def _own_part(self, key: str) -> str:
        """The star and the number that `.st` takes for a value."""
        own = self.values.get(key, (self.get(key) or 0) - self.lent(key))
        if times := self.training.get(trained_by(key)):
            return f"*:{own}" if times == 1 else f"*{times:g}:{own}"
        return f":{self[key]:+}" if self._is_printed(key) else f":{own}"

    def _is_printed(self, key: str) -> bool:
        """Whether the value is written as its total, as in a stat block."""
        return self.npc and key in BONUSES and key not in self.training and key in self.values

    def entry(self, key: str, name: str) -> str | None:
        return name + self._own_part(key) if key in self.STATS else None

    def shown(self, key: str) -> Part | None:
        """As `.st` takes it, and then in brackets what it comes to, if that is something else."""
        value = self.get(key)
        if key not in self.STATS or value is None:
            return None
        in_force = self.ceiling(key) if key == "hp_max" else value
        total = f"[{in_force}]" if self.lent(key) or in_force != value else ""
        if key in BONUSES:
            total = "" if self._is_printed(key) else f"[{value:+}]"
        figures = f":{value}" if key in MODIFIERS else self._own_part(key) + total
        return Text("sheet.entry", name=self.label(key), figures=self.secret(figures, ":?"))

    def forget_training(self) -> None:
        """Drops the stars of the values that have been deleted, and those worth nothing."""
        kept = set(map(trained_by, self.values))
        self.training = {key: n for key, n in self.training.items() if n and key in kept}

    def forget_buffs(self) -> None:
        """Drops the buffs of custom values that have been deleted."""
        self.buffs = {k: n for k, n in self.buffs.items() if k in self.STATS or k in self.values}

    def computed_conditions(self) -> Iterator[str]:
        is_down = self.get("hp") == 0 and all(each.id != "stable" for each in self.conditions)
        if (
            self["death_failures"] >= DEATH_SAVES
            or self.exhaustion >= FATAL_EXHAUSTION
            or self.get("hp_max") == 0
            or (is_down and self.npc)
        ):
            yield "dead"
        elif is_down:
            yield "dying"

    def guards(self) -> list[tuple[str, Guard]]:
        stone = [Guard("resistant", ["all"]), UNPOISONABLE]
        is_stone = any(each.id == "petrified" for each in self.conditions)
        return super().guards() + [("", guard) for guard in stone if is_stone]

    def health_text(self) -> Part:
        temporary = Text("harm.temporary", n=self["temp_hp"]) if self["temp_hp"] else ""
        return spaced(super().health_text(), temporary)

    def slots(self) -> dict[int, tuple[int, int]]:
        """How many slots it has left, and of how many, for each level that it has any of."""
        levels = (level for level in SLOT_LEVELS if self.get(f"slots_{level}_max"))
        return {level: (self[f"slots_{level}"], self[f"slots_{level}_max"]) for level in levels}

    def weapon_text(self, name: str) -> Part:
        """One of its weapons, as `.weapon` takes it."""
        weapon = self.weapons[name]
        return spaced(
            name,
            weapon.damage,
            Text(f"damage_type.{weapon.type}") if weapon.type else "",
            *(Text(f"property.{each}") for each in weapon.properties),
            self.label(weapon.ability) if weapon.ability else "",
            f"{weapon.bonus:+}" if weapon.bonus else "",
        )

    def extras(self) -> list[Part]:
        who = f"@{self.name}" if self.npc else ""
        return [dot_command(spaced("weapon", self.weapon_text(name), who)) for name in self.weapons]

    def unsound_fields(self) -> Iterable[str]:
        for field in (self.training, self.buffed_training):
            if not field.keys() <= BONUSES.keys() or not set(field.values()) <= set(TRAININGS):
                yield "training"
        if not all(map(self.can_buff, self.buffs)):
            yield "buffs"
        if len(self.weapons) > MAX_WEAPONS or not all(map(self._is_sound_weapon, self.weapons)):
            yield "weapons"

    def _is_sound_weapon(self, name: str) -> bool:
        weapon = self.weapons[name]
        return (
            0 < len(name.strip()) <= MAX_NAME
            and bool(SYNTAX.weapon_damage.fullmatch(weapon.damage))
            and weapon.type in ("", *DAMAGE_TYPES)
            and weapon.ability in ("", *ABILITIES)
            and set(weapon.properties) <= set(PROPERTIES)
        )

    def can_buff(self, key: str) -> bool:
        """What is counted or spent cannot have a layer over it."""
        stats = ("ac", "speed", "hp_max", "proficiency", "passive_perception")
        return key in (*ABILITIES, *BONUSES, *stats) or key not in self.STATS


class Campaign(State[Creature]):
    @property
    def is_2014(self) -> bool:
        """Whether the table plays by the SRD 5.1, and not by 5.2.1."""
        return "2014" in self.rules


Ctx: TypeAlias = Context[Campaign]
