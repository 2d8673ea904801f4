"""Keeps the import paths of released modules working after the modules have moved.

An old path gives a module that holds the names of its new homes. No other file knows these paths.
"""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

MOVED = {
    "bot": {
        "composing": "engine.composition",
        "desk": "context",
        "documents": "storage.documents",
        "hearing": "engine.invocation",
        "records": "commands",
        "records.history": "commands.history",
        "records.logging": "commands.logs",
        "records.statistics": "commands.statistics",
        "records.tables": "messages commands.table_files",
        "rendering.drawing": "rendering.pictures",
        "rendering.fitting": "engine.fitting",
        "turn": "engine.exchange",
    },
    "rulesets.core": {
        "afflicting": "combat.afflictions released_hooks",
        "arguments": "syntax.arguments",
        "board": "combat.board",
        "checks": "rolls.check",
        "command": "syntax.command",
        "commands.drawing": "commands.decks",
        "commands.helping": "syntax.command commands.help",
        "commands.players": "commands.characters",
        "commands.rounds": "combat.fights combat.board commands.fights",
        "commands.transfer": "commands.sheet_files",
        "conditions": "model.conditions",
        "decks": "model.shelf content.decks",
        "dispatch": "syntax.dispatch",
        "durations": "syntax.durations",
        "editing": "content.st_line content.st_entries content.st_spelling",
        "equations": "rolls.equations",
        "lexicon": "language.lexicon",
        "line": "syntax.line",
        "locales": "language.catalogues",
        "making": "rolls.resolve",
        "pictures": "replies.pictures",
        "recalling": "rolls.last_roll",
        "reply": "replies.reply",
        "seeds": "content.seeds",
        "sheet": "model.sheet",
        "slots": "syntax.slots syntax.formula_slots syntax.text_slots",
        "spreadsheet": "content.spreadsheet",
        "state": "model.state",
        "stats": "model.stats",
        "stored": "model.stored",
        "table": "released model.recent model.table",
        "text": "replies.text",
        "uploads": "syntax.uploads",
        "who": "syntax.who",
    },
    "rulesets.coc": {
        "chase.moving": "chase.movement chase.legs",
        "checks": "check_commands",
        "rolls": "percentile",
        "tables": "rulebook",
    },
    "rulesets.sotdl": {"aiming": "attack_command", "tables": "rulebook"},
}
"""By package: each old path, and the modules that now hold its names."""

RENAMED = {
    "bot.composing": {"Said": "SavedReply"},
    "bot.desk": {"Desk": "EngineContext"},
    "bot.hearing": {"Heard": "Invocation", "hear": "read_action"},
    "bot.turn": {"Turn": "Exchange"},
    "rulesets.core.afflicting": {"add": "add_condition", "end_round": "count_round"},
    "rulesets.core.table": {"Made": "RollRecord", "Outcome": "ReleasedOutcome"},
}

RENAMED_KEYS = {"wounds.healing": "harm.healing"}
"""Keys of the catalogues that a voice file may still use."""

HOMES = {
    f"{package}.{old}": [f"{package}.{home}" for home in homes.split()]
    for package, paths in MOVED.items()
    for old, homes in paths.items()
}


class ReleasedPaths(MetaPathFinder, Loader):
    """Finds and fills the module of an old path."""

    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if fullname not in HOMES:
            return None
        is_package = any(other.startswith(f"{fullname}.") for other in HOMES)
        return ModuleSpec(fullname, self, is_package=is_package)

    def exec_module(self, module: ModuleType) -> None:
        names = vars(module)
        for home in HOMES[module.__name__]:
            for name, value in vars(import_module(home)).items():
                if not name.startswith("_"):
                    names[name] = value
        for old, new in RENAMED.get(module.__name__, {}).items():
            names[old] = names[new]


def keep_old_paths() -> None:
    """Lets the old paths be imported from now on."""
    # First, or the data folder `rulesets/core/locales` would pass for the old module.
    sys.meta_path.insert(0, ReleasedPaths())
