"""`.act`: the actions other than attacking.

Implements Combat's list of Actions and the triggered action, with Breaking Objects and the part of
Ride that frees a pinned rider.
"""

from collections.abc import Callable
from typing import Annotated, ClassVar, Literal

from rulesets.api import (
    Affliction,
    Args,
    Condition,
    Healing,
    Leading,
    MaybeTarget,
    Mistyped,
    Modifiers,
    Options,
    Part,
    Reason,
    Refusal,
    Target,
    Text,
    Who,
    WhoSlot,
    apply,
    begin_acting,
    command,
    expire,
    make,
    mark_acted,
    spaced,
)
from rulesets.sotdl.afflictions import afflict, end, require_action, take_prepared_act, wake
from rulesets.sotdl.attack_command import AttackArgs, attack
from rulesets.sotdl.challenges import Challenge, challenge
from rulesets.sotdl.character import Character, Ctx
from rulesets.sotdl.harm import die
from rulesets.sotdl.modifiers import SIZE, Source
from rulesets.sotdl.movement import free_riders, speed_of

# What an action leaves on the actor, and for how many rounds after this one.
_STANCES = {
    "defend": ("defending", 0),
    "prepare": ("prepared", 0),
    "charge": ("charging", 0),
    "concentrate": ("concentrating", 1),
}
_AIMED = ("help", "stabilize", "wake", "break")
_MOVES = ("stand", "drop")
_MAX_STANCE_NOTE = 40


class Attempt(Challenge, kw_only=True):
    """An action that takes a challenge roll."""

    repeatable: ClassVar[bool] = False

    action: Literal["help", "stabilize", "hide", "search", "break", "wriggle"]
    target: int
    target_name: str = ""
    sized_against: int | None = None
    """The object or the mount whose Size gave it banes."""

    def title(self, sheet: Character) -> Part:
        return spaced(Text(f"action.{self.action}"), self.target_name)

    def whose_size_counts(self, ctx: Ctx) -> Character | None:
        return ctx.state.find(self.sized_against)

    def succeed(self, ctx: Ctx, sheet: Character) -> None:
        target = ctx.state.find(self.target)
        if not target or target.has("dead"):
            return
        if self.action == "help":
            afflict(ctx, target, Condition("helped", sheet.name, rounds=0))
        elif self.action == "stabilize" and target.has("incapacitated"):
            apply(ctx, target, Healing(1))
        elif self.action == "hide":
            afflict(ctx, sheet, Condition("hidden"))
        elif self.action == "break":
            die(ctx, target)
        elif self.action == "wriggle":
            expire(ctx, lambda other, condition: other is sheet and condition.detail == "pinned")


class ActArgs(Args, kw_only=True):
    action: Annotated[str, Leading("action")]
    target: MaybeTarget[Character] = None
    modifiers: Modifiers = Options()
    reason: Reason = ""
    who: Annotated[list[Character], WhoSlot(anyone=True)]


class StabilizeArgs(Args, kw_only=True):
    target: Target[Character]
    modifiers: Modifiers = Options()
    who: Who[Character]


@command("act", "act")
def act(ctx: Ctx, args: ActArgs) -> None:
    own = ctx.state.sheet_of(ctx.caller.id)
    is_sought = args.action == "search" and args.who[0].has("hidden", "invisible")
    is_aimed = args.action in _AIMED or (is_sought and args.who[0] is not own)
    if is_aimed and not args.target and own and len(args.who) == 1:
        # In `.act 援助 @bob` the mention is the one who is helped.
        args.target = args.who[0]
        args.who = [own]
    for sheet in args.who:
        ctx.rights.require_control(sheet)
        if args.action != "trigger":
            begin_acting(ctx, sheet)
        if args.action not in _MOVES or not sheet.can_move():
            require_action(sheet)
        if args.action in _AIMED and args.target in (None, sheet):
            raise Mistyped("args.missing", what=Text("option.target"))
        _ACTIONS.get(args.action, _announce)(ctx, sheet, args)
        if args.action not in (*_MOVES, "prepare"):
            take_prepared_act(sheet)
        if args.action != "trigger":
            mark_acted(ctx, sheet)


@command("stabilize", "stabilize")
def stabilize(ctx: Ctx, args: StabilizeArgs) -> None:
    """Short for `.act stabilize`."""
    act.run(
        ctx, ActArgs(action="stabilize", target=args.target, modifiers=args.modifiers, who=args.who)
    )


def _announce(ctx: Ctx, sheet: Character, args: ActArgs) -> None:
    """Reports the action and changes nothing, which is all that Reload and the like need."""
    ctx.say(
        "acted.plain", who=sheet.name, action=spaced(Text(f"action.{args.action}"), args.reason)
    )


def _take_stance(ctx: Ctx, sheet: Character, args: ActArgs) -> None:
    condition, rounds = _STANCES[args.action]
    sheet.remove(condition)
    afflict(ctx, sheet, Condition(condition, args.reason[:_MAX_STANCE_NOTE], rounds))


def _prepare(ctx: Ctx, sheet: Character, args: ActArgs) -> None:
    """The prepared act will take the triggered action."""
    if sheet.triggered:
        raise Refusal("acted.triggered", who=sheet.name)
    _take_stance(ctx, sheet, args)


