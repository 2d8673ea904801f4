"""`.do` and `.aim`: using an action."""

from contextlib import nullcontext
from typing import Annotated, Any

from rulesets.core.actions.costs import check_costs
from rulesets.core.actions.offers import action_offers
from rulesets.core.actions.slots import ActionSlot, ExtrasSlot, TargetsSlot, possible_users
from rulesets.core.actions.using import Use, actions_of, does_harm
from rulesets.core.combat.fights import bystanders, offer_to_join
from rulesets.core.combat.guards import types_in
from rulesets.core.combat.turns import begin_acting, mark_acted, take_turn
from rulesets.core.context import AnyContext
from rulesets.core.language.lexicon import did_you_mean
from rulesets.core.model.clauses import Attack
from rulesets.core.model.sheet import Sheet, find_name
from rulesets.core.replies.reply import Offer
from rulesets.core.replies.text import Mistyped, Refusal, Text, listed
from rulesets.core.rolls.check import Planned
from rulesets.core.rolls.last_roll import forbid_reroll
from rulesets.core.syntax.command import Args, command
from rulesets.core.syntax.slots import Flag
from rulesets.core.syntax.text_slots import Reason
from rulesets.core.syntax.who import WhoSlot, acting_sheet, check_one_stage, only


class DoArgs(Args, kw_only=True):
    action: Annotated[str, ActionSlot()] = ""
    targets: Annotated[list[Any], TargetsSlot()] = []
    end_turn: Flag = False
    modifiers: Annotated[tuple[str, ...], ExtrasSlot()] = ()
    reason: Reason = ""
    who: Annotated[list[Sheet], WhoSlot(own=False, anyone=True)]


class AimArgs(Args):
    action: Annotated[str, ActionSlot()]
    who: Annotated[list[Sheet], WhoSlot()]


def _first_rolls(ctx: AnyContext, args: DoArgs) -> list[Planned]:
    return [planned for use in _uses(ctx, args, for_odds=True) for planned in use.planned()]


@command("do", "do", hidden=("doh",), plan=_first_rolls)
def do(ctx: AnyContext, args: DoArgs) -> None:
    """A group that acts on the turn of one of its members takes the others' turns with it."""
    uses = _uses(ctx, args)
    for use in uses:
        begin_acting(ctx, use.user)
        use.check()
    current = ctx.game.whose_turn(ctx.state)
    is_their_turn = any(use.user is current for use in uses)
    for use in uses:
        shares_the_turn = is_their_turn and use.user is not current
        with take_turn(ctx, use.user) if shares_the_turn else nullcontext(), ctx.consequence():
            use.carry_out()
        mark_acted(ctx, use.user)
    forbid_reroll(ctx)
    if current and is_their_turn and args.end_turn:
        ctx.game.end_own_turn(ctx, current)
    elif is_their_turn:
        ctx.reply.page.offers.append(Offer(Text("button.end_turn"), "next", of_this_turn=True))
    elif current and args.end_turn:
        ctx.reply.footnotes.append(Text("do.not_their_turn", who=current.name))


def _uses(ctx: AnyContext, args: DoArgs, *, for_odds: bool = False) -> list[Use]:
    """One for each user. Whoever is mentioned and cannot be a user is a target."""
    users = [sheet for sheet in args.who if _may_use(ctx, sheet, args.action)]
    mentioned = [sheet for sheet in args.who if not any(sheet is user for user in users)]
    if not args.action:
        raise _unknown_action(ctx, args)
    if users and any(ctx.rights.controls(sheet) and sheet.npc for sheet in mentioned):
        raise Refusal("do.unknown", who=mentioned[0].name, name=args.action, hint="")
    uses = []
    for user in users or [acting_sheet(ctx)]:
        actions = actions_of(ctx, user)
        name = find_name(actions, args.action) or args.action
        if other := next(filter(None, (find_name(actions, w) for w in args.reason.split())), None):
            raise Mistyped("do.two_actions", first=name, second=other)
        action = actions[name]
        targets = _targets(ctx, user, [*args.targets, *mentioned])
        if kind := types_in(ctx, args.reason, user):
            raise Refusal("do.typed_type", text=kind, name=name)
        needs_a_target = action.has(Attack) if for_odds else does_harm(ctx, action)
        if needs_a_target and not targets:
            raise Mistyped("do.no_target", name=name)
        check_one_stage(ctx, [user, *targets])
        uses.append(Use(ctx, user, name, action, targets or [user], args.modifiers, args.reason))
    return uses


