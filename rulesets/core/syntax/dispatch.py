"""Finds the command that a message names, checks the caller's rights and reads its arguments."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from operator import attrgetter
from typing import Generic, Protocol, TypeVar

from grammar.folding import fold
from rulesets.core.context import AnyContext
from rulesets.core.language.command_words import CORE, names_file
from rulesets.core.language.lexicon import Lexicon, is_latin
from rulesets.core.replies.reply import Reply
from rulesets.core.replies.text import Mistyped, Refusal, Text
from rulesets.core.syntax import arguments
from rulesets.core.syntax.chatter import ends_like_speech, is_chatter, stands_apart
from rulesets.core.syntax.command import Access, Args, Command
from rulesets.core.syntax.dot_names import DotName, dot_names
from rulesets.core.syntax.formula_slots import FormulaSlot
from rulesets.core.syntax.line import Line
from rulesets.core.syntax.peers import Peers
from rulesets.core.syntax.plain_numbers import with_plain_numbers
from rulesets.core.syntax.reading_costs import plan_reading, plan_visits
from rulesets.core.syntax.secrecy import refuse_secrecy, without_secrecy
from rulesets.core.syntax.sight import heed_sight
from rulesets.core.syntax.text_slots import NotationSlot, ReasonSlot
from rulesets.core.syntax.who import WhoSlot


@dataclass(frozen=True)
class Call:
    """A command, and its arguments as yet unread: the rest of a message, or slash options."""

    command: Command
    given: str | Mapping[str, object]
    hidden: bool = False

    def read(self, ctx: AnyContext) -> Args:
        """The parsed arguments. Refuses first if the caller may not use the command."""
        access = self.command.access
        if access is Access.GM or (access is Access.HOST and not ctx.rights.is_host):
            ctx.rights.require_gm()
        if self.hidden:
            ctx.reply.hidden = True
        self._heed_secrecy(ctx)
        if self.command.backstage:
            ctx.reply.go_backstage()
        plan_reading(ctx, self.command, self.given)
        plain = partial(with_plain_numbers, ctx, rolls=_may_roll(self.command))
        if isinstance(self.given, str):
            args = arguments.from_text(ctx, self.command, plain(self.given))
        else:
            options = {k: plain(v) if isinstance(v, str) else v for k, v in self.given.items()}
            args = arguments.from_options(ctx, self.command, options)
        sheets = arguments.sheets_in(self.command, args)
        plan_visits(ctx, sheets, self.given)
        heed_sight(ctx, *sheets)
        return args

    def _heed_secrecy(self, ctx: AnyContext) -> None:
        """A word that asks for a hidden roll hides a slash command's, or refuses an open roll."""
        given = [self.given] if isinstance(self.given, str) else self.given.values()
        text = " ".join(each for each in given if isinstance(each, str))
        if not self.command.hidden_names:
            if _may_roll(self.command):
                refuse_secrecy(ctx, text)
        elif without_secrecy(ctx, text) != text:
            ctx.reply.hidden = True

    def as_text(self, ctx: AnyContext) -> str:
        """The arguments as they would follow the command's dot name."""
        if isinstance(self.given, str):
            return self.given
        return arguments.options_as_text(ctx, self.command, self.given)


class HasWords(Protocol):
    """As much of a game as it takes to find its commands."""

    @property
    def id(self) -> str: ...
    @property
    def package(self) -> str: ...
    @property
    def lexicon(self) -> Lexicon: ...


GameT = TypeVar("GameT", bound=HasWords)


