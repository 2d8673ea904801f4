"""What a sheet's traits keep from it: immunity, resistance and vulnerability."""

from collections.abc import Sequence
from functools import reduce

from msgspec.structs import replace

from grammar.folding import fold
from rulesets.core.context import AnyContext
from rulesets.core.language.damage_types import bare_type
from rulesets.core.language.lexicon import Lexicon
from rulesets.core.model.effects import Damage
from rulesets.core.model.sheet import Sheet
from rulesets.core.replies.text import Part, Refusal, Text, aside
from rulesets.core.syntax.rule_stems import names_a_guard
from rulesets.core.syntax.shapes import SHAPES


def type_named(lexicon: Lexicon, word: str) -> str | None:
    """The id of the type that a word names, with or without an ending: `火焰`, `火系`, `电击`."""
    types = lexicon.words("damage_type")
    stem = SHAPES.type_ending.sub("", bare_type(fold(word)).removeprefix("被"))
    roots = lexicon.words("type_root")
    root = SHAPES.root_ending.sub("", stem)
    return types.get(word) or types.get(stem) or roots.get(stem) or roots.get(root)


def is_of_type(lexicon: Lexicon, text: str, name: str) -> bool:
    """Whether the words that describe some damage name this type, in any language.

    A word may start or end with a Chinese type, as 火焰箭 does, unless another word is a type
    outright. `unholy` is not `holy`, and a quotation names nothing.
    """
    spellings = {fold(name)}
    meant = type_named(lexicon, name)
    for section, known in (("damage_type", meant), ("kind", lexicon.words("kind").get(name))):
        if known:
            own = lexicon.words(section, known).spellings()
            # A game may give one of the core's words to another type.
            spellings.update(fold(w) for w in own if lexicon.words(section).get(w) == known)
    parts = tuple(each for each in spellings if not each.isascii() and len(each) > 1)
    words = [bare_type(word) for word in SHAPES.name.findall(SHAPES.quoted.sub(" ", fold(text)))]
    if _is_a_main_type(lexicon, name) and any(_is_a_main_type(lexicon, word) for word in words):
        parts = ()
    if meant and any(type_named(lexicon, word) == meant for word in words):
        return True
    return any(
        word in spellings or word.startswith(parts) or word.endswith(parts)
        for word in (*words, "".join(words))
    )


def _is_a_main_type(lexicon: Lexicon, word: str) -> bool:
    """False for `magical` and the like, which damage of any type may be as well."""
    stem = SHAPES.type_ending.sub("", fold(word))
    return bool(type_named(lexicon, word)) and not lexicon.words("quality").get(stem)


def unclear_type(lexicon: Lexicon, text: str) -> tuple[str, str] | None:
    """A word that only starts or ends with a type, and that type: `火焰巨人`, `火焰`.

    There is none in a quotation, beside an outright type, or in a word made of types: `魔法火焰`.
    """
    words = [bare_type(word) for word in SHAPES.name.findall(SHAPES.quoted.sub(" ", fold(text)))]
    if any(_is_a_main_type(lexicon, word) for word in words):
        return None
    known = lexicon.words("damage_type").spellings()
    types = [each for each in map(fold, known) if not each.isascii() and len(each) > 1]
    types.sort(key=len, reverse=True)
    types += map(fold, lexicon.words("kind").spellings())
    idle = [*types, *map(fold, lexicon.words("conjunction").spellings())]
    for word in words:
        at_an_end = (each for each in types if word.startswith(each) or word.endswith(each))
        found = next((each for each in at_an_end if _is_a_main_type(lexicon, each)), None)
        if found and reduce(lambda rest, each: rest.replace(each, ""), idle, word):
            return word, found
    return None


def refuse_an_unclear_type(ctx: AnyContext, text: str) -> None:
    """Refuses an `unclear_type` whoever is hit, so that the refusal tells of nobody's guards."""
    if found := unclear_type(ctx.game.lexicon, text):
        word, kind = (_as_typed(text, part) for part in found)
        raise Refusal("args.unclear_type", text=word, type=kind)


def _as_typed(text: str, folded: str) -> str:
    start = fold(text).find(folded)
    return folded if start < 0 else text[start : start + len(folded)]


def types_in(ctx: AnyContext, reason: str, target: Sheet) -> str:
    """The words of a reason that are a usual type, or one that the target guards against."""
    lexicon = ctx.game.lexicon
    guarded_types = {fold(name) for _, guard in target.guards() for name in guard.names}
    words = map(bare_type, reason.split())
    return " ".join(w for w in words if _is_a_main_type(lexicon, w) or fold(w) in guarded_types)


