"""`.name` and `.who`: a name or an order, when the table needs one quickly."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Annotated

import msgspec

from rulesets.core.context import AnyContext
from rulesets.core.language.catalogues import Language, read_toml
from rulesets.core.language.command_words import CORE
from rulesets.core.replies.text import Mistyped, listed
from rulesets.core.syntax.command import Args, command
from rulesets.core.syntax.slots import Choice, Whole
from rulesets.core.syntax.text_slots import Rest

_MOST_SHUFFLED = 100


class NameLists(msgspec.Struct):
    """One origin's names, as the tables of some languages write them. Spaces part the names."""

    origin: str
    languages: list[Language]
    pattern: str
    family: str
    male: str
    female: str


class NameArgs(Args):
    origin: Annotated[str, Choice("origin")] = ""
    count: Annotated[int, Whole(1, 20)] = 5
    gender: Annotated[str, Choice("gender")] = ""


class ShuffleArgs(Args):
    choices: Rest


@cache
def _name_lists() -> list[NameLists]:
    return msgspec.convert(read_toml(CORE, "data/people.toml")["lists"], list[NameLists])


def _sample(ctx: AnyContext, choices: Sequence[str], count: int) -> list[str]:
    """So many of the choices in a random order, none of them twice."""
    left = list(choices)
    return [left.pop(ctx.cup.die(len(left)) - 1 if len(left) > 1 else 0) for _ in range(count)]


@command("name", "name")
def random_names(ctx: AnyContext, args: NameArgs) -> None:
    language = ctx.table.language
    origin = args.origin or ("en" if language == "en" else "cn")
    [lists] = [
        each for each in _name_lists() if each.origin == origin and language in each.languages
    ]
    by_gender = {"male": lists.male, "female": lists.female, "": f"{lists.male} {lists.female}"}
    families = _sample(ctx, lists.family.split(), args.count)
    givens = _sample(ctx, by_gender[args.gender].split(), args.count)
    pairs = zip(families, givens, strict=True)
    names = [lists.pattern.format(family=family, given=given) for family, given in pairs]
    ctx.say("prompt.names", names=listed(names))


@command("shuffle", "who")
def shuffle(ctx: AnyContext, args: ShuffleArgs) -> None:
    """Commas part the choices if there are any, so that a choice may hold spaces."""
    parts = re.split("[,，、;；\n]", args.choices)
    choices = [part.strip() for part in parts if part.strip()]
    if len(choices) == 1:
        choices = choices[0].split()
    if not 2 <= len(choices) <= _MOST_SHUFFLED:
        raise Mistyped("prompt.how_many", limit=_MOST_SHUFFLED)
    ctx.say("prompt.order", choices=listed(_sample(ctx, choices, len(choices))))
