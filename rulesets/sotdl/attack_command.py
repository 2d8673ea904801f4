"""`.atk`: reads what a player types, and plans the rolls by the rules in attack_rules.py."""

from collections.abc import Iterable
from typing import Annotated, NamedTuple

from msgspec.structs import replace

from rulesets.api import (
    AnyContext,
    Args,
    AttackClause,
    Choice,
    Flag,
    FormulaSlot,
    Harm,
    Leading,
    Line,
    Mistyped,
    Modifiers,
    Node,
    Options,
    Planned,
    Reason,
    Refusal,
    Several,
    Slot,
    Suggestion,
    Tagged,
    Target,
    TargetSlot,
    Text,
    Vocabulary,
    Who,
    WhoSlot,
    begin_acting,
    boosts_for,
    command,
    is_free,
    listed,
    make_all,
    name_key,
    spell,
    spell_options,
    types_in,
)
from rulesets.sotdl import attack_rules
from rulesets.sotdl.attacks import Attack
from rulesets.sotdl.challenges import typed_target
from rulesets.sotdl.character import ROLLED, Character, Ctx, Weapon
from rulesets.sotdl.modifiers import sources
from rulesets.sotdl.rulebook import MODIFIERS, TABLES

_NOT_OF_ATTACKS = ("sight", "hearing", "resisting", "horror", "cautious", "jog", "run")
ATTACK_SITUATIONS = [known for known in MODIFIERS.situations if known not in _NOT_OF_ATTACKS]


def weapons_of(sheet: Character) -> dict[str, Weapon]:
    """The sheet's weapons. A saved formula counts as a melee one."""
    return {name: Weapon(damage) for name, damage in sheet.formulas.items()} | sheet.weapons


class WeaponSlot(Slot):
    """The name of a weapon that one of the command's characters carries."""

    completes = True

    def read(self, line: Line, field: str) -> str | None:
        armed = [sheet for sheet in line.subjects if isinstance(sheet, Character)]
        names = Vocabulary((name, name) for sheet in armed for name in weapons_of(sheet))
        return line.word(names, alone=False)

    def suggest(self, ctx: AnyContext, typed: str) -> Iterable[Suggestion]:
        sheets = [
            sheet
            for sheet in ctx.state.sheets
            if sheet.owner == ctx.caller.id or (sheet.npc and ctx.rights.is_gm)
        ]
        names = dict.fromkeys(name for sheet in sheets for name in weapons_of(sheet))
        return [(name, name) for name in names if name_key(typed) in name_key(name)]


class SecondTargetSlot(TargetSlot):
    """A name is a second target only if a weapon follows. Otherwise it starts the reason."""

    def read(self, line: Line, field: str) -> Character | None:
        target = super().read(line, field)
        after = line.at
        armed = WeaponSlot().read(line, field)
        line.at = after
        return target if armed and isinstance(target, Character) else None

    def read_option(self, line: Line, field: str) -> object:
        return super().read(line, field)


class AttackArgs(Args, kw_only=True):
    target: Target[Character]
    weapon: Annotated[str, WeaponSlot()] = ""
    manoeuvre: Annotated[str, Choice("manoeuvre")] = ""
    attribute: Annotated[str, Choice("value", *ROLLED)] = ""
    versus: Annotated[str, Tagged(Leading("value", *ROLLED, "defense"))] = ""
    damage: Annotated[Node | None, Tagged(FormulaSlot())] = None
    option: Annotated[str, Choice("attack_option")] = ""
    situation: Annotated[tuple[str, ...], Several("situation", *ATTACK_SITUATIONS)] = ()
    modifiers: Modifiers = Options()
    second_target: Annotated[Character | None, SecondTargetSlot()] = None
    off_hand: Annotated[str, WeaponSlot()] = ""
    half: Flag = False
    reason: Reason = ""
    who: Who[Character]


class _Hand(NamedTuple):
    """A weapon that the attack uses, with its name on the sheet."""

    name: str
    weapon: Weapon


def _plan(ctx: Ctx, args: AttackArgs) -> list[Planned]:
    """Plans one roll for each attacker, or one for each hand if there is a second target."""
    planned: list[Planned] = []
    for sheet in args.who:
        attack_rules.check_attacker(ctx, sheet, args.situation)
        planned += [(sheet, roll) for roll in plan_rolls(ctx, sheet, args)]
    return planned


@command("attack", "atk", hidden=("atkh",), plan=_plan)
def attack(ctx: Ctx, args: AttackArgs) -> None:
    for sheet in () if "free_attack" in args.situation else args.who:
        begin_acting(ctx, sheet)
    make_all(ctx, _plan(ctx, args))


def plan_printed(ctx: Ctx, sheet: Character, args: AttackArgs) -> Attack:
    """A printed bonus stands for the attribute's modifier, and its attack is a weapon's."""
    weapon = Weapon("", ranged="out_of_reach" in args.situation)
    attribute = "agility" if weapon.ranged else "strength"
    hands = [] if args.versus not in ("", "defense") else [_Hand("", weapon)]
    return _plan_roll(ctx, sheet, replace(args, attribute=attribute), args.target, hands, 0)


def plan_rolls(ctx: Ctx, sheet: Character, args: AttackArgs) -> list[Attack]:
    hands = _hands(sheet, args)
    if not args.second_target:
        return [_plan_roll(ctx, sheet, args, args.target, hands)]
    attack_rules.check_two_weapons([hand.weapon for hand in hands])
    main_hand, off_hand = hands
    first = _plan_roll(ctx, sheet, args, args.target, [main_hand])
    second = _plan_roll(ctx, sheet, args, args.second_target, [off_hand])
    second.sources = attack_rules.left_for_second_roll(second.sources)
    return [first, second]


