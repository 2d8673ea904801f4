"""The percentile check, and what follows from one.

Implements the game system's skill rolls: bonus and penalty dice, combined rolls, ticks for growth,
and which rolls may be pushed or bought with Luck.
"""

from typing import ClassVar, Self

from grammar.nodes import Percentile
from rulesets.api import (
    Check,
    Condition,
    Detail,
    Join,
    Node,
    Outcome,
    Part,
    Result,
    Rolled,
    Text,
    Working,
    add_condition,
    aside,
    boost_notes,
    boosts_for,
    offer_amendment,
    spaced,
)
from rulesets.coc.chase.state import vehicle_penalty
from rulesets.coc.insanity import go_temporarily_insane
from rulesets.coc.investigator import CHARACTERISTICS, Case, Ctx, Investigator
from rulesets.coc.levels import RANKS, Difficulty, HouseRule, level, needed
from rulesets.coc.rulebook import DEFAULTS, FIGHTING, FIREARMS
from rulesets.coc.skills import extra_dice

TOO_HURT = ("dead", "dying", "unconscious")
"""The conditions in which nobody pushes a roll or spends Luck."""
_NEVER_PUSHED = ("luck", "san", "dodge", *FIGHTING, *FIREARMS)
_NEVER_TICKED = ("cthulhu_mythos", "credit_rating")


class Percent(Check[Investigator, Case], kw_only=True):
    """One d100, read against one skill or, in a combined roll, against each."""

    skills: list[tuple[str, int]]
    rule: HouseRule
    difficulty: Difficulty = "regular"
    bonus: int = 0
    causes: list[str] = []
    """The catalogue's keys for the circumstances that the rules have counted."""

    def title(self, sheet: Investigator) -> Part:
        return spaced(self.skill_title(sheet), aside([*map(Text, self.causes)]))

    def skill_title(self, sheet: Investigator) -> Part:
        names = Join([sheet.label(key) for key, _ in self.skills], "and")
        if self.difficulty == "regular":
            return names
        return Text("check.difficult", difficulty=Text(f"difficulty.{self.difficulty}"), name=names)

    def formula(self, ctx: Ctx) -> Node:
        return Percentile(self.bonus)

    def levels(self, roll: int) -> list[Outcome]:
        """The level of success that the roll reaches in each skill."""
        return [level(roll, value, self.difficulty, self.rule) for _, value in self.skills]

    def judge(self, rolled: Rolled) -> Outcome:
        return min(self.levels(rolled.total), key=RANKS.index)

    def needs(self) -> list[int]:
        """The highest roll that succeeds, for each skill."""
        return [needed(value, self.difficulty) for _, value in self.skills]

    def goal(self, ctx: Ctx, result: Result) -> Part:
        return "≤" + "&".join(map(str, self.needs()))

    def describe(self, ctx: Ctx, sheet: Investigator, result: Result) -> Part:
        """`D100=34/60 成功`, as the other bots have it. An NPC's skill is left out."""
        roll = result.total or 0
        against = "" if self.difficulty == "critical" else "/" + "&".join(map(str, self.needs()))
        notes: list[Part] = []
        if self.bonus:
            dice = Text("check.bonus" if self.bonus > 0 else "check.penalty", n=abs(self.bonus))
            notes.append(spaced(dice, Detail(Working(result.steps))))
        notes += boost_notes(sheet, self.boosts)
        if len(self.skills) > 1:
            each = zip(self.skills, self.levels(roll), strict=True)
            notes += [spaced(sheet.label(key), Text(f"outcome.{got}")) for (key, _), got in each]
        outcome = Text(f"outcome.{result.outcome}")
        return sheet.secret(
            Text("check.result", roll=roll, against=against, outcome=outcome, notes=aside(notes)),
            Text("check.veiled", roll=roll, outcome=outcome, notes=aside(notes)),
        )

    def by(self, ctx: Ctx, sheet: Investigator, target: Investigator | None = None) -> Self:
        """Adds the dice of the roller's traits and vehicle and, for an attack, the target's."""
        keys = [key for key, _ in self.skills]
        kinds = [*keys] if "san" in keys else [*keys, "check"]
        for skills, kind in ((FIGHTING, "melee_attack"), (FIREARMS, "ranged_attack")):
            if not set(keys).isdisjoint(skills):
                kinds += ["attack", "weapon_attack", kind]
        if target:
            kinds.append("attack")
        self.boosts = boosts_for(sheet, kinds, target)
        self.bonus += sum(extra_dice(ctx, boost.text) for boost in self.boosts)
        self.add_dice("cause.impaired", -vehicle_penalty(sheet, keys))
        return self

    def add_dice(self, cause: str, count: int) -> None:
        """Adds bonus dice, or penalty dice if negative, and names their cause if there are any."""
        if count:
            self.bonus += count
            self.causes = [*self.causes, cause]

    def tick(self, ctx: Ctx, sheet: Investigator) -> None:
        """Marks the skills for growth, unless the roll had a bonus die.

        A hidden roll leaves no mark, since the mark would reveal its success.
        """
        is_own = sheet.owner == ctx.caller.id
        if self.bonus > 0 or not is_own or ctx.reply.hidden or not sheet.values:
            return
        for key, _ in self.skills:
            custom = key in sheet.values and key not in sheet.STATS
            is_skill = custom or key in DEFAULTS or key in ("dodge", "own_language")
            if is_skill and key not in (*_NEVER_TICKED, *CHARACTERISTICS, *sheet.ticks):
                sheet.ticks.append(key)


