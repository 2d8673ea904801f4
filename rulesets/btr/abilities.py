"""Ability points, levels and languages.

Implements Abilities (能力): the two pools (核心, 学识), raising them (能力提升), and 语种.
"""

from typing import Annotated

from grammar.folding import fold
from rulesets.api import (
    MAX_NAME,
    Args,
    Entries,
    Mistyped,
    Phrase,
    Refusal,
    Text,
    TextSlot,
    Who,
    Whole,
    command,
    find_name,
    listed,
    read_entries,
)
from rulesets.btr.hero import (
    ABILITIES,
    MAX_LANGUAGE_LEVEL,
    MAX_LANGUAGES,
    SYNTAX,
    Ctx,
    Hero,
    ranked,
)

_STARTING_POINTS = 40
_POINTS_A_LEVEL = 5
_MOST_BOUGHT = 20


class SpendArgs(Args):
    values: Entries
    who: Who[Hero]


class WhoArgs(Args):
    who: Who[Hero]


class LevelArgs(Args, kw_only=True):
    level: Annotated[int, Whole(1, 1_000)] = 0
    who: Who[Hero]


class LanguageArgs(Args, kw_only=True):
    name: Phrase = ""
    who: Who[Hero]


class LearnArgs(Args, kw_only=True):
    name: Annotated[str, TextSlot(yields_names=True)] = ""
    who: Who[Hero]


def points_left(sheet: Hero, pool: str) -> int:
    """The points of this pool that are not yet spent. Negative if it is overspent."""
    spent = sum(sheet.points.get(ability, 0) for ability in ABILITIES[pool])
    return _STARTING_POINTS + _POINTS_A_LEVEL * (sheet["level"] - 1) - spent


def _report(ctx: Ctx, sheet: Hero) -> None:
    for pool, abilities in ABILITIES.items():
        known = [ranked(sheet.label(key), sheet[key]) for key in abilities if sheet[key]]
        left = points_left(sheet, pool)
        ctx.reply.say_of(
            sheet,
            "ability.line",
            pool=Text(f"pool.{pool}"),
            left=left,
            known=listed(known or [Text("none")]),
        )


def _check_pools(sheet: Hero) -> None:
    for pool in ABILITIES:
        if (left := points_left(sheet, pool)) < 0:
            raise Refusal("ability.short", pool=Text(f"pool.{pool}"), n=-left)


def _raise(ctx: Ctx, sheet: Hero, ability: str, levels: int) -> None:
    """Outside a fight, Stamina or Mana that is full stays so when its maximum grows."""
    full = [key for key in ("stamina", "mana") if sheet.is_full(key)]
    sheet.add(ability, levels)
    if sheet.id not in ctx.state.fighters:
        for resource in full:
            sheet.put(resource, sheet[f"{resource}_max"])


@command("ability spend", "ability")
def spend(ctx: Ctx, args: SpendArgs) -> None:
    """Sets or raises the points spent on abilities. Only a reset lowers them."""
    abilities = ctx.game.lexicon.words("value", *ABILITIES["core"], *ABILITIES["lore"])
    for sheet in args.who:
        for entry in read_entries(ctx, sheet, args.values):
            ability = abilities.get(entry.name)
            if not ability or entry.kind not in ("assignment", "change"):
                raise Mistyped(
                    "st.unknown", name=entry.name, hint=ctx.names.near_values(None, entry.name)
                )
            before = sheet.points.get(ability, 0)
            formula = f"{before}{entry.text}" if entry.kind == "change" else entry.text
            if ctx.plan(formula).dice:
                raise Mistyped("args.unexpected", text=entry.text)
            points = ctx.roll(formula).total
            if points > _MOST_BOUGHT:
                raise Refusal("ability.too_high", limit=_MOST_BOUGHT)
            if points < before:
                raise Refusal("ability.lower", name=entry.name)
            sheet.points[ability] = points
            _raise(ctx, sheet, ability, points - before)
        _check_pools(sheet)
        _report(ctx, sheet)


@command("ability list", "ability$", "ability list")
def list_abilities(ctx: Ctx, args: WhoArgs) -> None:
    for sheet in args.who:
        _report(ctx, sheet)


@command("ability reset", "ability reset")
def reset(ctx: Ctx, args: WhoArgs) -> None:
    """Refunds every point spent. Levels of ability from other sources stay."""
    for sheet in args.who:
        for ability, points in sheet.points.items():
            sheet.add(ability, -points)
        sheet.points = {}
        _report(ctx, sheet)


@command("level", "level")
def level(ctx: Ctx, args: LevelArgs) -> None:
    for sheet in args.who:
        sheet.put("level", args.level or sheet["level"] + 1)
        _check_pools(sheet)
        core = points_left(sheet, "core")
        lore = points_left(sheet, "lore")
        ctx.reply.say_of(sheet, "ability.level", n=sheet["level"], core=core, lore=lore)


def _languages(ctx: Ctx, text: str) -> list[str]:
    """The languages in the text: the game's own as this table spells them, others as typed."""
    known = ctx.game.lexicon.words("tongue")
    words = [text] if known.get(text) else text.replace("、", " ").replace("，", " ").split()
    return [ctx.word(f"tongue.{known.get(w)}") if known.get(w) else w[:MAX_NAME] for w in words]


def _with_levels(ctx: Ctx, text: str) -> dict[str, int | None]:
    """The languages in the text. A number is the level of the one before it."""
    levels: dict[str, int | None] = {}
    for found in SYNTAX.languages.finditer(fold(text)):
        start, end = found.span("names") if found["level"] else found.span()
        typed = text[start:end].strip(" ,，、:：=")
        names = _languages(ctx, typed)
        levels |= dict.fromkeys(names)
        if not (digits := found["level"]):
            continue
        if not names or not digits.isdecimal():
            raise Mistyped("args.unexpected", text=digits)
        if int(digits) > MAX_LANGUAGE_LEVEL:
            raise Mistyped("args.range", text=digits, low=0, high=MAX_LANGUAGE_LEVEL)
        levels[names[-1]] = int(digits)
    return levels


@command("language learn", "lang", "lang add")
def learn(ctx: Ctx, args: LearnArgs) -> None:
    for sheet in args.who:
        known = {name: stored for stored in sheet.languages for name in _languages(ctx, stored)}
        for typed, level in _with_levels(ctx, args.name).items():
            name = known.get(typed) or find_name(sheet.languages, typed) or typed
            if name not in sheet.languages:
                sheet.languages.append(name)
            if level is not None:
                sheet.language_levels[name] = level
        if len(sheet.languages) > MAX_LANGUAGES:
            raise Refusal("sheet.too_many_languages", limit=MAX_LANGUAGES)
        ctx.reply.say_of(sheet, "languages.of", list=sheet.languages_text())


@command("language forget", "lang del", "lang -")
def forget(ctx: Ctx, args: LanguageArgs) -> None:
    for sheet in args.who:
        known = {name: stored for stored in sheet.languages for name in _languages(ctx, stored)}
        for name in _languages(ctx, args.name):
            if known.get(name) not in sheet.languages:
                raise Mistyped("st.not_set", who=sheet.name, name=name)
            sheet.languages.remove(known[name])
            sheet.language_levels.pop(known[name], None)
        ctx.reply.say_of(sheet, "languages.of", list=sheet.languages_text())
