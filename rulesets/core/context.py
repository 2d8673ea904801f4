"""All that a command's handler can see and do. It works on a private copy of the table."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, TypeAlias, TypeVar

from msgspec import Struct

from grammar.bounds import Bounds, bounds
from grammar.budget import Budget, OverBudget
from grammar.cup import Cup
from grammar.dialect import Dialect
from grammar.errors import NotationError
from grammar.nodes import Node
from grammar.parser import parse_formula
from grammar.results import Rolled
from grammar.rolling import Lookup, Roller
from rulesets.core.language.catalogues import texts
from rulesets.core.language.damage_types import type_label
from rulesets.core.model.belongings import Belongings
from rulesets.core.model.names import Names
from rulesets.core.model.people import People
from rulesets.core.model.recent import Recent
from rulesets.core.model.rights import Rights
from rulesets.core.model.seats import Seats
from rulesets.core.model.sheet import Sheet, SheetT
from rulesets.core.model.shelf import Shelf
from rulesets.core.model.state import State
from rulesets.core.model.table import Person, Table
from rulesets.core.model.work import Work, entries_on, price_of_a_value
from rulesets.core.released import ReleasedContext
from rulesets.core.replies.reply import Reply
from rulesets.core.replies.text import Mention, Part, Refusal, Text

if TYPE_CHECKING:
    from rulesets.core.game import AnyGame
    from rulesets.core.syntax.dispatch import CommandSet

StateT_co = TypeVar("StateT_co", bound=State[Any], covariant=True)
T = TypeVar("T")

_A_LOOKUP = 20


class Upload(Struct):
    """A file attached to a message."""

    name: str
    size: int
    data: bytes
    """Empty if the file was too large to fetch."""


class Filled(Struct):
    """A field of a form: what it was opened with, and what was sent back."""

    before: str
    after: str


@dataclass(frozen=True)
class Context(ReleasedContext, Generic[StateT_co]):
    """One command's table, dice and reply. Parts such as `rights` and `names` do the work."""

    game: "AnyGame"
    commands: "CommandSet[AnyGame]"
    table: Table
    state: StateT_co
    recent: Recent
    shelf: Callable[[], Shelf]
    caller: Person
    event: str
    cup: Cup
    mentioned: Mapping[str, str] = field(default_factory=dict)
    """The names of the people whom the message mentions, by id."""
    names_are_ids: bool = False
    upload: Upload | None = None
    reply: Reply = field(default_factory=Reply)
    _lent: list[Sheet] = field(default_factory=list)
    mentions: dict[str, Mention] = field(default_factory=dict)
    """The message's mentions, by the name that stands after `@` for each in its text."""
    private: bool = False
    """The command comes from a private room."""
    answers: dict[str, Filled] = field(default_factory=dict)
    """If the command is a form sent back, its fields by name."""
    chosen: Mapping[str, object] = field(default_factory=dict)
    """During autocomplete, the options that have been filled in so far."""
    belongings: Belongings = field(default_factory=Belongings)
    now: int = 0
    """When the command came, in seconds. Only the time between two commands means anything."""
    work: Work = field(default_factory=Work)
    _made_once: dict[object, Any] = field(default_factory=dict)

    @property
    def budget(self) -> Budget:
        """Where to take the steps for work whose size people choose, before doing it."""
        is_by_chance = self.work.is_consequence and self.cup.drawn
        return self.work.by_chance if is_by_chance else self.work.planned

    @property
    def dialect(self) -> Dialect:
        """The dice notation at this table: its default die and the game's words."""
        return Dialect(self.table.sides or self.game.die, self.game.words)

    @property
    def rights(self) -> Rights:
        return Rights(self.table, self.caller)

    @property
    def people(self) -> People:
        return People(self.mentioned, self.recent.people, self.mentions)

    @property
    def names(self) -> Names:
        return Names(self.game, self.state, self.dialect)

    @property
    def seats(self: "Context[State[SheetT]]") -> Seats[SheetT]:
        return Seats(self.state, self.game.sheet, self.people, self._lent)

    @property
    def readers(self) -> list[str]:
        """The ids of the people who get the private part of the reply."""
        if not self.reply.hidden:
            return [self.caller.id]
        return list(dict.fromkeys([self.caller.id, *self.table.gms, *self.reply.also_shown]))

    def party(self: "Context[State[SheetT]]") -> list[SheetT]:
        """The current sheet of each player who is not a spectator."""
        return [sheet for sheet in self.state.party() if sheet.owner not in self.table.spectators]

    def own_conditions(self) -> list[str]:
        """The names of those of the table's own conditions that the caller may be offered."""
        defined = self.state.own_conditions.items()
        return [name for name, trait in defined if self.rights.is_gm or not trait.private]

    def require_playing(self, *sheets: Sheet) -> None:
        """Refuses a spectator's sheet."""
        for sheet in sheets:
            if sheet.owner in self.table.spectators:
                raise Refusal("ob.watching", who=sheet.name)

    def say(self, key: str, /, **values: Part) -> None:
        """Adds a line to the reply: a key of the catalogues, and its placeholders' values."""
        self.reply.page.lines.append(Text(key, **values))

    def word(self, key: str) -> str:
        """A word of the game's catalogue in the table's language, to put in a command."""
        return texts(self.game.package, self.table.language).get(key, key.rpartition(".")[2])

    def type_label(self, words: str) -> str:
        """The words that describe some damage, as a reply at this table names them."""
        return type_label(self.game.lexicon, self.table.language, words)

    def once(self, make: Callable[["AnyContext"], T]) -> T:
        """What `make` makes of this context. It is made only once in a command."""
        if make not in self._made_once:
            self._made_once[make] = make(self)
        made: T = self._made_once[make]
        return made

    def counted(self, lookup: Lookup, sheet: Sheet | None) -> Lookup:
        """The lookup of a sheet's names, with each use of it taken from the budget."""

        def counted_lookup(name: str) -> Node:
            search = entries_on(sheet) + 4 * price_of_a_value(sheet) if sheet else 0
            self.budget.spend(_A_LOOKUP + search, "formulas")
            return lookup(name)

        return counted_lookup

    def bounds(
        self, formula: Node | str, sheet: Sheet | None = None, lookup: Lookup | None = None
    ) -> Bounds:
        """The formula's bounds. The work of rolling it once is taken from the budget."""
        counted = self.counted(lookup or self.names.lookup(sheet), sheet)
        return bounds(self.parse(formula), counted, self.budget)

    def plan(self, formula: Node | str, sheet: Sheet | None = None) -> Bounds:
        """Refuses a formula that the command could not roll later on, however the dice fall.

        Call it before the first die, for each formula that somebody typed. It counts the formula's
        dice towards the command's limit, and its work towards the message's.
        """
        found = self.bounds(formula, sheet)
        self.cup.plan(found.dice)
        return found

    def roll(self, formula: Node | str, sheet: Sheet | None = None) -> Rolled:
        """Rolls a formula whose names are the sheet's."""
        node = self.parse(formula)
        lookup = self.names.lookup(sheet)
        bounds(node, lookup)
        with self.cup.openly(only_if=bool(sheet and not sheet.npc)):
            return Roller(self.cup, lookup).roll(node)

    def rolling_for(self, sheet: Sheet | None) -> AbstractContextManager[None]:
        """Wraps a roll that the reply shows. It counts in the statistics, unless it is an NPC's."""
        return self.cup.openly(only_if=not (sheet and sheet.npc))

    def parse(self, formula: Node | str) -> Node:
        """The formula as a node. Text is parsed in the table's dialect."""
        return parse_formula(formula, self.dialect) if isinstance(formula, str) else formula

    @contextmanager
    def consequence(self) -> Iterator[None]:
        """Wraps what follows from a roll, so that the roll stands if a rule cannot be applied.

        Once a die has been rolled, a refusal inside is reported and left to the GM. Before that, it
        is raised.
        """
        try:
            with self.work.of_a_consequence():
                yield
        except (Refusal, NotationError, OverBudget) as error:
            if not self.cup.drawn:
                raise
            self.say("left_to_gm", cause=explain(error))


AnyContext: TypeAlias = Context[State[Any]]


def explain(error: Refusal | NotationError | OverBudget) -> Text:
    """The error as text for a reply."""
    if isinstance(error, Refusal):
        return error.text
    if isinstance(error, OverBudget):
        return Text(f"work.{error.cause}")
    return Text(f"notation.{error.cause}", **error.details)
