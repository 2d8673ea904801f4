"""The names of resistances (抗性), which are custom values: `火焰抗性`, `火抗`."""

from msgspec.structs import replace

from grammar.folding import fold
from grammar.sheet_line import Entry, quote
from rulesets.api import Lexicon, name_key, type_named
from rulesets.btr.hero import SYNTAX, Hero

TYPE_WORDS = Lexicon("rulesets.core", "rulesets.btr")


def resisted_type(name: str) -> str | None:
    """The type in a resistance's name: a usual one's id. Only those have short names."""
    key = name_key(name)
    if found := SYNTAX.resistance_key.fullmatch(key):
        return _usual_type(found["type"]) or found["type"]
    found = SYNTAX.short_resistance.fullmatch(key)
    return _usual_type(found["type"] or found["later_type"]) if found else None


def _usual_type(word: str) -> str | None:
    kinds = (TYPE_WORDS.words(section).get(word) for section in ("kind", "resisted_kind"))
    return next(filter(None, kinds), None) or type_named(TYPE_WORDS, word)


def names_a_resistance(name: str) -> bool:
    """True for one word and then the word for resistance, and for a short name."""
    is_short = SYNTAX.short_resistance.fullmatch(name_key(name)) and resisted_type(name)
    return bool(is_short or SYNTAX.resistance.fullmatch(fold(name)))


def under_one_name(sheet: Hero, entries: list[Entry]) -> list[Entry]:
    """The entries, with each resistance under the name that the sheet already has for it."""
    names = {resisted_type(name): name for name in sheet.values if name not in sheet.STATS}
    renamed = []
    for entry in entries:
        kind = resisted_type(entry.name) if entry.kind in ("assignment", "change") else None
        renamed.append(replace(entry, name=names.setdefault(kind, entry.name)) if kind else entry)
    return renamed


def with_lists_spelled_out(text: str) -> str:
    """An `.st` line with `抗性:火焰5、寒冷3` as `火焰抗性5 寒冷抗性3`."""
    folded = fold(text)
    for heading in reversed(list(SYNTAX.resistances.finditer(folded))):
        label = text[heading.start(1) : heading.end(1)]
        ending = " resistance" if label.isascii() else label
        entries = []
        end = heading.end()
        while (item := SYNTAX.resisted.match(folded, end)) and _usual_type(item["type"]):
            kind = text[item.start("type") : item.end("type")]
            entries.append(f"{quote(kind + ending)}={item['digits']} ")
            end = item.end()
        if entries:
            text = text[: heading.start()] + "".join(entries) + text[end:]
    return text