def _use_triggered_action(ctx: Ctx, sheet: Character, args: ActArgs) -> None:
    """Each character has one a round."""
    if sheet.triggered:
        raise Refusal("acted.triggered", who=sheet.name)
    sheet.triggered = True
    _announce(ctx, sheet, args)


def _stand(ctx: Ctx, sheet: Character, args: ActArgs) -> None:
    """A pinned rider cannot stand. A mount that stands frees the rider under it."""
    if any(condition.detail == "pinned" for condition in sheet.conditions):
        raise Refusal("acted.pinned", who=sheet.name)
    _require_condition(sheet, "prone")
    end(ctx, sheet, "prone")
    free_riders(ctx)


def _drop_prone(ctx: Ctx, sheet: Character, args: ActArgs) -> None:
    apply(ctx, sheet, Affliction(Condition("prone")))


def _wake(ctx: Ctx, sheet: Character, args: ActArgs) -> None:
    sleeper = args.target or sheet
    _require_condition(sleeper, "asleep")
    wake(ctx, sleeper)


def _end_effect(ctx: Ctx, sheet: Character, args: ActArgs) -> None:
    """Ends concentration. Any other effect is only announced."""
    if sheet.has("concentrating"):
        end(ctx, sheet, "concentrating")
    else:
        _announce(ctx, sheet, args)


def _retreat(ctx: Ctx, sheet: Character, args: ActArgs) -> None:
    """A move of half Speed."""
    ctx.say("acted.retreat", who=sheet.name, n=sheet.secret(speed_of(ctx, sheet) // 2, "?"))


def _rush(ctx: Ctx, sheet: Character, args: ActArgs) -> None:
    """A move of twice Speed."""
    ctx.say("acted.rush", who=sheet.name, n=sheet.secret(speed_of(ctx, sheet) * 2, "?"))


def _help(ctx: Ctx, sheet: Character, args: ActArgs) -> None:
    _attempt(ctx, sheet, args, "intellect")


def _hide(ctx: Ctx, sheet: Character, args: ActArgs) -> None:
    _attempt(ctx, sheet, args, "agility")


def _search(ctx: Ctx, sheet: Character, args: ActArgs) -> None:
    """Finding a creature is an attack on its Agility. Any other search is a challenge."""
    target = args.target
    if not target or target is sheet or target.is_object:
        _attempt(ctx, sheet, args, "perception")
        return
    finding = AttackArgs(
        target=target, manoeuvre="find", modifiers=args.modifiers, reason=args.reason, who=[sheet]
    )
    attack.run(ctx, finding)


def _stabilize(ctx: Ctx, sheet: Character, args: ActArgs) -> None:
    """An Intellect roll for an incapacitated patient, with 1 bane if they are dying."""
    patient = args.target or sheet
    _require_condition(patient, "incapacitated")
    banes = []
    if patient.has("dying"):
        banes.append(Source("condition.dying", -1, theirs=True))
    _attempt(ctx, sheet, args, "intellect", *banes)


def _break_object(ctx: Ctx, sheet: Character, args: ActArgs) -> None:
    """A Strength roll against the object's Size."""
    target = args.target or sheet
    if not target.is_object:
        raise Refusal("object.not_one", who=target.name)
    _attempt(ctx, sheet, args, "strength", sized_against=target)


def _wriggle_free(ctx: Ctx, sheet: Character, args: ActArgs) -> None:
    """The better of Strength and Agility, against the Size of the mount that pins the rider."""
    pin = next((condition for condition in sheet.conditions if condition.detail == "pinned"), None)
    if not pin:
        raise Refusal("acted.not_needed", who=sheet.name, condition=Text("detail.pinned"))
    attribute = max(("strength", "agility"), key=sheet.score)
    _attempt(ctx, sheet, args, attribute, sized_against=ctx.state.find(pin.by))


_ACTIONS: dict[str, Callable[[Ctx, Character, ActArgs], None]] = {
    **dict.fromkeys(_STANCES, _take_stance),
    "prepare": _prepare,
    "trigger": _use_triggered_action,
    "stand": _stand,
    "drop": _drop_prone,
    "wake": _wake,
    "end_effect": _end_effect,
    "retreat": _retreat,
    "rush": _rush,
    "help": _help,
    "hide": _hide,
    "search": _search,
    "stabilize": _stabilize,
    "break": _break_object,
    "wriggle": _wriggle_free,
}
"""An action that is not listed is only announced."""


def _require_condition(sheet: Character, condition: str) -> None:
    if not sheet.has(condition):
        raise Refusal("acted.not_needed", who=sheet.name, condition=Text(f"condition.{condition}"))


def _attempt(
    ctx: Ctx,
    sheet: Character,
    args: ActArgs,
    attribute: str,
    *banes: Source,
    sized_against: Character | None = None,
) -> None:
    """Makes the action's challenge roll, with 1 bane for each Size `sized_against` is larger."""
    target = args.target or sheet
    also = list(banes)
    if sized_against:
        also.append(Source(SIZE, -sheet.sizes_below(sized_against)))
    check = challenge(
        Attempt,
        sheet,
        attribute,
        options=args.modifiers,
        also=also,
        state=ctx.state,
        reason=args.reason,
        action=args.action,
        target=target.id,
        sized_against=sized_against.id if sized_against else None,
        target_name="" if target is sheet else target.name,
    )
    make(ctx, sheet, check)
