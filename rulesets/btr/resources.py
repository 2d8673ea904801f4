"""Health, Shield, Poise, Stamina, Mana, and the team's Power.

Implements Combat Resources (战斗资源) and resistances (抗性).
"""

import re
from typing import Annotated, TypeAlias

from grammar.folding import fold
from grammar.quotes import without_quotations
from rulesets.api import (
    Access,
    Args,
    Bonus,
    Cost,
    Damage,
    DamageWordsSlot,
    Duration,
    DurationSlot,
    Flag,
    Formula,
    Line,
    Mistyped,
    Part,
    Reason,
    ReasonSlot,
    Refusal,
    Shaped,
    Tagged,
    Text,
    Who,
    Whole,
    apply,
    aside,
    command,
    find_name,
    is_of_type,
    listed,
    only,
    pass_time,
    refuse_an_unclear_type,
    roll_amount,
    roll_and_apply,
    spaced,
    starts_formula,
    unclear_type,
    untyped_notice,
)
from rulesets.btr.hero import MAX_POWER, SYNTAX, Ctx, Hero
from rulesets.btr.resistances import TYPE_WORDS, resisted_type

_TYPES = ("kind", "damage_type")
_SUMMED = Tagged(Whole(0, 1_000_000), repeats=True)


Reduction: TypeAlias = Annotated[int, _SUMMED]


class PriceSlot(Tagged):
    """A cost beside its resource's name. With a plus sign it is a gain, and so negative."""

    def read(self, line: Line, field: str) -> int | None:
        start = line.at
        price: int | None = super().read(line, field)
        if price is None:
            price = self._before_name(line, field)
        return -price if price and "+" in line.folded[start : line.at] else price

    def _before_name(self, line: Line, field: str) -> int | None:
        """Reads `30体力`, unless the name has a number of its own, as in `2 体力30`."""
        start = line.at
        found = line.take(SYNTAX.leading_price)
        is_named = found and line.word(self.keywords(line.ctx.game.lexicon, field))
        if found and is_named and (_is_at_a_leading_price(line) or not line.peek(SYNTAX.points)):
            return int(found["digits"])
        line.at = start
        return None

    def merge(self, earlier: int, later: int) -> int:
        if earlier * later < 0:
            raise Refusal("cost.both_ways")
        return earlier + later


_PRICE = PriceSlot(Whole(0, 1_000_000), repeats=True)


def _is_at_a_leading_price(line: Line) -> bool:
    found = line.peek(SYNTAX.leading_price)
    if not found:
        return False
    rest = line.folded[found.end() :].lstrip()
    resources = line.ctx.game.lexicon.words("word", "stamina", "mana", "power")
    return any(resources.prefixes(rest, 0))


def _points(found: re.Match[str]) -> tuple[bool, int]:
    """Whether it is a change, and the number. Without a sign it is the new total."""
    return bool(found["sign"]), int(found["sign"] + found["digits"])


class DamageArgs(Args, kw_only=True):
    amount: Formula
    indirect: Flag = False
    half: Flag = False
    reduction: Reduction = 0
    damage_type: Annotated[str, DamageWordsSlot(_TYPES)] = ""
    who: Who[Hero]


class AmountArgs(Args, kw_only=True):
    amount: Formula
    reason: Reason = ""
    who: Who[Hero]


class RestArgs(Args, kw_only=True):
    duration: Annotated[Duration, DurationSlot(bare_rounds=False)] = Duration(minutes=8 * 60)
    who: Who[Hero]


class UseArgs(Args, kw_only=True):
    stamina: Annotated[int, _PRICE] = 0
    mana: Annotated[int, _PRICE] = 0
    power: Annotated[int, _PRICE] = 0
    reason: Annotated[str, ReasonSlot(("kind", "factor"))] = ""
    who: Who[Hero]


class PowerArgs(Args):
    points: Annotated[tuple[bool, int] | None, Shaped(SYNTAX.points, _points)] = None


class LevelArgs(Args):
    level: Annotated[int, Whole(0, 1_000)]


