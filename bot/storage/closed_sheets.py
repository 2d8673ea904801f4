"""Sheets that are decoded only when a rule looks inside them.

A closed sheet is an instance of a subclass of the game's sheet. It knows what its cover says.
Any other use opens it: it is filled from its stored body and becomes a plain sheet, in place.

msgspec reads a struct's memory without asking it, so encoding a closed sheet raises TypeError.
"""

from collections.abc import Callable, Iterable
from functools import cache
from operator import attrgetter
from typing import Any, TypeAlias

from msgspec import Struct, defstruct
from msgspec.structs import astuple

from rulesets.core.model.sheet import Sheet

Cover: TypeAlias = tuple[int, str, str | None, str, bool]
"""All that is known of a closed sheet, which is what commands ask of every sheet at a table."""

_COVER = ("id", "name", "owner", "alias", "has_conditions")
_KNOWN_WHILE_CLOSED = {*_COVER, "npc", "ref"}
_CLOSED_KINDS: set[type] = set()

cover_of: Callable[[Sheet], Cover] = attrgetter(*_COVER)
_conditions_without_opening = vars(Sheet)["conditions"].__get__


class _Unread(Struct, gc=False):
    """Stands in each field of a closed sheet."""

    read: Callable[[Cover], Sheet]
    cover: Cover

    def __repr__(self) -> str:
        return "<unread>"


def closed(
    kind: type[Sheet], covers: Iterable[Cover], read: Callable[[Cover], Sheet]
) -> list[Sheet]:
    """A closed sheet for each cover. `read` decodes the body of one."""
    make = _closed_kind(kind)
    count = len(kind.__struct_fields__)
    alias = kind.__struct_fields__.index("alias")
    sheets = []
    for cover in covers:
        fields: list[object] = [_Unread(read, cover)] * count
        fields[0], fields[1], fields[2], fields[alias], _ = cover
        sheets.append(make(*fields))
    return sheets


def is_closed(sheet: Sheet) -> bool:
    """True if nothing has looked inside the sheet or changed it."""
    return type(sheet) in _CLOSED_KINDS


def opened(sheet: Sheet) -> Sheet:
    """The same object, now open. If its body cannot be read, it stays closed."""
    if not is_closed(sheet):
        return sheet
    kind: Any = type(sheet).__bases__[0]
    # A copy made by `msgspec.structs.replace` has some fields of its own.
    fields = zip(sheet.__struct_fields__, astuple(sheet), strict=True)
    unread = {name: value for name, value in fields if isinstance(value, _Unread)}
    source = next((each.read(each.cover) for each in unread.values()), None)
    kind.__setattr__(sheet, "__class__", kind)
    for name in unread:
        setattr(sheet, name, getattr(source, name))
    return sheet


@cache
def _closed_kind(kind: type[Sheet]) -> Callable[..., Sheet]:
    methods = {
        "__post_init__": lambda sheet: None,
        "__setattr__": lambda sheet, name, value: setattr(opened(sheet), name, value),
        "__eq__": _equal,
        "__ne__": lambda sheet, other: not _equal(sheet, other),
        "__copy__": lambda sheet: opened(sheet).__copy__(),  # type: ignore[attr-defined]
        "__reduce_ex__": lambda sheet, protocol: opened(sheet).__reduce_ex__(protocol),
    }
    subclass: Any = defstruct(
        kind.__name__, kind.__struct_fields__, bases=(kind,), namespace=methods
    )
    for name in dir(kind):
        if not name.startswith("__") and name not in _KNOWN_WHILE_CLOSED:
            setattr(subclass, name, _opening(name))
    subclass.has_conditions = property(_has_conditions)
    _CLOSED_KINDS.add(subclass)
    return subclass  # type: ignore[no-any-return]


def _opening(name: str) -> property:
    return property(lambda sheet: getattr(opened(sheet), name))


def _has_conditions(sheet: Sheet) -> bool:
    conditions = _conditions_without_opening(sheet)
    return conditions.cover[-1] if isinstance(conditions, _Unread) else bool(conditions)


def _equal(sheet: Sheet, other: object) -> bool:
    return isinstance(other, Sheet) and sheet.id == other.id and opened(sheet) == opened(other)