class SkillCheck(Percent, kw_only=True):
    """An ordinary skill roll, whose failure may be pushed or bought with Luck."""

    amended: bool = False
    """It has been pushed, or bought with Luck."""

    unticked: list[str] = []
    """Those of its skills that had no tick before it."""

    def retract(self, ctx: Ctx, sheet: Investigator) -> None:
        sheet.ticks = [key for key in sheet.ticks if key not in self.unticked]

    def resettle(self, ctx: Ctx, sheet: Investigator, result: Result) -> None:
        if result.passed:
            self.tick(ctx, sheet)

    def may_push(self, result: Result) -> bool:
        barred = any(key in _NEVER_PUSHED for key, _ in self.skills)
        return result.outcome == "failure" and not self.amended and not barred

    def luck_cost(self, result: Result) -> int | None:
        """The Luck that would turn the result into a success, or None if Luck cannot."""
        barred = (
            any(key in ("luck", "san") for key, _ in self.skills) or self.difficulty == "critical"
        )
        if result.outcome != "failure" or self.amended or barred or not min(self.needs()):
            return None
        return (result.total or 0) - min(self.needs())

    def offer(self, ctx: Ctx, sheet: Investigator, result: Result) -> None:
        if sheet.npc or not sheet.id or ctx.seats.is_lent(sheet) or sheet.has(*TOO_HURT):
            return
        if self.may_push(result):
            offer_amendment(ctx, sheet, Text("button.push", who=sheet.name), "push")
        cost = self.luck_cost(result)
        if cost and cost <= (sheet.get("luck") or 0):
            offer_amendment(ctx, sheet, Text("button.luck", who=sheet.name, n=cost), "luck")

    def settle(self, ctx: Ctx, sheet: Investigator, result: Result) -> None:
        if not ctx.reply.hidden or sheet.owner in ctx.readers:
            _let_lapse(ctx, sheet)
        if result.passed:
            self.tick(ctx, sheet)


class Final(Percent, kw_only=True):
    """A check whose result takes effect at once: opposed, or in a chase."""

    repeatable: ClassVar[bool] = False
    opposed: bool = False
    """Then a success ticks its skill only if it also wins."""

    def settle(self, ctx: Ctx, sheet: Investigator, result: Result) -> None:
        if result.passed and not self.opposed:
            self.tick(ctx, sheet)


class FollowUp(Final, kw_only=True):
    """INT after a shock, or CON after a major wound."""

    def settle(self, ctx: Ctx, sheet: Investigator, result: Result) -> None:
        [(owed, _)] = self.skills
        debt = debt_for(ctx, sheet, owed)
        sheet.owes = [other for other in sheet.owes if other != debt]
        if owed == "int" and result.passed:
            go_temporarily_insane(ctx, sheet)
        elif owed == "con" and not result.passed:
            add_condition(ctx, sheet, Condition("unconscious"))
            ctx.game.settle(ctx, sheet)
        else:
            ctx.say(f"check.withstood_{owed}", who=sheet.name)
        runner = sheet.runner
        is_driving = runner and runner.vehicle and runner.vehicle.build and not runner.crashed
        if owed == "con" and result.passed and is_driving:
            ctx.reply.suggest(
                "wounds.driver",
                f"chase crash {ctx.word('word.control')}",
                sheet,
                Text("button.lose_control", who=sheet.name),
            )


def debt_for(ctx: Ctx, sheet: Investigator, key: str | None) -> str | None:
    """The follow-up roll that a check of this value would now be, if any."""
    is_unseen = ctx.reply.hidden and sheet.owner not in ctx.readers
    debts = (f"hidden {key}", key) if is_unseen else (key,)
    return next((debt for debt in debts if debt in sheet.owes), None)


def _let_lapse(ctx: Ctx, sheet: Investigator) -> None:
    """Drops the follow-up rolls that the sheet's player knows of, and says so."""
    for owed in dict.fromkeys(sheet.owes):
        if owed != "hidden int" and not sheet.npc:
            ctx.reply.footnotes.append(
                Text("insanity.lapsed", who=sheet.name, name=sheet.label(owed))
            )
    sheet.owes = [owed for owed in sheet.owes if owed == "hidden int"]


def final(
    ctx: Ctx, key: str, value: int, difficulty: Difficulty = "regular", bonus: int = 0
) -> Final:
    """Builds, without rolling it, a `Final` check of one skill under the table's house rule."""
    return Final(
        skills=[(key, value)], rule=ctx.state.house_rule, difficulty=difficulty, bonus=bonus
    )
