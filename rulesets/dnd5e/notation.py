"""SealDice's additions to an `.st` line: stars for proficiency, and `--over`."""

from collections.abc import Sequence

from msgspec.structs import replace

from grammar.folding import fold
from grammar.sheet_line import Entry, quote
from rulesets.api import (
    Damage,
    Lexicon,
    Mistyped,
    Part,
    Text,
    apply,
    listed,
    roll_amount,
    without_modifiers,
)
from rulesets.dnd5e.creature import (
    ABILITIES,
    BONUSES,
    MODIFIERS,
    SKILLS,
    SYNTAX,
    TRAININGS,
    Creature,
    Ctx,
    proficiency_at,
    trained_by,
)
from rulesets.dnd5e.training_notes import take_training

_OVER = Entry("note", "--over", "on")


def tidy(lexicon: Lexicon, text: str) -> str:
    """The line with each starred name in quotes, and without the totals that a reply prints."""
    text = _without_printed_extras(lexicon, _with_saves_named(lexicon, text))
    for total in reversed(list(SYNTAX.total.finditer(fold(text)))):
        text = f"{text[: total.start()]} {text[total.end() :]}"
    for over in reversed(list(SYNTAX.over.finditer(fold(text)))):
        text = f"{text[: over.start()]} {text[over.end() :]} {quote(_OVER.name)}:{_OVER.text}"
    for found in reversed(list(SYNTAX.starred.finditer(fold(text)))):
        if value := _value_ending(lexicon, found["name"]):
            key, start = value
            name = quote(f"{key}*{found['times'] or 1}")
            text = f"{text[: found.start() + start]} {name}={text[found.end() :]}"
    return text


def _with_saves_named(lexicon: Lexicon, text: str) -> str:
    """The line with `豁免:力量+5` as the total of that save, and no change of the ability."""
    folded = fold(text)
    abilities = lexicon.words("value", *ABILITIES)
    for heading in reversed(list(SYNTAX.saves_heading.finditer(folded))):
        saves = []
        end = heading.end()
        while (save := SYNTAX.save_bonus.match(folded, end)) and abilities.get(save["name"]):
            name = quote(f"{abilities.get(save['name'])}_save")
            minus = "0-" if save["sign"] == "-" else ""
            saves.append(f"{name}=+{minus}{save['digits']} ")
            end = save.end()
        if saves:
            text = text[: heading.start()] + "".join(saves) + text[end:]
    return text


