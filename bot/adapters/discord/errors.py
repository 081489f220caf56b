"""Converts Discord's errors to `DeliveryFailed` and its subclasses."""

import asyncio
from collections.abc import Awaitable
from typing import TypeVar

import aiohttp
import discord

from bot.adapters.network import reason_of
from bot.core.metrics import PLATFORM_ERRORS
from bot.messaging.platform import ChatClosed, DeliveryFailed, MessageFrozen, MessageGone, Outage, Throttled

T = TypeVar("T")

BAD_TOKEN = "Discord refused DISCORD_TOKEN. Reset the token on the Bot page of the Developer Portal, and copy it again."

# Longer than the library's own retries after server errors, which pause for 25 seconds in all.
_TIMEOUT = 45
UNSTATED_WAIT = 60


class TokenSpent(DeliveryFailed):
    """An interaction's token serves no more. The channel may still."""


class AnsweredAlready(DeliveryFailed):
    """An earlier try of this callback took effect, and its reply was lost."""


class NoPermission(ChatClosed):
    """The bot may not act in the channel, though it may still answer interactions there."""


_FAILURES: dict[int, type[DeliveryFailed]] = {
    10003: ChatClosed,  # unknown channel
    10004: ChatClosed,  # unknown server
    10008: MessageGone,
    10013: ChatClosed,  # unknown user
    10015: TokenSpent,  # unknown webhook
    10062: TokenSpent,  # unknown interaction: the answer came too late
    30046: MessageFrozen,  # too many edits to an old message
    40060: AnsweredAlready,
    40094: TokenSpent,  # no follow-ups left
    50001: NoPermission,
    50007: ChatClosed,  # the user takes no DMs
    50013: NoPermission,
    50027: TokenSpent,
    50083: MessageFrozen,  # an archived thread, which a new message reopens
    50278: ChatClosed,  # no server in common
    160005: ChatClosed,  # a locked thread
}


async def deliver(request: Awaitable[T]) -> T:
    """Await one of the library's requests. Raises only DeliveryFailed."""
    try:
        async with asyncio.timeout(_TIMEOUT):
            return await request
    except discord.RateLimited as error:
        failure: DeliveryFailed = Throttled(error.retry_after)
    except discord.HTTPException as error:
        failure = _failure(error)
    except (OSError, aiohttp.ClientError, RuntimeError) as error:
        # RuntimeError is a closed session.
        failure = Outage(reason_of(error))
    PLATFORM_ERRORS.labels("discord", type(failure).__name__).inc()
    raise failure


def _failure(error: discord.HTTPException) -> DeliveryFailed:
    reason = f"{error.status} (code {error.code}): {' '.join(error.text.split())[:200]}"
    if error.code in _FAILURES:
        return _FAILURES[error.code](reason)
    if error.status == 429:
        return Throttled(float(error.response.headers.get("Retry-After", UNSTATED_WAIT)))
    if error.status >= 500:
        return Outage(reason)
    return ChatClosed(reason) if error.status == 403 else DeliveryFailed(reason)
