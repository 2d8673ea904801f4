"""`.ask` and `.pick`: commands whose answer is something to tap."""

from contextlib import suppress
from dataclasses import replace
from typing import Annotated

from msgspec import structs

from grammar.cup import Cup
from grammar.folding import fold
from rulesets.core.actions.offers import action_offers
from rulesets.core.combat.afflictions import describe
from rulesets.core.content.sheet_view import roll_offers
from rulesets.core.context import AnyContext
from rulesets.core.model.conditions import Condition
from rulesets.core.model.sheet import Sheet
from rulesets.core.replies.reply import Offer, Reply
from rulesets.core.replies.text import DotCommand, Mistyped, Refusal, Text, listed
from rulesets.core.syntax.command import Args, command
from rulesets.core.syntax.condition_slot import ConditionSlot
from rulesets.core.syntax.dispatch import require_call, without_prefix
from rulesets.core.syntax.durations import LastingSlot
from rulesets.core.syntax.slots import Search, Whole
from rulesets.core.syntax.text_slots import Rest
from rulesets.core.syntax.who import Named, WhoSlot, off_stage, only

MAX_CHOICES = 125
"""A menu is cut off after this many choices."""
_FEW_CHOICES = 5
"""Up to this many are offered at once. More are asked in steps: what, then whom."""


class AskArgs(Args):
    command: Rest
    who: Annotated[list[Sheet], WhoSlot(own=False, friends=True)] = []


class PickArgs(Args, kw_only=True):
    menu: Annotated[str, Search("menu")]
    step: Annotated[int, Whole(1, 10_000)] = 0
    condition: Annotated[str, ConditionSlot()] = ""
    who: Named[Sheet]


@command("ask", "ask")
def ask(ctx: AnyContext, args: AskArgs) -> None:
    text = without_prefix(ctx, args.command)
    call = require_call(ctx, text)
    # The button runs with each presser's rights, so it may only roll, and never for an NPC.
    is_askable = any(map(ctx.game.lexicon.words("askable").get, call.command.names))
    if not (call.command.plan or is_askable) or "@" in fold(text):
        raise Mistyped("ask.not_a_check")
    as_a_player = structs.replace(ctx.table, gms=[])
    ones = Cup(lambda count, sides: [1] * count)
    trial = replace(ctx, table=as_a_player, reply=Reply(), cup=ones)
    try:
        asked = call.read(trial)
    except Refusal:
        _refuse_off_stage(ctx, text)
        raise
    if any(sheet.owner != ctx.caller.id for sheet in getattr(asked, "who", [])):
        raise Mistyped("ask.not_a_check")
    if call.command.plan:
        with suppress(Refusal):  # The asker's own sheet may lack the values.
            call.command.plan(trial, asked)
    if args.who:
        _ask_of(ctx, args.who, text)
        return
    ctx.say("ask.line", who=ctx.caller.name, command=DotCommand(text))
    ctx.reply.page.offers.append(Offer(Text("button.roll"), text, each=True))


def _refuse_off_stage(ctx: AnyContext, text: str) -> None:
    """Tells a GM in private if the text names an NPC, or a group, that is off stage."""
    for sheet in ctx.state.backstage:
        stem = sheet.name.rstrip("0123456789").strip() or sheet.name
        if fold(stem) in fold(text) and off_stage(ctx, sheet.name):
            raise Refusal("stage.absent", who=sheet.name)


def _ask_of(ctx: AnyContext, sheets: list[Sheet], text: str) -> None:
    """Calls on these players, with a button each that only they or a GM can use."""
    if any(sheet.npc for sheet in sheets):
        raise Mistyped("ask.not_a_check")
    sheets = [sheet for sheet in sheets if not sheet.has("dead")] or sheets
    names = listed(map(ctx.people.call, sheets))
    ctx.say("ask.of", who=ctx.caller.name, names=names, command=DotCommand(text))
    for sheet in sheets:
        ctx.reply.offer(Text("button.roll_for", who=sheet.name), f"{text} {ctx.seats.ref(sheet)}")


