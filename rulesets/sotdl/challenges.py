"""d20 rolls with boons and banes, and the challenge roll against 10.

Implements Rolling Dice (Challenge Rolls, Boons and Banes), and the roll to keep up Concentrate.
"""

from collections.abc import Iterable
from typing import Annotated, Any, ClassVar, TypeVar

from msgspec.structs import replace

from rulesets.api import (
    Affliction,
    Args,
    Check,
    Condition,
    Leading,
    Mistyped,
    Modifiers,
    Node,
    Options,
    Outcome,
    Part,
    Planned,
    Reason,
    Refusal,
    Repeat,
    Result,
    Rolled,
    Several,
    Text,
    Who,
    apply,
    aside,
    boons_text,
    boost_notes,
    boosted,
    boosts_for,
    check_command,
    dice,
    inflict,
    kept_options,
    make,
    offer_amendment,
    report_ended,
    signed,
    spaced,
    spell_options,
    withdraw_condition,
)
from rulesets.sotdl.afflictions import afflict, end, kept_up_by
from rulesets.sotdl.character import ROLLED, Character, Ctx, Party
from rulesets.sotdl.modifiers import SIZE, Source, sources

_CHALLENGE_TARGET = 10
_NO_OPTIONS = Options()


class D20(Check[Character, Party], kw_only=True):
    """What attack and challenge rolls share: a d20, a modifier, boons and banes, and a target."""

    redeemable: ClassVar[bool] = True
    """Fortune can turn its failure into a success."""

    attribute: str
    modifier: int
    sources: list[Source]
    options: str = ""
    needs: int = _CHALLENGE_TARGET
    boon_die: int | None = None
    """Only in records of format 1, which kept no draws: the boon die that counted."""

    def title(self, sheet: Character) -> Part:
        return Text(f"value.{self.attribute}")

    def _options(self, ctx: Ctx) -> Options:
        typed = boosted(kept_options(ctx, self.options), self.boosts, ctx.game.words)
        terms = typed.terms
        if self.modifier:
            terms = (signed(self.modifier), *terms)
        return replace(
            typed,
            terms=terms,
            boons=typed.boons + sum(source.boons for source in self.sources if source.boons > 0),
            banes=typed.banes - sum(source.boons for source in self.sources if source.boons < 0),
        )

    def formula(self, ctx: Ctx) -> Node | None:
        fails = any(source.fails for source in self.sources)
        return None if fails else self._options(ctx).around(dice(1, 20))

    def judge(self, rolled: Rolled) -> Outcome:
        return "success" if rolled.total >= self.needs else "failure"

    def goal(self, ctx: Ctx, result: Result) -> Part:
        return f"≥{self.needs}" if self.needs != _CHALLENGE_TARGET else ""

    def notes(self, ctx: Ctx, sheet: Character, result: Result) -> Part:
        failing = [source for source in self.sources if source.fails]
        notes: list[Part] = [
            spaced(
                Text("theirs", name=Text(s.label)) if s.theirs else Text(s.label),
                boons_text(s.boons),
            )
            for s in failing or self.sources
        ]
        notes += [] if failing else boost_notes(sheet, self.boosts)
        if self.leaves_outcome_to_gm() and result.total is not None and result.total <= 0:
            notes.append(Text("zero_or_less"))
        return aside(notes)

    def leaves_outcome_to_gm(self) -> bool:
        """Whether the GM says what a failure brings, and so needs to know of a dire one."""
        return False

    def whose_size_counts(self, ctx: Ctx) -> Character | None:
        """The other creature, if the roll's boons and banes depend on its Size."""
        return None

    def shows_its_dice(self, ctx: Ctx, sheet: Character) -> bool:
        other = self.whose_size_counts(ctx)
        return super().shows_its_dice(ctx, sheet) and not (other and other.npc)

    def describe(self, ctx: Ctx, sheet: Character, result: Result) -> Part:
        exact = super().describe(ctx, sheet, result)
        other = self.whose_size_counts(ctx)
        if not other:
            return exact
        return other.secret(exact, self.describe_without_size(ctx, sheet, result))

    def describe_without_size(self, ctx: Ctx, sheet: Character, result: Result) -> Part:
        """The result without its working, whose boons and banes would tell of an NPC's Size."""
        others = [source for source in self.sources if source.label != SIZE]
        notes = replace(self, sources=[*others, Source("size_counted")]).notes(ctx, sheet, result)
        if result.total is None:
            return spaced(Text("roll.certain" if result.passed else "roll.automatic"), notes)
        total = Text("roll.total", total=result.total)
        return spaced(
            total, self.goal(ctx, result), Text(f"{self.verdicts}.{result.outcome}"), notes
        )

    def offer(self, ctx: Ctx, sheet: Character, result: Result) -> None:
        failed_roll = not result.passed and result.total is not None
        if failed_roll and self.redeemable and sheet["fortune"] and not sheet.npc:
            offer_amendment(ctx, sheet, Text("button.fortune", who=sheet.name), "fortune")

    def settle(self, ctx: Ctx, sheet: Character, result: Result) -> None:
        spent = [source.spent for source in self.sources if source.spent and not source.theirs]
        if "prepared" in spent:
            sheet.triggered = True
        sheet.remove(*spent)
        if result.passed:
            self.succeed(ctx, sheet)
        else:
            self.fail(ctx, sheet, result)

    def succeed(self, ctx: Ctx, sheet: Character) -> None:
        """Applies the effects of a success. By default there are none."""

    def fail(self, ctx: Ctx, sheet: Character, result: Result) -> None:
        """Applies the effects of a failure. By default there are none."""

    def redeem(self, ctx: Ctx, sheet: Character) -> None:
        """Turns a failure that has had its effects into a success."""
        self.succeed(ctx, sheet)


