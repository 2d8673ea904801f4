"""Refuses a reason that says the command is meant for other people: `.heal 1 给林晚包扎`."""

from collections.abc import Sequence
from operator import ne
from string import digits

from grammar.folding import fold
from rulesets.core.context import AnyContext
from rulesets.core.model.sheet import Sheet
from rulesets.core.replies.text import Refusal
from rulesets.core.syntax.bare_names import is_a_word_of_the_game, sheets_with_part
from rulesets.core.syntax.shapes import SHAPES

_LONGEST_REASON = 80


def refuse_another_recipient(
    ctx: AnyContext, reason: str, names: Sequence[str], subjects: Sequence[Sheet]
) -> None:
    """Refuses a verb of doing-to and then a name that is no subject's, outside quotes.

    It holds in the commands with these dot `names` that harm or heal. A passive ends the search.
    """
    lexicon = ctx.game.lexicon
    if not any(map(lexicon.words("doing_scope").get, names)):
        return
    folded = _outside_quotes(reason)
    _refuse_somebody_unnamed(ctx, folded, subjects)
    at = 0
    while at < len(folded):
        kind, at = next(iter(lexicon.words("doing").prefixes(folded, at)), ("", at + 1))
        if kind == "by_another":
            return
        sheets = _named_after(ctx, folded[at:]) if kind == "to_another" else []
        if sheets and {s.id for s in sheets}.isdisjoint(s.id for s in subjects):
            raise Refusal("args.for_another", text=reason, name=sheets[0].name)


def _named_after(ctx: AnyContext, rest: str) -> list[Sheet]:
    """The sheets whose name, or a part of it, opens what follows a verb."""
    endings = ctx.game.lexicon.words("verb_ending").prefixes(rest, 0)
    for start in (0, *(end for _, end in endings)):
        text = rest[start:].lstrip()
        latin = SHAPES.latin_name.match(text)
        part = latin[0] if latin else text[:2]
        if is_a_word_of_the_game(ctx, part):
            continue
        whole = [s for s in ctx.state.cast() if not latin and text.startswith(fold(s.name))]
        if sheets := whole or sheets_with_part(ctx, part):
            return sheets
    return []


def refuse_an_exclusion(ctx: AnyContext, reason: str) -> None:
    """Refuses `除了石须` and `林晚以外`: no command leaves somebody out."""
    excepting = ctx.game.lexicon.words("excepting")
    for word in SHAPES.piece.findall(_outside_quotes(reason)):
        cuts = range(len(word) + 1)
        rests = [word[at:] for at in cuts if at and excepting.get(word[:at])]
        rests += [word[:at] for at in cuts if word[at:] and excepting.get(word[at:])]
        if any(not rest or sheets_with_part(ctx, rest[:2]) for rest in rests):
            raise Refusal("args.exclusion", text=word)


def _refuse_somebody_unnamed(ctx: AnyContext, reason: str, subjects: Sequence[Sheet]) -> None:
    """Refuses `队友`, a slip in somebody else's name, and that name with what befalls them."""
    others = [sheet for sheet in ctx.state.cast() if all(sheet.id != s.id for s in subjects)]
    for word in SHAPES.piece.findall(reason):
        if ctx.game.lexicon.words("somebody").get(word):
            raise Refusal("args.somebody", text=word)
        for sheet in () if word.isascii() or is_a_word_of_the_game(ctx, word) else others:
            name = fold(sheet.name)
            if _is_a_slip_for(ctx, word, name) or _tells_what_befalls(ctx, word, name):
                raise Refusal("args.for_another", text=word, name=sheet.name)


def _tells_what_befalls(ctx: AnyContext, word: str, name: str) -> bool:
    """True for `老铁回血` and `哥布林伤害`."""
    stem = name.rstrip(digits)
    rest = word.removeprefix(stem).lstrip(digits)
    return word.startswith(stem) and bool(ctx.game.lexicon.words("befalling").get(rest))


def _is_a_slip_for(ctx: AnyContext, word: str, name: str) -> bool:
    word, name = word.rstrip(digits), name.rstrip(digits)
    if word[1:] == name:
        return bool(ctx.game.lexicon.words("name_start").get(word[0]))
    is_long = len(name) > 2 or ctx.game.lexicon.words("name_start").get(name[:1])
    is_alike = len(word) == len(name) and sum(map(ne, word, name)) == 1
    return bool(is_long and is_alike and (len(name) > 2 or word[0] == name[0]))


def _outside_quotes(reason: str) -> str:
    return SHAPES.quoted.sub(lambda found: "_" * len(found[0]), fold(reason))[:_LONGEST_REASON]
