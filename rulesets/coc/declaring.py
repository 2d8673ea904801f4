"""Makes an `Attack` of what was typed, or of an action's clauses."""

from typing import Annotated, cast

from msgspec.structs import replace

from grammar.folding import fold
from rulesets.api import (
    Action,
    Args,
    AttackClause,
    Choice,
    Harm,
    Mistyped,
    Node,
    Refusal,
    Riders,
    Text,
    heed_sight,
    is_free,
    read_part,
    spell,
    stages_of,
)
from rulesets.coc.armoury import (
    bare_hands,
    find_weapon,
    is_melee,
    weapon_for,
    weapon_like,
    weapons_of,
)
from rulesets.coc.arms import Attack, Defence, Weapon
from rulesets.coc.attack_slots import (
    CircumstanceSlot,
    DefenceSlot,
    DistanceSlot,
    KnownSkillSlot,
    Shots,
    ShotsSlot,
    WeaponSlot,
    extra_in,
)
from rulesets.coc.investigator import Ctx, Investigator
from rulesets.coc.levels import Difficulty
from rulesets.coc.rulebook import FIREARMS
from rulesets.coc.skills import SYNTAX, Asked, BonusSlot, resolve

_BANDS = ("", "long_range", "extreme_range")


class AttackArgs(Args, kw_only=True):
    """What `.atk` takes after its target, and so what an action's attack clause does."""

    weapon: Annotated[str, WeaponSlot()] = ""
    defence: Annotated[str, DefenceSlot()] = ""
    circumstances: Annotated[tuple[str, ...], CircumstanceSlot()] = ()
    shots: Annotated[Shots, ShotsSlot()] = Shots()
    distance: Annotated[int | None, DistanceSlot()] = None
    skill: Annotated[list[Asked], KnownSkillSlot()] = []
    bonus: Annotated[int, BonusSlot()] = 0
    difficulty: Annotated[str, Choice("difficulty")] = ""


def declare(
    ctx: Ctx,
    attacker: Investigator,
    target: Investigator,
    args: AttackArgs,
    riders: Riders | None = None,
    damage: Node | None = None,
) -> Attack:
    """The attack that the arguments mean. `damage` replaces the weapon's, or adds if signed.

    An action's first damage replaces it too, unless its attack names a weapon.
    """
    heed_sight(ctx, target)
    if len(args.skill) > 1:
        raise Mistyped("attack.one_skill")
    asked = args.skill[0] if args.skill else Asked("")
    weapon = _weapon(ctx, attacker, args.weapon, asked)
    if riders and not args.weapon:
        weapon, riders = _weapon_of_action(weapon, riders)
    extra = extra_in(damage) if damage and args.weapon else None
    if damage and not args.weapon:
        weapon = _weapon_of_formula(ctx, attacker, weapon.skill, spell(extra_in(damage) or damage))
    elif damage and not extra:
        weapon = replace(weapon, damage=[spell(damage)])
    if "impaling" in args.circumstances:
        weapon = replace(weapon, impaling=True)
    attack = Attack(
        attacker=attacker.id,
        target=target.id,
        weapon=weapon,
        extra_damage=spell(extra) if extra else "",
        value=_typed_value(ctx, attacker, weapon, asked),
        bonus=args.bonus + asked.bonus,
        difficulty=cast("Difficulty", args.difficulty or asked.difficulty),
        circumstances=_circumstances(weapon, args),
        shots=args.shots.bullets,
        full_auto=args.shots.full_auto,
        defence=cast("Defence | None", args.defence or None),
        riders=riders,
    )
    _check_fit(attack)
    return attack


def typed_attack(
    ctx: Ctx, attacker: Investigator, target: Investigator, skill: list[Asked], damage: Node | None
) -> Attack:
    """An attack with just this skill and this damage, if any."""
    attack = declare(ctx, attacker, target, AttackArgs(skill=skill), damage=damage)
    return attack if damage else replace(attack, weapon=Weapon(skill=attack.weapon.skill))


def usual_attack(
    ctx: Ctx, sheet: Investigator, target: Investigator, skill: str | None = None
) -> Attack:
    """What the sheet fights with when nothing is named, or only a skill.

    That is its first hand weapon, or else bare hands. An NPC's first melee action goes before both.
    """
    for attack in _ready_attacks(ctx, sheet, target):
        if is_melee(attack.weapon) and skill in (None, attack.weapon.skill or "brawl"):
            return attack
    return Attack(attacker=sheet.id, target=target.id, weapon=Weapon(skill=skill or "brawl"))


def usual_shot(ctx: Ctx, sheet: Investigator, target: Investigator) -> Attack | None:
    """An NPC's first ranged action, else the sheet's first handgun, else its first firearm."""
    shots = [each for each in _ready_attacks(ctx, sheet, target) if each.weapon.is_ranged]
    first = [each for each in shots if each.riders or each.weapon.skill == "handgun"]
    return next(iter(first + [each for each in shots if each.weapon.skill in FIREARMS]), None)


def _ready_attacks(ctx: Ctx, sheet: Investigator, target: Investigator) -> list[Attack]:
    """An NPC's actions that cost nothing, then the weapons, then bare hands."""
    actions = sheet.actions.items() if sheet.npc else ()
    attacks = [_first_attack(ctx, sheet, target, n, each) for n, each in actions if is_free(each)]
    weapons = [weapon for weapon in weapons_of(ctx, sheet) if weapon.skill]
    weapons.append(bare_hands(ctx, sheet))
    attacks += [Attack(attacker=sheet.id, target=target.id, weapon=weapon) for weapon in weapons]
    return [attack for attack in attacks if attack]