class Challenge(D20, kw_only=True):
    """A challenge roll, against 10 unless another number was typed."""

    forced: ClassVar[bool] = False
    """The rules call for it, so it is never a prepared act."""

    def leaves_outcome_to_gm(self) -> bool:
        """Only a bare challenge does. Each kind derived from it applies its own outcome."""
        return type(self) is Challenge


ChallengeT = TypeVar("ChallengeT", bound=Challenge)


def challenge(
    kind: type[ChallengeT],
    sheet: Character,
    attribute: str,
    *,
    said: Iterable[str] = (),
    options: Options = _NO_OPTIONS,
    also: Iterable[Source] = (),
    state: Party | None = None,
    **fields: Any,
) -> ChallengeT:
    """Builds a challenge roll of this kind, without rolling it. Objects are refused.

    `said` is the situations that apply, `also` is further boons and banes, and `fields` go to the
    constructor of `kind`.
    """
    if sheet.is_object:
        raise Refusal("object.no_rolls", who=sheet.name)
    said = tuple(said)
    tags = {"challenge", attribute}
    if not kind.forced and "resisting" not in said and "horror" not in said:
        tags.add("chosen")
    found = [*sources(sheet, tags, said, state=state), *(s for s in also if s.boons)]
    fails = any(source.fails for source in found)
    modifier = 0 if fails else sheet.modifier(attribute)
    typed = spell_options(options)
    fields["boosts"] = boosts_for(sheet, ("check", attribute))
    return kind(attribute=attribute, modifier=modifier, sources=found, options=typed, **fields)


class Resistance(Challenge, kw_only=True):
    """A roll that the rules call for, whose failure brings an affliction."""

    repeatable: ClassVar[bool] = False
    forced: ClassVar[bool] = True

    affliction: str
    rounds: int | None = None
    at_stake: list[tuple[int, Condition]] = []
    """What the affliction may end, by its bearer's id, so that Fortune can bring it back."""
    mount: int | None = None
    provoked: bool = False
    """Another's attack called for it, so its affliction may have to wait for approval."""

    def roll(self, ctx: Ctx, sheet: Character) -> Result:
        self.at_stake = kept_up_by(ctx, sheet)
        self.mount = sheet.mount
        return super().roll(ctx, sheet)

    def title(self, sheet: Character) -> Part:
        against = Text(f"condition.{self.affliction}")
        return Text("against", attribute=super().title(sheet), condition=against)

    def fail(self, ctx: Ctx, sheet: Character, result: Result) -> None:
        bring = inflict if self.provoked else apply
        bring(ctx, sheet, Affliction(Condition(self.affliction, rounds=self.rounds)))

    def redeem(self, ctx: Ctx, sheet: Character) -> None:
        if self.provoked and withdraw_condition(ctx, sheet, self.affliction):
            return
        instances = [condition for condition in sheet.conditions if condition.id == self.affliction]
        newest = instances[-1:]
        if newest:
            sheet.conditions = [kept for kept in sheet.conditions if kept is not newest[0]]
        report_ended(ctx, sheet, newest)
        if not sheet.has("prone") and ctx.state.find(self.mount):
            sheet.mount = self.mount
        if sheet.hindrance():
            return
        for bearer_id, condition in self.at_stake:
            bearer = ctx.state.find(bearer_id)
            if bearer and condition not in bearer.conditions and not bearer.has("dead"):
                afflict(ctx, bearer, condition)


