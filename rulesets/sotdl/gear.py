"""Weapons, armour, spells and objects.

Implements armour under Defense, castings under Power, and Objects.
"""

import re
from fractions import Fraction
from typing import Annotated
from unicodedata import normalize

from grammar.folding import fold
from rulesets.api import (
    MAX_NAME,
    MAX_RANK,
    Access,
    Args,
    Choice,
    Flag,
    Formula,
    Line,
    Mistyped,
    Refusal,
    Rest,
    Revealing,
    Shaped,
    Slot,
    Tagged,
    Text,
    Who,
    Whole,
    Word,
    WordSlot,
    begin_acting,
    command,
    find_name,
    listed,
    mark_acted,
    spell,
)
from rulesets.sotdl.afflictions import require_action, take_prepared_act
from rulesets.sotdl.character import (
    MAX_DEFENSIVE,
    MAX_ITEMS,
    Character,
    Ctx,
    Spell,
    Weapon,
)
from rulesets.sotdl.rulebook import SYNTAX, TABLES

_OBJECT_DEFENSE = 5


class ItemSlot(WordSlot):
    """A name of one or more words, up to the first keyword, number or die."""

    def read(self, line: Line, field: str) -> str | None:
        found = line.take(SYNTAX.item)
        if not found:
            return None
        spaces = (at for at in range(*found.span()) if line.folded[at] == " ")
        line.at = next((at for at in spaces if line.keyword_at(at + 1)), found.end())
        name = line.text[found.start() : line.at].strip()
        if len(name) > MAX_NAME:
            raise Mistyped("st.too_long", name=name[:MAX_NAME], limit=MAX_NAME)
        return name


def _armor(found: re.Match[str]) -> list[tuple[str, int]]:
    return [("armor_bonus" if found["plus"] else "armor", int(found["digits"]))]


class SizeSlot(Slot):
    """A Size: a whole number, or a fraction such as `1/2`."""

    def read(self, line: Line, field: str) -> Fraction | None:
        line.word(line.ctx.game.lexicon.words("value", "size"))
        found = line.take(SYNTAX.size)
        return Fraction(fold(normalize("NFKC", found[0]))) if found else None


class WeaponArgs(Args, kw_only=True):
    name: Annotated[str, ItemSlot()]
    damage: Formula
    ranged: Flag = False
    finesse: Flag = False
    cumbersome: Flag = False
    defensive: Annotated[int, Tagged(Whole(1, MAX_DEFENSIVE), alone=1)] = 0
    who: Who[Character]


class ListArgs(Args):
    who: Who[Character]


class DropArgs(Args):
    name: Rest
    who: Who[Character]


class ArmorArgs(Args):
    armor: Annotated[list[tuple[str, int]], Shaped(SYNTAX.armor, _armor, repeats=True)]
    who: Who[Character]


class CastArgs(Args, kw_only=True):
    name: Annotated[str, ItemSlot()]
    rank: Annotated[int | None, Whole(0, MAX_RANK)] = None
    who: Who[Character]


class ObjectArgs(Args):
    name: Word
    size: Annotated[Fraction, SizeSlot()] = Fraction(1)
    material: Annotated[str, Choice("material")] = "wood"


@command("gear weapon", "weapon")
def add_weapon(ctx: Ctx, args: WeaponArgs) -> None:
    for sheet in args.who:
        weapon = Weapon(
            spell(args.damage), args.ranged, args.finesse, args.cumbersome, args.defensive
        )
        name = find_name(sheet.weapons, args.name) or args.name
        sheet.rearm(sheet.weapons | {name: weapon})
        if len(sheet.weapons) > MAX_ITEMS:
            raise Refusal("sheet.too_many_weapons", limit=MAX_ITEMS)
        ctx.reply.say_of(sheet, "st.shown", values=weapon.describe(args.name))


@command("gear list", "weapon$", "weapon list")
def list_weapons(ctx: Ctx, args: ListArgs) -> None:
    for sheet in args.who:
        weapons = [weapon.describe(name) for name, weapon in sheet.weapons.items()]
        ctx.reply.say_of(sheet, "st.shown", values=listed(weapons or [Text("none")]))


