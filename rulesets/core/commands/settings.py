"""`.set`, `.gm`, `.bot`, `.rule` and `.alias`."""

from collections.abc import Iterable
from typing import Annotated, cast

from grammar.errors import MAX_SIDES
from grammar.folding import fold
from rulesets.core.context import AnyContext
from rulesets.core.language.catalogues import LANGUAGES, Language
from rulesets.core.language.lexicon import Vocabulary, name_key
from rulesets.core.model.limits import MAX_ALIAS_COMMAND, MAX_GMS
from rulesets.core.model.table import MAX_ALIAS_NAME, MAX_ALIASES, is_prefix
from rulesets.core.replies.text import Mistyped, Refusal, Text, dot_command, listed
from rulesets.core.syntax.command import Access, Args, command
from rulesets.core.syntax.dispatch import without_prefix
from rulesets.core.syntax.line import Line
from rulesets.core.syntax.slots import Choice, DieSlot, Search, Slot, Suggestion
from rulesets.core.syntax.text_slots import Rest, Word
from rulesets.core.syntax.who import PersonSlot

Switch = Annotated[str, Choice("switch")]


class GameSlot(Slot):
    """The id of an installed game, from any of its names."""

    completes = True

    def read(self, line: Line, field: str) -> str | None:
        games = line.ctx.commands.games.values()
        names = ((name, g.id) for g in games for name in g.lexicon.words("game", g.id).spellings())
        start = line.at
        line.word(line.ctx.game.lexicon.words("game_label"))
        game = line.word(Vocabulary(names))
        if not game:
            line.at = start
        return game

    def suggest(self, ctx: AnyContext, typed: str) -> Iterable[Suggestion]:
        return [(game, game) for game in ctx.commands.games if name_key(typed) in game]


class SetArgs(Args):
    game: Annotated[str, GameSlot()] = ""
    die: Annotated[int, DieSlot(2, MAX_SIDES)] = 0


class LanguageArgs(Args):
    language: Annotated[str, Choice("language", *LANGUAGES)]


class PrefixArgs(Args):
    prefix: Rest


class PersonArgs(Args):
    person: Annotated[str, PersonSlot()]


class MaybePersonArgs(Args):
    person: Annotated[str, PersonSlot()] = ""


class BotArgs(Args):
    switch: Switch = ""


class RuleArgs(Args):
    rule: Annotated[str, Search("rule")]
    switch: Switch


class AliasArgs(Args):
    name: Word
    command: Rest


class NameArgs(Args):
    name: Rest


@command("table show", "set$")
def show(ctx: AnyContext, args: Args) -> None:
    table = ctx.table
    ctx.say(
        "set.shown",
        game=Text(f"game.{table.game}"),
        die=ctx.dialect.sides,
        prefix=table.prefix,
        gms=listed([ctx.people.name_of(gm) for gm in table.gms] or [Text("none")]),
        games=" ".join(ctx.commands.games),
    )


@command("table set", "set", access=Access.HOST)
def set_(ctx: AnyContext, args: SetArgs) -> None:
    if not args.game and not args.die:
        raise Mistyped("args.missing", what=Text("option.game"))
    ctx.table.game = args.game or ctx.table.game
    if ctx.game.lexicon.words("rule").get(str(args.die)):
        raise Refusal("set.is_a_rule", name=args.die)
    ctx.table.sides = args.die or None
    die = args.die or ctx.commands.games[ctx.table.game].die
    ctx.say("set.game", game=Text(f"game.{ctx.table.game}"), die=die)


@command("table language", "set lang", access=Access.HOST)
def language(ctx: AnyContext, args: LanguageArgs) -> None:
    ctx.table.language = cast("Language", args.language)
    ctx.say("set.language")


@command("table prefix", "set prefix", access=Access.HOST)
def prefix(ctx: AnyContext, args: PrefixArgs) -> None:
    mark = fold(args.prefix)
    if not is_prefix(mark):
        raise Mistyped("set.bad_prefix")
    ctx.table.prefix = mark
    ctx.say("set.prefix")