def take_damage(ctx: Ctx, sheet: Hero, damage: Damage) -> None:
    """Halves, then subtracts reductions, then takes the rest from Shield before Health.

    A resistance of CL or more halves the damage. Indirect damage ignores resistance and Shield.
    """
    resistance = resistance_to(sheet, damage)
    resisted = resistance is not None and resistance >= ctx.state.shared("cl")
    amount = damage.dealt(resisted=resisted)
    absorbed = 0 if damage.indirect else -sheet.add("shield", -amount)
    sheet.add("health", absorbed - amount)
    notes: list[Part] = [
        ctx.type_label(damage.type),
        Text("word.indirect") if damage.indirect else "",
        Text("harm.resisted") if resisted else "",
        Text("word.half") if damage.halved else "",
        spaced(Text("word.reduction"), damage.reduction) if damage.reduction else "",
        sheet.secret(Text("harm.absorbed", n=absorbed, left=sheet["shield"])) if absorbed else "",
    ]
    ctx.say("harm.taken", who=sheet.name, n=amount, notes=aside(notes), left=sheet.health_left())
    if resistance is not None and resistance >= 2 * ctx.state.shared("cl") + 4:
        ctx.reply.tell_controller(sheet, "harm.may_ward")
    is_unresisted = resistance is None and not damage.indirect
    if is_unresisted and any(map(resisted_type, sheet.values)):
        page = ctx.reply.for_gms if sheet.npc else ctx.reply.page
        page.lines += filter(None, [untyped_notice(ctx, sheet, damage)])


def resistance_to(sheet: Hero, damage: Damage) -> int | None:
    """The best resistance to the damage's type, such as `火焰抗性` or `fire resistance`.

    Traits add to it in any language. None if nothing gives one, or the damage is indirect.
    """
    if damage.indirect:
        return None
    totals: dict[str, int] = {}
    for key, value in sheet.values.items():
        if kind := resisted_type(key):
            totals[kind] = max(int(value), totals.get(kind, int(value)))
    for _, bonus in sheet.clauses(Bonus):
        if kind := resisted_type(bonus.key):
            totals[kind] = totals.get(kind, 0) + bonus.amount
    words = f"{damage.type} {damage.source}"
    fitting = (total for kind, total in totals.items() if is_of_type(TYPE_WORDS, words, kind))
    return max((max(0, total) for total in fitting), default=None)


def damage_type(text: str) -> str:
    """The bare type: `火焰` from `点火焰伤害`, and `fire` from `fire damage`."""
    return re.sub("^[点點]|[伤傷]害$| ?damage$", "", text)


def check_type(ctx: Ctx, text: str) -> None:
    """Refuses a type of damage that has a keyword or a phrase run into it: `间接火焰`."""
    for word in text.split():
        keywords = ctx.game.lexicon.words("word", "indirect", "half").prefixes(fold(word), 0)
        if any(TYPE_WORDS.words("damage_type").get(damage_type(word[end:])) for _, end in keywords):
            raise Mistyped("args.run_together", text=word)
    refuse_an_unclear_type(ctx, text)


def spell_damage(ctx: Ctx, damage: Damage) -> str | None:
    """The `.dmg` that deals exactly this, or None if `.dmg` would misread its type."""
    keywords = ctx.game.lexicon.words("word", "indirect", "half", "reduction").spellings()
    has_keyword = any(fold(word) in fold(damage.type) for word in keywords)
    is_words = re.fullmatch(r"[^\W\d]*(?: [^\W\d]+)*", damage.type)
    if unclear_type(ctx.game.lexicon, damage.type):
        return None
    if has_keyword or not is_words or damage.type != damage_type(damage.type):
        return None
    if _is_formula(ctx, damage.type) or _may_be_misread(ctx, damage.type):
        return None
    words = [
        f"dmg {damage.amount}",
        damage.type,
        ctx.word("word.indirect") if damage.indirect else "",
        ctx.word("word.half") if damage.halved else "",
        f"{ctx.word('word.reduction')}{damage.reduction}" if damage.reduction else "",
    ]
    return " ".join(filter(None, words))


def _may_be_misread(ctx: Ctx, text: str) -> bool:
    """Any but a usual type could be taken for a rule or for a character."""
    return bool(text) and not any(ctx.game.lexicon.words(each).get(text) for each in _TYPES)


