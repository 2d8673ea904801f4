"""What traits add to a roll, in the game's own terms."""

from collections.abc import Collection

from msgspec import Struct

from grammar.dialect import Dialect, Words
from grammar.nodes import Options
from grammar.parser import read_options
from rulesets.core.model.clauses import Modifier
from rulesets.core.model.sheet import Sheet
from rulesets.core.replies.text import Part, Text, spaced
from rulesets.core.syntax.formula_slots import ModifiersSlot


class Boost(Struct):
    """One trait's modifier on one roll. It may be for the worse."""

    name: str
    text: str
    theirs: bool = False
    """It is the target's trait, and not the roller's."""


def boosts_for(roller: Sheet, rolls: Collection[str], target: Sheet | None = None) -> list[Boost]:
    """The roller's modifiers on any of these kinds of roll or values, and the target's on attacks.

    An NPC target's trait goes unnamed.
    """
    own = [Boost(name, each.text) for name, each in roller.clauses(Modifier) if each.roll in rolls]
    if not target:
        return own
    against = [(name, each) for name, each in target.clauses(Modifier) if each.roll == "attacked"]
    return own + [Boost("" if target.npc else name, each.text, True) for name, each in against]


def boosted(options: Options, boosts: list[Boost], words: Words) -> Options:
    """The options with those of each boost added."""
    for boost in boosts:
        more, _ = read_options(f" {boost.text}", Dialect(20, words))
        options = ModifiersSlot().merge(options, more)
    return options


def boost_notes(roller: Sheet, boosts: list[Boost]) -> list[Part]:
    """Each boost by name, for a roll's notes. Those of an NPC's own roll are for the GMs."""
    return [
        spaced(Text("trait.theirs", name=boost.name), boost.text)
        if boost.theirs
        else roller.secret(spaced(boost.name, boost.text))
        for boost in boosts
    ]
