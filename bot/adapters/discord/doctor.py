"""Checking a token without joining the gateway, so that a running bot is not disturbed."""

import discord

from bot.messaging.platform import CannotRun, DeliveryFailed

from .adapter import quiet_library
from .errors import BAD_TOKEN, deliver
from .platform import install_link


async def check_token(token: str) -> list[str]:
    """Check a token without joining the gateway, and return lines for the host. Raises CannotRun if it is no use."""
    quiet_library()
    async with discord.Client(intents=discord.Intents(guilds=True)) as client:
        try:
            await deliver(client.login(token))
            *_, starts = await deliver(client.http.get_bot_gateway())
        except discord.LoginFailure:
            raise CannotRun(BAD_TOKEN) from None
        except (DeliveryFailed, discord.GatewayNotFound) as error:
            raise CannotRun(f"Discord cannot be reached, so the token was not checked: {error}.") from None
        if client.application and client.application.interactions_endpoint_url:
            raise CannotRun("Clear the Interactions Endpoint URL in Discord's Developer Portal: it diverts every tap.")
        return [
            f"Discord accepts the token of {client.user}.",
            f"It allows {starts['remaining']} more connections today, of {starts['total']}.",
            f"Invite the bot to a server: {install_link(client)}",
        ]
