"""What blows and shots share: the attack roll, and the damage of a hit.

Implements the combat rules' extreme damage and impaling, and armour.
"""

from collections.abc import Sequence

from grammar.nodes import Brackets, Chain, Name
from rulesets.api import (
    Harm,
    Hit,
    Node,
    Outcome,
    Part,
    Refusal,
    Result,
    Rolled,
    Text,
    aside,
    bounds,
    call_for_saves,
    land_hit,
    note_base_value,
    plan_damage,
    spaced,
    spell,
)
from rulesets.coc.armoury import is_melee
from rulesets.coc.arms import Attack
from rulesets.coc.chase.state import vehicle_armour
from rulesets.coc.investigator import Ctx, Investigator
from rulesets.coc.levels import Difficulty
from rulesets.coc.percentile import Final

_TOO_BIG = 3


class Blow(Final, kw_only=True):
    """The roll of an attack. Whoever makes it applies the hit."""

    attack: Attack

    def title(self, sheet: Investigator) -> Part:
        riders = self.attack.riders
        name = riders.name if riders else self.attack.weapon.name
        if not name or name == self.attack.weapon.skill:
            return super().title(sheet)
        return spaced(name, aside([self.skill_title(sheet), *map(Text, self.causes)]))

    def reveals_npc(self, ctx: Ctx, sheet: Investigator) -> bool:
        """Build counts in a shot or a manoeuvre, and attacks per round after a defence."""
        attack = self.attack
        counts_their_sheet = (
            attack.weapon.is_ranged
            or attack.is_manoeuvre
            or attack.target in ctx.state.melee.defences
            or any(boost.theirs for boost in self.boosts)
        )
        return sheet.npc or (ctx.state.sheet(attack.target).npc and counts_their_sheet)

    def prepare(self, ctx: Ctx, sheet: Investigator) -> None:
        check_size(ctx, self.attack)

    def malfunctions(self, roll: int) -> bool:
        number = self.attack.weapon.malfunction
        return number is not None and roll >= number

    def judge(self, rolled: Rolled) -> Outcome:
        """A weapon that does not fire does not hit, however great the skill."""
        outcome = super().judge(rolled)
        return "failure" if self.malfunctions(rolled.total) and outcome != "fumble" else outcome

    def notes(self, ctx: Ctx, sheet: Investigator, result: Result) -> Part:
        is_defended = is_melee(self.attack.weapon) and self.attack.defence != "no_defence"
        return Text("attack.before_defence") if is_defended else ""


def sides(ctx: Ctx, attack: Attack) -> tuple[Investigator, Investigator]:
    """The attacker and the target."""
    return ctx.state.sheet(attack.attacker), ctx.state.sheet(attack.target)


def is_helpless(sheet: Investigator) -> bool:
    return sheet.has("dead", "unconscious")


def require_able(sheet: Investigator, barred: Sequence[str] = ("dead", "unconscious")) -> None:
    """Refuses a sheet that has any of the conditions."""
    for state in barred:
        if sheet.has(state):
            raise Refusal("do.cannot", who=sheet.name, condition=sheet.condition_label(state))


def check_attack(ctx: Ctx, attack: Attack, hits: int = 1) -> None:
    """Refuses an attack that could not be made, or whose hits could not be applied."""
    attacker, target = sides(ctx, attack)
    require_able(attacker)
    if target.has("dead"):
        raise Refusal("wounds.dead", who=target.name)
    if not attack.has_waited and ctx.state.melee.forfeits.get(attacker.id) == ctx.state.round:
        raise Refusal("attack.forfeited", who=attacker.name)
    for _ in range(hits if attack.damage else 0):
        plan_damage(ctx, attacker, attack.damage, target)


def build_over(ctx: Ctx, attack: Attack) -> int:
    """How much more Build the target has than the attacker."""
    attacker, target = sides(ctx, attack)
    return max(0, int((target.get("build") or 0) - (attacker.get("build") or 0)))


def check_size(ctx: Ctx, attack: Attack) -> None:
    """Refuses a manoeuvre on someone who is too big."""
    if attack.is_manoeuvre and not attack.has_waited and build_over(ctx, attack) >= _TOO_BIG:
        raise Refusal("attack.too_big", who=ctx.state.sheet(attack.target).name)


def note_attack(ctx: Ctx, attacker: Investigator) -> None:
    """In a fight or a chase, remembers that the sheet has had this round's attack."""
    melee = ctx.state.melee
    if ctx.state.turn_order() and attacker.id not in melee.attackers:
        melee.attackers.append(attacker.id)