def resistance(
    sheet: Character,
    attribute: str,
    affliction: str,
    rounds: int | None,
    *said: str,
    state: Party | None = None,
) -> Resistance:
    """Builds, without rolling it, the roll that `resist` makes."""
    return challenge(
        Resistance, sheet, attribute, said=said, state=state, affliction=affliction, rounds=rounds
    )


def resist(
    ctx: Ctx, sheet: Character, attribute: str, affliction: str, rounds: int | None, *said: str
) -> None:
    """Makes a roll that the rules call for, against so many rounds of an affliction."""
    with ctx.consequence():
        check = resistance(sheet, attribute, affliction, rounds, *said, state=ctx.state)
        make(ctx, sheet, check, asked=False)


class Concentration(Challenge, kw_only=True):
    """A Will roll whose failure ends the effect that the character is concentrating on."""

    repeatable: ClassVar[bool] = False
    forced: ClassVar[bool] = True

    effect: Condition

    def title(self, sheet: Character) -> Part:
        return spaced(super().title(sheet), Text("condition.concentrating"))

    def fail(self, ctx: Ctx, sheet: Character, result: Result) -> None:
        end(ctx, sheet, "concentrating")

    def redeem(self, ctx: Ctx, sheet: Character) -> None:
        afflict(ctx, sheet, self.effect)


def shake_concentration(ctx: Ctx, sheet: Character) -> None:
    """Makes the Will roll to keep concentrating, if the character is concentrating."""
    if effect := next((c for c in sheet.conditions if c.id == "concentrating"), None):
        check = challenge(Concentration, sheet, "will", state=ctx.state, effect=effect)
        make(ctx, sheet, check, asked=False)


def typed_target(ctx: Ctx, sheet: Character, options: Options) -> int | None:
    """The target number typed with the command, if any. Only `>=` is accepted."""
    if not options.target:
        return None
    if options.target.comparison != ">=":
        raise Mistyped("args.at_least")
    return ctx.roll(options.target.value, sheet).total


SITUATIONS = (
    *("seen", "sight", "hearing", "resisting", "horror"),
    *("partly_obscured", "heavily_obscured", "totally_obscured", "cautious", "jog", "run"),
)


class ChallengeArgs(Args, kw_only=True):
    count: Repeat = 1
    attribute: Annotated[str, Leading("value", *ROLLED)]
    modifiers: Modifiers = Options()
    situation: Annotated[tuple[str, ...], Several("situation", *SITUATIONS)] = ()
    reason: Reason = ""
    who: Who[Character]


@check_command("challenge", "rc", "ra", hidden=("rch", "rah"))
def roll_challenge(ctx: Ctx, args: ChallengeArgs) -> list[Planned]:
    planned: list[Planned] = []
    for sheet in args.who:
        check = challenge(
            Challenge,
            sheet,
            args.attribute,
            said=args.situation,
            options=args.modifiers,
            state=ctx.state,
        )
        needs = typed_target(ctx, sheet, args.modifiers)
        check.reason = args.reason
        if needs is not None:
            check.needs = needs
        # Help and the like touch only the first of several rolls.
        later = replace(check, sources=[source for source in check.sources if not source.spent])
        if later == check:
            later = check
        planned.append((sheet, check))
        planned += [(sheet, later)] * (args.count - 1)
        names_sense = "sight" in args.situation or "hearing" in args.situation
        if args.attribute == "perception" and not names_sense and sheet.has("blinded", "deafened"):
            ctx.reply.footnotes.append(Text("name_the_sense", who=sheet.name))
    return planned
