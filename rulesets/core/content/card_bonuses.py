"""Keeps a bonus that a card only mentions from being added to the card's own totals."""

from grammar.sheet_line import Entry
from rulesets.core.context import AnyContext
from rulesets.core.model.sheet import Sheet
from rulesets.core.replies.text import Mistyped


def without_mentioned_bonuses(ctx: AnyContext, sheet: Sheet, entries: list[Entry]) -> list[Entry]:
    """The entries, with the `生命+4` of `生命20 天赋:坚韧 生命+4` left in its note.

    Elsewhere, refuses a change to an attribute that the same line sets.
    """
    assigned = {ctx.game.value_id(entry.name) for entry in entries if entry.kind == "assignment"}
    kept: list[Entry] = []
    for entry in entries:
        key = ctx.game.value_id(entry.name) if entry.kind == "change" else None
        text = entry.name + entry.text
        if not key or key not in assigned:
            kept.append(entry)
        elif kept and kept[-1].kind == "note":
            kept[-1] = Entry("note", kept[-1].name, f"{kept[-1].text} {text}".strip())
        elif key in sheet.ATTRIBUTES:
            raise Mistyped("st.set_and_changed", name=sheet.label(key), text=text)
        else:
            kept.append(entry)
    return kept
