"""Discord's messages and interactions as requests to the engine."""

import re
from typing import Any, cast

import discord

from bot.discord import forms
from bot.discord.places import (
    app_permissions,
    author_of,
    is_private,
    language_of,
    name_of,
    person_of,
    table_of,
)
from bot.discord.sending import MENU
from bot.engine.mentions import split_bracketed
from bot.messages import Action, Press, Request, Submit, Typed

_EMOJI = re.compile(r"<a?(:\w+:)[0-9]+>")
_LEADING_MENTION = re.compile(r"\s*<@[!&]?([0-9]+)>")


def _text_of(message: discord.Message) -> str:
    """The message's text, with each custom emoji as its `:name:`."""
    return _EMOJI.sub(r"\1", message.content)


def from_message(client: discord.Client, message: discord.Message) -> Request:
    text = _text_of(message)
    addressed = False
    mention = _LEADING_MENTION.match(text)
    if mention and int(mention[1]) in _own_ids(client, message.guild):
        text = text[mention.end() :]
        addressed = True
    mentioned = {str(user.id): name_of(user) for user in message.mentions if not user.bot}
    return Request(
        table_of(message.channel),
        author_of(message),
        str(message.id),
        Typed(split_bracketed(text, mentioned), addressed),
        mentioned=mentioned,
        language=language_of(message.guild),
        private=is_private(message.channel),
        hears_talk=client.intents.message_content or not message.guild,
    )


def _own_ids(client: discord.Client, guild: discord.Guild | None) -> list[int]:
    """The bot's id and that of its own role, which has the same name and is often picked for it."""
    ids = [client.user.id] if client.user else []
    if guild:
        ids += [role.id for role in guild.me.roles if role.managed]
    return ids


def from_interaction(interaction: discord.Interaction, action: Action) -> Request:
    users = _data(interaction).get("resolved", {}).get("users", {})
    gets_text = interaction.client.intents.message_content or not interaction.guild_id
    return Request(
        table_of(interaction.channel),
        person_of(interaction),
        str(interaction.id),
        action,
        mentioned={key: user.get("global_name") or user["username"] for key, user in users.items()},
        language=language_of(interaction.guild),
        private=is_private(interaction.channel),
        hears_talk=gets_text and app_permissions(interaction).view_channel,
    )


def action_of(interaction: discord.Interaction) -> Press | Submit | None:
    """What was pressed, picked or filled in. None for any other kind of interaction."""
    data = _data(interaction)
    if interaction.type is discord.InteractionType.modal_submit:
        return Submit(data["custom_id"], forms.values_in(data["components"]))
    if interaction.type is not discord.InteractionType.component:
        return None
    if data.get("values"):
        return Press(data["values"][0])
    return Press(data["custom_id"].removeprefix(MENU))


def _data(interaction: discord.Interaction) -> dict[str, Any]:
    return cast("dict[str, Any]", interaction.data or {})
