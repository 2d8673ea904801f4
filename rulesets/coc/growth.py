"""Rolling up characteristics, improving skills, and the nickname.

Implements the characteristic rolls of investigator creation, and the development phase.
"""

from typing import Annotated

from grammar.folding import fold
from rulesets.api import (
    Amount,
    Args,
    Line,
    Mistyped,
    NicknameArgs,
    Offer,
    Refusal,
    Tally,
    Text,
    Who,
    Whole,
    command,
    name_with_figures,
    spaced,
    tell_nickname,
)
from rulesets.coc.draft import RolledSet, Roller
from rulesets.coc.investigator import CHARACTERISTICS, Ctx, Investigator
from rulesets.coc.sanity import EitherSlot, kept_apart
from rulesets.coc.skills import Asked, SkillSlot, resolve

_MASTERY = 90
"""A skill that reaches this earns 2d6 Sanity."""
_ALWAYS_IMPROVES_OVER = 95
_SETS_KEPT = 20
"""How many of a person's newest sets can still be taken."""


class SkillsSlot(SkillSlot):
    """Any number of skills, one after another."""

    repeats = True

    def _lists_values(self, adjustment: str) -> bool:
        """Here `+1/d6` is what a failure and a success add."""
        return "/d" not in fold(adjustment) and super()._lists_values(adjustment)


class RollUpArgs(Args):
    count: Annotated[int, Whole(1, 10)] = 1


class GrowArgs(Args, kw_only=True):
    skill: Annotated[list[Asked], SkillsSlot()] = []
    who: Who[Investigator]


@command("rollup", "coc", "coc7")
def roll_up(ctx: Ctx, args: RollUpArgs) -> None:
    """Rolls sets of characteristics, and keeps them for their roller to take.

    A person's first sets come with a button that rolls as many for whoever taps it.
    """
    roller = ctx.state.rollers.setdefault(ctx.caller.id, Roller())
    is_their_first = not roller.count
    for _ in range(args.count):
        roller.count += 1
        ctx.state.last_set += 1
        number = ctx.state.last_set
        scores = {key: roll_characteristic(ctx, key) for key in CHARACTERISTICS}
        roller.sets.append(RolledSet(number, scores))
        ctx.reply.page.lines.append(spaced(Text("make.number", n=number), _set_text(scores)))
        take = Offer(Text("make.take", n=number), f"make take {number}", reusable=True)
        ctx.reply.page.offers.append(take)
    del roller.sets[:-_SETS_KEPT]
    if is_their_first:
        ctx.reply.page.offers.append(Offer(Text("make.roll_too"), f"coc {args.count}", each=True))


def _set_text(scores: dict[str, int]) -> Text:
    values = spaced(
        *(Text("growth.score", name=Text(f"value.{k}"), n=n) for k, n in scores.items())
    )
    total = sum(scores.values())
    hp = (scores["con"] + scores["siz"]) // 10
    return Text(
        "growth.rolled", values=values, hp=hp, total=total - scores["luck"], with_luck=total
    )


def roll_characteristic(ctx: Ctx, key: str) -> int:
    if key in ("siz", "int", "edu"):
        return (ctx.cup.total(2, 6) + 6) * 5
    return ctx.cup.total(3, 6) * 5


@command("grow", "en")
def grow(ctx: Ctx, args: GrowArgs) -> None:
    """Makes an improvement roll for each skill named, or else for each that is ticked."""
    for sheet in args.who:
        if sheet.has("dead"):
            raise Refusal("wounds.dead", who=sheet.name)
    for sheet in args.who:
        skills = args.skill or [Asked(key) for key in sheet.ticks]
        if not skills and len(args.who) == 1:
            raise Refusal("growth.no_ticks", who=sheet.name)
        if not skills:
            ctx.say("growth.no_ticks", who=sheet.name)
        for asked in skills:
            _improve(ctx, sheet, asked)


def _improve(ctx: Ctx, sheet: Investigator, asked: Asked) -> None:
    """`.en 侦查 +1/1d6` says what a failure and a success add."""
    gains = ("0", "1d10")
    if asked.adjustment:
        typed = Line(ctx, asked.adjustment.strip().lstrip("+＋"))
        gains = EitherSlot().read(typed, "") or gains
    if not asked.name:
        raise Mistyped("args.missing", what=Text("option.skill"))
    key, before = resolve(ctx, sheet.plain(), Asked(asked.name, asked.value))
    lent = (sheet.get(key) or 0) - (sheet.plain().get(key) or 0)
    roll = ctx.cup.die(100)
    grew = roll > before or roll > _ALWAYS_IMPROVES_OVER
    ctx.reply.rolls.append(Tally(roll, outcome="success" if grew else "failure"))
    on_failure, on_success = gains
    formula = on_success if grew else on_failure
    gain = ctx.roll(formula, sheet).total
    if gain or asked.value is not None:
        _raise_to(ctx, sheet, key, before + gain + lent)
    sheet.ticks = [ticked for ticked in sheet.ticks if ticked != key]
    change = (
        Text("growth.gain", formula=formula, n=gain, after=before + gain)
        if gain
        else Text("growth.none")
    )
    ctx.reply.say_of(
        sheet, "growth.line", name=sheet.label(key), roll=roll, before=before, change=change
    )
    is_skill = key not in (*CHARACTERISTICS, "san", "cthulhu_mythos", "credit_rating")
    if is_skill and before < _MASTERY <= before + gain and sheet.get("san") is not None:
        reward = ctx.cup.total(2, 6)
        sheet.add("san", reward)
        ctx.reply.say_of(sheet, "growth.mastery", n=reward, san=sheet["san"])


def _raise_to(ctx: Ctx, sheet: Investigator, key: str, value: Amount) -> None:
    if key == "san":
        sheet.put(key, value)
        return
    with kept_apart(ctx, sheet):
        sheet.put(key, value)


def nickname(sheet: Investigator) -> str:
    """The name followed by SAN, HP and DEX, as far as the sheet has them."""
    return name_with_figures(sheet, {"SAN": "san", "HP": "hp", "DEX": "dex"})


@command("nickname", "sn", "sn coc")
def set_nickname(ctx: Ctx, args: NicknameArgs) -> None:
    sheet = ctx.seats.sheet_or_lend(ctx.caller.id)
    sheet.shows_in_name = args.switch == "on"
    tell_nickname(ctx, sheet, on="growth.nickname", off="growth.nickname_off")
