"""New characters, and what each level brings.

Implements Ancestries, Professions, starting wealth, Interesting Things and Advancement.
"""

from typing import Annotated

from grammar.errors import MAX_LENGTH
from rulesets.api import (
    Args,
    Choice,
    Mistyped,
    Refusal,
    Rest,
    Text,
    Who,
    Whole,
    command,
    listed,
    roll_on,
    shown,
)
from rulesets.sotdl.character import ATTRIBUTES, Character, Ctx
from rulesets.sotdl.rulebook import TABLES

_PROFESSIONS = ("academic", "common", "criminal", "martial", "religious", "wilderness")


class CreateArgs(Args):
    ancestry: Annotated[str, Choice("ancestry")] = ""
    attribute: Annotated[str, Choice("value", *ATTRIBUTES)] = ""
    name: Rest = ""


class LevelArgs(Args, kw_only=True):
    level: Annotated[int, Whole(1, len(TABLES.levels))] = 0
    who: Who[Character]


@command("create", "sotdl")
def create(ctx: Ctx, args: CreateArgs) -> None:
    """Makes a level 0 character of the ancestry named, or of a random one."""
    if args.name and not args.ancestry:
        known = listed(Text(f"ancestry.{each}") for each in TABLES.ancestries)
        raise Refusal("create.ancestry", name=args.name, known=known)
    ancestry = args.ancestry or list(TABLES.ancestries)[ctx.cup.die(len(TABLES.ancestries)) - 1]
    row = TABLES.ancestries[ancestry]
    if args.attribute and not row.chooses:
        raise Mistyped("args.unexpected", text=Text(f"value.{args.attribute}"))
    last = ctx.state.sheet_of(ctx.caller.id)
    sheet = _blank_sheet(ctx, last, args.name)
    sheet.ancestry = ancestry
    for attribute, score in zip(ATTRIBUTES, row.attributes, strict=True):
        if attribute == args.attribute:
            sheet.put(attribute, score + 1)
        else:
            sheet.put(attribute, score)
    sheet.add("perception", row.perception)
    sheet.add("health", row.health)
    sheet.values |= {"size": row.size, "speed": row.speed, "corruption": row.corruption}
    keys = (*ATTRIBUTES, "perception", "defense", "health", "size", "speed")
    values = listed(shown(sheet, key) for key in keys)
    ctx.say("create.made", who=sheet.name, ancestry=Text(f"ancestry.{ancestry}"), values=values)
    _roll_background(ctx, sheet)
    if row.chooses and not args.attribute:
        ctx.say("create.choose")
    if last and last.has("dead"):
        sheet.gear.append(ctx.word("create.potion_name"))
        ctx.say("create.potion")
    if not sheet.weapons:
        ctx.say("create.equip")


def _blank_sheet(ctx: Ctx, current: Character | None, name: str) -> Character:
    """The current sheet if it is blank and no name was given, or else a new one."""
    if current and not name and current.is_blank:
        return current
    return ctx.state.seat(Character(0, name or ctx.state.free_name(ctx.caller.name), ctx.caller.id))


def _roll_background(ctx: Ctx, sheet: Character) -> None:
    kinds = [_PROFESSIONS[face - 1] for face in ctx.cup.roll(2, 6)]
    total = ctx.cup.total(3, 6)
    lifestyle, wealth = next((k, row) for k, row in TABLES.wealth.items() if total <= row.up_to)
    sheet.add(wealth.coin, ctx.cup.total(wealth.dice, 6))
    professions = [f"{ctx.word(f'table.{kind}')}·{roll_on(ctx, kind)[1]}" for kind in kinds]
    thing = roll_on(ctx, "things")[1]
    sheet.notes[ctx.word("note.professions")] = "/".join(professions)[:MAX_LENGTH]
    _note_thing(ctx, sheet, thing)
    coins = shown(sheet, wealth.coin)
    lifestyle_name = Text(f"wealth.{lifestyle}")
    ctx.say(
        "create.background",
        professions=listed(professions),
        wealth=lifestyle_name,
        coins=coins,
        thing=thing,
    )


@command("level", "level")
def level(ctx: Ctx, args: LevelArgs) -> None:
    """Advances to the level named, or by one, granting each level on the way."""
    for sheet in args.who:
        wanted = args.level or sheet["level"] + 1
        if not sheet["level"] < wanted <= len(TABLES.levels):
            raise Refusal("advance.reached", who=sheet.name, n=sheet.figure("level"))
    for sheet in args.who:
        wanted = args.level or sheet["level"] + 1
        while sheet["level"] < wanted:
            _advance(ctx, sheet)
    if any(not sheet.npc for sheet in args.who):
        ctx.say("advance.enter")


def _advance(ctx: Ctx, sheet: Character) -> None:
    sheet.add("level", 1)
    grant = TABLES.levels[sheet["level"] - 1]
    silver = sheet.add("silver", ctx.cup.total(2, 6))
    ctx.reply.say_of(
        sheet, "advance.line", n=sheet["level"], grant=Text(f"grant.{grant}"), silver=silver
    )
    if grant == "ancestry" and sheet.ancestry:
        ctx.reply.say_of(
            sheet, "advance.health", n=sheet.add("health", TABLES.ancestries[sheet.ancestry].growth)
        )
    if grant.startswith("new_"):
        thing = roll_on(ctx, "things")[1]
        _note_thing(ctx, sheet, thing)
        ctx.reply.say_of(sheet, "advance.thing", thing=thing)


def _note_thing(ctx: Ctx, sheet: Character, thing: str) -> None:
    """Adds an interesting thing to the note that lists them."""
    note = ctx.word("note.things")
    things = filter(None, (sheet.notes.get(note), thing))
    sheet.notes[note] = "/".join(things)[:MAX_LENGTH]
