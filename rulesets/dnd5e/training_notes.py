"""Reads a card's lists of proficiencies, such as `豁免熟练:感知、魅力`."""

from grammar.folding import fold
from grammar.sheet_line import Entry
from rulesets.dnd5e.creature import ABILITIES, SAVES, SKILLS, SYNTAX, Creature, Ctx, trained_by

_TIMES = {"proficient": 1, "expert": 2}


def take_training(ctx: Ctx, sheet: Creature, entries: list[Entry]) -> list[Entry]:
    """Records what the lists train, and returns the entries with a value for each item.

    Items that are no save or skill, such as tools, stay in the note.
    """
    assigned = {ctx.game.value_id(entry.name) for entry in entries if entry.kind == "assignment"}
    left: list[Entry] = []
    for entry in entries:
        degree = ctx.game.lexicon.words("training_list").get(entry.name)
        if entry.kind != "note" or not degree:
            left.append(entry)
            continue
        keys, others = _listed(ctx, entry.text)
        for key in keys:
            sheet.training[key] = max(_TIMES[degree], sheet.training.get(key, 0))
            if key not in assigned:
                assigned.add(key)
                left.append(Entry("assignment", key, f"({sheet.values.get(key, 0)})"))
        if others:
            left.append(Entry("note", entry.name, "、".join(others)) if keys else entry)
    return left


def _listed(ctx: Ctx, text: str) -> tuple[list[str], list[str]]:
    """The ids of the saves and skills in a list, and its other items."""
    names = ctx.game.lexicon.words("value", *ABILITIES, *SAVES, *SKILLS)
    keys: list[str] = []
    others: list[str] = []
    for found in SYNTAX.list_item.finditer(fold(text)):
        item = text[found.start() : found.end()].strip()
        meant = [names.get(item)] if names.get(item) else list(map(names.get, item.split()))
        if all(meant):
            keys += [trained_by(key) for key in meant if key]
        else:
            others.append(item)
    return keys, others