def armed_as(attack: Attack, usual: Attack) -> Attack:
    """The attack, made with the weapon or the action of another."""
    return replace(attack, weapon=usual.weapon, value=usual.value, riders=usual.riders)


def refuse_an_unnamed_action(ctx: Ctx, attack: Attack) -> None:
    """Refuses an attack without damage, if one of the attacker's actions has its skill."""
    sheet, target = ctx.state.sheet(attack.attacker), ctx.state.sheet(attack.target)
    if attack.weapon.damage or attack.is_manoeuvre:
        return
    if action := _action_with(ctx, sheet, target, attack.weapon.skill):
        raise Refusal("attack.is_an_action", name=sheet.secret(action, "?"))


def _action_with(ctx: Ctx, sheet: Investigator, target: Investigator, skill: str) -> str | None:
    """The name of the sheet's first action that attacks with this skill."""
    for name, action in sheet.actions.items():
        attack = _first_attack(ctx, sheet, target, name, action)
        if attack and attack.weapon.skill == skill:
            return name
    return None


def _first_attack(
    ctx: Ctx, sheet: Investigator, target: Investigator, name: str, action: Action
) -> Attack | None:
    """The action's first attack, if it deals damage."""
    if not action.has(AttackClause):
        return None
    stage = stages_of(action.clauses)[0]
    try:
        args = read_part(ctx, AttackArgs, stage.attack or "", sheet)
        attack = declare(ctx, sheet, target, args, Riders(name, stage))
    except Refusal:
        return None  # Its weapon or its skill has since been removed.
    return attack if attack.damage else None


def _weapon(ctx: Ctx, sheet: Investigator, name: str, asked: Asked) -> Weapon:
    """The weapon that was named, used with any skill that was. A bare value has neither."""
    skill = ctx.names.value_key(sheet, asked.name) or asked.name if asked.name else ""
    if not name:
        if skill:
            return weapon_for(ctx, sheet, skill, asked.name)
        return bare_hands(ctx, sheet) if asked.value is None else Weapon(skill="")
    weapon = find_weapon(ctx, sheet, name)
    if not weapon:
        raise Mistyped("weapon.unknown", who=sheet.name, name=name)
    if not skill and asked.value is not None:
        raise Mistyped("attack.bare_number", n=asked.value)
    if skill and skill != weapon.skill:
        return _used_with(ctx, sheet, weapon, skill)
    if not weapon.skill:
        raise Mistyped("weapon.which_skill", name=name)
    return weapon


def _used_with(ctx: Ctx, sheet: Investigator, weapon: Weapon, skill: str) -> Weapon:
    """The weapon with another skill. A stray word with a number, such as `连射3`, is none."""
    is_known = ctx.names.value_key(sheet, skill)
    is_unfit = weapon.skill in FIREARMS and skill in Investigator.STATS and skill not in FIREARMS
    if weapon.skill and (not is_known or is_unfit):
        raise Mistyped("attack.not_its_skill", weapon=weapon.name, name=sheet.label(skill))
    return replace(weapon, skill=skill, value=None)


def _weapon_of_formula(ctx: Ctx, sheet: Investigator, skill: str, formula: str) -> Weapon:
    """A saved formula's name may tell that it impales."""
    name = ctx.names.formula_key(sheet, formula) or ""
    return weapon_like(name, [formula], skill)


def _weapon_of_action(usual: Weapon, riders: Riders) -> tuple[Weapon, Riders]:
    """An action's first damage is its weapon's. The other clauses ride on the hit."""
    clauses = riders.stage.on_hit
    harm = next((each for each in clauses if isinstance(each, Harm) and not each.critical), None)
    if not harm:
        return usual, riders
    weapon = replace(weapon_like(riders.name, [harm.formula], usual.skill), damage_type=harm.type)
    rest = [each for each in clauses if each is not harm]
    return weapon, Riders(riders.name, replace(riders.stage, on_hit=rest))


def _typed_value(ctx: Ctx, sheet: Investigator, weapon: Weapon, asked: Asked) -> int | None:
    if asked.value is None and not asked.adjustment:
        return None
    if SYNTAX.added_dice.search(fold(asked.adjustment)):
        dice = asked.adjustment.strip().lstrip("+＋")
        raise Mistyped("attack.dice_on_skill", dice=dice)
    value = weapon.value if asked.value is None else asked.value
    return resolve(ctx, sheet, replace(asked, name=weapon.skill, value=value))[1]


def _circumstances(weapon: Weapon, args: AttackArgs) -> list[str]:
    """Those that were named, and the range band of any distance."""
    named = [each for each in args.circumstances if each != "impaling"]
    if args.distance is None:
        return named
    if not weapon.ranges:
        raise Refusal("attack.no_range")
    base, *further = weapon.ranges
    limits = weapon.ranges if further else [base, base * 2, base * 4]
    for band, limit in zip(_BANDS, limits, strict=False):
        if args.distance <= limit:
            return [*named, band] if band and band not in named else named
    raise Refusal("attack.out_of_range")


def _check_fit(attack: Attack) -> None:
    """Refuses words that do not go with the weapon, or with each other."""
    ranges = {"point_blank", "long_range", "extreme_range"}.intersection(attack.circumstances)
    if len(ranges) > 1:
        raise Mistyped("attack.two_ranges")
    if attack.is_manoeuvre and not is_melee(attack.weapon):
        raise Mistyped("attack.only_melee")
    if attack.weapon.is_ranged:
        return
    misfits = [f"circumstance.{each}" for each in attack.circumstances if each != "manoeuvre"]
    if attack.shots > 1 or attack.full_auto:
        misfits.append("cause.several_shots")
    if misfits:
        raise Mistyped("attack.only_shots", what=Text(misfits[0]))
