"""Private threads. Commands reach the bot from one, but only a member may post there unprompted."""

import discord

from bot.i18n.language import Language
from bot.i18n.text import user_text
from bot.presentation.screen import Screen


def is_outsider(interaction: discord.Interaction) -> bool:
    """Whether this is a private thread that the bot has not been added to. The gateway tells it of no such thread."""
    thread, guild, ours = interaction.channel, interaction.guild, interaction.app_permissions
    if not (isinstance(thread, discord.Thread) and thread.is_private() and guild):
        return False
    return not (ours.administrator or ours.manage_threads or guild.get_thread(thread.id))


def knock(us: discord.ClientUser, t: Language) -> Screen:
    """A mention adds its subject to the thread. In case the bot's own does not, the words ask for another."""
    return Screen(
        t.text(
            "{bot} can post reminders in a private thread only as its member. If I am not one, mention me once.",
            bot=user_text(us.name, f"discord:{us.id}"),
        )
    )