def _hands(sheet: Character, args: AttackArgs) -> list[_Hand]:
    """The weapons used, main hand first. Empty for a manoeuvre or a bare attribute."""
    carried = weapons_of(sheet)
    names = _weapon_names(sheet, args, carried)
    if any(name not in carried for name in names):
        raise Refusal("attack.no_means", who=sheet.name, hint="")
    hands = [_Hand(name, carried[name]) for name in names]
    if len(hands) > 1 or "two_weapons" in args.situation:
        attack_rules.check_two_weapons([hand.weapon for hand in hands])
    if hands and args.manoeuvre:
        raise Mistyped("args.twice", text=Text(f"manoeuvre.{args.manoeuvre}"))
    return hands


def _weapon_names(sheet: Character, args: AttackArgs, carried: dict[str, Weapon]) -> list[str]:
    """The names typed, and those that go without saying: an only weapon, or the off hand's."""
    names = [name for name in (args.weapon, args.off_hand) if name]
    if not names and not args.manoeuvre and not args.attribute:
        if len(carried) != 1 or args.reason:
            raise _means_wanted(sheet)
        names = list(carried)
    if "two_weapons" in args.situation and len(names) == 1:
        names += [name for name in carried if name not in names and not carried[name].cumbersome]
    return names


def _means_wanted(sheet: Character) -> Refusal:
    """Asks what the attack is made with. It lists no weapon that the table has not been shown."""
    if sheet.npc:
        return Refusal("attack.name_one", who=sheet.name)
    names = [*weapons_of(sheet), *_attack_actions(sheet)]
    known = [name for name in dict.fromkeys(names) if name not in sheet.unshown]
    if not known:
        return Refusal("attack.no_means", who=sheet.name, hint="")
    return Refusal("attack.which", who=sheet.name, names=listed(known))


def _attack_actions(sheet: Character) -> list[str]:
    return [name for name, action in sheet.actions.items() if action.has(AttackClause)]


def only_attack(ctx: Ctx, text: str) -> str | None:
    """The action that `.atk` means when it names just a target, and the attacker has no weapon.

    That is the attacker's one action with an attack, provided that using it costs nothing.
    """
    try:
        target, named = WhoSlot().mentions(ctx, text)
    except Refusal:
        return None
    attacker = named[0] if len(named) == 1 else None
    if not named:
        attacker = ctx.state.sheet_of(ctx.caller.id)
    if not isinstance(attacker, Character) or not ctx.rights.controls(attacker):
        return None
    names = _attack_actions(attacker)
    if weapons_of(attacker) or len(names) != 1 or not ctx.state.named(target.strip()):
        return None
    return names[0] if is_free(attacker.actions[names[0]]) else None


def _plan_roll(
    ctx: Ctx,
    sheet: Character,
    args: AttackArgs,
    target: Character,
    hands: list[_Hand],
    modifier: int | None = None,
) -> Attack:
    """Applies each rule in turn. A typed attribute or target number overrides the rule's."""
    weapons = [hand.weapon for hand in hands]
    main_weapon = weapons[0] if weapons else None
    manoeuvre = TABLES.manoeuvres.get(args.manoeuvre)

    attack_rules.check_target(sheet, target)
    attribute = args.attribute or attack_rules.attribute_rolled(sheet, main_weapon, manoeuvre)
    versus = args.versus or attack_rules.rolled_against(target, manoeuvre)
    attack_rules.check_has_score(target, versus)

    tags = attack_rules.attack_tags(main_weapon, manoeuvre, attribute, versus, args.situation)
    boons_and_banes = [
        *sources(sheet, tags, args.situation, target, ctx.state),
        *attack_rules.two_weapon_banes(weapons, two_targets=args.second_target is not None),
        *attack_rules.option_banes(args.option, main_weapon),
        *attack_rules.size_modifiers(sheet, target, args.manoeuvre),
    ]
    damage, typed_damage = _damage(ctx, sheet, args, target, weapons)

    typed_number = typed_target(ctx, sheet, args.modifiers)
    needs = target.score(versus) if typed_number is None else typed_number

    attack_rules.check_grips(ctx, sheet, target, args.manoeuvre)
    if "charging" in args.situation:
        attack_rules.check_charge(main_weapon, args.manoeuvre)
    leaves = attack_rules.conditions_left(weapons, args.option, args.situation)
    return Attack(
        reason=args.reason,
        attribute=attribute,
        modifier=sheet.modifier(attribute) if modifier is None else modifier,
        boosts=boosts_for(sheet, attack_rules.kinds_of_roll(main_weapon, attribute), target),
        sources=[source for source in boons_and_banes if source.boons or source.fails],
        options=spell_options(args.modifiers),
        needs=needs,
        target=target.id,
        target_name=target.name,
        versus=versus if typed_number is None else "",
        weapon="+".join(hand.name for hand in hands),
        manoeuvre=args.manoeuvre,
        option=args.option,
        damage=damage,
        typed_damage=typed_damage,
        halved=args.half,
        certain=attack_rules.keeps_grab(ctx, sheet, target, args.manoeuvre),
        leaves=[known for known in leaves if known != "shield_used" or sheet.shield],
        free="free_attack" in args.situation,
    )


def _damage(
    ctx: Ctx, sheet: Character, args: AttackArgs, target: Character, weapons: list[Weapon]
) -> tuple[str, Harm | None]:
    """The damage that has no type, and that which has: the extra if any is typed, or else all."""
    extra = spell(args.damage) if args.damage else ""
    whole = attack_rules.damage_formula(sheet, weapons, extra)
    kind = types_in(ctx, args.reason, target)
    if not kind or not whole:
        return whole, None
    if not extra:
        return "", Harm(whole, kind)
    return attack_rules.damage_formula(sheet, weapons, ""), Harm(extra, kind)