def _may_use(ctx: AnyContext, sheet: Sheet, name: str) -> bool:
    return ctx.rights.controls(sheet) and bool(find_name(actions_of(ctx, sheet), name))


def _unknown_action(ctx: AnyContext, args: DoArgs) -> Refusal:
    user = next(iter(possible_users(ctx, args.who)), None) or acting_sheet(ctx)
    if not args.reason:
        return Mistyped("args.missing", what=Text("option.action"))
    typed = args.reason.split()[0]
    hint = user.secret(did_you_mean(typed, actions_of(ctx, user)))
    return Mistyped("do.unknown", who=user.name, name=typed, hint=hint)


def _targets(ctx: AnyContext, user: Sheet, named: list[Sheet | str]) -> list[Sheet]:
    """The sheets that were named, each once, with each side as it is for this user."""
    sheets: list[Sheet] = []
    for each in named:
        if not isinstance(each, str):
            sheets.append(each)
        elif each == "self":
            sheets.append(user)
        else:
            sheets += _side(ctx, user, each, named)
    return list({sheet.id: sheet for sheet in sheets}.values())


def _side(ctx: AnyContext, user: Sheet, word: str, named: list[Sheet | str]) -> list[Sheet]:
    """Those of a side. The reply names any others of it who are on stage but not in the fight."""
    state = ctx.state
    own = word == "friends"
    side = state.side_of(user, own=own)
    outside = bystanders(ctx, state.cast()) if user.id in state.fighters else []
    left_out = [
        sheet
        for sheet in (outside if own else state.standing(outside))
        if (state.is_foe(sheet) == state.is_foe(user)) == own
        and not any(sheet is each for each in named)
    ]
    label = Text(f"side_word.{word}")
    note = Text("do.left_out", side=label, names=listed(sheet.name for sheet in left_out))
    if not side and left_out:
        raise Refusal("do.only_bystanders", note=note)
    if not side:
        raise Refusal("do.none_standing", name=label)
    if left_out and note not in ctx.reply.footnotes:
        ctx.reply.footnotes.append(note)
        offer_to_join(ctx, left_out)
    return [sheet for sheet in side if sheet.owner not in ctx.table.spectators]


@command("aim", "aim")
def aim(ctx: AnyContext, args: AimArgs) -> None:
    """Offers the caller an action's targets: on their turn, also with the turn's end."""
    sheet = only(args.who)
    steps = [
        (o.step, o.command) for o in action_offers(ctx, sheet, actions_of(ctx, sheet)) if o.step
    ]
    offers = [Offer(step.whom, text, "menu") for step, text in steps if step.what == args.action]
    if not offers:
        if action := actions_of(ctx, sheet).get(args.action):
            check_costs(ctx, sheet, args.action, action)
        raise Refusal("pick.nothing")
    if ctx.game.whose_turn(ctx.state) is sheet:
        offers += [_and_ending_the_turn(offer) for offer in offers]
    ctx.reply.private.lines.append(Text("pick.whom", who=sheet.name, what=args.action))
    ctx.reply.private.menu = True
    ctx.reply.private.offers += offers


def _and_ending_the_turn(offer: Offer) -> Offer:
    return Offer(Text("do.and_end", what=offer.label), f"{offer.command} end_turn", offer.group)
