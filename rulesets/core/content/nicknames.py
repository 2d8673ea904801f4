"""The server nickname that `.sn` asks for: a character's name and a few of its figures."""

from collections.abc import Mapping
from typing import Annotated

from rulesets.core.context import AnyContext
from rulesets.core.model.sheet import Sheet
from rulesets.core.replies.text import Refusal
from rulesets.core.syntax.command import Args
from rulesets.core.syntax.slots import Choice


class NicknameArgs(Args):
    switch: Annotated[str, Choice("switch")] = "on"


def name_with_figures(sheet: Sheet, keys: Mapping[str, str]) -> str:
    """The name, then each label with the value of its key, as far as the sheet has them."""
    figures = {label: _figure(sheet, key) for label, key in keys.items()}
    return sheet.name + "".join(f" {label}{figure}" for label, figure in figures.items() if figure)


def _figure(sheet: Sheet, key: str) -> str:
    if key == sheet.HEALTH[0]:
        return "/".join(map(str, sheet.health() or ()))
    value = sheet.get(key)
    return "" if value is None else str(value)


def tell_nickname(ctx: AnyContext, sheet: Sheet, *, on: str, off: str) -> None:
    """Says the game's nickname for the sheet, or that it has none, with these keys.

    Refuses a nickname for a blank sheet.
    """
    nickname = ctx.game.nickname(sheet)
    if not nickname:
        ctx.say(off)
    elif not sheet.values:
        raise Refusal("st.blank", who=sheet.name)
    else:
        ctx.say(on, name=nickname)
