"""Saves: a d20 and an attribute against a DC.

Implements Check (豁免检测), with rolling again and keeping one result (复骰取值).
"""

from typing import Annotated, Self

from msgspec.structs import replace

from grammar.parser import read_options
from rulesets.api import (
    Args,
    Check,
    Leading,
    Line,
    Mistyped,
    Modifiers,
    ModifiersSlot,
    Node,
    Options,
    Outcome,
    Part,
    Planned,
    Reason,
    Repeat,
    Result,
    Rolled,
    Text,
    Who,
    Words,
    aside,
    boost_notes,
    boosted,
    boosts_for,
    check_command,
    dice,
    kept_options,
    signed,
    spell_options,
)
from rulesets.btr.hero import SYNTAX, Ctx, Hero, Team

WORDS = Words(high=("增幅", "amplified"), low=("扰乱", "disrupted"))
_NO_OPTIONS = Options()


def capped(attribute: int, dc: int | None) -> int:
    """A save adds at most DC - 6 of its attribute. Initiative has no DC, and so no cap."""
    return attribute if dc is None else min(attribute, max(0, dc - 6))


class Save(Check[Hero, Team], kw_only=True):
    """A save, or with no DC an initiative roll. A natural 20 on a save is a critical."""

    attribute: str
    score: int
    dc: int | None
    options: str
    conditions: list[str]

    def title(self, sheet: Hero) -> Part:
        return Text("initiative") if self.dc is None else Text(f"value.{self.attribute}")

    def _die(self, ctx: Ctx) -> Node:
        """Rerolls are of the d20, so that the one that is kept says whether it was a 20."""
        typed = kept_options(ctx, self.options)
        return Options(high=typed.high, low=typed.low).around(dice(1, 20))

    def _added_to(self, ctx: Ctx, die: Node) -> Node:
        typed = kept_options(ctx, self.options)
        terms = (signed(capped(self.score, self.dc)), *typed.terms)
        return Options(terms, typed.boons, typed.banes).around(die)

    def formula(self, ctx: Ctx) -> Node:
        return self._added_to(ctx, self._die(ctx))

    def judge(self, rolled: Rolled) -> Outcome | None:
        if self.dc is None:
            return None
        if rolled.natural == 20:
            return "critical"
        return "success" if rolled.total >= self.dc else "failure"

    def without_rerolls(self, ctx: Ctx) -> Self:
        options = replace(kept_options(ctx, self.options), high=0, low=0)
        return replace(self, options=spell_options(options), conditions=[])

    def merit(self, result: Result) -> tuple[int, ...]:
        """A natural 20 is better than any total."""
        return (1 if result.outcome == "critical" else 0, *super().merit(result))

    def goal(self, ctx: Ctx, result: Result) -> Part:
        return "" if self.dc is None else f"DC{self.dc}"

    def notes(self, ctx: Ctx, sheet: Hero, result: Result) -> Part:
        counted = capped(self.score, self.dc)
        cap = Text("save.capped", score=self.score, cap=counted) if counted < self.score else ""
        return aside(
            [
                sheet.secret(cap),
                *map(sheet.condition_label, self.conditions),
                *boost_notes(sheet, self.boosts),
            ]
        )


def save(sheet: Hero, attribute: str, dc: int | None, options: Options = _NO_OPTIONS) -> Save:
    """Builds a save with 增幅 and 扰乱 applied. A condition that is also typed counts once."""
    conditions = [known for known in ("amplified", "disrupted") if sheet.has(known)]
    boosts = boosts_for(sheet, () if dc is None else ("check", attribute))
    options = boosted(options, boosts, WORDS)
    if "amplified" in conditions:
        options = replace(options, high=max(options.high, 1))
    if "disrupted" in conditions:
        options = replace(options, low=max(options.low, 1))
    typed = spell_options(options)
    return Save(
        attribute=attribute,
        score=sheet[attribute],
        dc=dc,
        options=typed,
        conditions=conditions,
        boosts=boosts,
    )


class DcSlot(ModifiersSlot):
    """A DC, with or without the letters before it."""

    repeats = False

    def read(self, line: Line, field: str) -> Options | None:
        if found := super().read(line, field):
            return found
        if not line.peek(SYNTAX.bare_dc):
            return None
        options, length = read_options(f"dc {line.text[line.start :]}", line.ctx.dialect)
        line.at = line.start + length - len("dc ")
        return options

    def recognises(self, line: Line, field: str) -> bool:
        return False


def read_dc(ctx: Ctx, sheet: Hero | None, options: Options) -> int:
    """The typed DC as a number. Refuses if there is none."""
    if not options.target:
        raise Mistyped("args.missing", what=Text("option.dc"))
    if options.target.comparison != ">=":
        raise Mistyped("args.at_least")
    return ctx.roll(options.target.value, sheet).total


class AttributeSlot(Leading):
    """Reflex or Tenacity, with what is written onto its front: the 热忱 of `热忱强韧`."""

    def read(self, line: Line, field: str) -> tuple[str, str] | None:
        start = line.start
        word = line.peek(SYNTAX.chinese_word)
        for at in range(start, max(start + 1, word.end() if word else 0)):
            line.at = at
            if attribute := super().read(line, field):
                return attribute, line.text[start:at]
        return None


class SaveArgs(Args, kw_only=True):
    count: Repeat = 1
    attribute: Annotated[tuple[str, str], AttributeSlot("value", "reflex", "tenacity")]
    dc: Annotated[Options, DcSlot()] = Options()
    modifiers: Modifiers = Options()
    reason: Reason = ""
    who: Who[Hero]


@check_command("save", "rc", "ra", hidden=("rch", "rah"))
def roll_save(ctx: Ctx, args: SaveArgs) -> list[Planned]:
    options = ModifiersSlot().merge(args.dc, args.modifiers)
    dc = read_dc(ctx, args.who[0], options)
    attribute, front = args.attribute
    planned: list[Planned] = []
    for sheet in args.who:
        check = save(sheet, attribute, dc, options)
        check.reason = f"{front} {args.reason}".strip()
        planned += [(sheet, check)] * args.count
    return planned
