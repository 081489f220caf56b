"""A token bucket on the event loop's clock."""

import asyncio


class Bucket:
    def __init__(self, size: float, per_second: float) -> None:
        self.size = size
        self._per_second = per_second
        self._tokens = size
        self._at = asyncio.get_running_loop().time()

    def wait_for(self, tokens: float = 1) -> float:
        """The seconds until it holds this many."""
        now = asyncio.get_running_loop().time()
        self._tokens = min(self.size, self._tokens + (now - self._at) * self._per_second)
        self._at = now
        return max(0.0, (tokens - self._tokens) / self._per_second)

    def spend(self) -> None:
        self.wait_for()
        self._tokens -= 1