def skill_value(ctx: Ctx, attack: Attack) -> int:
    for given in (attack.value, attack.weapon.value):
        if given is not None:
            return given
    attacker = ctx.state.sheet(attack.attacker)
    value = attacker[attack.weapon.skill]
    note_base_value(ctx, attacker)
    return value


def attack_roll(ctx: Ctx, attack: Attack, dice: Sequence[tuple[str, int]] = ()) -> Blow:
    """Builds the roll. `dice` are the rules' bonus and penalty dice, each after its cause."""
    attacker, target = sides(ctx, attack)
    check = Blow(
        skills=[(attack.weapon.skill, skill_value(ctx, attack))],
        rule=ctx.state.house_rule,
        difficulty=attack.difficulty,
        bonus=attack.bonus + sum(count for _, count in dice),
        reason=attack.reason,
        attack=attack,
        causes=[*attack.causes, *(cause for cause, _ in dice)],
    )
    if attack.boosts is None:
        check.by(ctx, attacker, target)
    else:
        check.boosts = attack.boosts
    if attack.most_penalty_dice is not None:
        check.bonus = max(check.bonus, -attack.most_penalty_dice)
    return check


def is_extreme(result: Result, difficulty: Difficulty) -> bool:
    """Whether a hit deals extreme damage. If it took an extreme success to hit, a critical must."""
    if difficulty in ("extreme", "critical"):
        return result.outcome == "critical"
    return result.outcome in ("extreme", "critical")


def damage_formula(ctx: Ctx, attack: Attack, *, extreme: bool = False) -> str:
    """What a hit rolls. Extreme damage is the maximum, and a roll more if the weapon impales."""
    if not extreme or not attack.damage:
        return attack.damage
    attacker = ctx.state.sheet(attack.attacker)
    most = bounds(ctx.parse(attack.damage), ctx.names.lookup(attacker)).high
    return f"{most}{_own_dice(ctx, attacker, attack) if attack.weapon.impales else ''}"


def _own_dice(ctx: Ctx, sheet: Investigator, attack: Attack) -> str:
    """The signed terms of the weapon's damage, without the damage bonus.

    A stat block may print that as its dice, after those of a hand weapon.
    """
    terms = _terms(ctx, sheet, "+", ctx.parse(attack.weapon_damage))
    own = [sign + spell(term) for sign, term in terms if not _is_bonus(ctx, sheet, term)]
    bonus = sheet.all_formulas().get("db", "").removeprefix("+")
    may_be_printed = sheet.npc and not attack.weapon.is_ranged and len(own) == len(terms) > 1
    if may_be_printed and "d" in bonus and own[-1] == f"+{bonus}":
        own.pop()
    return "".join(own)


def _terms(ctx: Ctx, sheet: Investigator, sign: str, node: Node) -> list[tuple[str, Node]]:
    """What a sum adds and takes away, with saved formulas written out."""
    if sign == "+" and isinstance(node, Name) and not _is_bonus(ctx, sheet, node):
        return _terms(ctx, sheet, sign, ctx.names.lookup(sheet)(node.text))
    if sign == "+" and isinstance(node, Chain) and node.rest[0][0] in "+-":
        signed = ((sign, node.first), *node.rest)
        return [term for each in signed for term in _terms(ctx, sheet, *each)]
    return [(sign, node)]


def _is_bonus(ctx: Ctx, sheet: Investigator, term: Node) -> bool:
    """True for the damage bonus, and for a share of it."""
    if isinstance(term, Brackets):
        return _is_bonus(ctx, sheet, term.inner)
    if isinstance(term, Chain) and term.rest[0][0] not in "+-":
        return _is_bonus(ctx, sheet, term.first)
    return isinstance(term, Name) and ctx.names.formula_key(sheet, term.text) == "db"


def land(ctx: Ctx, attack: Attack, result: Result, *, extreme: bool = False) -> None:
    """Applies one hit: its damage less armour, and what its action and traits add."""
    attacker, target = sides(ctx, attack)
    if target.has("dead"):
        return
    critical = result.outcome == "critical"
    armour = attack.armour + vehicle_armour(ctx.state, target, attacker)
    with ctx.consequence():
        formula = damage_formula(ctx, attack, extreme=extreme)
        if formula and extreme:
            ctx.say("attack.impales" if attack.weapon.impales else "attack.extreme")
        if attacker.runner and not (formula or attack.riders or attack.is_manoeuvre):
            ctx.say("attack.hit_without_damage", who=target.name)
        harms = [Harm(formula, attack.weapon.damage_type)] if formula else []
        land_hit(ctx, attacker, Hit(target, critical, armour=armour), harms, attack.riders)
        if attack.riders:
            worst_hit = [target] if critical else []
            call_for_saves(ctx, attacker, attack.riders, [target], critical=worst_hit)