@command("gm take", "gm")
def take_seat(ctx: AnyContext, args: Args) -> None:
    if not ctx.rights.is_host and not ctx.caller.manager:
        raise Refusal("gm.taken", names=listed(map(ctx.people.name_of, ctx.table.gms)))
    _set_gms(ctx, [*ctx.table.gms, ctx.caller.id])


@command("gm add", "gm add", access=Access.GM)
def share_seat(ctx: AnyContext, args: PersonArgs) -> None:
    _set_gms(ctx, [*ctx.table.gms, args.person])


@command("gm remove", "gm del", access=Access.GM)
def leave_seat(ctx: AnyContext, args: MaybePersonArgs) -> None:
    leaving = args.person or ctx.caller.id
    if leaving not in ctx.table.gms:
        raise Refusal("gm.not_one", name=ctx.people.name_of(leaving))
    _set_gms(ctx, [gm for gm in ctx.table.gms if gm != leaving])


def _set_gms(ctx: AnyContext, gms: list[str]) -> None:
    if len(set(gms)) > max(MAX_GMS, len(ctx.table.gms)):
        raise Refusal("limit.gms", limit=MAX_GMS)
    ctx.table.gms = list(dict.fromkeys(gms))
    ctx.say(
        "gm.seated" if gms else "gm.empty", names=listed(map(ctx.people.name_of, ctx.table.gms))
    )


@command("bot", "bot")
def bot(ctx: AnyContext, args: BotArgs) -> None:
    if args.switch:
        if not ctx.rights.is_host and not ctx.caller.manager:
            ctx.rights.require_gm()
        ctx.table.silent = args.switch == "off"
    ctx.say("bot.off" if ctx.table.silent else "bot.on")


@command("rule list", "rule$", "rule list")
def list_rules(ctx: AnyContext, args: Args) -> None:
    for rule in ctx.game.lexicon.ids("rule"):
        _say_rule(ctx, rule)
    if not ctx.reply.page.lines:
        ctx.say("switches.none")


@command("rule set", "rule", access=Access.HOST)
def set_rule(ctx: AnyContext, args: RuleArgs) -> None:
    others = set(ctx.state.rules) - {args.rule}
    ctx.state.rules = sorted(others | {args.rule} if args.switch == "on" else others)
    _say_rule(ctx, args.rule)


def _say_rule(ctx: AnyContext, rule: str) -> None:
    switch = Text("switch.on" if rule in ctx.state.rules else "switch.off")
    ctx.say(
        "switches.line", rule=rule.replace("_", "-"), switch=switch, about=Text(f"about.{rule}")
    )


@command("alias list", "alias$", "alias list")
def list_aliases(ctx: AnyContext, args: Args) -> None:
    for name, text in ctx.table.aliases.items():
        ctx.say("alias.line", name=dot_command(name), command=dot_command(text))
    if not ctx.table.aliases:
        ctx.say("alias.none")


@command("alias add", "alias", "alias add", access=Access.HOST)
def add_alias(ctx: AnyContext, args: AliasArgs) -> None:
    name = fold(without_prefix(ctx, args.name)).rstrip("=")
    text = without_prefix(ctx, args.command.lstrip("=＝"))
    if not name[:1].isalpha() or len(name) > MAX_ALIAS_NAME or ctx.commands.reserves(ctx, name):
        raise Refusal("alias.taken", name=args.name)
    if not ctx.commands.built_in(ctx, text):
        raise Mistyped("args.no_command", text=text)
    if len(text) > MAX_ALIAS_COMMAND:
        raise Refusal("limit.alias", limit=MAX_ALIAS_COMMAND)
    ctx.table.aliases[name] = text
    if len(ctx.table.aliases) > MAX_ALIASES:
        raise Refusal("alias.full", limit=MAX_ALIASES)
    ctx.say("alias.line", name=dot_command(name), command=dot_command(text))


@command("alias delete", "alias del", access=Access.HOST)
def delete_alias(ctx: AnyContext, args: NameArgs) -> None:
    if not ctx.table.aliases.pop(fold(without_prefix(ctx, args.name)), None):
        raise Refusal("alias.unknown", name=args.name)
    ctx.say("pc.deleted", names=args.name)
