"""The commands of a fight: `.atk`, `.hit`, `.defend` and `.dive`."""

from typing import Annotated, cast

from msgspec.structs import replace

from grammar.nodes import Name
from rulesets.api import (
    Args,
    Choice,
    Formula,
    FormulaSlot,
    Harm,
    Hit,
    Mistyped,
    Node,
    Planned,
    Reason,
    Refusal,
    Target,
    Text,
    Who,
    Whole,
    command,
    dot_command,
    find_name,
    heed_sight,
    land_hit,
    only,
    plan_damage,
    spell,
)
from rulesets.coc.armoury import find_weapon, is_melee
from rulesets.coc.arms import Attack, Defence
from rulesets.coc.attack_slots import (
    AnyWeaponSlot,
    CircumstanceSlot,
    DamageTag,
    DefenceSlot,
    DistanceSlot,
    KnownSkillSlot,
    MovingSlot,
    Shots,
    ShotsSlot,
    WeaponSlot,
    circumstances_in,
)
from rulesets.coc.chase.engaging import fit_if_running, is_running, pay_for_attack
from rulesets.coc.chase.state import vehicle_armour
from rulesets.coc.declaring import (
    AttackArgs,
    armed_as,
    declare,
    refuse_an_unnamed_action,
    usual_attack,
)
from rulesets.coc.firearms import dive, shoot, volleys_of
from rulesets.coc.hits import Blow
from rulesets.coc.investigator import Ctx, Investigator
from rulesets.coc.melee import blow, blow_roll
from rulesets.coc.skills import Asked, BonusSlot
from rulesets.coc.threats import threats_to


class AtkArgs(Args, kw_only=True):
    target: Target[Investigator]
    weapon: Annotated[str, WeaponSlot()] = ""
    defence: Annotated[str, DefenceSlot()] = ""
    circumstances: Annotated[tuple[str, ...], CircumstanceSlot()] = ()
    shots: Annotated[Shots, ShotsSlot()] = Shots()
    distance: Annotated[int | None, DistanceSlot()] = None
    moving: Annotated[bool, MovingSlot()] = False
    skill: Annotated[list[Asked], KnownSkillSlot()] = []
    bonus: Annotated[int, BonusSlot()] = 0
    difficulty: Annotated[str, Choice("difficulty")] = ""
    damage: Annotated[Node | None, DamageTag(FormulaSlot())] = None
    reason: Reason = ""
    who: Who[Investigator]


class HitArgs(Args, kw_only=True):
    target: Target[Investigator]
    amount: Formula
    bonus: Annotated[int, BonusSlot()] = 0
    skill: Annotated[list[Asked], KnownSkillSlot()] = []
    difficulty: Annotated[str, Choice("difficulty")] = ""
    who: Who[Investigator]


class DefendArgs(Args, kw_only=True):
    defence: Annotated[str, DefenceSlot()]
    weapon: Annotated[str, AnyWeaponSlot()] = ""
    blow: Annotated[int | None, Whole(1, 999_999)] = None
    who: Who[Investigator]


class DiveArgs(Args):
    who: Who[Investigator]


def make_attack(ctx: Ctx, attack: Attack) -> None:
    """Resolves a blow or a shot, as its weapon has it."""
    if attack.weapon.is_ranged:
        shoot(ctx, attack)
    else:
        blow(ctx, attack)


def first_roll(ctx: Ctx, attack: Attack) -> Blow:
    """The attack's first roll, unmade. Refuses as `make_attack` would."""
    if not attack.weapon.is_ranged:
        return blow_roll(ctx, attack)
    check = volleys_of(ctx, attack)[0].check
    assert check
    return check


def check_chooser(ctx: Ctx, attack: Attack) -> None:
    """Refuses a defence that the caller has chosen for someone else."""
    target = ctx.state.sheet(attack.target)
    if attack.defence and not ctx.rights.controls(target):
        raise Refusal("attack.their_choice", who=target.name)


def _declared(ctx: Ctx, args: AtkArgs) -> Attack:
    sheet = only(args.who)
    if sheet is args.target:
        raise Mistyped("attack.oneself")
    names_no_means = not (
        args.weapon or args.skill or args.damage or "manoeuvre" in args.circumstances
    )
    if names_no_means and args.reason:
        raise Mistyped("weapon.unknown", who=sheet.name, name=args.reason.split()[0])
    how = AttackArgs(**{name: getattr(args, name) for name in AttackArgs.__struct_fields__})
    attack = declare(ctx, sheet, args.target, how, damage=args.damage)
    if names_no_means:
        attack = armed_as(attack, usual_attack(ctx, sheet, args.target))
    refuse_an_unnamed_action(ctx, attack)
    if not attack.weapon.damage and not attack.is_manoeuvre:
        raise Mistyped("attack.no_damage")
    check_chooser(ctx, attack)
    if args.moving and not (attack.weapon.is_ranged and is_running(ctx, sheet)):
        raise Mistyped("attack.only_in_a_chase")
    fit_if_running(ctx, attack, moving=args.moving)
    if not attack.weapon.damage_type and ctx.game.lexicon.words("damage_type").get(args.reason):
        attack.weapon = replace(attack.weapon, damage_type=args.reason)
    return replace(attack, reason=args.reason)