class CommandSet(Generic[GameT]):
    """The commands of a table that plays one game."""

    def __init__(
        self,
        game: GameT,
        shared: Sequence[Command],
        games: Mapping[str, GameT],
        commands_of: Callable[[GameT], Sequence[Command]] = attrgetter("commands"),
    ) -> None:
        self.game = game
        self.games = games
        self.own = commands_of(game)
        self.all = (*self.own, *shared)
        self.names = dot_names(game.package, self.own, shared)
        self._shared = shared
        self._commands_of = commands_of
        self._by_id = {command.id: command for command in shared}
        self._by_id |= {f"{game.id} {command.id}": command for command in self.own}
        self._names: dict[str, list[DotName]] = {}
        for name in self.names:
            self._names.setdefault(name.head, []).append(name)
        self._elsewhere: dict[str, str] = {}
        """The first game that has each head which this one lacks."""
        declared = _declared_heads(self.all)
        for other in games.values():
            declared |= _declared_heads(commands_of(other))
            for name in dot_names(other.package, commands_of(other), ()):
                if name.head not in self._names:
                    self._elsewhere.setdefault(name.head, other.id)
        self._heads = {*self._names, *self._elsewhere}
        self._reserved = declared.difference(names_file(CORE).yielding)
        self._longest = max(map(len, self._heads))
        packages = [game.package, CORE, *(other.package for other in games.values())]
        taken = {f"{name.head} {name.verb}" for name in self.names}
        taken |= {f"set {game_id}" for game_id in games}
        self.peers = Peers(packages, self.all, {*self._names, *taken}, self._elsewhere)

    @cached_property
    def of_other_games(self) -> list["CommandSet[GameT]"]:
        """The commands that the table would have if it played each of the other games."""
        others = (game for game in self.games.values() if game.id != self.game.id)
        return [CommandSet(game, self._shared, self.games, self._commands_of) for game in others]

    def by_id(self, slash: str) -> Command:
        """The command with this slash name. Refuses one that the table's game does not have."""
        if slash not in self._by_id:
            raise self._other_game(slash.split()[0])
        return self._by_id[slash]

    def named(self, head: str) -> list[Command]:
        """The commands that share a dot name, such as all those of `.st`."""
        commands = {name.command for name in self._names.get(head, ())}
        return [command for command in self.all if command in commands]

    def find(self, ctx: AnyContext, text: str) -> Call | None:
        """The call that the text after the prefix makes, aliases included, or None."""
        text = text.lstrip()
        for alias in sorted(ctx.table.aliases, key=len, reverse=True):
            if fold(text[: len(alias)]) == alias and not self._outruns(alias, text):
                rest = text[len(alias) :]
                separator = " " if rest[:1].isalnum() else ""
                return self.built_in(ctx, ctx.table.aliases[alias] + separator + rest)
        return self.built_in(ctx, text)

    def built_in(self, ctx: AnyContext, text: str) -> Call | None:
        """Like `find`, without the table's aliases. Refuses another game's or bot's command."""
        self.peers.check(text)
        calls = (self._call(ctx, head, text[len(head) :]) for head in self._heads_of(text))
        call = next(filter(None, calls), None)
        return call and ctx.game.redirect(ctx, call)

    def reserves(self, ctx: AnyContext, name: str) -> bool:
        """Whether no alias may have this name. Chinese names and shorthands give way to one."""
        heads = (head for head in self._heads_of(name) if head in self._reserved)
        return any(self._call(ctx, head, name[len(head) :]) for head in heads)

    def _outruns(self, alias: str, text: str) -> bool:
        """Whether the alias only starts a longer word: a Latin one, or a command's Chinese name."""
        if is_latin(alias[-1]):
            return is_latin(fold(text[len(alias) : len(alias) + 1]))
        longer = (head for head in self._heads_of(text) if len(head) > len(alias))
        return any(not head.isascii() and stands_apart(text[len(head) :]) for head in longer)

    def _heads_of(self, text: str) -> list[str]:
        """The heads that the text starts with, in the order in which to try them.

        The longest is first. One that gives way is last if it splits a word or a number, so
        `.rxp+2` adds to `xp` and `.cc15` is no `.cc1`.
        """
        folded = fold(text[: self._longest + 1])
        starts = (folded[:length] for length in range(min(len(folded), self._longest), 0, -1))
        heads = [head for head in starts if head in self._heads]
        return sorted(heads, key=lambda head: head not in self._reserved and _splits(folded, head))

    def _call(self, ctx: AnyContext, head: str, rest: str) -> Call | None:
        line = Line(ctx, rest)
        for name in self._names.get(head, ()):
            given = _after_name(line, name)
            if given is None:
                continue
            if self._asks_help(given) and not arguments.opens(ctx, name.command, given):
                return self._help(f"{head} {name.verb}")
            apart = stands_apart(rest) or stands_apart(given)
            if not head.isascii() and is_chatter(ctx, name.command, given, apart=apart):
                return None
            given = f" {name.arguments} {given}" if name.arguments else given
            return self._hidden_if_asked(ctx, Call(name.command, given, name.hidden), given)
        return None if _is_talk(head, rest) else self._unmatched(head, rest)

    def _hidden_if_asked(self, ctx: AnyContext, call: Call, given: str) -> Call:
        """`.ra 心理学 暗骰` is `.rah 心理学`."""
        rest = without_secrecy(ctx, given) if call.command.hidden_names else given
        return call if rest == given else Call(call.command, rest, hidden=True)

    def _unmatched(self, head: str, rest: str) -> Call:
        """Help on a head that needs a verb. Refuses a wrong verb, and another game's head."""
        if head in self._elsewhere:
            if head in self.game.lexicon.ids("absent"):
                raise Refusal(f"absent.{head}")
            raise self._other_game(self._elsewhere[head])
        if rest.strip() and not self._asks_help(rest):
            raise Refusal("args.verb", text=rest.split()[0], command=head)
        return self._help(head)

    def _asks_help(self, rest: str) -> bool:
        return bool(self.game.lexicon.words("verb", "help").get(rest[:20]))

    def _help(self, name: str) -> Call:
        return Call(self._by_id["help"], f".{name}")

    def _other_game(self, other: str) -> Refusal:
        return Refusal("set.other_game", game=Text(f"game.{self.game.id}"), other=other)


