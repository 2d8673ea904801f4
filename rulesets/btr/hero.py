"""A BtR character, and the table that holds them.

Implements Attributes (主属性, 副属性), and the maximums of the Combat Resources.
"""

from collections.abc import Iterable, Iterator
from typing import ClassVar, TypeAlias

from rulesets.api import (
    Context,
    Kind,
    Part,
    Refusal,
    Shapes,
    Sheet,
    Stat,
    State,
    Text,
    listed,
    pool,
    spaced,
)

SYNTAX = Shapes("rulesets.btr", "arguments.lark")

PRIMARY = ("reflex", "tenacity", "ap", "sp", "defense", "speed")
SECONDARY = ("precognition", "insight", "mastery", "ferocity", "haste")
ABILITIES = {
    "core": (
        *("literacy", "diplomacy", "swordplay", "shooting"),
        *("spellcasting", "tool_use", "athletics", "meditation"),
    ),
    "lore": (
        *("nature", "humanities", "engineering", "forbidden"),
        *("arcana", "medicine", "cooking", "crafting"),
    ),
}
LASTING_FACTORS = ("might", "cleave", "weakened")
"""The increases and decreases of an effect that are also conditions."""
MAX_LANGUAGES = 50
MAX_LANGUAGE_LEVEL = 100
_RANKS = {20: "master", 15: "skilled", 10: "initiate", 5: "beginner"}
MAX_POWER = 20


def ranked(name: Part, level: int) -> Part:
    """An ability or a language, with its level and any rank that this reaches."""
    rank = next((known for least, known in _RANKS.items() if level >= least), None)
    return spaced(name, level, Text(f"rank.{rank}") if rank else "")


class Hero(Sheet):
    STATS: ClassVar[dict[str, Stat["Hero"]]] = {
        **dict.fromkeys(PRIMARY + SECONDARY, Stat()),
        "level": Stat(1, low=1),
        **dict.fromkeys(ABILITIES["core"] + ABILITIES["lore"], Stat(0, minor=True)),
        "health_max": Stat(),
        "poise_max": Stat(),
        "stamina_max": Stat(follows=lambda hero: hero["athletics"] // 10 * 10),
        "mana_max": Stat(follows=lambda hero: hero["meditation"] // 10 * 10),
        "health": pool("health_max"),
        "poise": pool("poise_max"),
        "stamina": pool("stamina_max"),
        "mana": pool("mana_max"),
        "shield": Stat(0, high=lambda hero: hero["health_max"]),
    }
    ATTRIBUTES: ClassVar[tuple[str, ...]] = PRIMARY + SECONDARY
    CONDITIONS: ClassVar[dict[str, Kind]] = {
        "down": Kind(computed=True),
        "off_balance": Kind(computed=True),
        "flat_footed": Kind(),
        "amplified": Kind(),
        "disrupted": Kind(),
        **dict.fromkeys(LASTING_FACTORS, Kind()),
    }
    HEALTH: ClassVar[tuple[str, str]] = ("health", "health_max")

    points: dict[str, int] = {}
    """The ability points spent on each ability."""
    languages: list[str] = []
    initiative: int = 0
    """Only in format 1. The table keeps it now."""
    settled: bool = False
    """Its tie for initiative has been settled."""
    language_levels: dict[str, int] = {}
    """The level of each of `languages` that was given one."""

    def unsound_fields(self) -> Iterable[str]:
        if len(self.languages) > MAX_LANGUAGES:
            yield "languages"
        for name, level in self.language_levels.items():
            if name not in self.languages or not 0 <= level <= MAX_LANGUAGE_LEVEL:
                yield "language_levels"
        if any(points < 0 for points in self.points.values()):
            yield "points"

    def computed_conditions(self) -> Iterator[str]:
        if self.get("health") == 0:
            yield "down"
        if self.get("poise") == 0:
            yield "off_balance"

    def is_full(self, resource: str) -> bool:
        """False also for a resource that the sheet lacks."""
        most = self.get(f"{resource}_max")
        return most is not None and self.get(resource) == most

    def gauge(self, resource: str) -> Part:
        """A resource's name, value and maximum, marked secret for an NPC."""
        most = self.get(f"{resource}_max")
        value = self[resource] if most is None else f"{self[resource]}/{most}"
        return self.secret(Text("st.value", name=self.label(resource), value=value))

    def health_text(self) -> Part:
        return spaced(self.gauge("health"), Text("condition.down") if self.has("down") else "")

    def extras(self) -> list[Part]:
        return [Text("languages.line", list=self.languages_text())] if self.languages else []

    def languages_text(self) -> Part:
        """The languages that it knows, each with its level if it has one."""
        levels = self.language_levels
        known = [ranked(name, levels[name]) if name in levels else name for name in self.languages]
        return listed(known or [Text("none")])

    def is_skill(self, key: str) -> bool:
        return key in ABILITIES["core"] + ABILITIES["lore"]

    def leave_table(self) -> None:
        super().leave_table()
        self.initiative = 0
        self.settled = False


class Team(State[Hero]):
    """The state of a table that plays BtR, with its challenge level and the team's Power."""

    SHARED: ClassVar[tuple[str, ...]] = ("cl", "power")

    cl: int | None = None
    power: int = 0
    ambushed: bool = False
    veterans: list[int] = []
    """The sheets that have been in this fight, whose resources a return does not refill."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.fighters and not self.places:
            self.adopt_initiatives(
                {sheet.id: sheet.initiative for sheet in self.sheets}, veiled=False
            )

    def require_action(self, sheet: Hero) -> None:
        """Refuses if the sheet is down in a fight."""
        if sheet.id in self.fighters and sheet.has("down"):
            raise Refusal("cost.down", who=sheet.name)

    def require_power(self, sheet: Hero) -> None:
        """Refuses a foe: only the players' side has the team's Power."""
        if self.is_foe(sheet):
            raise Refusal("cost.no_power", who=sheet.name)


Ctx: TypeAlias = Context[Team]
