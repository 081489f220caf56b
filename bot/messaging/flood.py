"""Slowing the one user who mashes buttons or floods commands, and nobody else."""

import asyncio

from aiolimiter import AsyncLimiter
from cachetools import LRUCache

from bot.core import sharing
from bot.core.store import Store
from bot.core.tasks import PlayerQueues, QueueFull

_BURST = 30
_PER_SECOND = 3
_LONGEST_DELAY = 1.0
_MOST_USERS = 10_000
_UNSHARED = (8, 0.5)
"""A burst and a rate that cover an honest turn. Only what goes beyond them is counted with the other processes."""


class FloodGuard:
    """Limits the rate of each user's requests."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._limiters: LRUCache[str, AsyncLimiter] = LRUCache(_MOST_USERS)
        self._queues = PlayerQueues(_MOST_USERS)

    async def admit(self, player: str) -> bool:
        """Wait until the player's rate allows a request. Returns False if too many already wait."""
        shared = self._store.db.shared
        if player not in self._limiters:
            burst, per_second = _UNSHARED if shared else (_BURST, _PER_SECOND)
            self._limiters[player] = AsyncLimiter(burst, burst / per_second)
        limiter = self._limiters[player]
        if limiter.has_capacity():
            await limiter.acquire()
            return True
        if shared:
            return await self._admit_with_others(player)
        try:
            async with self._queues.turn(player), limiter:
                return True
        except QueueFull:
            return False

    def forgive(self, player: str) -> None:
        """Reset a player's limit. Finishing a turn is not mashing, however briskly it is done."""
        self._limiters.pop(player, None)

    async def _admit_with_others(self, player: str) -> bool:
        delay = await sharing.reserve(self._store, player, _BURST - _UNSHARED[0], _PER_SECOND, _LONGEST_DELAY)
        if delay is None or delay > _LONGEST_DELAY:
            return False
        await asyncio.sleep(delay)
        return True
