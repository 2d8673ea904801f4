"""Rolling up ability scores, and the nickname."""

from typing import Annotated

from rulesets.api import (
    Args,
    NicknameArgs,
    Text,
    Whole,
    command,
    name_with_figures,
    spaced,
    tell_nickname,
)
from rulesets.dnd5e.creature import ABILITIES, Creature, Ctx

_MOST_SETS = 10


class SetsArgs(Args):
    count: Annotated[int, Whole(1, _MOST_SETS)] = 1


def _scores(ctx: Ctx) -> list[int]:
    return [ctx.roll("4d6k3").total for _ in ABILITIES]


@command("scores free", "dnd", "dnd5e")
def free_scores(ctx: Ctx, args: SetsArgs) -> None:
    for _ in range(args.count):
        scores = sorted(_scores(ctx), reverse=True)
        ctx.say("scores.line", scores=", ".join(map(str, scores)), total=sum(scores))


@command("scores assigned", "dndx", "dnd5ex")
def assigned_scores(ctx: Ctx, args: SetsArgs) -> None:
    for _ in range(args.count):
        scores = _scores(ctx)
        entries = (
            Text("sheet.entry", name=Text(f"value.{ability}"), figures=f":{score}")
            for ability, score in zip(ABILITIES, scores, strict=True)
        )
        ctx.say("scores.line", scores=spaced(*entries), total=sum(scores))


def nickname(sheet: Creature) -> str:
    """The name followed by HP, AC and passive Perception, as far as the sheet has them."""
    return name_with_figures(sheet, {"HP": "hp", "AC": "ac", "PP": "passive_perception"})


@command("nickname", "sn", "sn dnd")
def set_nickname(ctx: Ctx, args: NicknameArgs) -> None:
    sheet = ctx.seats.sheet_or_lend(ctx.caller.id)
    sheet.shows_in_name = args.switch == "on"
    tell_nickname(ctx, sheet, on="nickname.on", off="nickname.off")
