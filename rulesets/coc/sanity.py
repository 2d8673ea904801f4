"""Sanity rolls and bouts of madness.

Implements the Sanity rules: the Sanity roll and both tables of bouts.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from math import floor
from typing import Annotated, ClassVar

from grammar.folding import fold
from grammar.parser import read_formula
from grammar.sheet_line import Entry
from rulesets.api import (
    Anybody,
    Args,
    Flag,
    Join,
    Line,
    Mistyped,
    Outcome,
    Part,
    Planned,
    Reason,
    Refusal,
    Result,
    Rolled,
    Slot,
    Tagged,
    Tally,
    Text,
    Whole,
    bounds,
    check_command,
    command,
    equation,
    heed_sight,
    parse_formula,
    replacement_of,
    roll_on,
    spaced,
    spell,
    starts_formula,
)
from rulesets.coc.horrors import loss_for_seeing, refuse_off_stage, take_horror
from rulesets.coc.insanity import follow_loss, keep_obsession
from rulesets.coc.investigator import Ctx, Investigator
from rulesets.coc.percentile import Percent
from rulesets.coc.skills import SYNTAX, BonusSlot

# Rows of the tables of bouts.
_BATTERED = 3
_PHOBIA = 9
_MANIA = 10


class EitherSlot(Slot):
    """`1/1d6`: two formulas. Outside brackets, / is not division. One alone is the second."""

    def read(self, line: Line, field: str) -> tuple[str, str] | None:
        if not starts_formula(line):
            return None
        line.at = line.start
        _, length = read_formula(line.rest, line.ctx.dialect)
        text = line.folded[line.at : line.at + length]
        line.at += length
        cuts = _slashes_outside_brackets(text)
        if len(cuts) > 1:
            raise Refusal("sanity.slashes")
        first = text[: cuts[0]] if cuts else "0"
        second = text[cuts[0] + 1 :] if cuts else text
        dialect = line.ctx.dialect
        return spell(parse_formula(first, dialect)), spell(parse_formula(second, dialect))


class LossSlot(EitherSlot):
    """The two formulas, or the name of an NPC whose sheet has them."""

    def claims_name(self, line: Line) -> bool:
        before = line.at
        is_a_horror = bool(take_horror(line))
        if not is_a_horror:
            refuse_off_stage(line)
        line.at = before
        return is_a_horror

    def read(self, line: Line, field: str) -> tuple[str, str] | None:
        if horror := take_horror(line):
            heed_sight(line.ctx, horror)
            line = Line(line.ctx, loss_for_seeing(line.ctx, horror))
        else:
            refuse_off_stage(line)
        start = line.start
        losses = super().read(line, field)
        if losses and not _slashes_outside_brackets(line.folded[start : line.at]):
            _refuse_a_second_loss(line, losses[1])
        return losses


def _refuse_a_second_loss(line: Line, first: str) -> None:
    """The 3 of `.sc 1 3` is more likely the loss on a failure than the Sanity to roll against."""
    found = line.peek(SYNTAX.small_loss)
    if found and not line.is_at_a_count:
        raise Mistyped("sanity.loss_or_sanity", first=first, second=found[0])


def _slashes_outside_brackets(text: str) -> list[int]:
    positions = []
    depth = 0
    for at, char in enumerate(text):
        if char == "(":
            depth += 1
        elif char == ")":
            depth -= 1
        elif char == "/" and depth == 0:
            positions.append(at)
    return positions


class SanityRoll(Percent, kw_only=True):
    """A roll against Sanity, with a loss for success and one for failure.

    A fumble loses the most that the second can come to. A loss is halved before it is capped.
    """

    repeatable: ClassVar[bool] = False

    losses: tuple[str, str]
    halved: bool = False
    cap: int | None = None

    def judge(self, rolled: Rolled) -> Outcome:
        outcome = super().judge(rolled)
        return "success" if outcome in ("hard", "extreme") else outcome

    def prepare(self, ctx: Ctx, sheet: Investigator) -> None:
        for loss in self.losses:
            limits = ctx.plan(loss, sheet)
            if limits.high < 0 and not limits.dice:
                raise Mistyped("args.negative")

    def settle(self, ctx: Ctx, sheet: Investigator, result: Result) -> None:
        on_success, on_failure = self.losses
        formula = ctx.parse(on_success if result.passed else on_failure)
        if result.outcome == "fumble":
            loss = floor(bounds(formula, ctx.names.lookup(sheet)).high)
            shown: Part = Text("sanity.most", formula=spell(formula), n=loss)
        else:
            rolled = ctx.roll(formula, sheet)
            loss = rolled.total
            shown = equation(formula, rolled)
            if loss < 0:
                shown = Join([shown, 0], "arrow")
        if self.halved:
            loss //= 2
            shown = Join([shown, spaced(Text("word.half"), max(0, loss))], "arrow")
        if self.cap is not None and loss > self.cap:
            loss = self.cap
            shown = Join([shown, spaced(Text("word.cap"), loss)], "arrow")
        sheet.put("san", self.skills[0][1])
        ctx.reply.consequent_rolls.append(Tally(max(0, loss)))
        lose_sanity(ctx, sheet, max(0, loss), shown)


def lose_sanity(ctx: Ctx, sheet: Investigator, loss: int, shown: Part | None = None) -> None:
    """Takes away Sanity, and reports it if `shown` gives the loss's working."""
    before = sheet["san"]
    sheet.add("san", -loss)
    if shown:
        now = Text("sanity.now", before=before, after=sheet["san"])
        ctx.say("sanity.lost", loss=sheet.secret(shown, loss), now=sheet.secret(now))
    if loss:
        follow_loss(ctx, sheet, before, loss)