@command("gear drop", "weapon del")
def drop_weapon(ctx: Ctx, args: DropArgs) -> None:
    for sheet in args.who:
        dropped = find_name(sheet.weapons, args.name)
        if not dropped:
            raise Mistyped("st.not_set", who=sheet.name, name=args.name)
        sheet.rearm({name: kept for name, kept in sheet.weapons.items() if name != dropped})
        ctx.reply.say_of(sheet, "st.deleted", names=args.name)


@command("gear armor", "armor")
def armor(ctx: Ctx, args: ArmorArgs) -> None:
    """A bonus goes on top of the armour worn. New armour replaces both: `.armor 0` is none."""
    typed = dict(args.armor)
    for sheet in args.who:
        if typed.get("armor"):
            sheet.values.pop("defense", None)
        sheet.put("armor", typed.get("armor", sheet["armor"]))
        sheet.put("armor_bonus", typed.get("armor_bonus", 0))
        ctx.reply.say_of(sheet, "gear.defense", n=sheet.score("defense"))


def castings(sheet: Character, rank: int) -> int:
    """How often the character's Power lets them cast each spell of this rank between rests."""
    row = TABLES.castings[min(sheet["power"], len(TABLES.castings) - 1)]
    return row[rank] if rank < len(row) else 0


def check_casting(sheet: Character, name: str, rank: int) -> None:
    """Refuses unless the character has a casting of the spell left."""
    known = sheet.spells.get(find_name(sheet.spells, name) or "")
    most = castings(sheet, rank)
    if (known.cast if known else 0) >= most:
        raise Revealing(sheet, "cast.spent" if most else "cast.too_high", name=name)
    if not known and len(sheet.spells) >= MAX_ITEMS:
        raise Refusal("sheet.too_many_spells", limit=MAX_ITEMS)


def use_casting(sheet: Character, name: str, rank: int) -> tuple[int, int]:
    """Counts one casting, and returns how many are left, and of how many."""
    known = sheet.spells.setdefault(find_name(sheet.spells, name) or name, Spell(rank))
    known.rank = rank
    known.cast += 1
    most = castings(sheet, rank)
    return most - known.cast, most


@command("cast", "cast")
def cast(ctx: Ctx, args: CastArgs) -> None:
    """Uses one casting. A spell's first casting must give its rank."""
    for sheet in args.who:
        begin_acting(ctx, sheet)
        require_action(sheet)
        name = find_name(sheet.spells, args.name) or args.name
        if args.rank is None and name not in sheet.spells:
            raise Refusal("cast.rank", name=name)
        rank = sheet.spells[name].rank if args.rank is None else args.rank
        check_casting(sheet, name, rank)
        remaining, most = use_casting(sheet, name, rank)
        left = sheet.secret(Text("cast.left", left=remaining, most=most))
        ctx.say("cast.line", who=sheet.name, name=name, left=left)
        take_prepared_act(sheet)
        mark_acted(ctx, sheet)


@command("spells", "cast$")
def list_spells(ctx: Ctx, args: ListArgs) -> None:
    for sheet in args.who:
        ranks = [n for rank in range(len(TABLES.castings)) if (n := castings(sheet, rank))]
        most = {name: castings(sheet, known.rank) for name, known in sheet.spells.items()}
        spells = [f"{name} {max(0, n - sheet.spells[name].cast)}/{n}" for name, n in most.items()]
        ctx.reply.say_of(sheet, "cast.list", ranks=listed(ranks), spells=listed(spells))


@command("object", "object", access=Access.GM)
def add_object(ctx: Ctx, args: ObjectArgs) -> None:
    """Adds an object, with Health by its Size and material."""
    health = max(1, int(args.size * TABLES.materials[args.material]))
    size = int(args.size) if args.size.denominator == 1 else float(args.size)
    values = {
        "strength": 0,
        "agility": 0,
        "defense": _OBJECT_DEFENSE,
        "health": health,
        "size": size,
        "speed": 0,
    }
    sheet = ctx.state.seat(Character(0, args.name, None, values, is_object=True))
    ctx.say("npc.added", names=sheet.name)
    ctx.reply.say_of(sheet, "object.made", health=health)
