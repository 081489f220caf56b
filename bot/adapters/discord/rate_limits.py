"""Discord's limits on the whole bot: 50 requests a second, and 1,000 new sessions a day. The library keeps neither."""

import asyncio
import logging
import math
from collections.abc import Callable
from contextlib import suppress

import aiohttp
import discord

from bot.adapters.sharing import Sharing
from bot.messaging.platform import DeliveryFailed

from .errors import UNSTATED_WAIT, deliver

log = logging.getLogger(__name__)

LONGEST_WAIT = 30
"""A rate limit of more seconds than this is not waited out, but raised as `discord.RateLimited`."""
# A burst and a second's refill stay under 50, with room for requests that the network bunches.
_BURST = 5
_PER_SECOND = 42

_FEW_STARTS = 100
_KEPT_STARTS = 10
"""Sessions that are never spent, since other processes may be starting sessions at the same moment."""
_STARTS_KNOWN_SECONDS = 60


class GlobalLimit:
    """Keeps to Discord's 50 requests a second, retries included. Answers to interactions are exempt."""

    def __init__(self, sharing: Sharing) -> None:
        self._sharing = sharing
        self._queue = asyncio.Lock()
        self._paused_until = -math.inf

    def trace(self, client: discord.Client) -> aiohttp.TraceConfig:
        """Return the hooks for a client's `http_trace`."""

        async def before(_session: object, _context: object, request: aiohttp.TraceRequestStartParams) -> None:
            if "Authorization" in request.headers:
                await self._wait()

        async def after(_session: object, _context: object, request: aiohttp.TraceRequestEndParams) -> None:
            if "Authorization" in request.headers and (seconds := await _global_wait(request.response)):
                loop = asyncio.get_running_loop()
                self._paused_until = max(self._paused_until, loop.time() + seconds)
                # The library shuts a gate of its own, which only this request reopens, and not if it is cancelled.
                loop.call_later(seconds, client.http._global_over.set)

        trace = aiohttp.TraceConfig()
        trace.on_request_start.append(before)
        trace.on_request_end.append(after)
        return trace

    async def _wait(self) -> None:
        # One at a time, so that a request which gives up waiting has spent nothing.
        async with self._queue:
            await self._sharing.space("discord:requests", 1 / _PER_SECOND, burst=_BURST)
            while (pause := self._paused_until - asyncio.get_running_loop().time()) > 0:
                if pause > LONGEST_WAIT:
                    raise discord.RateLimited(pause)
                await asyncio.sleep(pause)


async def _global_wait(response: aiohttp.ClientResponse) -> float:
    """Return the seconds for which this response forbids all requests, or zero."""
    if response.status != 429:
        return 0
    if "Via" not in response.headers or response.content_type != "application/json":
        # Cloudflare has banned this address.
        return float(response.headers.get("Retry-After", UNSTATED_WAIT))
    refusal = await response.json()
    return float(refusal["retry_after"]) if refusal.get("global") else 0


class SessionStarts:
    """Rations the day's 1,000 new sessions. Discord counts all shards', and resets the token if they run out."""

    def __init__(self, client: discord.Client, on_wait: Callable[[], None]) -> None:
        self._client = client
        self._on_wait = on_wait
        self._remaining = 0
        self._reset_at = self._asked_at = -math.inf
        self._next_at: float | None = None
        """When the next session may start. It is kept so that a wait which the library cuts short is not restarted."""

    def learn(self, remaining: int, reset_after: float) -> None:
        """Take in a `session_start_limit`, whose time is in milliseconds."""
        self._asked_at = asyncio.get_running_loop().time()
        self._remaining, self._reset_at = remaining, self._asked_at + reset_after / 1000

    async def take(self) -> None:
        """Wait until a session may be started. The last few are spread over the time until Discord grants more."""
        now = asyncio.get_running_loop().time
        while True:
            await self._refresh()
            if self._remaining > _FEW_STARTS:
                break
            if self._next_at is None:
                pause = max(1, (self._reset_at - now()) / max(1, self._remaining - _KEPT_STARTS))
                self._next_at = now() + pause
                log.warning(
                    "Discord allows only %d more connections today, so the next waits %d s. Is the bot crashing?",
                    *(self._remaining, pause),
                )
            if self._next_at > now():
                self._on_wait()
                await asyncio.sleep(self._next_at - now())
            elif self._remaining > _KEPT_STARTS:
                break
            else:
                self._next_at = None
        self._next_at = None
        self._remaining -= 1

    async def _refresh(self) -> None:
        """Ask Discord again if the count is old. If it does not say, the last count serves."""
        now = asyncio.get_running_loop().time()
        if now > min(self._asked_at + _STARTS_KNOWN_SECONDS, self._reset_at if self._next_at else math.inf):
            with suppress(DeliveryFailed, discord.GatewayNotFound):
                *_, limit = await deliver(self._client.http.get_bot_gateway())
                self.learn(limit["remaining"], limit["reset_after"])
