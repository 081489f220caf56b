"""Opening a thread, and private ones: commands reach the bot from those, but only a member may post unprompted."""

import discord
from discord.http import Route

from bot.i18n.language import Language
from bot.i18n.text import user_text
from bot.messaging.screen import Screen

from .errors import deliver

_LONGEST_NAME = 100
_ARCHIVE_MINUTES = 3 * 24 * 60
"""Longer than a turn can take."""


def allows_threads(interaction: discord.Interaction) -> bool:
    """Whether the bot could open a thread where this happened, and post in it."""
    ours, channel = interaction.app_permissions, interaction.channel
    home = channel.parent if isinstance(channel, discord.Thread) else channel
    is_text = home is None or home.type is discord.ChannelType.text
    return is_text and (ours.administrator or (ours.create_public_threads and ours.send_messages_in_threads))


async def open_thread(client: discord.Client, channel_id: int, name: str) -> str:
    """Open a public thread in this channel, or beside it if it is one itself, and return its id."""
    # The cache has neither archived threads nor the servers of another process's shards.
    channel = client.get_channel(channel_id) or await deliver(client.fetch_channel(channel_id))
    if isinstance(channel, discord.Thread):
        channel_id = channel.parent_id
    thread = {
        "name": name[:_LONGEST_NAME],
        "type": discord.ChannelType.public_thread.value,
        "auto_archive_duration": _ARCHIVE_MINUTES,
    }
    route = Route("POST", "/channels/{channel_id}/threads", channel_id=channel_id)
    return str((await deliver(client.http.request(route, json=thread)))["id"])


def is_outsider(interaction: discord.Interaction) -> bool:
    """Whether this is a private thread that the bot has not been added to. The gateway tells it of no such thread."""
    thread, guild, ours = interaction.channel, interaction.guild, interaction.app_permissions
    if not (isinstance(thread, discord.Thread) and thread.is_private() and guild):
        return False
    return not (ours.administrator or ours.manage_threads or guild.get_thread(thread.id))


def knock(us: discord.ClientUser, t: Language) -> Screen:
    """Return a message that mentions the bot, which may add it to a private thread, and asks a member to do so too."""
    return Screen(
        t.text(
            "{bot} can post reminders in a private thread only as its member. If I am not one, mention me once.",
            bot=user_text(us.name, f"discord:{us.id}"),
        )
    )
