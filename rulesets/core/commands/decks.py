"""`.draw` and `.deck`."""

import re
from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import PurePath
from typing import Annotated

from grammar.folding import fold
from rulesets.core.content.deck_files import MAX_DECK_MEBIBYTES, read_deck_file
from rulesets.core.content.decks import Drawing, read_deck, roll_on
from rulesets.core.content.library import lists_holding, near_lists, open_shelf
from rulesets.core.content.seeds import in_language, seeds_here
from rulesets.core.context import AnyContext, Upload
from rulesets.core.language.lexicon import did_you_mean, name_key
from rulesets.core.model.cards import has_script
from rulesets.core.model.sheet import find_name
from rulesets.core.model.shelf import Deck
from rulesets.core.model.state import MAX_NAME
from rulesets.core.replies.text import Join, Part, Refusal, Text, dot_command, listed, spaced
from rulesets.core.syntax.command import Access, Args, command
from rulesets.core.syntax.shapes import SHAPES
from rulesets.core.syntax.slots import FileSlot, Repeat, Suggestion
from rulesets.core.syntax.text_slots import Rest, TextSlot

_MAX_NAMED = 10
_MOST_WORDS = 8
_MAX_LISTED = 2_000
_MAX_SUGGESTED = 100


def _suggest_lists(ctx: AnyContext, typed: str) -> Iterable[Suggestion]:
    """The uploaded lists that can be drawn, and the game's tables."""
    for name in islice(lists_holding(ctx.shelf(), typed), _MAX_SUGGESTED):
        yield name, name
    for table in sorted(ctx.game.lexicon.words("table").search(typed)):
        yield Text(f"table.{table}"), table


class DrawArgs(Args, kw_only=True):
    count: Repeat = 1
    name: Annotated[str, TextSlot(_suggest_lists)]


class ListArgs(Args):
    name: Rest = ""


class AddArgs(Args):
    file: Annotated[Upload, FileSlot(MAX_DECK_MEBIBYTES)]
    name: Rest = ""


class DeleteArgs(Args):
    name: Rest


def _split_reason(text: str, is_a_list: Callable[[str], object]) -> tuple[str, str]:
    """The longest name of a list that the text starts with, and the rest, unless it is a count."""
    gaps = list(islice(re.finditer(r"\s+", text), _MOST_WORDS))
    for gap in () if is_a_list(text) else reversed(gaps):
        name, rest = text[: gap.start()], text[gap.end() :]
        if is_a_list(name) and not SHAPES.count_of_cards.search(fold(rest)):
            return name, rest
    return text, ""


def _asks_for_secrecy(ctx: AnyContext, reason: str) -> bool:
    """True for `私下` and `偷偷抽`. A Latin word counts only as the whole reason."""
    secret = ctx.game.lexicon.words("secret_draw")
    words = SHAPES.name.findall(SHAPES.quoted.sub(" ", fold(reason)))
    return any(
        secret.get(SHAPES.after_a_secret_draw.sub("", word))
        for word in words
        if len(words) == 1 or not word.isascii()
    )


@command("draw", "draw", hidden=("drawh",))
def draw(ctx: AnyContext, args: DrawArgs) -> None:
    open_shelf(ctx)
    drawing = Drawing(ctx)
    tables = ctx.game.lexicon.words("table")
    asked, reason = _split_reason(args.name, lambda name: tables.get(name) or drawing.has(name))
    table = tables.get(asked)
    if not table and not drawing.has(asked):
        hint = near_lists(args.name, [*ctx.shelf().drawable(), *tables.spellings()])
        first, _, count = args.name.rpartition(" ")
        if count.strip("#＃").isdecimal() and (tables.get(first) or drawing.has(first)):
            hint = Text("did_you_mean", names=dot_command(f"draw {count.strip('#＃')}#{first}"))
        raise Refusal("deck.unknown", name=args.name, hint=hint)
    if _asks_for_secrecy(ctx, reason):
        ctx.reply.hidden = True
    who = (ctx.state.sheet_of(ctx.caller.id) or ctx.caller).name
    for _ in range(args.count):
        _, card = roll_on(ctx, table) if table else drawing.draw(asked)
        lines = Join([*card.split("\n")], "line")
        name = Text(f"table.{table}") if table else asked
        ctx.say("deck.drawn", who=who, name=spaced(name, reason), card=lines)
    if drawing.was_cut:
        ctx.say("deck.cut")


