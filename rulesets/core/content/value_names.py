"""Finds the game's value in a name that says a little more: `侦查（%）`, `力量值`, `敏捷 DEX`."""

import re
from collections.abc import Callable, Iterator

from grammar.folding import fold
from rulesets.core.context import AnyContext
from rulesets.core.language.lexicon import Vocabulary, is_latin, name_key
from rulesets.core.model.state import MAX_NAME
from rulesets.core.syntax.shapes import SHAPES

_MARKS = " ()[]【】/:"
_MOST_ENDINGS = 3
_LONGEST_PART = 12


def plain_name(ctx: AnyContext, name: str) -> str:
    """The name without what adds nothing, if a value of the game's is left. Otherwise as it is."""
    if len(name) > MAX_NAME or ctx.game.value_id(name):
        return name
    return _plain(ctx, name, _MOST_ENDINGS) or name


def _plain(ctx: AnyContext, name: str, endings: int) -> str | None:
    if ctx.game.value_id(name):
        return name
    folded = fold(name)
    both = SHAPES.two_names.fullmatch(folded.rstrip(_MARKS))
    if both and _are_one_value(ctx, both):
        return name[: both.end("first")]
    idle = ctx.game.lexicon.words("idle_ending")
    for cut in range(1, len(name)) if endings else ():
        kind = idle.get(folded[cut:].strip(_MARKS))
        if not kind or _splits_a_word(folded, cut):
            continue
        head = _plain(ctx, name[: len(folded[:cut].rstrip(" ([【/:"))], endings - 1)
        if head and _may_end_in(ctx, head, kind):
            return head
    return None


def _may_end_in(ctx: AnyContext, name: str, kind: str) -> bool:
    """`力量检定` may be a bonus and no score, and `生命%` is a share."""
    key = ctx.game.value_id(name) or ""
    blank = ctx.game.sheet(0, "", None)
    if kind == "of_a_skill":
        return bool(blank.is_skill(key))
    return kind != "of_a_chance" or bool(ctx.game.roll_command(blank, key))


def _are_one_value(ctx: AnyContext, names: re.Match[str]) -> bool:
    first, second = (ctx.game.value_id(_plain(ctx, names[n], 1) or "") for n in ("first", "second"))
    return bool(first) and first == second


def _splits_a_word(folded: str, at: int) -> bool:
    return at > 0 and is_latin(folded[at - 1]) and is_latin(folded[at : at + 1])


def without_second_names(ctx: AnyContext, line: str) -> str:
    """An `.st` line with `力量 STR 45` as `力量 45`."""
    for found in reversed(list(SHAPES.named_twice.finditer(_outside_quotes(line)))):
        if _are_one_value(ctx, found):
            line = line[: found.end("first")] + line[found.end("second") :]
    return line


def without_remarks(ctx: AnyContext, line: str) -> str:
    """An `.st` line without the bracket of `ac:15（链甲衫）`, unless that could count."""
    for found in reversed(list(SHAPES.remarked_value.finditer(_outside_quotes(line)))):
        key = ctx.game.value_id(plain_name(ctx, found["name"]))
        if key and not _may_count(ctx, key, found["remark"]):
            line = f"{line[: found.end('number')]} {line[found.end() :]}"
    return line


def without_modifiers(scores: Vocabulary, line: str, modifier_of: Callable[[int], int]) -> str:
    """An `.st` line without the bracket of `力量 16 (+3)`, if that agrees with the score."""
    for found in SHAPES.score.finditer(fold(line)):
        if scores.get(found["name"]) and int(found["modifier"]) == modifier_of(int(found["score"])):
            line = line[: found.start("extra")] + " " * len(found["extra"]) + line[found.end() :]
    return line


def _may_count(ctx: AnyContext, key: str, remark: str) -> bool:
    words = ctx.game.lexicon.words
    rules = [words(section) for section in ("qualifier", "lookalike", "arithmetic")]
    return (
        ctx.game.value_id(remark) not in (None, key)
        or bool(words("changing").get(remark) or words("measure").get(remark))
        or any(each.get(part) for part in _parts(remark) for each in rules)
    )


def _outside_quotes(line: str) -> str:
    return SHAPES.quoted.sub(lambda found: '"' * len(found[0]), fold(line))


def value_within(ctx: AnyContext, name: str) -> str | None:
    """The id of the value that a custom name holds, unless it names a thing or a speciality."""
    words = ctx.game.lexicon.words
    head = ctx.game.value_id(name_key(name).partition(":")[0])
    is_a_thing = any(words("thing").get(name[at:]) for at in range(len(name)))
    if is_a_thing or (head and words("specialised").get(head)):
        return None
    keys = (words("value").get(part) for part in _parts(fold(name)))
    return next(filter(None, keys), None)


def is_plainly_custom(ctx: AnyContext, name: str) -> bool:
    """True for a speciality, money or a thing, which nobody takes for a value of the game's."""
    words = ctx.game.lexicon.words
    head = ctx.game.value_id(name_key(name).partition(":")[0])
    is_a_speciality = bool(head and words("specialised").get(head))
    endings = [name[at:] for at in range(len(name))]
    kinds = [words("possession"), words("speciality_ending")]
    return is_a_speciality or any(kind.get(ending) for kind in kinds for ending in endings)


def _parts(folded: str) -> Iterator[str]:
    """Each stretch of two characters or more, the longest first. Latin words stay whole."""
    cuts = [at for at in range(len(folded) + 1) if not _splits_a_word(folded, at)]
    spans = [(start, end) for start in cuts for end in cuts if 1 < end - start <= _LONGEST_PART]
    for start, end in sorted(spans, key=lambda span: span[0] - span[1]):
        yield folded[start:end]
