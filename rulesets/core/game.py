"""The contract between the core and a game."""

import sys
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar, TypeAlias

from grammar.dialect import Words
from grammar.sheet_line import Entry
from rulesets.core.actions.offers import call_buttons
from rulesets.core.actions.rules import ActionRules
from rulesets.core.actions.slots import names_an_action
from rulesets.core.combat.afflictions import add_condition
from rulesets.core.combat.board import Board, fight_board
from rulesets.core.combat.clock import Moment
from rulesets.core.combat.effects import apply, check_effect
from rulesets.core.combat.turn_order import TurnOrder
from rulesets.core.content.stat_blocks.block import Block
from rulesets.core.context import Context
from rulesets.core.language.lexicon import Lexicon, name_key
from rulesets.core.model.conditions import Condition
from rulesets.core.model.effects import Damage, Effect, Healing
from rulesets.core.model.sheet import Sheet, SheetT
from rulesets.core.model.state import State, StateT
from rulesets.core.released_hooks import ReleasedHooks
from rulesets.core.replies.reply import Offer
from rulesets.core.replies.text import Part, Text, aside
from rulesets.core.rolls.check import Check
from rulesets.core.syntax.command import Command
from rulesets.core.syntax.dispatch import Call

Menu: TypeAlias = Callable[[Context[StateT], SheetT], list[Offer]]
"""Returns the choices that `.pick` offers for a sheet."""