def type_and_reason(ctx: AnyContext, text: str, targets: Sequence[Sheet]) -> tuple[str, str]:
    """The words after an amount of damage, parted into its type and the reason.

    A quotation is the reason. Beside a type, so is a word that adds no quality and meets no guard.
    Refuses an `unclear_type`.
    """
    refuse_an_unclear_type(ctx, text)
    lexicon = ctx.game.lexicon
    quotations = [text[slice(*found.span())] for found in SHAPES.quoted.finditer(fold(text))]
    for quotation in quotations:
        text = text.replace(quotation, " ")
    words = text.split()
    names = [name for sheet in targets for _, guard in sheet.guards() for name in guard.names]
    names += lexicon.words("quality").spellings()
    has_a_type = any(_is_a_main_type(lexicon, bare_type(word)) for word in words)

    def counts(word: str) -> bool:
        return (
            not has_a_type
            or any(_is_a_main_type(lexicon, bare_type(each)) for each in SHAPES.name.findall(word))
            or any(
                is_of_type(lexicon, word, name)
                for name in names
                if not _is_a_main_type(lexicon, name)
            )
        )

    reason = [word for word in words if not counts(word)] + [each[1:-1] for each in quotations]
    return " ".join(filter(counts, words)), " ".join(reason)


def guarded(ctx: AnyContext, sheet: Sheet, damage: Damage) -> tuple[Damage, list[Part]]:
    """The blow that gets past the sheet's guards, and a line for each guard that counted.

    Each type is halved for a save, then halved for resistance, then doubled for vulnerability.
    """
    parts = damage.parts or [(damage.type, damage.amount)]
    guards = {kind: _guards_against(ctx, sheet, kind, damage) for kind, _ in parts + damage.beside}
    if not any(guards.values()) and not damage.beside:
        notice = _guards_types(ctx, sheet) and untyped_notice(ctx, sheet, damage)
        return damage, [notice] if notice else []

    def lands(kind: str, amount: int) -> int:
        resisted = ctx.game.actions.resists(ctx, sheet, replace(damage, type=kind))
        return _scaled(amount, guards[kind], halved=damage.halved, resisted=resisted)

    earlier = lands(parts[0][0], damage.adds_to)
    landed = sum(lands(kind, damage.adds_to + amount) for kind, amount in parts) - earlier
    earlier += sum(lands(kind, amount) for kind, amount in damage.beside)
    lines: list[Part] = [
        Text(
            f"guard.{how}",
            who=sheet.name,
            type=_label(ctx, sheet, how, replace(damage, type=kind)),
            why="" if names_a_guard(ctx, name) else sheet.secret(aside([name])),
        )
        for kind, _ in parts
        for how, name in guards[kind].items()
    ]
    blow = replace(damage, amount=landed, adds_to=earlier, scaled=True, parts=[], beside=[])
    return replace(blow, unguarded=damage.dealt()), lines


def untyped_notice(ctx: AnyContext, sheet: Sheet, damage: Damage) -> Part:
    """For a sheet that has some guard: says that the blow's words were taken for no type."""
    words = SHAPES.name.findall(SHAPES.quoted.sub(" ", fold(damage.type)))
    lexicon = ctx.game.lexicon
    kinds = [*lexicon.ids("damage_type"), *lexicon.ids("kind")]
    if not words or any(is_of_type(lexicon, damage.type, kind) for kind in kinds):
        return ""
    return Text("guard.no_type", who=sheet.name, text=damage.type)


def _guards_types(ctx: AnyContext, sheet: Sheet) -> bool:
    names = (name for _, guard in sheet.guards() for name in guard.names)
    return any(type_named(ctx.game.lexicon, name) for name in names)


def _label(ctx: AnyContext, sheet: Sheet, how: str, damage: Damage) -> Part:
    """The damage's type, or else its source if that is what the guard answers to."""
    guards = (guard for _, guard in sheet.guards() if guard.how == how)
    by_type = any(ctx.game.actions.covers(ctx, g, replace(damage, source="")) for g in guards)
    if damage.source and not by_type:
        return Text(f"kind.{damage.source}")
    words = damage.type.split()
    main = [word for word in words if _is_a_main_type(ctx.game.lexicon, bare_type(word))]
    return bare_type(ctx.type_label(" ".join(main or words)))


def _guards_against(ctx: AnyContext, sheet: Sheet, kind: str, damage: Damage) -> dict[str, str]:
    """The name of a trait for each way in which the sheet is guarded against this type."""
    rules = ctx.game.actions
    blow = replace(damage, type=kind)
    found = {str(each.how): name for name, each in sheet.guards() if rules.covers(ctx, each, blow)}
    if damage.indirect or rules.resists(ctx, sheet, blow):
        found.pop("resistant", None)
    return {"immune": found["immune"]} if "immune" in found else found


def _scaled(amount: int, guards: dict[str, str], *, halved: bool, resisted: bool) -> int:
    if "immune" in guards:
        return 0
    if halved:
        amount //= 2
    if resisted or "resistant" in guards:
        amount //= 2
    return amount * 2 if "vulnerable" in guards else amount
