"""An attack roll, and what a hit does.

Implements Attack Rolls, Resolve the Attack, and the effects of the Attack Options, of Attack an
Attribute and of Social Conflict. attack_rules.py sets the roll up.
"""

from typing import ClassVar

from rulesets.api import (
    Affliction,
    Condition,
    Harm,
    Hit,
    Join,
    Outcome,
    Part,
    Result,
    Riders,
    Rolled,
    Text,
    call_for_saves,
    expire,
    inflict,
    land_hit,
    make,
    mark_acted,
    plan_damage,
    spaced,
)
from rulesets.sotdl.afflictions import afflict, end
from rulesets.sotdl.challenges import D20, resistance
from rulesets.sotdl.character import Character, Ctx
from rulesets.sotdl.rulebook import TABLES

_CRITICAL_TOTAL = 20
_CRITICAL_MARGIN = 5
_MOVING = ("driving", "shove", "pull", "escape")


class Attack(D20, kw_only=True):
    """One attack roll at one target."""

    repeatable: ClassVar[bool] = False
    verdicts: ClassVar[str] = "attack"

    target: int
    target_name: str
    versus: str
    """Empty if the number to reach was typed."""
    weapon: str = ""
    manoeuvre: str = ""
    option: str = ""
    damage: str = ""
    typed_damage: Harm | None = None
    """The share that was given a type, beside `damage`."""
    certain: bool = False
    """It succeeds without a roll."""
    leaves: list[str] = []
    """What the attacker is left with until the round ends, hit or miss."""
    free: bool = False
    """It is a free attack, and so uses the triggered action."""
    halved: bool = False
    """A hit deals half of its damage."""
    riders: Riders | None = None
    """What the action that makes it adds."""
    is_critical: bool = False
    """Set once it is rolled."""

    def title(self, sheet: Character) -> Part:
        means = self.weapon or super().title(sheet)
        if self.riders:
            means = self.riders.name
        elif self.manoeuvre:
            means = Text(f"manoeuvre.{self.manoeuvre}")
        return Text("attack.title", means=means, target=self.target_name)

    def roll(self, ctx: Ctx, sheet: Character) -> Result:
        return Result(None, "success") if self.certain else super().roll(ctx, sheet)

    def prepare(self, ctx: Ctx, sheet: Character) -> None:
        for harm in self._harms():
            plan_damage(ctx, sheet, harm.formula, ctx.state.sheet(self.target))
        for _, extra in sheet.clauses(Harm):
            ctx.plan(extra.formula, sheet)

    def judge(self, rolled: Rolled) -> Outcome:
        if rolled.total >= max(_CRITICAL_TOTAL, self.needs + _CRITICAL_MARGIN):
            return "critical"
        return super().judge(rolled)

    def goal(self, ctx: Ctx, result: Result) -> Part:
        if not self.versus:
            return f"≥{self.needs}"
        exact = spaced(Text(f"value.{self.versus}"), self.needs)
        # Naming the attribute would reveal which of an NPC's two is the higher.
        row = TABLES.manoeuvres.get(self.manoeuvre)
        either = row.versus if row and self.versus in row.versus else (self.versus,)
        vague = Join([Text(f"value.{attribute}") for attribute in either], "or")
        return spaced("vs", ctx.state.sheet(self.target).secret(exact, vague))

    def whose_size_counts(self, ctx: Ctx) -> Character | None:
        row = TABLES.manoeuvres.get(self.manoeuvre)
        return ctx.state.sheet(self.target) if row and row.by_size else None

    def reveals_npc(self, ctx: Ctx, sheet: Character) -> bool:
        return sheet.npc or ctx.state.sheet(self.target).npc

    def settle(self, ctx: Ctx, sheet: Character, result: Result) -> None:
        ctx.state.sheet(self.target).remove(
            *(source.spent for source in self.sources if source.spent and source.theirs)
        )
        if self.free:
            sheet.triggered = True
        end(ctx, sheet, "hidden")
        for known in self.leaves:
            if not sheet.has(known):
                afflict(ctx, sheet, Condition(known, rounds=0))
        self.is_critical = result.outcome == "critical"
        super().settle(ctx, sheet, result)
        if not self.free and not self.riders:
            mark_acted(ctx, sheet)

    def fail(self, ctx: Ctx, sheet: Character, result: Result) -> None:
        social = self.manoeuvre and TABLES.manoeuvres[self.manoeuvre].social
        if social and result.total is not None and result.total <= 0:
            ctx.say("attack.backfires")

    def succeed(self, ctx: Ctx, sheet: Character) -> None:
        target = ctx.state.sheet(self.target)
        hit = Hit(target, self.is_critical, self.halved)
        land_hit(ctx, sheet, hit, self._harms(), self.riders)
        if target.has("dead"):
            return
        if self.manoeuvre:
            self._apply_manoeuvre(ctx, sheet, target)
        if self.option:
            self._apply_option(ctx, sheet, target)

    def _harms(self) -> list[Harm]:
        return [harm for harm in (Harm(self.damage), self.typed_damage) if harm and harm.formula]

    def redeem(self, ctx: Ctx, sheet: Character) -> None:
        super().redeem(ctx, sheet)
        if self.riders:
            targets = [ctx.state.sheet(self.target)]
            worst_hit = targets if self.is_critical else []
            call_for_saves(ctx, sheet, self.riders, targets, critical=worst_hit)

    def _apply_option(self, ctx: Ctx, sheet: Character, target: Character) -> None:
        """An option that trips calls for a roll. The others are reported for the GM to apply."""
        if TABLES.attack_options[self.option].trips:
            if target.size <= sheet.size and not target.is_object and not target.has("prone"):
                check = resistance(target, "agility", "prone", None, "resisting", state=ctx.state)
                check.provoked = True
                make(ctx, target, check, asked=False)
        elif self.option == "driving":
            yards = max(0, sheet.modifier("strength"))
            self._say_moved(ctx, sheet, target, "driving", yards)
        elif self.option in ("shifting", "called_shot"):
            ctx.say(f"hit.{self.option}", who=target.name, n="")

    def _apply_manoeuvre(self, ctx: Ctx, sheet: Character, target: Character) -> None:
        row = TABLES.manoeuvres[self.manoeuvre]
        if row.grants:
            sheet.remove(row.grants)
            afflict(ctx, sheet, Condition(row.grants, target.name, row.rounds, by=target.id))
        elif row.inflicts:
            condition = Condition(row.inflicts, sheet.name, row.rounds, by=sheet.id)
            inflict(ctx, target, Affliction(condition))
        else:
            self._say_moved(ctx, sheet, target, self.manoeuvre, self._yards_moved(sheet))
        if self.manoeuvre == "escape":
            grabbers = (target.id, None)
            expire(ctx, lambda other, c: other is sheet and c.id == "grabbed" and c.by in grabbers)
        elif self.manoeuvre == "find":
            end(ctx, target, "hidden")

    def _say_moved(
        self, ctx: Ctx, sheet: Character, target: Character, how: str, yards: int
    ) -> None:
        """Reports a hit's effect. A distance that follows from an NPC's numbers goes to the GMs."""
        ctx.say(f"hit.{how}", who=target.name, n=sheet.secret(yards, "?"))
        if sheet.npc and not ctx.reply.hidden and how in _MOVING:
            ctx.reply.for_gms.lines.append(Text(f"hit.{how}", who=target.name, n=yards))

    def _yards_moved(self, sheet: Character) -> int:
        """A shove moves 1 yard plus the Strength modifier; anything else, half Speed."""
        if self.manoeuvre == "shove":
            return max(1, 1 + sheet.modifier("strength"))
        return sheet.score("speed") // 2
