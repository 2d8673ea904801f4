"""`.help` and `.find`: the table's commands, conditions and rules of thumb."""

from collections.abc import Iterable
from typing import Annotated

from grammar.folding import fold
from rulesets.core.actions.spelling import definitions_of, spell_trait
from rulesets.core.content.help_pages import show_entries, show_matches, show_overview
from rulesets.core.content.library import lists_holding, open_shelf
from rulesets.core.content.manual import Entry, manual_of
from rulesets.core.context import AnyContext
from rulesets.core.language.catalogues import texts
from rulesets.core.language.command_words import CORE
from rulesets.core.language.lexicon import did_you_mean, name_key
from rulesets.core.model.sheet import find_name
from rulesets.core.replies.text import Part, Refusal, Text, dot_command, listed, spaced
from rulesets.core.syntax.command import Args, command, dot_name
from rulesets.core.syntax.dispatch import without_prefix
from rulesets.core.syntax.line import Line
from rulesets.core.syntax.slots import Suggestion
from rulesets.core.syntax.text_slots import TextSlot

_LONGEST_QUESTION = 100
_MOST_DECKS = 10


def _is_a_question(line: Line) -> bool:
    """Only Chinese runs on from the name, as in `.帮助理智`: `.helpme` is a word."""
    question = line.rest[:_LONGEST_QUESTION]
    return not question.isascii() and bool(manual_of(line.ctx.commands).named(question))


def _suggest_topics(ctx: AnyContext, typed: str) -> Iterable[Suggestion]:
    """Themes, topics and commands."""
    lexicon = ctx.game.lexicon
    themes = lexicon.words("theme").search(typed)
    keys = [f"theme.{theme}" for theme in manual_of(ctx.commands).themes if theme in themes]
    keys += [f"topic.{topic}" for topic in sorted(lexicon.words("topic").search(typed))]
    wording = texts(CORE, ctx.table.language) | texts(ctx.game.package, ctx.table.language)
    yield from ((wording[key], wording[key]) for key in keys if key in wording)
    found = (name.command for name in ctx.commands.names if fold(typed) in name.head)
    heads = dict.fromkeys(dot_name(each).split()[0] for each in found)
    yield from ((f".{head}", f".{head}") for head in heads)


class HelpArgs(Args):
    topic: Annotated[str, TextSlot(_suggest_topics, opens=_is_a_question)] = ""


class FindArgs(Args):
    query: Annotated[str, TextSlot(opens=_is_a_question)]


def _question(ctx: AnyContext, typed: str) -> str:
    """What was typed, without a prefix, a slash, brackets, quotation marks or a closing mark."""
    return fold(without_prefix(ctx, typed[:_LONGEST_QUESTION])).strip(' /?!.[]【】「」“”"\n')


def _named(ctx: AnyContext, typed: str) -> list[Entry]:
    """The entries of that name. After a prefix or a slash, it means a command if it can."""
    manual = manual_of(ctx.commands)
    question = _question(ctx, typed)
    if typed.startswith("/") and (found := manual.with_id(question)):
        return found
    found = manual.named(question)
    if without_prefix(ctx, typed) != typed.strip():
        return [entry for entry in found if entry.command] or found
    return found


@command("help", "help")
def help_(ctx: AnyContext, args: HelpArgs) -> None:
    manual = manual_of(ctx.commands)
    question = _question(ctx, args.topic)
    if not question:
        show_overview(ctx)
        return
    if found := _named(ctx, args.topic):
        show_entries(ctx, found)
    if _show_own_condition(ctx, question, exactly=bool(found)) or found:
        return
    _check_elsewhere(ctx, question)
    head = question.split()[0]
    if ctx.commands.named(head):
        show_entries(ctx, _named(ctx, f".{head}"))
    elif found := manual.mentioning(question):
        show_matches(ctx, found)
    elif found := manual.named_within(question):
        show_entries(ctx, found)
    else:
        hint = did_you_mean(question, manual.spellings())
        raise Refusal("help.unknown", topic=args.topic[:_LONGEST_QUESTION], hint=hint)


def _show_own_condition(ctx: AnyContext, question: str, *, exactly: bool) -> bool:
    """Shows the table's own condition that is asked about, and says whether it did.

    One that nobody on stage bears openly is told only to a GM, in private.
    """
    defined = ctx.state.own_conditions
    held = (
        []
        if exactly
        else [n for n in defined if len(n) > 1 and not n.isascii() and fold(n) in question]
    )
    name = find_name(defined, question) or max(held, key=len, default=None)
    if not name:
        return False
    borne = (c.id for sheet in ctx.state.sheets for c in sheet.conditions if c.private is not True)
    is_open = bool(find_name(borne, name))
    if is_open or ctx.rights.is_gm:
        page = ctx.reply.page if is_open else ctx.reply.private
        page.lines.append(spell_trait(ctx, name, defined[name]))
    return is_open or ctx.rights.is_gm


def _check_elsewhere(ctx: AnyContext, question: str) -> None:
    """Refuses a question about what only another game or another bot has, and says which."""
    for commands in ctx.commands.of_other_games:
        if manual_of(commands).named(question):
            other = commands.game.id
            raise Refusal("help.other_game", topic=question, game=Text(f"game.{other}"), id=other)
    if " " not in question:
        ctx.commands.peers.check(question)


@command("find", "find")
def find(ctx: AnyContext, args: FindArgs) -> None:
    manual = manual_of(ctx.commands)
    question = _question(ctx, args.query)
    entries = list(dict.fromkeys([*manual.named(question), *manual.mentioning(question)]))
    decks = _decks_called(ctx, question) if question else []
    actions = _actions_called(ctx, question) if question else []
    ctx.reply.page.lines += actions
    if actions and not entries and not decks:
        return
    if not entries and not decks:
        _check_elsewhere(ctx, question)
        entries = manual.named_within(question)
    if not entries and not decks:
        raise Refusal("find.nothing", query=args.query[:_LONGEST_QUESTION])
    show_matches(ctx, entries)
    if decks:
        draws = [dot_command(spaced("draw", name)) for name in decks[:_MOST_DECKS]]
        ctx.say("find.decks", commands=listed(draws))
    if len(decks) > _MOST_DECKS:
        ctx.say("help.more", n=len(decks) - _MOST_DECKS)


def _actions_called(ctx: AnyContext, question: str) -> list[Part]:
    """The caller's own actions and traits whose names hold the question."""
    sheet = ctx.state.sheet_of(ctx.caller.id)
    if not sheet:
        return []
    names = [*sheet.actions, *sheet.own_traits]
    pairs = zip(names, definitions_of(ctx, sheet), strict=True)
    return [command for name, command in pairs if name_key(question) in name_key(name)]


def _decks_called(ctx: AnyContext, question: str) -> list[Part]:
    """The game's tables and the open lists whose names hold the question. No card is read."""
    tables = sorted(ctx.game.lexicon.words("table").search(question))
    found = lists_holding(open_shelf(ctx), question)
    return [*(Text(f"table.{table}") for table in tables), *found]
