"""Actions as buttons: each at whom it could be used on."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice

from rulesets.core.actions.costs import is_spent
from rulesets.core.actions.using import actions_of, does_harm
from rulesets.core.context import AnyContext
from rulesets.core.model.clauses import Action, Afflict, Attack, Mend, Save
from rulesets.core.model.sheet import Sheet
from rulesets.core.replies.reply import Offer, Step
from rulesets.core.replies.text import Part, Text

MOST_BUTTONS = 20


def action_offers(ctx: AnyContext, sheet: Sheet, actions: dict[str, Action]) -> list[Offer]:
    """For a menu: each of these actions that is not spent, at each of its likely targets."""
    return [
        Offer(
            Text("do.choice", name=name, who=whom) if whom else name,
            f"do {name} {typed} {sheet.ref}",
            step=Step(f"do {name}", name, whom or name),
        )
        for name, action in actions.items()
        if not is_spent(ctx, sheet, name, action)
        for whom, typed in _targets(ctx, sheet, action)
    ]


def _targets(ctx: AnyContext, sheet: Sheet, action: Action) -> list[tuple[Part, str]]:
    """What to show and what to type for each choice. Only a plain attack is offered at no side."""
    harms = does_harm(ctx, action)
    if not harms and not action.has(Mend, Afflict):
        return [("", "")]
    side = ctx.state.side_of(sheet, own=not harms)
    choices: list[tuple[Part, str]] = [(other.name, f"#{other.id}") for other in side]
    if len(side) < 2 or (action.has(Attack) and not action.has(Save)):
        return choices
    if harms:
        stems = dict.fromkeys(other.name.rstrip("0123456789") for other in side)
        groups = [s for s in stems if len(ctx.state.group(s)) > 1 and not ctx.state.named(s)]
        choices += [(Text("do.group", name=stem), stem) for stem in groups]
    whole = "foes" if harms else "friends"
    return [*choices, (Text(f"side_word.{whole}"), whole)]


def action_buttons(ctx: AnyContext, sheet: Sheet, most: int) -> list[Offer]:
    """A lasting button for each of the first actions. It leads to the choice of a target."""
    return _aim_buttons(sheet, list(islice(_ready(ctx, sheet), most)))


def _ready(ctx: AnyContext, sheet: Sheet) -> Iterator[str]:
    actions = actions_of(ctx, sheet).items()
    return (name for name, action in actions if not is_spent(ctx, sheet, name, action))


def _aim_buttons(sheet: Sheet, names: list[str]) -> list[Offer]:
    return [Offer(name, f"aim {name} {sheet.ref}", reusable=True) for name in names]


def call_buttons(ctx: AnyContext, sheets: list[Sheet]) -> list[Offer]:
    """For sheets whose turn has come, as many actions that the table knows of as fit a message."""
    able = [sheet for sheet in sheets if actions_of(ctx, sheet)]
    offers = []
    for sheet in able:
        names = (name for name in _ready(ctx, sheet) if name not in sheet.unshown)
        for offer in _aim_buttons(sheet, list(islice(names, MOST_BUTTONS // len(able)))):
            if len(sheets) > 1:
                offer.label = Text("do.button", who=sheet.name, name=offer.label)
            offers.append(offer)
    return offers


@contextmanager
def noting_private_actions(ctx: AnyContext) -> Iterator[None]:
    """Wraps a command. Whatever actions it gives characters in a private room are `unshown`."""
    characters = [sheet for sheet in ctx.state.sheets if not sheet.npc] if ctx.private else []
    before = [(sheet, set(actions_of(ctx, sheet))) for sheet in characters]
    yield
    for sheet, known in before:
        names = actions_of(ctx, sheet)
        sheet.unshown = [name for name in names if name in sheet.unshown or name not in known]
