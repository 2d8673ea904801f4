"""Refuses a reason that speaks of a rule which the command would not apply: `狂暴抗性`, `半身掩体`.

A game's `reading.toml` lists each rule under one id: in `stem` what a word may hold, in `lone_stem`
what must be a whole word, and in `stem_scope` the dot names of the commands that it bears on. The
catalogue's `stem_hint` says what to type.
"""

import re
from collections.abc import Sequence
from functools import cache

from grammar.folding import fold
from rulesets.core.context import AnyContext
from rulesets.core.language.lexicon import Lexicon
from rulesets.core.replies.text import Mistyped, Refusal, Text, dot_command
from rulesets.core.syntax.command import Command
from rulesets.core.syntax.shapes import SHAPES


def refuse_a_rule_stem(
    ctx: AnyContext, reason: str, names: Sequence[str], arguments: str = ""
) -> None:
    """Refuses a stem, outside quotes, of a rule that bears on the command with these dot names.

    A rule may be named once the folded `arguments` hold its `stem_settler`: `+1d4 祝福`.
    """
    lexicon = ctx.game.lexicon
    folded = _without_innocents(ctx, reason)
    for rule in lexicon.ids("stem_scope"):
        is_settled = any(
            fold(word) in arguments for word in lexicon.words("stem_settler", rule).spellings()
        )
        if is_settled or not any(map(lexicon.words("stem_scope", rule).get, names)):
            continue
        if found := _stems(lexicon, rule).search(folded):
            words = [each.span() for each in SHAPES.piece.finditer(folded)]
            start = max(start for start, _ in words if start <= found.start())
            end = min(end for _, end in words if end >= found.end())
            raise Mistyped("args.rule_stem", text=reason[start:end], hint=Text(f"stem_hint.{rule}"))


def names_a_guard(ctx: AnyContext, name: str) -> bool:
    """Whether a name on a sheet speaks of immunity, resistance or vulnerability."""
    return bool(_stems(ctx.game.lexicon, "of_guard").search(fold(name)))


def refuse_lone_secrecy(ctx: AnyContext, reason: str, command: Command) -> None:
    """Refuses, in private, an open roll with a word such as `暗` by itself in its reason.

    A Latin word counts only as the whole reason.
    """
    if ctx.reply.hidden or not (command.plan or command.hidden_names):
        return
    lone = ctx.game.lexicon.words("secrecy", "alone")
    words = list(SHAPES.piece.finditer(fold(reason)))
    for word in words:
        if word[0] != "alone" and lone.get(word[0]) and (len(words) == 1 or not word[0].isascii()):
            ctx.reply.go_backstage()
            text = reason[word.start() : word.end()]
            if not command.hidden_names:
                raise Refusal("args.not_hidden", text=text)
            raise Refusal("args.may_hide", text=text, command=dot_command(command.hidden_names[0]))


def _without_innocents(ctx: AnyContext, reason: str) -> str:
    """The reason folded, with spaces for quotations, names and words that only seem to be rules."""
    folded = SHAPES.quoted.sub(lambda found: " " * len(found[0]), fold(reason))
    innocents = ctx.game.lexicon.words("no_stem").spellings()
    for word in map(fold, [*innocents, *(sheet.name for sheet in ctx.state.sheets)]):
        if len(word) > 1 and not word.isascii():
            folded = folded.replace(word, " " * len(word))
    return folded


@cache
def _stems(lexicon: Lexicon, rule: str) -> re.Pattern[str]:
    """A Latin stem is never part of a longer Latin word."""

    def spellings(section: str) -> list[str]:
        return [fold(word) for word in lexicon.words(section, rule).spellings()]

    within = [
        rf"(?<![a-z]){re.escape(word)}(?![a-z])" if word.isascii() else re.escape(word)
        for word in spellings("stem")
    ]
    alone = [rf"(?<!\w){re.escape(word)}(?!\w)" for word in spellings("lone_stem")]
    return re.compile("|".join(within + alone))
