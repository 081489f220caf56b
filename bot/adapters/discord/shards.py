"""A client that keeps open just the shards that are this process's, as they come and go. With none, it still sends."""

import asyncio
from typing import Any

import discord
import yarl

from bot.adapters.connection_status import ConnectionStatus
from bot.adapters.sharing import Sharing
from bot.core.sharing import ShardAssignment

from .rate_limits import SessionStarts

IDENTIFY_SECONDS = 5.25
"""Discord takes one new session in five seconds, from all processes together."""


class ShardedClient(discord.AutoShardedClient):
    """Keeps open just this process's shards, as they come and go. With none, it can still send."""

    def __init__(self, sharing: Sharing, status: ConnectionStatus, fewest: int, **options: Any) -> None:
        super().__init__(**options)
        self._sharing = sharing
        self._status = status
        self._fewest = fewest
        self._portion = ShardAssignment(1, frozenset())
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
        if self._live >= self._portion.mine:
            self._status.note(down=False)

    on_shard_resumed = on_shard_connect

    async def on_shard_disconnect(self, shard: int) -> None:
        self._live.discard(shard)
        if self._is_wanted(shard) and not self.is_closed():
            self._status.note(down=True)

    def _take(self, portion: ShardAssignment) -> None:
        if portion.parts != self._portion.parts:
            self._live.clear()
        self._portion = portion
        self._in_use &= portion.mine
        self._status.take_charge(bool(portion.mine))
        if not self._sharing.is_alone:
            self._status.note(down=not self._live >= portion.mine)
        self._changed.set()

    def _is_wanted(self, shard: int) -> bool:
        return shard in self._portion.mine and self._opened.get(shard) == self._portion.parts

    async def _keep_up(self) -> None:
        """Close and open shards, one at a time, to match the assignment."""
        while True:
            self._changed.clear()
            # One that was reconnecting as it was given up may come to life again, and so the live ones count too.
            if unwanted := [shard for shard in {*self._opened, *self._live} if not self._is_wanted(shard)]:
                await self._let_go(unwanted[0])
            elif missing := self._portion.mine - self._opened.keys():
                await self._open(min(missing))
            else:
                await self._changed.wait()

    async def _let_go(self, shard: int) -> None:
        self._opened.pop(shard, None)
        self._live.discard(shard)
        if connection := self.get_shard(shard):
            await connection.disconnect()

    async def _open(self, shard: int) -> None:
        self._in_use.add(shard)
        await self._await_turn(shard)
        parts, mine = self._portion
        if shard in mine:
            self._opened[shard] = self.shard_count = parts
            self.shard_ids = [shard]
            await super().launch_shards()

    async def _await_turn(self, shard: int) -> None:
        """Wait until Discord's limits let this shard start a session."""
        await self._starts.take()
        await self._sharing.space(f"identify:{shard % self._at_once}", IDENTIFY_SECONDS)