class Game(ReleasedHooks[SheetT, StateT]):
    """A game's types, commands and rules. Subclass it, and override the hooks that differ."""

    id: str
    """The name that follows `.set`, which is also that of the game's slash group."""
    sheet: type[SheetT]
    """The class of its characters."""
    state: type[StateT]
    """The class of what a table stores for it."""
    commands: ClassVar[Sequence[Command]] = ()
    """Its own commands. One with the name of a standard command replaces that command."""
    checks: Sequence[type[Check[SheetT, StateT]]] = ()
    """Every kind of check that it makes, so that a stored one can be read back."""
    die: ClassVar[int] = 20
    """The sides of the default die, unless the table sets another."""
    words: ClassVar[Words] = Words()
    """Its additions to the words of the dice notation."""
    wants_reasons: ClassVar[bool] = False
    """If true, an open `.r` without a reason gets the catalogue's `roll.no_reason`."""
    turns: TurnOrder[SheetT, StateT] = TurnOrder()
    """How its fights are ordered: by initiative or by phases."""
    actions: ActionRules[SheetT, StateT] = ActionRules()
    """What the attacks, saves and damage of its actions mean."""
    rounds_a_minute: ClassVar[int | None] = None
    """How many rounds make a minute, or None if its rounds have no fixed length."""
    has_rests: ClassVar[bool] = False
    """Whether it has rests. If not, a condition that lasts until a rest ends with the day."""
    menus: Mapping[str, Menu[StateT, SheetT]] = {}
    """Its own `.pick` menus, by their ids in the catalogue's `menu`."""

    @property
    def package(self) -> str:
        """The package of its class, which holds its `locales/`, `data/` and `seeds.toml`."""
        return sys.modules[type(self).__module__].__package__ or type(self).__module__

    @cached_property
    def lexicon(self) -> Lexicon:
        """The words that people may type in this game, the core's included."""
        return Lexicon(self.package, "rulesets.core")

    def value_id(self, name: str) -> str | None:
        """The id of the game's value that has this name in any language, or None."""
        values = self.lexicon.words("value")
        return values.get(name) or values.get(name_key(name).rpartition(":")[2])

    def read_stat_block(self, text: str) -> Block | None:
        """A printed creature in a layout of its own, or None to have the core read the text."""
        return None

    def table_value(self, state: StateT, name: str) -> int | None:
        """The `SHARED` value of this name, or None if there is none. Refuses an unset one."""
        key = self.lexicon.words("word", *state.SHARED).get(name) if state.SHARED else None
        return state.shared(key) if key else None

    def table_view(self, state: StateT) -> dict[str, object]:
        """The round, turn order and shared values, as the terminal's JSON lines show them."""
        view: dict[str, object] = {"round": state.round}
        if self.turns.phases:
            view["phase"] = state.phase
        else:
            current = self.whose_turn(state)
            view["order"] = [sheet.name for sheet in state.turn_order()]
            view["turn"] = current.name if current else None
        return view | {key: getattr(state, key) for key in state.SHARED}

    def roll_command(self, sheet: SheetT, key: str) -> str | None:
        """The command that a tap on one of the sheet's values types, if it can be rolled."""
        return None

    def redirect(self, ctx: Context[StateT], call: Call) -> Call:
        """The call to make in this one's place: `.do`, for a command that names an action."""
        if call.command.id not in self.actions.reached_by:
            return call
        text = call.as_text(ctx)
        if not names_an_action(ctx, text):
            return call
        return Call(ctx.commands.by_id("do"), text, call.hidden)

    def turn_offers(self, ctx: Context[StateT], sheets: Sequence[SheetT]) -> list[Offer]:
        """The buttons that go with the call of a turn: the actions of the players called."""
        return call_buttons(ctx, [sheet for sheet in sheets if not sheet.npc])

    def reminders(self, sheet: SheetT) -> list[str]:
        """The ids of the sheet's conditions to mention after a `.r`, which applies none."""
        return []

    def tidy_line(self, text: str) -> str:
        """An `.st` line, with any notation of the game's own put so that the core can read it."""
        return text

    def take_entries(
        self, ctx: Context[StateT], sheet: SheetT, entries: list[Entry]
    ) -> list[Entry]:
        """Applies the game's own part of an `.st` line, and returns the entries left to apply."""
        return entries

    def list_notice(self, entries: Sequence[Entry]) -> Part:
        """What to tell a GM about how a spreadsheet's cells were taken, or empty text."""
        return ""

    def after_assigning(self, ctx: Context[StateT], sheet: SheetT, had: list[str]) -> None:
        """Tells what follows from values that `.st` set. It `had` these computed conditions."""

    def change(self, ctx: Context[StateT], sheet: SheetT, key: str, amount: int) -> None:
        """Adds an amount typed with `.st` to a value. A change of health is damage or healing."""
        if key != sheet.HEALTH[0] or key not in sheet.STATS:
            sheet.add(key, amount)
        elif amount > 0:
            apply(ctx, sheet, Healing(amount))
        else:
            apply(ctx, sheet, Damage(-amount))

    def check_effect(self, ctx: Context[StateT], sheet: SheetT, effect: Effect) -> None:
        """Refuses an effect that the sheet could not take, whatever its amount."""
        check_effect(ctx, sheet, effect)

    def take_damage(self, ctx: Context[StateT], sheet: SheetT, damage: Damage) -> None:
        """Applies one blow, and reports it."""
        amount = damage.dealt()
        sheet.add(sheet.HEALTH[0], -amount)
        notes = aside([ctx.type_label(damage.type)])
        ctx.say("harm.taken", who=sheet.name, n=amount, notes=notes, left=sheet.health_left())

    def heal(self, ctx: Context[StateT], sheet: SheetT, healing: Healing) -> None:
        """Applies healing, and reports it. Players are not told how much an NPC regained."""
        regained = sheet.add(sheet.HEALTH[0], healing.amount)
        exact = Text("harm.healed", who=sheet.name, n=regained, left=sheet.health_left())
        vague = Text("harm.healed_some", who=sheet.name, left=sheet.health_left())
        ctx.reply.page.lines.append(sheet.secret(exact, vague))

    def spell_damage(self, ctx: Context[StateT], damage: Damage) -> str | None:
        """The command that deals exactly this damage, or None if no command can say it."""
        return f"dmg {damage.amount}" if damage == Damage(damage.amount) else None

    def settle(self, ctx: Context[StateT], sheet: SheetT) -> None:
        """Applies what the rules make follow from a change to the sheet's values or conditions."""

    def afflict(self, ctx: Context[StateT], sheet: SheetT, condition: Condition) -> None:
        """Puts one instance of a condition on the sheet, and reports it."""
        add_condition(ctx, sheet, condition)

    def leave(self, ctx: Context[StateT], sheet: SheetT) -> None:
        """Called before the sheet is deleted or emptied. Takes it out of any fight."""
        if sheet.id in ctx.state.fighters:
            self.leave_fight(ctx, sheet)

    def keep_time(self, ctx: Context[StateT], sheet: SheetT, moment: Moment) -> None:
        """Applies what a turn, a round, a rest or a lapse of time brings to the sheet."""

    def is_out_of_sight(self, ctx: Context[StateT], sheet: SheetT) -> bool:
        """True while players may name the sheet in no command, and only GMs are told of it."""
        return False

    def rolls_each_round(self, sheet: SheetT) -> bool:
        """True while time must pass for the sheet one round at a time."""
        return False

    def board(self, ctx: Context[StateT]) -> Board | None:
        """The board as players may see it, or None if there is no fight or the like to show."""
        return fight_board(ctx) if ctx.state.fighters else None

    def nickname(self, sheet: SheetT) -> str | None:
        """The server nickname for the sheet's player, or None to ask for none."""
        return None

    def gm_line(self, sheet: SheetT) -> Part:
        """What `.npc list` shows a GM after an NPC's health."""
        return ""


AnyGame: TypeAlias = Game[Any, Any]


class AbsentGame(Game[Sheet, State[Sheet]]):
    """Stands in at a table whose game cannot be loaded. It has only the shared commands."""

    sheet = Sheet
    state = State[Sheet]

    def __init__(self, game_id: str) -> None:
        self.id = game_id
