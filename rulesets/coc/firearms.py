"""Shots.

Implements the combat rules' firearms: range, the modifiers, diving for cover, several shots, full
auto, ammunition and malfunctions.
"""

from collections.abc import Callable
from typing import NamedTuple, get_args

from rulesets.api import Offer, Refusal, Result, Text, make
from rulesets.coc.armoury import named
from rulesets.coc.arms import Attack, Weapon
from rulesets.coc.hits import (
    Blow,
    attack_roll,
    check_attack,
    damage_formula,
    is_extreme,
    is_helpless,
    land,
    note_attack,
    require_able,
    sides,
    skill_value,
)
from rulesets.coc.investigator import Ctx, Investigator
from rulesets.coc.levels import Difficulty
from rulesets.coc.percentile import final

_DICE = {"point_blank": 1, "aimed": 1, "half_hidden": -1, "fast_moving": -1, "in_melee": -1}
_DIFFICULTIES: tuple[Difficulty, ...] = get_args(Difficulty)
_HANDGUN_SHOTS = 3
_SMALLEST_VOLLEY = 3
_MOST_PENALTY_DICE = 2
_LARGE_BUILD = 4
_SMALL_BUILD = -2


class Volley(NamedTuple):
    """The bullets of one roll. It has no roll if it is too hard to hit with."""

    bullets: int
    check: Blow | None


def shoot(ctx: Ctx, attack: Attack, on_hit: Callable[[str], None] | None = None) -> list[Result]:
    """Resolves a shot, several, or full auto, with damage and ammunition. Returns each roll made.

    For a shot at a thing, such as a tyre, `on_hit` is given the damage formula of each bullet that
    hits, and the target is not harmed. Whatever can be refused is refused before the first die.
    """
    attacker, target = sides(ctx, attack)
    volleys = volleys_of(ctx, attack)
    if attack.defence == "dodge" and not is_helpless(target):
        dive(ctx, target)
        volleys = _volleys(ctx, attack)
    ctx.state.melee.leave_cover(target.id)
    note_attack(ctx, attacker)
    gun = _counted(attacker, attack.weapon)
    results = []
    for bullets, check in volleys:
        if check:
            results.append(result := make(ctx, attacker, check))
            if check.malfunctions(result.total or 0):
                ctx.say("attack.malfunction", weapon=attack.weapon.name)
                break
            _land_volley(ctx, check, bullets, result, on_hit)
        else:
            ctx.say("attack.wild")
        if gun:
            gun.loaded -= bullets
    if gun:
        ctx.reply.tell_controller(attacker, "weapon.left", weapon=gun.name, n=gun.loaded)
    if gun and not gun.loaded and not attacker.npc:
        label = Text("button.reload", weapon=gun.name)
        ctx.reply.page.offers.append(Offer(label, f"reload {gun.name} {attacker.ref}"))
    return results


def _land_volley(
    ctx: Ctx, check: Blow, bullets: int, result: Result, on_hit: Callable[[str], None] | None
) -> None:
    for extreme in _hits(bullets, result, check.difficulty):
        if on_hit:
            on_hit(damage_formula(ctx, check.attack, extreme=extreme))
        else:
            land(ctx, check.attack, result, extreme=extreme)


def volleys_of(ctx: Ctx, attack: Attack) -> list[Volley]:
    """The rolls of the attack, unmade. Refuses one that cannot be fired."""
    weapon = attack.weapon
    attacker = ctx.state.sheet(attack.attacker)
    if attack.defence == "fight_back":
        raise Refusal("attack.no_fighting_back")
    if attack.full_auto and not weapon.has_full_auto:
        raise Refusal("attack.not_automatic")
    if not attack.full_auto and attack.shots > (_HANDGUN_SHOTS if weapon.skill == "handgun" else 1):
        raise Refusal("conflict.shots")
    if weapon.has_bands and attack.band >= len(weapon.damage):
        raise Refusal("attack.out_of_range")
    if (gun := _counted(attacker, weapon)) and gun.loaded < attack.shots:
        raise Refusal("attack.no_ammo", weapon=gun.name, n=attacker.secret(gun.loaded, "?"))
    check_attack(ctx, attack, attack.shots)
    volleys = _volleys(ctx, attack)
    if not volleys[0].check:
        raise Refusal("attack.too_hard")
    return volleys


def _counted(sheet: Investigator, weapon: Weapon) -> Weapon | None:
    """The sheet's own weapon, if its ammunition is counted."""
    return named(sheet.arms.weapons, weapon.name) if weapon.capacity else None


def _volleys(ctx: Ctx, attack: Attack) -> list[Volley]:
    size = max(_SMALLEST_VOLLEY, skill_value(ctx, attack) // 10) if attack.full_auto else 1
    return [
        Volley(min(size, attack.shots - fired), _shot_roll(ctx, attack, earlier))
        for earlier, fired in enumerate(range(0, attack.shots, size))
    ]


def _shot_roll(ctx: Ctx, attack: Attack, earlier: int) -> Blow | None:
    """The roll that follows so many earlier ones, or None if it would be harder than a critical."""
    dice = _dice(ctx, attack)
    if attack.full_auto:
        dice.append(("word.full_auto", -earlier))
    elif attack.shots > 1:
        dice.append(("cause.several_shots", -1))
    check = attack_roll(ctx, attack, dice)
    step = _DIFFICULTIES.index(attack.difficulty)
    if not attack.weapon.has_bands:
        step += attack.band
    if attack.full_auto and check.bonus < -_MOST_PENALTY_DICE:
        step += -check.bonus - _MOST_PENALTY_DICE
        check.bonus = -_MOST_PENALTY_DICE
    if step >= len(_DIFFICULTIES):
        return None
    check.difficulty = _DIFFICULTIES[step]
    return check


def _dice(ctx: Ctx, attack: Attack) -> list[tuple[str, int]]:
    """The bonus and penalty dice of each of the attack's shots, each after its cause."""
    target = ctx.state.sheet(attack.target)
    dice = [(f"circumstance.{each}", _DICE.get(each, 0)) for each in attack.circumstances]
    build = target.get("build") or 0
    if build >= _LARGE_BUILD:
        dice.append(("cause.large", 1))
    if build <= _SMALL_BUILD:
        dice.append(("cause.small", -1))
    if target.id in ctx.state.melee.in_cover:
        dice.append(("cause.dived", -1))
    return dice


def _hits(bullets: int, result: Result, difficulty: Difficulty) -> list[bool]:
    """For each bullet that hits, whether it deals extreme damage."""
    half = max(1, bullets // 2)
    if is_extreme(result, difficulty):
        return [True] * half + [False] * (bullets - half)
    return [False] * half if result.passed else []


def dive(ctx: Ctx, sheet: Investigator) -> None:
    """A Dodge roll. A success hinders the next attack's shots; either way it costs an attack."""
    require_able(sheet)
    state = ctx.state
    check = final(ctx, "dodge", sheet["dodge"]).by(ctx, sheet)
    check.reason = ctx.word("cause.dived")
    state.melee.leave_cover(sheet.id)
    if make(ctx, sheet, check).passed:
        state.melee.in_cover.append(sheet.id)
    if state.turn_order():
        has_acted = sheet.id in state.acted or sheet.id in state.melee.attackers
        state.melee.forfeits[sheet.id] = state.round + 1 if has_acted else state.round
    ctx.say("attack.dived", who=sheet.name)