def _planned(ctx: Ctx, args: AtkArgs) -> list[Planned]:
    sheet = only(args.who)
    check = first_roll(ctx, _declared(ctx, args))
    if not ctx.rights.is_gm and not sheet.npc and check.reveals_npc(ctx, sheet):
        raise Refusal("attack.secret_odds", who=args.target.name)
    return [(sheet, check)]


@command("fight attack", "atk", "attack", plan=_planned)
def attack_with(ctx: Ctx, args: AtkArgs) -> None:
    attack = _declared(ctx, args)
    if is_running(ctx, only(args.who)):
        pay_for_attack(only(args.who), moving=args.moving)
    make_attack(ctx, attack)
    for idle in circumstances_in(ctx, args.reason):
        if attack.weapon.is_ranged and idle not in args.circumstances:
            ctx.reply.footnotes.append(
                Text("attack.only_a_reason", what=Text(f"circumstance.{idle}"))
            )


@command("hit", "hit")
def hit(ctx: Ctx, args: HitArgs) -> None:
    """Deals damage to a target. A skill, if one is named, must first pass an unopposed roll."""
    sheet = only(args.who)
    _refuse_an_attack_as_damage(ctx, sheet, args)
    if args.skill:
        how = AttackArgs(
            skill=args.skill, bonus=args.bonus, difficulty=args.difficulty, defence="no_defence"
        )
        make_attack(ctx, declare(ctx, sheet, args.target, how, damage=args.amount))
        return
    if args.difficulty:
        raise Mistyped("args.missing", what=Text("option.skill"))
    heed_sight(ctx, args.target)
    plan_damage(ctx, sheet, args.amount, args.target)
    armour = args.target["armor"] + vehicle_armour(ctx.state, args.target, sheet)
    strike(ctx, sheet, args.target, args.amount, armour)


def _refuse_an_attack_as_damage(ctx: Ctx, sheet: Investigator, args: HitArgs) -> None:
    """A stat block's attack is also a skill, whose percentage must not be dealt as damage."""
    if not isinstance(args.amount, Name) or ctx.names.formula_key(sheet, args.amount.text):
        return
    name = args.amount.text
    if find_name([*sheet.actions, *(weapon.name for weapon in sheet.arms.weapons)], name):
        meant = dot_command(f"atk {args.target.name} {name} @{sheet.name}")
        raise Refusal("attack.not_damage", name=name, command=meant)


def strike(ctx: Ctx, sheet: Investigator, target: Investigator, formula: Node, armour: int) -> None:
    """Rolls the attacker's damage, less so much armour in all, with no roll to hit."""
    land_hit(ctx, sheet, Hit(target, armour=armour - target["armor"]), [Harm(spell(formula))])


@command("fight defend", "defend")
def defend(ctx: Ctx, args: DefendArgs) -> None:
    """Meets a blow that waits, by default the oldest. For an NPC, sets how it meets each blow."""
    defence = cast("Defence", args.defence)
    if all(sheet.npc for sheet in args.who) and not args.blow and not args.weapon:
        for sheet in args.who:
            sheet.arms.stance = defence
            ctx.reply.say_of(sheet, "attack.stance", how=Text(f"defence.{defence}"))
        return
    sheet = only(args.who)
    threats = threats_to(ctx, sheet)
    number = args.blow or min(threats, default=0)
    if number not in threats:
        raise Refusal("attack.no_threat", who=sheet.name)
    threat = ctx.state.melee.threats.pop(number)
    if threat.private and not ctx.private:
        ctx.reply.go_backstage()
    ctx.reply.hidden |= threat.hidden
    attack = replace(threat.attack, defence=defence)
    blow(ctx, attack, _counter(ctx, sheet, attack, args.weapon) if args.weapon else None)


def _counter(ctx: Ctx, sheet: Investigator, attack: Attack, name: str) -> Attack:
    weapon = find_weapon(ctx, sheet, name)
    if attack.defence != "fight_back" or not weapon or not weapon.skill or not is_melee(weapon):
        raise Mistyped("attack.hand_weapon")
    return Attack(attacker=sheet.id, target=attack.attacker, weapon=weapon)


@command("fight dive", "dive")
def dive_for_cover(ctx: Ctx, args: DiveArgs) -> None:
    dive(ctx, only(args.who))
