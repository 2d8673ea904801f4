"""Discord's people and channels as the engine knows them."""

import re

import discord

from bot.discord.transport import retried
from bot.messages import MAX_MEBIBYTES
from rulesets.core.context import Upload
from rulesets.core.language.catalogues import Language
from rulesets.core.model.table import Person

CHINESE: dict[discord.Locale, Language] = {
    discord.Locale.chinese: "zh-CN",
    discord.Locale.taiwan_chinese: "zh-TW",
}
_FIGURES = re.compile(r" (?:SAN|HP|DEX|AC|PP)[0-9]+(?:/[0-9]+)?\Z")


def table_of(channel: discord.abc.Snowflake | None) -> str:
    """A thread plays at its parent's table, but a forum's post is a table of its own."""
    if isinstance(channel, discord.Thread) and not isinstance(channel.parent, discord.ForumChannel):
        return str(channel.parent_id)
    return str(channel.id if channel else 0)


def is_private(channel: discord.abc.Snowflake | None) -> bool:
    """Whether it is a private thread, which not everyone at its table can read."""
    return isinstance(channel, discord.Thread) and channel.is_private()


def own_permissions(channel: discord.abc.Snowflake | None) -> discord.Permissions:
    """What the bot may do in a channel. Where that is not known, it may try anything."""
    if isinstance(channel, discord.Thread) and not channel.parent:
        return discord.Permissions.all()
    if isinstance(channel, discord.Thread | discord.abc.GuildChannel):
        return channel.permissions_for(channel.guild.me)
    return discord.Permissions.all()


def app_permissions(interaction: discord.Interaction) -> discord.Permissions:
    """What the bot may do where the interaction was made."""
    return interaction.app_permissions if interaction.guild_id else discord.Permissions.all()


def missing_permissions(interaction: discord.Interaction) -> list[str]:
    """The names of the permissions that the bot lacks to read and post there by itself."""
    in_thread = isinstance(interaction.channel, discord.Thread)
    needed = ["view_channel", "send_messages_in_threads" if in_thread else "send_messages"]
    return [name for name in needed if not getattr(app_permissions(interaction), name)]


def name_of(user: discord.abc.User) -> str:
    """What the server calls them, unless that is a character and its figures, as `.sn` sets it."""
    is_a_status = isinstance(user, discord.Member) and _FIGURES.search(user.nick or "")
    return (user.global_name or user.name) if is_a_status else user.display_name


def person(user: discord.abc.User, permissions: discord.Permissions | None) -> Person:
    """A DM has no permissions, and its one member manages it."""
    manages = permissions is None or permissions.manage_channels
    return Person(str(user.id), name_of(user), manages, alone=permissions is None)


def person_of(interaction: discord.Interaction) -> Person:
    return person(interaction.user, interaction.permissions if interaction.guild_id else None)


def author_of(message: discord.Message) -> Person:
    if isinstance(message.author, discord.Member):
        return person(message.author, message.channel.permissions_for(message.author))
    return person(message.author, discord.Permissions.none() if message.guild else None)


def language_of(guild: discord.Guild | None) -> Language | None:
    return CHINESE.get(guild.preferred_locale) if guild else None


async def fetch(attachment: discord.Attachment) -> Upload:
    """The file, without its data if no command takes one so large. Raises if the download fails."""
    if attachment.size > MAX_MEBIBYTES << 20:
        return Upload(attachment.filename, attachment.size, b"")
    return Upload(attachment.filename, attachment.size, await retried(attachment.read))
