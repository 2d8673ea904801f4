"""Opposed rolls. Implements the game system's, with the ties of dodging and fighting back."""

from rulesets.api import Result, make
from rulesets.coc.investigator import Ctx, Investigator
from rulesets.coc.levels import RANKS
from rulesets.coc.percentile import Final
from rulesets.coc.rulebook import FIGHTING


def oppose(
    ctx: Ctx, first: tuple[Investigator, Final], second: tuple[Investigator, Final]
) -> tuple[Investigator, Result] | None:
    """`roll_off`, with a line that says who won."""
    won, is_drawn = roll_off(ctx, first, second)
    if won:
        ctx.say("opposed.winner", who=won[0].name)
    else:
        ctx.say("opposed.tie" if is_drawn else "opposed.neither")
    return won


def roll_off(
    ctx: Ctx,
    first: tuple[Investigator, Final],
    second: tuple[Investigator, Final],
    tie: int | None = None,
) -> tuple[tuple[Investigator, Result] | None, bool]:
    """Makes both rolls. Returns any winner with their result, and whether two successes drew.

    Equal levels go to the first if `tie` is positive, and to the second if it is negative. By
    default the skills decide.
    """
    for _, check in (first, second):
        check.opposed = True
    results = [make(ctx, *first), make(ctx, *second)]
    ours, theirs = (RANKS.index(result.outcome or "failure") for result in results)
    lead = ours - theirs or tie or _break_tie(first[1], second[1])
    if not lead or not any(result.passed for result in results):
        return None, bool(results[0].passed)
    winner, winning = first if lead > 0 else second
    winning.tick(ctx, winner)
    return (winner, results[0 if lead > 0 else 1]), False


def _break_tie(attack: Final, defence: Final) -> int:
    """Positive if the attacker wins on equal levels, negative if the defender does, else 0.

    Dodging wins a tie, and fighting back loses one. Otherwise the higher skill wins.
    """
    our_skill, our_value = attack.skills[0]
    their_skill, their_value = defence.skills[0]
    if our_skill == "dodge" and their_skill != "dodge":
        return 1
    if their_skill == "dodge" and our_skill != "dodge":
        return -1
    if our_skill in FIGHTING and their_skill in FIGHTING:
        return 1
    return our_value - their_value