@command("pick", "pick")
def pick(ctx: AnyContext, args: PickArgs) -> None:
    sheets = args.who or _candidates(ctx, args.menu)
    if len(sheets) > 1 and not args.who:
        title = Text("pick.who", menu=Text(f"menu.{args.menu}"))
        offers = [Offer(sheet.name, f"pick {args.menu} {sheet.ref}") for sheet in sheets]
    else:
        sheet = only(sheets)
        title = Text("pick.what", who=sheet.name, menu=Text(f"menu.{args.menu}"))
        offers = _choices(ctx, args, sheet)
        if args.step:
            title, offers = _second_step(sheet, offers, args.step)
        elif len(offers) > _FEW_CHOICES:
            offers = _first_step(args.menu, sheet, offers)
    if not offers:
        raise Refusal("pick.nothing")
    ctx.reply.private.lines.append(title)
    ctx.reply.private.menu = True
    ctx.reply.private.offers += [Offer(o.label, o.command, "menu") for o in offers[:MAX_CHOICES]]


def _by_step(offers: list[Offer]) -> list[list[Offer]]:
    """The offers, with those together that differ only in whom they are aimed at."""
    groups: dict[str, list[Offer]] = {}
    for offer in offers:
        groups.setdefault(offer.step.key if offer.step else offer.command, []).append(offer)
    return list(groups.values())


def _first_step(menu: str, sheet: Sheet, offers: list[Offer]) -> list[Offer]:
    """What can be done. A choice with only one target is made at once."""
    choices = []
    for number, (first, *others) in enumerate(_by_step(offers), 1):
        if others and first.step:
            label = Text("pick.then", what=first.step.what)
            choices.append(Offer(label, f"pick {menu} {number} {sheet.ref}"))
        else:
            choices.append(first)
    return choices


def _second_step(sheet: Sheet, offers: list[Offer], number: int) -> tuple[Text, list[Offer]]:
    """The title and the targets of one choice of the first step."""
    chosen = next(iter(_by_step(offers)[number - 1 :]), [])
    steps = [(offer.step, offer.command) for offer in chosen if offer.step]
    if not steps:
        raise Refusal("pick.nothing")
    title = Text("pick.whom", who=sheet.name, what=steps[0][0].what)
    return title, [Offer(step.whom, text) for step, text in steps]


def _candidates(ctx: AnyContext, menu: str) -> list[Sheet]:
    """The sheets to offer when none is named: the caller's or, for a GM, all that have choices."""
    own = ctx.state.sheet_of(ctx.caller.id)
    sheets: list[Sheet] = [own] if own else []
    if ctx.rights.is_gm:
        current = ctx.game.whose_turn(ctx.state)
        sheets = sorted(ctx.state.cast(), key=lambda sheet: (sheet is not current, not sheet.npc))
        if menu in ctx.game.menus:
            sheets = [s for s in sheets if s in ctx.state.turn_order()]
        sheets = [s for s in sheets if _choices(ctx, PickArgs(menu=menu, who=[]), s)]
    if not sheets:
        raise Refusal("pick.nothing")
    return sheets


def _instance(condition: Condition) -> str:
    """The condition and its source as they are typed, with quotes where they may be needed."""
    label = condition.id if condition.id.replace("_", "").isalpha() else f"「{condition.id}」"
    return f"{label} 「{condition.source}」" if condition.source else label


def _choices(ctx: AnyContext, args: PickArgs, sheet: Sheet) -> list[Offer]:
    if args.menu == "relieve":
        return [
            Offer(describe(ctx, sheet, c), f"aff del {_instance(c)} {sheet.ref}")
            for c in sheet.conditions
        ]
    if args.menu == "roll":
        return roll_offers(ctx, sheet)
    if args.menu != "afflict":
        own = action_offers(ctx, sheet, sheet.actions) if args.menu == "attack" else []
        return own + ctx.game.menus[args.menu](ctx, sheet)
    if not args.condition:
        known = [key for key, kind in sheet.CONDITIONS.items() if not kind.computed]
        return [
            Offer(sheet.condition_label(key), f"pick afflict {key} {sheet.ref}")
            for key in (*ctx.own_conditions(), *known)
        ]
    timed = LastingSlot().suggest(ctx, "")
    return [
        Offer(label, f"aff {args.condition} {text} {sheet.ref}")
        for label, text in [(Text("left.until_removed"), ""), *timed]
    ]
