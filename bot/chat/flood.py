"""Slowing the one user who mashes buttons or floods commands, and nobody else."""

import asyncio

from cachetools import LRUCache

from bot.play import limits
from bot.play.store import Store
from bot.runtime.bucket import Bucket

_BURST = 30
_PER_SECOND = 3
_LONGEST_DELAY = 1.0
_MOST_USERS = 10_000
_UNSHARED = (8, 0.5)
"""A burst and a rate that cover an honest turn. Only what goes beyond them is counted with the other processes."""


class FloodGuard:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._buckets: LRUCache[str, Bucket] = LRUCache(_MOST_USERS)

    async def admit(self, player: str) -> bool:
        """Wait for the player's next turn to be heard. False if that is too far off, and the request is dropped."""
        shared = self._store.db.shared
        if player not in self._buckets:
            self._buckets[player] = Bucket(*_UNSHARED) if shared else Bucket(_BURST, _PER_SECOND)
        delay: float | None = (bucket := self._buckets[player]).wait_for()
        if delay and shared:
            delay = await limits.reserve(self._store, player, _BURST - _UNSHARED[0], _PER_SECOND, _LONGEST_DELAY)
        elif bucket.wait_for() <= _LONGEST_DELAY:
            bucket.spend()
        if delay is None or delay > _LONGEST_DELAY:
            return False
        if delay:
            await asyncio.sleep(delay)
        return True

    def forgive(self, player: str) -> None:
        """Finishing a turn is not mashing, however briskly it is done."""
        self._buckets.pop(player, None)
