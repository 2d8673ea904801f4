"""What someone has put into a slash command's options, and the suggestions for the rest."""

from collections.abc import Iterable, Mapping, Sequence

import discord
from discord import app_commands

from bot.discord.places import is_private, name_of, person_of, table_of
from bot.discord.slash_entries import MAX_CHILDREN, MAX_TEXT, Entry
from bot.engine import Engine
from bot.messages import Slash
from rulesets.core.replies.text import Mention


def read_slash(command: Entry, values: Mapping[str, object]) -> Slash:
    """The engine's form of the options that were given. A picked member becomes a mention."""
    assert command.command is not None
    given = {name: value for name, value in values.items() if value is not None}
    for option in (child.option for child in command.children):
        if option and option.picks_for and option.name in given:
            picked = given.pop(option.name)
            given[option.picks_for] = _person(picked, given.get(option.picks_for))
    return Slash(command.command, given)


def _person(picked: object, typed: object) -> Sequence[str | Mention]:
    """A name that was typed as well is kept, so that the command refuses the pair."""
    assert isinstance(picked, discord.abc.Snowflake)
    # Autocomplete is told only the id.
    name = name_of(picked) if isinstance(picked, discord.abc.User) else str(picked.id)
    mention = Mention(str(picked.id), name)
    return [mention, str(typed)] if typed else [mention]


async def suggest(
    engine: Engine, interaction: discord.Interaction, command: Entry, option: str
) -> list[app_commands.Choice[str]]:
    """The choices for the option being typed, given the others that are filled in."""
    channel = interaction.channel
    found = await engine.suggest(
        table_of(channel),
        person_of(interaction),
        read_slash(command, dict(iter(interaction.namespace))),
        option,
        private=is_private(channel),
    )
    return _whole_choices(found)


def _whole_choices(found: Iterable[tuple[str, str]]) -> list[app_commands.Choice[str]]:
    """Leaves out what would need cutting: a client may send a label in place of its value."""
    choices = [
        app_commands.Choice(name=label, value=value)
        for label, value in found
        if 0 < len(label) <= MAX_TEXT and 0 < len(value) <= MAX_TEXT
    ]
    return choices[:MAX_CHILDREN]
