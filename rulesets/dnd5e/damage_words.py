"""The words that describe a blow: which of them are its types, and how a reply names those."""

from collections.abc import Sequence

from rulesets.api import Part, Text, type_and_reason, type_named
from rulesets.dnd5e.creature import Creature, Ctx

_PHYSICAL = ("bludgeoning", "piercing", "slashing")
_QUALITIES = ("magical", "nonmagical")


def type_labels(ctx: Ctx, words: str) -> list[Part]:
    """A label for each type. Of the types that are magical, only a physical one is called so.

    Words that are not all the game's own make one label.
    """
    label = ctx.type_label(words)
    names = label.split()
    kinds = [ctx.game.lexicon.words("damage_type").get(name) for name in names]
    if not all(kinds) or set(kinds) <= set(_QUALITIES):
        return [label]
    labels: list[Part] = []
    leading = kinds[0] if kinds[0] in _QUALITIES else None
    for name, kind, following in zip(names, kinds, [*kinds[1:], None], strict=True):
        if kind in _QUALITIES:
            continue
        quality = following if following in _QUALITIES else leading
        is_told = quality == "nonmagical" or (quality and kind in _PHYSICAL)
        labels.append(Text(f"harm.{quality}", type=name) if is_told else name)
    return labels


def types_and_reason(ctx: Ctx, text: str, targets: Sequence[Creature]) -> tuple[str, str]:
    """As `type_and_reason`. A word that only hints at a type already named is the reason too."""
    lexicon = ctx.game.lexicon
    types = lexicon.words("damage_type")
    kind, reason = type_and_reason(ctx, text, targets)
    words = kind.split()
    named = set(filter(None, map(types.get, words)))
    hints = [word for word in words if not types.get(word) and type_named(lexicon, word) in named]
    kept = [word for word in words if word not in hints]
    return " ".join(kept), " ".join([*hints, reason]).strip()
