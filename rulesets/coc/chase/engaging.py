"""What a chase asks of an attack between two runners, whichever command makes it."""

from rulesets.api import Refusal, heed_sight
from rulesets.coc.arms import Attack
from rulesets.coc.chase import runners
from rulesets.coc.chase.runners import runner_of, the_chase
from rulesets.coc.hits import sides
from rulesets.coc.investigator import Ctx, Investigator
from rulesets.coc.threats import known_threats


def is_running(ctx: Ctx, sheet: Investigator) -> bool:
    """True for anyone in a chase that has started, whose deeds therefore cost actions."""
    return bool(sheet.runner and ctx.state.chase and ctx.state.chase.started)


def fit_to_the_chase(ctx: Ctx, attack: Attack, *, moving: bool = False) -> None:
    """Refuses a target out of reach, and gives the attack a chase's skills and dice.

    A shot on the move takes a penalty die, as does any from a vehicle that another is driving.
    """
    attacker, target = sides(ctx, attack)
    if attack.weapon.is_ranged:
        _require_one_road(ctx, attacker, target)
    else:
        require_level(ctx, attacker, target)
    driver = runners.driver_of(ctx, attacker)
    is_driven = driver is not attacker and runner_of(driver).in_the_running
    if attack.weapon.is_ranged and (moving or is_driven):
        attack.add_dice("cause.on_the_move", -1)
    if attacker.npc and attack.value is None and attack.weapon.value is None:
        _, attack.value = runners.skill_value(attacker, attack.weapon.skill)
    attack.most_penalty_dice = runners.MOST_EXTRA_DICE


def pay_for_attack(sheet: Investigator, *, moving: bool) -> None:
    """It costs an action. A shot on the move is free, once a round."""
    runner = runner_of(sheet)
    if moving and runner.acted and not runner.driver:
        raise Refusal("conflict.has_fired", who=sheet.name)
    runners.spend(sheet, 0 if moving else 1)
    runner.acted = runner.acted or moving


def fit_if_running(ctx: Ctx, attack: Attack, *, moving: bool = False) -> None:
    """`fit_to_the_chase`, if both sides are in one."""
    if all(is_running(ctx, sheet) for sheet in sides(ctx, attack)):
        fit_to_the_chase(ctx, attack, moving=moving)
    elif moving:
        attack.add_dice("cause.on_the_move", -1)


def reach_out(ctx: Ctx, sheet: Investigator, other: Investigator) -> None:
    """Spends an action on helping somebody. One who is in the chase too must be at hand."""
    if other is not sheet and other.runner:
        require_level(ctx, sheet, other)
    runners.spend(sheet, 1)


def require_blows_met(ctx: Ctx, sheet: Investigator) -> None:
    """Refuses while a blow waits that the runner or a passenger of theirs is to meet or strike."""
    aboard = {each.id for each in (sheet, *runners.passengers(ctx, sheet))}
    for threat in known_threats(ctx).values():
        attacker, target = sides(ctx, threat.attack)
        if target.id in aboard:
            raise Refusal("moving.defend_first", who=target.name)
        if attacker.id in aboard and target.runner:
            raise Refusal("moving.await_defence", who=attacker.name, target=target.name)


def require_level(ctx: Ctx, sheet: Investigator, target: Investigator) -> None:
    heed_sight(ctx, target)
    if target is sheet or not runners.are_level(ctx, sheet, target):
        raise Refusal("chase.apart", who=target.name)


def _require_one_road(ctx: Ctx, sheet: Investigator, target: Investigator) -> None:
    """The two may be any distance apart. Range is the Keeper's to judge."""
    chase = the_chase(ctx)
    ours = runner_of(sheet)
    theirs = runner_of(target)
    share_a_road = chase.can_take(ours, theirs.route) or chase.can_take(theirs, ours.route)
    if target is sheet or not share_a_road:
        raise Refusal("chase.apart", who=target.name)
