"""A short queue for each player, so that one player's requests never hold up another's."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bot.engine import Refusal

MOST_OF_A_PLAYER = 3
MOST_PLAYERS = 100


class QueueFull(Refusal):
    """Nothing was done, and asking again later is safe."""


def too_fast() -> QueueFull:
    return QueueFull("That is too fast. Wait a moment, then try again.")


class PlayerQueues:
    """Takes each player's requests one at a time, and refuses at once those for which there is no room."""

    def __init__(self, most_players: int = MOST_PLAYERS) -> None:
        self._most_players = most_players
        self._lengths: Counter[str] = Counter()
        self._locks: dict[str, asyncio.Lock] = {}

    @asynccontextmanager
    async def turn(self, player: str) -> AsyncIterator[None]:
        """Wait for the player's earlier requests to end. Raises QueueFull."""
        if self._lengths[player] >= MOST_OF_A_PLAYER:
            raise too_fast()
        if player not in self._lengths and len(self._lengths) >= self._most_players:
            raise QueueFull("I am busy just now. Please try again in a minute.")
        self._lengths[player] += 1
        try:
            async with self._locks.setdefault(player, asyncio.Lock()):
                yield
        finally:
            self._lengths[player] -= 1
            if not self._lengths[player]:
                del self._lengths[player], self._locks[player]