@command("deck list", "deck list", "deck$", "draw$", "draw list", "draw keys")
def list_(ctx: AnyContext, args: ListArgs) -> None:
    open_shelf(ctx)
    if args.name:
        deck = ctx.shelf().decks[_title_of(ctx, args.name)]
        _say_lists(ctx, [*deck.shown()])
        return
    names: list[Part] = [Text(f"table.{table}") for table in ctx.game.lexicon.ids("table")]
    names += dict.fromkeys(ctx.shelf().drawable())
    _say_lists(ctx, names)
    if ctx.shelf().decks:
        ctx.say("deck.files", names=listed(ctx.shelf().decks))


def _say_lists(ctx: AnyContext, names: list[Part]) -> None:
    ctx.say("deck.lists", names=listed(names[:_MAX_LISTED] or [Text("none")]))
    if len(names) > _MAX_LISTED:
        ctx.say("limit.more_lists", n=len(names) - _MAX_LISTED)


@command("deck add", "deck add", "deck import", "deck", access=Access.HOST)
def add(ctx: AnyContext, args: AddArgs) -> None:
    deck = read_deck_file(args.file, ctx.budget)
    titles = [args.name, *deck.lists.get("_title", []), PurePath(args.file.name).stem]
    _shelve(ctx, next(filter(name_key, map(_typeable, titles)), "deck"), deck)


def _typeable(title: str) -> str:
    """The title as one short line without control characters, so that `.deck del` can name it."""
    words = re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", title).split()
    return " ".join(words)[:MAX_NAME].strip()


@command("deck load", "deck load", access=Access.HOST)
def load(ctx: AnyContext, args: Args) -> None:
    seeds = seeds_here(ctx, "deck")
    if not seeds:
        raise Refusal("pick.nothing")
    for seed in seeds:
        _shelve(ctx, seed.name(ctx), read_deck(in_language(ctx, seed.decks)))


def _shelve(ctx: AnyContext, title: str, deck: Deck) -> None:
    """Adds the deck in place of any of that title, and reports it. Refuses if the shelf is full."""
    shelf = open_shelf(ctx)
    shelf.decks = {
        old: each for old, each in shelf.decks.items() if name_key(old) != name_key(title)
    }
    shelf.decks[title] = deck
    shelf.check_room()
    deck.check()
    entries = deck.entries()
    filled = [name for name, meant in entries.items() if deck.lists[meant]]
    if not filled:
        raise Refusal("deck.empty", name=min(entries)) if entries else Refusal("deck.nothing")
    shown = deck.shown()
    ctx.say("deck.added", title=title, n=len(shown), names=listed(shown[:_MAX_NAMED]))
    if replaced := [name for name in filled if ctx.game.lexicon.words("table").get(name)]:
        ctx.say("deck.replaces", names=listed(replaced))
    if unknown := shelf.unknown_references(deck):
        ctx.say("deck.dangling", names=listed(unknown[:_MAX_NAMED]))
    if any(has_script(card) for cards in deck.lists.values() for card in cards if "[$" in card):
        ctx.say("deck.scripts")


@command("deck delete", "deck del", access=Access.HOST)
def delete(ctx: AnyContext, args: DeleteArgs) -> None:
    open_shelf(ctx)
    title = _title_of(ctx, args.name)
    del ctx.shelf().decks[title]
    ctx.say("pc.deleted", names=title)


def _title_of(ctx: AnyContext, typed: str) -> str:
    """The title of the uploaded deck that was meant. Refuses if there is none."""
    titles = ctx.shelf().decks
    title = find_name(titles, typed)
    if title is None:
        raise Refusal("deck.unknown", name=typed, hint=did_you_mean(typed, titles))
    return title
