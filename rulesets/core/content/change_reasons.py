"""The reason that may follow an `.st` line's changes: `san-1d3 看到鬼`."""

from decimal import Decimal

from grammar.errors import NotationError
from grammar.folding import fold
from grammar.sheet_line import Entry, split_owner
from rulesets.core.combat.guards import type_named
from rulesets.core.content.st_entries import knows, read_entries
from rulesets.core.content.st_line import damage_command
from rulesets.core.content.worded_changes import SIGNS, as_meant
from rulesets.core.context import AnyContext
from rulesets.core.model.sheet import Sheet
from rulesets.core.replies.text import Mistyped, Refusal
from rulesets.core.syntax.arguments import read_part
from rulesets.core.syntax.bystanders import refuse_another_recipient
from rulesets.core.syntax.command import Args
from rulesets.core.syntax.rule_stems import refuse_a_rule_stem
from rulesets.core.syntax.secrecy import refuse_secrecy
from rulesets.core.syntax.shapes import SHAPES
from rulesets.core.syntax.text_slots import Reason
from rulesets.core.syntax.who import default_sheet, off_stage

_LONGEST_LINE = 300


class _ReasonArgs(Args):
    reason: Reason = ""


def split_reason(ctx: AnyContext, sheet: Sheet, line: str) -> tuple[str, str]:
    """The entries and the reason, which only a line of changes can have.

    Refuses a reason that could be a rule, a type of damage, a character or an unfinished entry.
    """
    if len(line) > _LONGEST_LINE:
        return line, ""
    _refuse_a_magnitude(ctx, sheet, line)
    _refuse_a_spaced_change(ctx, sheet, line)
    apart = SHAPES.trailing_reason.search(fold(line))
    found = apart or SHAPES.joined_reason.search(fold(line))
    if not found or _is_readable(ctx, sheet, line):
        return line, ""
    changes = line[: found.start()]
    if not apart and not _is_readable(ctx, sheet, changes):
        return line, ""
    unowned = _without_owner(ctx, sheet, changes)
    entries = as_meant(ctx, sheet, read_entries(ctx, sheet, unowned), unowned)
    if any(entry.kind != "change" for entry in entries):
        return line, ""
    reason = line[found.start() :].lstrip(" \u3000,，")
    _refuse_typed_damage(ctx, sheet, entries, reason)
    if any(ctx.names.value_key(sheet, entry.name) == sheet.HEALTH[0] for entry in entries):
        refuse_a_rule_stem(ctx, reason, ["st"])
        if sheet is default_sheet(ctx):
            refuse_another_recipient(ctx, reason, ["st"], [sheet])
    read = _read_reason(ctx, sheet, reason)
    if not apart:  # It could be a unit, as in 金币+3打.
        raise Mistyped("st.reason_apart", text=reason)
    return changes, read


def _refuse_a_magnitude(ctx: AnyContext, sheet: Sheet, line: str) -> None:
    """Refuses an amount such as `2万` or `2 k`, and gives it in digits. A note may hold one."""
    lexicon = ctx.game.lexicon
    for found in SHAPES.number_and_word.finditer(fold(line)):
        word = found["word"]
        factor, end = next(iter(lexicon.words("magnitude").prefixes(word, 0)), ("", 0))
        is_joined = not found["gap"] and not word[:1].isascii()
        is_whole = not word[end:] or lexicon.words("currency").get(word[end:])
        if not factor or not (is_joined or is_whole):
            continue
        before = line[: found.end("number")]
        if _is_readable(ctx, sheet, line) or not _is_readable(ctx, sheet, before):
            return
        text = line[found.start() : found.start("word") + end]
        if SHAPES.in_words.match(word, end):
            raise Mistyped("st.split_number", text=line[found.start() : found.end()])
        number = found["number"]
        product = f"{number}*{factor}" if "d" in number else _times(number, factor)
        raise Mistyped("st.in_digits", text=text, likely=product)


def _refuse_a_spaced_change(ctx: AnyContext, sheet: Sheet, line: str) -> None:
    """Refuses `hp 加 1`, and gives it with a sign."""
    for found in SHAPES.spaced_change.finditer(fold(line)):
        sign = SIGNS.get(ctx.game.lexicon.words("changing").get(found["verb"]) or "")
        name = line[found.start() : found.end("name")]
        if sign and ctx.names.value_key(sheet, name) and not _is_readable(ctx, sheet, line):
            text = line[found.start() : found.end()]
            raise Mistyped("st.with_a_sign", text=text, likely=f"{name}{sign}{found['amount']}")


def _times(number: str, factor: str) -> str:
    return f"{(Decimal(number) * int(factor)).normalize():f}"


def _refuse_typed_damage(ctx: AnyContext, sheet: Sheet, entries: list[Entry], reason: str) -> None:
    """Offers `.dmg` for a loss of health that has a type, since `.st` knows of no resistance."""
    words = SHAPES.name.findall(SHAPES.quoted.sub(" ", fold(reason)))
    if len(entries) != 1 or not any(type_named(ctx.game.lexicon, word) for word in words):
        return
    sign, amount = entries[0].text[0], entries[0].text[1:].strip()
    key = ctx.names.value_key(sheet, entries[0].name)
    if key == sheet.HEALTH[0] and sign in "+-" and sheet.harm_in(key, int(f"{sign}1")) > 0:
        raise Refusal("st.typed_damage", command=damage_command(ctx, sheet, f"{amount} {reason}"))


def _read_reason(ctx: AnyContext, sheet: Sheet, typed: str) -> str:
    reason = typed[1:-1] if SHAPES.bracketed.fullmatch(fold(typed)) else typed
    refuse_secrecy(ctx, reason)
    for word in SHAPES.name.findall(SHAPES.quoted.sub(" ", fold(reason))):
        if _may_count(ctx, sheet, word):
            raise Mistyped("args.not_a_reason", text=reason)
    return str(read_part(ctx, _ReasonArgs, reason, sheet).reason)


def _without_owner(ctx: AnyContext, sheet: Sheet, line: str) -> str:
    return split_owner(line, lambda name: knows(ctx, sheet, name))[1]


def _is_readable(ctx: AnyContext, sheet: Sheet, line: str) -> bool:
    try:
        read_entries(ctx, sheet, _without_owner(ctx, sheet, line))
    except NotationError:
        return False
    return True


def _may_count(ctx: AnyContext, sheet: Sheet, word: str) -> bool:
    lexicon = ctx.game.lexicon
    key = ctx.names.value_key(sheet, word)
    pointed = [word, *(word[end:] for _, end in lexicon.words("toward").prefixes(word, 0))]
    names = [fold(each.name) for each in ctx.state.sheets]
    is_a_name = any(
        (len(part) > 1 and not part.isascii() and part in name) or part in name.split()
        for part in pointed
        for name in names
    )
    is_a_value = key and not sheet.is_skill(key)
    return bool(is_a_value or is_a_name or type_named(lexicon, word) or off_stage(ctx, word))
