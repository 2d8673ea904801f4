"""The properties that one attack may be given, and the rules' words that it must refuse."""

from itertools import pairwise
from typing import Annotated, TypeAlias

from grammar.folding import fold
from rulesets.api import Line, Mistyped, Rank, Several, is_latin
from rulesets.dnd5e.creature import DAMAGE_TYPES, PROPERTIES


class PropertiesSlot(Several):
    """A weapon's properties, for this attack alone. Refuses a rule that the bot does not apply.

    It is no keyword, so that 魔法 and 偷袭 can still be the reason of a check.
    """

    rank = Rank.POSITION

    def read(self, line: Line, field: str) -> tuple[str, ...] | None:
        if found := super().read(line, field):
            return found
        before = line.at
        start = line.start
        lexicon = line.ctx.game.lexicon
        rule = line.word(lexicon.words("unapplied"))
        rule = rule or (line.word(lexicon.words("condition")) and "condition")
        if rule and line.ends_a_word and not _is_spelled_out(line, rule):
            raise Mistyped(f"instead.{rule}", text=line.text[start : line.at])
        line.at = before
        return None


def _is_spelled_out(line: Line, rule: str) -> bool:
    """Whether the line also says what the rule does, so that its name is only a reason."""
    lexicon = line.ctx.game.lexicon
    if rule == "bonus":
        return _adds_to_the_roll(line)
    sayings = {
        "extra_damage": [
            lexicon.words("word", "damage"),
            lexicon.words("damage_type", *DAMAGE_TYPES),
        ],
        "edge": [lexicon.words("edge")],
    }
    text = line.folded
    for sheet in line.ctx.state.sheets:  # The 火 of 火蜥 is no type.
        text = text.replace(fold(sheet.name), " ")
    has_its_amount = rule != "extra_damage" or any(map(str.isdecimal, text))
    return has_its_amount and any(
        not (is_latin(text[at]) and (is_latin(text[at - 1 : at]) or is_latin(text[end : end + 1])))
        for words in sayings.get(rule, ())
        for at in range(len(text))
        for _, end in words.prefixes(text, at)
    )


def _adds_to_the_roll(line: Line) -> bool:
    """Whether the line has a term such as `+1d4` that is not the damage's."""
    damage = line.ctx.game.lexicon.words("word", "damage")
    for before, word in pairwise(["", *line.folded.split()]):
        if word[0] in "+-" and word[1:2].isalnum() and not damage.get(before):
            return True
    return False


Properties: TypeAlias = Annotated[
    tuple[str, ...], PropertiesSlot("property", *(each for each in PROPERTIES if each != "ranged"))
]
