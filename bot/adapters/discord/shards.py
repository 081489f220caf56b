"""The gateway's shards, and Discord's limits on the whole bot, which the library does not keep."""

import asyncio
import logging
import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import aiohttp
import discord
import yarl

from bot.adapters.receiving import ConnectionStatus, Sharing
from bot.core.sharing import ShardAssignment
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

IDENTIFY_SECONDS = 5.25
"""Discord takes one new session in five seconds, from all processes together."""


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


class ShardedClient(discord.AutoShardedClient):
    """Keeps open just this process's shards, as they come and go. With none, it can still send."""

    def __init__(self, sharing: Sharing, status: ConnectionStatus, fewest: int, **options: Any) -> None:
        super().__init__(**options)
        self._sharing = sharing
        self._status = status
        self._fewest = fewest
        self._assignment = ShardAssignment(1, frozenset())
        self._changed = asyncio.Event()
        self._opened: dict[int, int] = {}
        """The open shards, each with the number of shards among which it was opened."""
        self._live: set[int] = set()
        self._in_use: set[int] = set()
        """The shards that are open, or are waiting to identify."""
        self._at_once = 1
        self._gateway: yarl.URL | None = None
        self._starts = SessionStarts(self, lambda: status.note(down=True))

    async def connect(self, *, reconnect: bool = True) -> None:
        """Serve until the library gives up, or the host wakes from a sleep."""
        advised, address, limits = await self.http.get_bot_gateway()
        self._gateway = yarl.URL(address)
        self._at_once = limits["max_concurrency"]
        self._starts.learn(limits["remaining"], limits["reset_after"])
        tasks = [
            asyncio.create_task(super().connect(reconnect=reconnect)),
            asyncio.create_task(self._sharing.follow("discord", max(advised, self._fewest), self._take, self._in_use)),
            asyncio.create_task(self._sharing.until_woken()),
            asyncio.create_task(self._keep_up()),
        ]
        try:
            ended, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            ended.pop().result()
        finally:
            # The library can swallow a cancellation that comes just as a shard connects.
            while running := [task for task in tasks if task.cancel()]:
                await asyncio.wait(running, timeout=2)

    async def launch_shards(self) -> None:
        """Open nothing at the start: `_keep_up` opens each shard when it is assigned."""

    async def launch_shard(self, gateway: yarl.URL, shard_id: int, *, initial: bool = False) -> None:
        """Open a shard at the address that Discord advised, in place of the library's default."""
        await super().launch_shard(self._gateway or gateway, shard_id, initial=initial)

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        if not initial:
            await self._await_turn(shard_id or 0)

    async def on_shard_connect(self, shard: int) -> None:
        self._live.add(shard)
        self._changed.set()
        if self._live >= self._assignment.mine:
            self._status.note(down=False)

    on_shard_resumed = on_shard_connect

    async def on_shard_disconnect(self, shard: int) -> None:
        self._live.discard(shard)
        if self._is_wanted(shard) and not self.is_closed():
            self._status.note(down=True)

    def _take(self, assignment: ShardAssignment) -> None:
        if assignment.parts != self._assignment.parts:
            self._live.clear()
        self._assignment = assignment
        self._in_use &= assignment.mine
        self._status.take_charge(bool(assignment.mine))
        if not self._sharing.is_alone:
            self._status.note(down=not self._live >= assignment.mine)
        self._changed.set()

    def _is_wanted(self, shard: int) -> bool:
        return shard in self._assignment.mine and self._opened.get(shard) == self._assignment.parts

    async def _keep_up(self) -> None:
        """Close and open shards, one at a time, to match the assignment."""
        while True:
            self._changed.clear()
            # One that was reconnecting as it was given up may come to life again, and so the live ones count too.
            if unwanted := [shard for shard in {*self._opened, *self._live} if not self._is_wanted(shard)]:
                await self._close_shard(unwanted[0])
            elif missing := self._assignment.mine - self._opened.keys():
                await self._open(min(missing))
            else:
                await self._changed.wait()

    async def _close_shard(self, shard: int) -> None:
        self._opened.pop(shard, None)
        self._live.discard(shard)
        if connection := self.get_shard(shard):
            await connection.disconnect()

    async def _open(self, shard: int) -> None:
        self._in_use.add(shard)
        await self._await_turn(shard)
        parts, mine = self._assignment
        if shard in mine:
            self._opened[shard] = self.shard_count = parts
            self.shard_ids = [shard]
            await super().launch_shards()

    async def _await_turn(self, shard: int) -> None:
        """Wait until Discord's limits let this shard start a session."""
        await self._starts.take()
        await self._sharing.space(f"identify:{shard % self._at_once}", IDENTIFY_SECONDS)
