"""A sheet as people read it: its values in groups, and buttons that roll them."""

from grammar.budget import MAX_WORK
from rulesets.core.actions.spelling import definitions_of
from rulesets.core.combat.afflictions import describe_all
from rulesets.core.content.st_line import shown
from rulesets.core.content.st_spelling import note_entry
from rulesets.core.context import AnyContext
from rulesets.core.model.sheet import Sheet
from rulesets.core.model.work import price_of_a_value
from rulesets.core.replies.reply import Offer
from rulesets.core.replies.text import Part, Text, listed

_ENTRIES_PER_LINE = 10
_MOST_BUTTONS = 10
_GROUPS = ("attributes", "status", "trained", "untrained", "other")


def show_sheet(ctx: AnyContext, sheet: Sheet) -> None:
    """Adds all of a sheet to the reply. An NPC's goes to the GM alone."""
    if sheet.is_blank:
        ctx.reply.say_of(sheet, "st.blank")
        return
    ctx.budget.spend(_price_of_showing(sheet), "targets")
    ctx.reply.say_of(sheet, "st.shown", values=listed(describe_all(ctx, sheet)))
    groups: dict[str, list[Part]] = {}
    for key in _shown_keys(sheet):
        groups.setdefault(_group_of(sheet, key), []).append(shown(sheet, key))
    others = groups.setdefault("other", [])
    others += [f"&{name}={text}" for name, text in sheet.all_formulas().items()]
    others += [note_entry(ctx, sheet, name) for name in sheet.notes]
    lines = [line for group, entries in groups.items() for line in _lines(group, entries)]
    page = ctx.reply.page_about(sheet)
    page.lines.extend(map(sheet.secret, [*lines, *sheet.extras(), *definitions_of(ctx, sheet)]))
    offers = roll_offers(ctx, sheet)
    if len(offers) > _MOST_BUTTONS:
        more = Offer(Text("button.more"), f"pick roll {sheet.ref}", reusable=True)
        offers = [*offers[: _MOST_BUTTONS - 1], more]
    page.offers += offers


def _price_of_showing(sheet: Sheet) -> int:
    """One sheet can always be shown, also after a trial of it."""
    values = (len(sheet.STATS) + len(sheet.values)) * (20 + 3 * price_of_a_value(sheet))
    notes = sum(150 + len(text) for text in sheet.notes.values())
    return min(values + notes, MAX_WORK // 4)


def show_from(ctx: AnyContext, sheet: Sheet, least: int) -> None:
    """Adds to the reply the sheet's values of `least` or more."""
    keys = [key for key in _shown_keys(sheet) if (sheet.effective(key) or 0) >= least]
    if keys:
        ctx.reply.say_of(sheet, "st.shown", values=listed(shown(sheet, key) for key in keys))
    else:
        ctx.reply.say_of(sheet, "st.none_so_high", n=least)


def roll_offers(ctx: AnyContext, sheet: Sheet) -> list[Offer]:
    """A button for each value that can be rolled: the trained skills first, the best first."""
    keys = [key for key in _shown_keys(sheet) if sheet.get(key)]
    unset = [key for key in sheet.STATS if key not in keys and sheet.get(key)]
    keys += sorted(unset, key=lambda key: -sheet[key])
    keys.sort(key=lambda key: _group_of(sheet, key) != "trained")
    commands = {key: ctx.game.roll_command(sheet, key) for key in keys}
    return [
        Offer(Text("button.roll_for", who=sheet.label(key)), f"{text} {sheet.ref}", reusable=True)
        for key, text in commands.items()
        if text
    ]


def _shown_keys(sheet: Sheet) -> list[str]:
    """What was set, and the main values that follow from it, in the order of their groups."""
    keys = [
        key
        for key in sheet.STATS | sheet.values
        if key in sheet.values
        or _counts_levels(sheet, key)
        or (not sheet.stat(key).minor and sheet.effective(key) is not None)
    ]

    def place(key: str) -> tuple[int, float]:
        group = _group_of(sheet, key)
        return _GROUPS.index(group), -(sheet.get(key) or 0) if group == "trained" else 0

    return sorted(keys, key=place)


def _group_of(sheet: Sheet, key: str) -> str:
    """A key of the catalogue's `part` section."""
    if key in sheet.ATTRIBUTES:
        return "attributes"
    if not sheet.is_skill(key):
        return "status" if key in sheet.STATS else "other"
    is_trained = (sheet.get(key) or 0) > (sheet.stat(key).default or 0)
    return "trained" if is_trained else "untrained"


def _lines(group: str, entries: list[Part]) -> list[Part]:
    rows = [
        listed(entries[at : at + _ENTRIES_PER_LINE])
        for at in range(0, len(entries), _ENTRIES_PER_LINE)
    ]
    headed = [Text("st.part", name=Text(f"part.{group}"), values=row) for row in rows[:1]]
    return [*headed, *rows[1:]]


def _counts_levels(sheet: Sheet, key: str) -> bool:
    """Whether the value is the level of a condition that the sheet has."""
    return key in sheet.CONDITIONS and sheet.CONDITIONS[key].stacks and sheet.has(key)
