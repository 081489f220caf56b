"""Interactions as neutral requests."""

from collections.abc import Mapping
from typing import Any, cast

import discord

from bot.core.people import Chat, Person, tidy_name
from bot.messaging.platform import Command, Press, Request, Upload

from .errors import deliver

_USER = discord.AppCommandOptionType.user.value
_ATTACHMENT = discord.AppCommandOptionType.attachment.value


def chat_of(interaction: discord.Interaction) -> Chat:
    where = (str(interaction.channel_id), str(interaction.guild_id or ""))
    parent = interaction.channel.parent_id if isinstance(interaction.channel, discord.Thread) else ""
    return Chat("discord", *where, language=_spoken(interaction), parent=str(parent))


def _spoken(interaction: discord.Interaction) -> str | None:
    """Return the server's language, if it has chosen one.

    Only a Community server can. Every other one is said to speak American English.
    """
    guild, locale = interaction.guild, interaction.guild_locale
    is_default = locale is discord.Locale.american_english and not (guild and "COMMUNITY" in guild.features)
    return None if locale is None or is_default else locale.value


def person_of(interaction: discord.Interaction) -> Person:
    user = interaction.user
    name = tidy_name(user.display_name)
    return Person(f"discord:{user.id}", name, language=interaction.locale.value, is_bot=user.bot, handle=user.name)


def typed_so_far(interaction: discord.Interaction) -> str:
    """The text of the option that is being completed."""
    return next((str(option["value"]) for option in _data(interaction).get("options", ()) if option.get("focused")), "")


def request_of(interaction: discord.Interaction) -> Request:
    """Convert a button press or a slash command to a request."""
    event, data = f"discord:{interaction.id}", _data(interaction)
    person, chat = person_of(interaction), chat_of(interaction)
    if interaction.message:
        return Press(event, person, chat, str(interaction.message.id), data["custom_id"])
    options, other, upload = {}, None, None
    for option in data.get("options", ()):
        if option["type"] == _USER:
            other = _named_person(interaction, data["resolved"], str(option["value"]))
        elif option["type"] == _ATTACHMENT:
            upload = _upload(interaction.client, data["resolved"]["attachments"][str(option["value"])])
        else:
            options[option["name"]] = str(option["value"])
    return Command(event, person, chat, data["name"], options=options, other=other, upload=upload)


def _data(interaction: discord.Interaction) -> Mapping[str, Any]:
    return cast(Mapping[str, Any], interaction.data or {})


def _named_person(interaction: discord.Interaction, resolved: Mapping[str, Any], user_id: str) -> Person:
    user, us = resolved["users"][user_id], interaction.client.user
    name = resolved.get("members", {}).get(user_id, {}).get("nick") or user.get("global_name") or user["username"]
    is_us = us is not None and user_id == str(us.id)
    return Person(f"discord:{user_id}", tidy_name(name), is_bot=bool(user.get("bot")), is_us=is_us)


def _upload(client: discord.Client, attachment: Mapping[str, Any]) -> Upload:
    return Upload(
        attachment["filename"], attachment["size"], lambda: deliver(client.http.get_from_cdn(attachment["url"]))
    )
