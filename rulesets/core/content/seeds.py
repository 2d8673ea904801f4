"""Ready-made content: a TOML file for each game, in which each entry is a few commands to run."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Annotated, Any, TypeAlias, TypeVar

from msgspec import Meta, Struct, convert
from msgspec.structs import replace

from grammar.folding import fold
from rulesets.core.context import AnyContext
from rulesets.core.language.catalogues import LANGUAGES, read_toml
from rulesets.core.language.lexicon import did_you_mean, name_key
from rulesets.core.model.belongings import Keepsake
from rulesets.core.replies.reply import Offer
from rulesets.core.replies.text import Refusal, Text, listed
from rulesets.core.syntax.dispatch import run_quietly
from rulesets.core.syntax.shapes import SHAPES
from rulesets.core.syntax.slots import Suggestion
from rulesets.core.syntax.who import suggest_names

_MOST_OFFERED = 25

Form = TypeVar("Form")
Forms: TypeAlias = Annotated[tuple[str, ...], Meta(min_length=1)]
"""A name or a word in the order of LANGUAGES. The last stands for any that are left out."""


class Seed(Struct):
    """A ready-made character, NPC or deck."""

    names: Forms
    commands: list[str] = []
    words: dict[str, Forms] = {}
    decks: list[dict[str, Any]] = []

    def name(self, ctx: AnyContext) -> str:
        return in_language(ctx, self.names)

    def name_as_asked(self, ctx: AnyContext, typed: str) -> str:
        """Its name here, unless another Chinese one was typed: the table will go on using that."""
        own = self.name(ctx)
        is_another = not own.isascii() and not typed.isascii() and name_key(typed) != name_key(own)
        return typed.strip() if is_another else own

    def run(self, ctx: AnyContext, who: str = "") -> None:
        """Runs its commands, each with `who` after it, and discards their replies."""
        words = {key: in_language(ctx, forms) for key, forms in self.words.items()}
        for line in self.commands:
            run_quietly(ctx, f"{line.format_map(words)} {who}")


def in_language(ctx: AnyContext, forms: Sequence[Form]) -> Form:
    """The form for the table's language, or the last form if there is none for it."""
    return forms[min(LANGUAGES.index(ctx.table.language), len(forms) - 1)]


@cache
def seeds_of(game: str, kind: str, package: str = "seeds") -> list[Seed]:
    """The seeds of one kind, from the game's package or else from `seeds/`."""
    file = read_toml(package, "seeds.toml") or read_toml("seeds", f"{game}.toml")
    seeds = convert(file.get(kind, []), list[Seed])
    shared = convert(file.get("words", {}), dict[str, Forms])
    return [replace(seed, words=shared | seed.words) for seed in seeds]


def seeds_here(ctx: AnyContext, kind: str) -> list[Seed]:
    """The seeds of one kind for the table's game."""
    return seeds_of(ctx.game.id, kind, ctx.game.package)


def find_seed(ctx: AnyContext, kind: str, name: str) -> Seed:
    """The seed with this name in any language. Refuses, with a hint, if there is none."""
    seeds = seeds_here(ctx, kind)
    for seed in seeds:
        if name_key(name) in map(name_key, seed.names):
            return seed
    first = SHAPES.prose_word.match(fold(name))
    known = {name_key(each) for seed in seeds for each in seed.names}
    if first and name_key(first[0]) in known:
        raise Refusal("seed.one_at_a_time", name=name[: first.end()])
    hint = did_you_mean(name, [seed.name(ctx) for seed in seeds])
    raise Refusal("seed.unknown", name=name, hint=hint)


def offer_seeds(ctx: AnyContext, kind: str, kept: Keepsake) -> None:
    """Lists, each with a button, the seeds for all and the caller's kept sheets in private."""
    seeds = [seed.name(ctx) for seed in seeds_here(ctx, kind)]
    own = ctx.belongings.names.get(kept, [])
    ctx.say("seed.list", names=listed(seeds))
    ctx.reply.page.offers += [Offer(name, f"{kind} load {name}", each=True) for name in seeds]
    if own:
        ctx.reply.private.lines.append(Text(f"kept.{kept}", names=listed(own)))
        ctx.reply.private.offers += [
            Offer(name, f"{kind} load {name}", reusable=True) for name in own[:_MOST_OFFERED]
        ]


def suggest_seeds(kind: str, kept: Keepsake, ctx: AnyContext, typed: str) -> Iterable[Suggestion]:
    """The caller's kept sheets, then the ready-made ones of a kind."""
    yield from suggest_names(ctx.belongings.names.get(kept, []), typed)
    for seed in seeds_here(ctx, kind):
        if any(name_key(typed) in name_key(name) for name in seed.names):
            yield seed.name(ctx), seed.name(ctx)
