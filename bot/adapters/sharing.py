"""An adapter's part of its platform, when several processes serve one bot."""

import asyncio
from collections.abc import Callable, Collection
from contextlib import aclosing

from aiolimiter import AsyncLimiter

from bot.core import sharing
from bot.core.sharing import ShardAssignment
from bot.core.store import Store


class Sharing:
    """This process's shards and rate limits. Without a shared database it has them all."""

    def __init__(self, store: Store | None = None) -> None:
        self._store = store if store and store.db.shared else None
        self._slept = store.uptime.slept if store else asyncio.Event()
        self._limiters: dict[str, AsyncLimiter] = {}

    @property
    def is_alone(self) -> bool:
        return self._store is None

    @property
    def has_just_thawed(self) -> bool:
        """Whether this process has just resumed from a freeze, so that another may have had the same events."""
        return self._store is not None and self._store.uptime.has_just_thawed

    async def until_woken(self) -> None:
        """Wait until the host wakes from a sleep, which leaves connections dead without their knowing it."""
        await self._slept.wait()

    async def follow(
        self, platform: str, parts: int, take: Callable[[ShardAssignment], None], in_use: Collection[int] = ()
    ) -> None:
        """Call `take` with this process's shards, and with each change. Cancelling gives them to the others."""
        if self._store is None:
            take(ShardAssignment(parts, frozenset(range(parts))))
            await asyncio.Event().wait()
            return
        async with aclosing(sharing.shard_assignments(self._store, platform, parts, in_use)) as assignments:
            async for assignment in assignments:
                take(assignment)

    async def space(self, name: str, seconds: float, *, burst: int = 1) -> None:
        """Wait until `seconds` after the last caller of this name in any process, once a `burst` has gone."""
        if self._store:
            await asyncio.sleep(await sharing.reserve(self._store, name, burst, 1 / seconds) or 0)
        # This process's own count holds while the database is away.
        await self._limiters.setdefault(name, AsyncLimiter(burst, burst * seconds)).acquire()