def _is_formula(ctx: Ctx, text: str) -> bool:
    return any(char.isdecimal() for char in text) or starts_formula(Line(ctx, text))


@command("damage", "dmg")
def deal_damage(ctx: Ctx, args: DamageArgs) -> None:
    if _is_formula(ctx, without_quotations(fold(args.damage_type))):
        raise Mistyped("args.unexpected", text=args.damage_type)
    check_type(ctx, args.damage_type)

    def blow(amount: int) -> Damage:
        return Damage(
            amount, damage_type(args.damage_type), args.half, args.reduction, args.indirect
        )

    roll_and_apply(ctx, args.amount, args.who, Text("harm.damage"), blow)


@command("poise", "poise")
def poise(ctx: Ctx, args: AmountArgs) -> None:
    """Takes away Poise. At 0 the character is off balance."""
    for sheet in args.who:
        sheet.require("poise")
    amount = roll_amount(ctx, args.amount, args.who, spaced(Text("value.poise"), args.reason))
    for sheet in args.who:
        was_off_balance = sheet.has("off_balance")
        sheet.add("poise", -amount)
        ctx.say(
            "harm.poise",
            who=sheet.name,
            n=amount,
            left=aside([sheet.gauge("poise")]),
        )
        if sheet.has("off_balance"):
            ctx.say("harm.no_poise" if was_off_balance else "harm.off_balance", who=sheet.name)


@command("rest", "rest")
def rest(ctx: Ctx, args: RestArgs) -> None:
    """Restores Health and Mana in full. Refused during a fight."""
    if ctx.state.fighters:
        raise Refusal("harm.rest_in_fight")
    if not args.duration.minutes:
        raise Mistyped("args.unexpected", text=args.duration.describe())
    for sheet in args.who:
        pass_time(ctx, args.duration, [sheet], "resting")
        restored = ["health"] if sheet.get("mana") is None else ["health", "mana"]
        for resource in restored:
            sheet.put(resource, sheet[f"{resource}_max"])
        ctx.reply.say_of(sheet, "harm.rested", gauges=listed(map(sheet.gauge, restored)))


@command("use", "use")
def use(ctx: Ctx, args: UseArgs) -> None:
    """Pays the whole of a cost in Stamina, Mana and Power, or none of it. Then adds gains."""
    sheet = only(args.who)
    typed = {"stamina": args.stamina, "mana": args.mana, "power": args.power}
    prices = {key: price for key, price in typed.items() if price}
    if not prices and (name := find_name(sheet.actions, args.reason)):
        raise Refusal("cost.is_an_action", name=name)
    if not prices:
        raise Mistyped("args.missing", what=Text("cost.what"))
    if any(map(ctx.game.lexicon.words("gaining").get, args.reason.split())):
        raise Mistyped("cost.gain_by_sign")
    ctx.state.require_action(sheet)
    if args.power:
        ctx.state.require_power(sheet)
    apply(ctx, sheet, Cost({key: price for key, price in prices.items() if price > 0}))
    gains = {key: -price for key, price in prices.items() if price < 0}
    ctx.state.power = min(MAX_POWER, ctx.state.power + gains.pop("power", 0))
    for key, gain in gains.items():
        sheet.add(key, gain)
    gauges = [power_gauge(ctx) if key == "power" else sheet.gauge(key) for key in prices]
    ctx.reply.say_of(sheet, "cost.paid", reason=args.reason, gauges=listed(gauges))


def power_gauge(ctx: Ctx) -> Part:
    return Text("st.value", name=Text("word.power"), value=f"{ctx.state.power}/{MAX_POWER}")


@command("power", "power")
def power(ctx: Ctx, args: PowerArgs) -> None:
    if args.points:
        is_change, points = args.points
        if is_change:
            points += ctx.state.power
        ctx.state.power = max(0, min(MAX_POWER, points))
    ctx.reply.page.lines.append(power_gauge(ctx))


@command("cl show", "cl$")
def show_level(ctx: Ctx, args: Args) -> None:
    ctx.say("cl.is", n=ctx.state.shared("cl"))


@command("cl set", "cl", access=Access.HOST)
def set_level(ctx: Ctx, args: LevelArgs) -> None:
    ctx.state.cl = args.level
    ctx.say("cl.is", n=args.level)
