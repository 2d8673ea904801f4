"""A blow, and the defence against it.

Implements the combat rules' dodging and fighting back, outnumbering and fighting manoeuvres.
"""

from typing import get_args

from msgspec.structs import replace

from rulesets.api import Offer, Result, Text, make, name_key, spaced
from rulesets.coc.armoury import is_melee
from rulesets.coc.arms import Attack, Defence, Threat
from rulesets.coc.contests import oppose, roll_off
from rulesets.coc.declaring import usual_attack
from rulesets.coc.hits import (
    Blow,
    attack_roll,
    build_over,
    check_attack,
    check_size,
    is_extreme,
    is_helpless,
    land,
    note_attack,
    sides,
)
from rulesets.coc.investigator import Ctx, Investigator
from rulesets.coc.percentile import Final, final
from rulesets.coc.skills import SYNTAX
from rulesets.coc.threats import count_defence, defences_before

_MOST_THREATS = 50


def blow(ctx: Ctx, attack: Attack, counter: Attack | None = None) -> Investigator | None:
    """Resolves a melee blow or a manoeuvre, with its damage, and returns the winner if any.

    With no `attack.defence`, an NPC defends as the Keeper has set. A player is given buttons, and
    nothing is rolled until they choose. `counter` is what the defender fights back with, if not
    their usual attack. Whatever can be refused is refused before the first die.
    """
    attacker, target = sides(ctx, attack)
    defence = attack.defence or (target.arms.stance if target.npc else None)
    if is_helpless(target) or not is_melee(attack.weapon) or defence == "no_defence":
        return exchange(ctx, attack, None)
    if defence == "dodge":
        return exchange(ctx, attack, final(ctx, "dodge", target["dodge"]).by(ctx, target))
    if defence == "fight_back":
        counter = counter or usual_attack(ctx, target, attacker)
        check = attack_roll(ctx, counter, [("defence.fight_back", 0)])
        return exchange(ctx, attack, check, counter)
    blow_roll(ctx, attack)
    _ask_defender(ctx, attack)
    return None


def blow_roll(ctx: Ctx, attack: Attack) -> Blow:
    """The attacker's roll, unmade. Refuses a blow that cannot be struck.

    A player learns that an NPC is too big only by making the manoeuvre, and not by its odds.
    """
    check_attack(ctx, attack)
    target = ctx.state.sheet(attack.target)
    if ctx.rights.is_gm or not target.npc:
        check_size(ctx, attack)
    dice = _size_dice(ctx, attack)
    if is_melee(attack.weapon) and defences_before(ctx, attack) >= _attacks_a_round(ctx, target):
        dice.append(("cause.outnumbered", 1))
    return attack_roll(ctx, attack, dice)


def _size_dice(ctx: Ctx, attack: Attack) -> list[tuple[str, int]]:
    if attack.has_waited or not attack.is_manoeuvre:
        return []
    return [("circumstance.manoeuvre", -build_over(ctx, attack))]


def _with_dice_fixed(ctx: Ctx, attack: Attack) -> Attack:
    """The blow with the skill, the sizes and the traits of this moment written into it."""
    check = attack_roll(ctx, replace(attack, most_penalty_dice=None), _size_dice(ctx, attack))
    [(_, value)] = check.skills
    return replace(attack, value=value, bonus=check.bonus, causes=check.causes, boosts=check.boosts)


def exchange(
    ctx: Ctx, attack: Attack, defence: Final | None, counter: Attack | None = None
) -> Investigator | None:
    """Rolls an attack against a defence, or unopposed, and lands the winner's blow."""
    attacker, target = sides(ctx, attack)
    check = blow_roll(ctx, attack)
    check_size(ctx, attack)
    if counter and counter.damage:
        ctx.plan(counter.damage, target)
    if not attack.has_waited:
        note_attack(ctx, attacker)
    if defence:
        won = _meet(ctx, check, defence, fights_back=bool(counter))
        count_defence(ctx, attack)
    else:
        result = make(ctx, attacker, check)
        won = (attacker, result) if result.passed else None
    if not won:
        return None
    winner, result = won
    if winner is attacker:
        if attack.is_manoeuvre:
            ctx.say("attack.manoeuvred", who=attacker.name, target=target.name)
        is_physical = is_melee(attack.weapon) or attack.weapon.is_ranged
        land(ctx, attack, result, extreme=is_physical and is_extreme(result, check.difficulty))
    elif counter:
        land(ctx, counter, result)
    return winner


def _meet(
    ctx: Ctx, check: Blow, defence: Final, *, fights_back: bool
) -> tuple[Investigator, Result] | None:
    """Rolls both sides and says how it went, unless the damage or the manoeuvre will tell."""
    attack = check.attack
    attacker, target = sides(ctx, attack)
    if not fights_back and defence.skills[0][0] != "dodge":
        return oppose(ctx, (attacker, check), (target, defence))
    tie = 1 if fights_back else None  # Fighting back loses a tie, whatever the two fight with.
    won, _ = roll_off(ctx, (attacker, check), (target, defence), tie)
    if not won and fights_back:
        ctx.say("attack.both_miss")
    elif not won:
        ctx.say("attack.missed", who=attacker.name)
    elif won[0] is target:
        ctx.say("attack.countered" if fights_back else "attack.dodged", who=target.name)
    elif not (attack.damage or attack.is_manoeuvre):
        ctx.say("attack.landed", who=attacker.name)
    return won


def _attacks_a_round(ctx: Ctx, sheet: Investigator) -> int:
    """As a value or a stat block's note gives them, or else 1."""
    names = ctx.game.lexicon.words("word", "attacks_a_round")
    for name, given in (sheet.notes | sheet.values).items():
        if names.get(name_key(name)) and (count := SYNTAX.first_number.match(str(given))):
            return max(1, int(count[0]))
    return 1


def _ask_defender(ctx: Ctx, attack: Attack) -> None:
    attacker, target = sides(ctx, attack)
    melee = ctx.state.melee
    note_attack(ctx, attacker)
    melee.last_threat += 1
    number = melee.last_threat
    melee.threats[number] = Threat(_with_dice_fixed(ctx, attack), ctx.reply.hidden, ctx.private)
    melee.threats.pop(number - _MOST_THREATS, None)
    name = attack.riders.name if attack.riders else attack.weapon.name
    means = Text("circumstance.manoeuvre") if attack.is_manoeuvre else name
    what = spaced(means or attacker.label(attack.weapon.skill), attack.reason)
    ctx.say("attack.threat", who=attacker.name, target=target.name, what=what)
    ctx.reply.page.offers += [
        Offer(Text(f"defence.{choice}"), f"defend {choice} {number} {target.ref}", reusable=True)
        for choice in get_args(Defence)
    ]