@contextmanager
def kept_apart(ctx: Ctx, sheet: Investigator) -> Iterator[None]:
    """Wraps a change in play. SAN only starts at POW, and it is said if its maximum lowers it."""
    before = sheet.get("san")
    if before is not None:
        sheet.put("san", before)
    yield
    if sheet.get("san") != before:
        ctx.reply.say_of(sheet, "insanity.at_maximum", san=sheet["san"])


class SanityArgs(Args, kw_only=True):
    loss: Annotated[tuple[str, str], LossSlot()]
    bonus: Annotated[int, BonusSlot()] = 0
    san: Annotated[int | None, Whole(0, 99, measured=False)] = None
    half: Flag = False
    cap: Annotated[int | None, Tagged(Whole(0, 99))] = None
    reason: Reason = ""
    who: Anybody[Investigator]


class BoutArgs(Args):
    who: Anybody[Investigator]


@check_command("sanity", "sc", hidden=("sch",))
def sanity_roll(ctx: Ctx, args: SanityArgs) -> list[Planned]:
    if args.san is None and not args.who[0].id:
        raise Mistyped("args.whom")
    if args.san is not None and any(sheet.npc for sheet in args.who):
        ctx.reply.secret = True
    return [
        (
            sheet,
            SanityRoll(
                reason=args.reason,
                skills=[("san", sheet["san"] if args.san is None else args.san)],
                rule=ctx.state.house_rule,
                bonus=args.bonus,
                losses=args.loss,
                halved=args.half,
                cap=args.cap,
            ).by(ctx, sheet),
        )
        for sheet in args.who
    ]


def _bout(ctx: Ctx, sheet: Investigator, table: str, unit: str) -> int:
    """Rolls and reports a bout. Returns its row, or 0 if a GM has replaced the table."""
    face, symptom = roll_on(ctx, table)
    time = Text(f"left.{unit}", n=ctx.cup.die(10))
    ctx.reply.rolls.append(Tally(face))
    ctx.say(
        "sanity.bout_line",
        who=sheet.name,
        table=Text(f"table.{table}"),
        roll=face,
        symptom=symptom,
        time=time,
    )
    if replacement_of(ctx, table):
        return 0  # A GM's own table has its own rows.
    if face in (_PHOBIA, _MANIA):
        further = "phobias" if face == _PHOBIA else "manias"
        _, text = roll_on(ctx, further)
        ctx.say("sanity.further", table=Text(f"table.{further}"), text=text)
        keep_obsession(ctx, sheet, further, text)
    return face


@command("bout now", "ti")
def bout_now(ctx: Ctx, args: BoutArgs) -> None:
    for sheet in args.who:
        _bout(ctx, sheet, "bouts", "rounds")


@command("bout summary", "li")
def bout_summary(ctx: Ctx, args: BoutArgs) -> None:
    for sheet in args.who:
        if _bout(ctx, sheet, "summaries", "hours") == _BATTERED and sheet.get("hp"):
            before = sheet["hp"]
            sheet.put("hp", max(1, before // 2))
            sheet.care.add_wound()
            ctx.reply.say_of(sheet, "sanity.battered", before=before, after=sheet["hp"])


def without_starting_sanity(ctx: Ctx, entry: Entry) -> Entry:
    """The 50 of a card's `SAN 45/50` is where Sanity began. Its maximum follows the Mythos."""
    is_sanity = entry.kind == "assignment" and ctx.game.value_id(entry.name) == "san"
    found = SYNTAX.sanity_of.fullmatch(fold(entry.text)) if is_sanity else None
    return Entry(entry.kind, entry.name, found["current"]) if found else entry
