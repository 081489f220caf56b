"""Units of time, the machine's clocks, and how much of the passing time this process has been awake for."""

import time
from collections.abc import Callable
from typing import NamedTuple

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR

LONGEST_LAP_SECONDS = 1.0


class Lap(NamedTuple):
    """The seconds between two readings."""

    awake: float
    missed: float
    """Spent stalled or asleep. A forward step of the wall clock looks the same as sleep."""


class Stopwatch:
    """Measures laps. It must be read several times a second, because a longer lap counts as a stall."""

    def __init__(self, wall: Callable[[], float] = time.time, monotonic: Callable[[], float] = time.monotonic) -> None:
        self.wall = wall
        self.monotonic = monotonic
        self._last = wall(), monotonic()

    def lap(self) -> Lap:
        """Return the time since the previous call."""
        before, self._last = self._last, (self.wall(), self.monotonic())
        by_wall, elapsed = self._last[0] - before[0], self._last[1] - before[1]
        # The monotonic clock stops while Linux or macOS sleeps, and only the wall clock shows it.
        longest = max(by_wall, elapsed)
        return Lap(0, longest) if longest > LONGEST_LAP_SECONDS else Lap(elapsed, 0)