def _without_printed_extras(lexicon: Lexicon, text: str) -> str:
    """The line without what a card prints after a number, such as a speed's feet."""
    folded = fold(text)
    speeds = lexicon.words("value", "speed")
    extras = [found for found in SYNTAX.feet.finditer(folded) if speeds.get(found["name"])]
    derived = lexicon.words("value", "hp", "hp_max", *BONUSES)
    extras += [found for found in SYNTAX.derivation.finditer(folded) if derived.get(found["name"])]
    for found in extras:
        text = text[: found.start("extra")] + " " * len(found["extra"]) + text[found.end() :]
    return without_modifiers(lexicon.words("value", *ABILITIES), text, lambda score: score // 2 - 5)


def _value_ending(lexicon: Lexicon, words: str) -> tuple[str, int] | None:
    """The value with a star that the words end in, and where its name starts."""
    names = lexicon.words("value", *ABILITIES, *BONUSES)
    starts = (at for at in range(len(words)) if not at or words[at - 1] == " ")
    return next(((key, at) for at in starts if (key := names.get(words[at:]))), None)


def unstarred(entry: Entry) -> tuple[Entry, dict[str, float]]:
    """The entry without its star, and the training that it gives: for an ability, in its save."""
    key, star, times = entry.name.partition("*")
    if not star or key not in (*ABILITIES, *BONUSES):
        return entry, {}
    if not times.replace(".", "", 1).isdecimal() or float(times) not in TRAININGS:
        raise Mistyped("sheet.star", text=f"*{times}")
    training = float(times)
    plain = replace(entry, name=key, text=fold(entry.text).removeprefix("+"))
    return _negative_as_extra(plain), {trained_by(key): training}


def take_entries(ctx: Ctx, sheet: Creature, entries: list[Entry]) -> list[Entry]:
    """Records the stars, and returns the entries as the core reads them."""
    if _OVER in entries:
        _harm_past_temporary(ctx, sheet, [entry for entry in entries if entry != _OVER])
        return []
    names = (entry.name.partition("*")[0] for entry in entries if entry.kind == "assignment")
    assigned = set(map(ctx.game.value_id, names))
    is_a_card = bool(assigned) if sheet.npc else not assigned.isdisjoint(ABILITIES)
    has_totals = sheet.npc or any(_is_a_total(ctx, entry) for entry in entries)
    left: list[Entry] = []
    for typed in entries:
        entry, training = unstarred(typed)
        key = ctx.game.value_id(entry.name) or ""
        _check(sheet, key, entry)
        if _is_a_printed_bonus(sheet, key, entry, is_a_card=is_a_card):
            entry = replace(entry, kind="assignment")
        elif key in BONUSES and not has_totals and entry.kind == "assignment":
            entry = _negative_as_extra(entry)
        if key in SKILLS and entry.kind == "assignment":
            sheet.training.pop(key, None)
        sheet.training |= training
        left += _hit_dice(entry) if key in ("hit_die", "hit_dice", "hit_dice_max") else [entry]
    return take_training(ctx, sheet, _with_rating(ctx, sheet, left))


def _with_rating(ctx: Ctx, sheet: Creature, entries: list[Entry]) -> list[Entry]:
    """A monster's challenge rating is a note, and gives a proficiency that is not typed."""
    ratings = ctx.game.lexicon.words("challenge_rating")
    is_typed = any(ctx.game.value_id(entry.name) == "proficiency" for entry in entries)
    left = []
    for entry in entries:
        is_rating = sheet.npc and ratings.get(entry.name) and entry.kind in ("assignment", "note")
        left.append(replace(entry, kind="note") if is_rating else entry)
        if is_rating and not is_typed and (whole := SYNTAX.rating.match(fold(entry.text))):
            left.append(Entry("assignment", "proficiency", str(proficiency_at(int(whole[0])))))
    return left


def _is_a_printed_bonus(sheet: Creature, key: str, entry: Entry, *, is_a_card: bool) -> bool:
    """True for `运动+5` among values that are being set, and for a first `熟练+3`."""
    text = fold(entry.text).replace(" ", "")
    if entry.kind != "change" or text[0] not in "+-" or not text[1:].isdecimal():
        return False
    if key == "proficiency" and key not in sheet.values and int(text) >= sheet[key]:
        return True
    return is_a_card and key in (*BONUSES, "proficiency")


def _is_a_total(ctx: Ctx, entry: Entry) -> bool:
    """True for `运动:+5`, which no reply prints."""
    is_signed = entry.kind == "assignment" and fold(entry.text).startswith("+")
    return is_signed and ctx.game.value_id(entry.name) in BONUSES


def _negative_as_extra(entry: Entry) -> Entry:
    """Brackets keep a negative number, as a reply prints it, from being read as a total."""
    is_negative = fold(entry.text).startswith("-")
    return replace(entry, text=f"({entry.text})") if is_negative else entry


def unsigned_notice(lexicon: Lexicon, entries: Sequence[Entry]) -> Part:
    """Names the bonuses that have no sign, and so are extra. Excel drops a typed `+`."""
    bonuses = lexicon.words("value", *BONUSES)
    names = dict.fromkeys(
        entry.name
        for entry in entries
        if bonuses.get(entry.name) and entry.text.isdecimal() and entry.text.strip("0")
    )
    return Text("sheet.unsigned", names=listed(list(names))) if names else ""


def _check(sheet: Creature, key: str, entry: Entry) -> None:
    if key in MODIFIERS:
        raise Mistyped("sheet.follows", name=sheet.label(key), ability=sheet.label(MODIFIERS[key]))
    if key in (*ABILITIES, *BONUSES) and entry.kind == "change" and entry.text[0] == "*":
        raise Mistyped("sheet.star", text=entry.name + entry.text)


def _hit_dice(entry: Entry) -> list[Entry]:
    """`生命骰:3d8` says how many there are and of what size, and rolls nothing."""
    found = SYNTAX.hit_dice.fullmatch(fold(entry.text))
    if not found or entry.kind != "assignment":
        return [entry]
    count = [Entry("assignment", "hit_dice_max", found["count"])] if found["count"] else []
    return [Entry("assignment", "hit_die", found["sides"]), *count]


def _harm_past_temporary(ctx: Ctx, sheet: Creature, entries: list[Entry]) -> None:
    blows = [
        ctx.parse(entry.text[1:])
        for entry in entries
        if ctx.game.value_id(entry.name) == "hp" and entry.kind == "change" and entry.text[0] == "-"
    ]
    if not blows or len(blows) < len(entries):
        raise Mistyped("sheet.over")
    sheet.require_health()
    for blow in blows:
        ctx.plan(blow, sheet)
    for blow in blows:
        amount = roll_amount(ctx, blow, [sheet], Text("harm.damage"))
        apply(ctx, sheet, Damage(amount, unshielded=True))