def _may_roll(command: Command) -> bool:
    slots = (field.slot for field in command.fields)
    return bool(command.plan) or any(
        isinstance(slot, FormulaSlot | NotationSlot) or type(slot) is ReasonSlot for slot in slots
    )


def _declared_heads(commands: Sequence[Command]) -> set[str]:
    names = (name for command in commands for name in command.names + command.hidden_names)
    return {name.removesuffix("$").split()[0] for name in names}


def _splits(folded: str, head: str) -> bool:
    """Whether the head ends inside a Latin word or a number of the text."""
    seam = folded[len(head) - 1 : len(head) + 1]
    return len(seam) == 2 and (seam.isdecimal() or all(map(is_latin, seam)))


def _is_talk(head: str, rest: str) -> bool:
    """Whether a head that no command takes with this text only starts a word or a sentence."""
    if head.isascii():
        return is_latin(fold(rest[:1]))
    return not stands_apart(rest) or ends_like_speech(rest)


def _after_name(line: Line, name: DotName) -> str | None:
    """The arguments, if the line that follows the head fits this name. Else None."""
    line.at = 0
    if name.verb:
        fits = _take_verb(line, name.verb)
    else:
        runs_on = name.head.isascii() and is_latin(line.folded[:1])
        fits = not runs_on or arguments.opens(line.ctx, name.command, line.text)
    return line.rest if fits and (not name.bare or line.done or _only_mentions(line)) else None


def _take_verb(line: Line, verb: str) -> bool:
    if verb == "-":
        return bool(line.take("-"))
    found = line.word(line.ctx.game.lexicon.words("verb", verb))
    return bool(found) and (line.done or not _is_name(line))


def _only_mentions(line: Line) -> bool:
    anyone = WhoSlot(own=False, anyone=True)
    return bool(line.peek("@")) and not anyone.split(line.ctx, line.rest)[0].strip()


def _is_name(line: Line) -> bool:
    """Whether what looked like a verb only starts a name, as in `.st 列表5` or `.npc 删除者`."""
    return line.folded[line.at] in "=:" or (
        not is_latin(line.folded[line.at - 1]) and line.folded[line.at].isdecimal()
    )


def require_call(ctx: AnyContext, text: str) -> Call:
    """The call that the text makes, with or without its prefix. Refuses if it is no command."""
    call = ctx.commands.find(ctx, without_prefix(ctx, text))
    if not call:
        raise Mistyped("args.no_command", text=text)
    return call


def without_prefix(ctx: AnyContext, text: str) -> str:
    """The text, stripped, without a leading `.` or the table's own prefix."""
    text = text.strip()
    for prefix in (ctx.table.prefix, "."):
        if fold(text[: len(prefix)]) == prefix:
            return text[len(prefix) :]
    return text


def run_quietly(ctx: AnyContext, text: str) -> None:
    """Runs a command, and discards its reply."""
    quiet = replace(ctx, reply=Reply())
    call = require_call(quiet, text)
    call.command.run(quiet, call.read(quiet))
