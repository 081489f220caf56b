"""Slowing the one user who mashes buttons or floods commands, and nobody else."""

import asyncio

from cachetools import LRUCache

from bot.runtime.bucket import Bucket

_BURST = 30
_PER_SECOND = 3
_LONGEST_DELAY = 1.0
_MOST_USERS = 10_000


class FloodGuard:
    def __init__(self) -> None:
        self._buckets: LRUCache[str, Bucket] = LRUCache(_MOST_USERS)

    async def admit(self, player: str) -> bool:
        """Wait for the player's next turn to be heard. False if that is too far off, and the request is dropped."""
        bucket = self._buckets[player] = self._buckets.get(player) or Bucket(_BURST, _PER_SECOND)
        delay = bucket.wait_for()
        if delay > _LONGEST_DELAY:
            return False
        bucket.spend()
        if delay:
            await asyncio.sleep(delay)
        return True

    def forgive(self, player: str) -> None:
        """Finishing a turn is not mashing, however briskly it is done."""
        self._buckets.pop(player, None)
