"""How fast a platform may be sent to: each chat by the minute, and the whole bot by the second."""

import asyncio
import math
from collections import deque
from collections.abc import Callable
from typing import Protocol

from aiolimiter import AsyncLimiter

from bot.core.tasks import Tasks

_BURST_SHARE = 5


class Window:
    """One chat's allowance. A fifth of it may go at once, and the rest evenly, so that no request waits for long."""

    def __init__(self, per_minute: float, spent_at: float = -math.inf) -> None:
        """At `spent_at` it may have been used up, by a process that left no record of that."""
        self._spent_at = spent_at
        self.burst = int(max(1, per_minute // _BURST_SHARE))
        self._most = int(per_minute)
        self._gap = 60 / (self._most - self.burst)
        self.sent: deque[float] = deque()
        """Newest first."""

    def free_at(self, requests: int = 1) -> float:
        """When this many could be made together. Unlike a bucket's, this rule lets the whole allowance be sustained."""
        spare = max(0, self.burst - requests)
        evenly = max(0, self._spent_at + (len(self.sent) + 1) * self._gap)
        if len(self.sent) <= spare:
            return evenly
        return max(evenly, *(at + (place - spare) * self._gap for place, at in enumerate(self.sent) if place >= spare))

    def forgotten_at(self) -> float:
        return self.sent[0] + 60 if self.sent else 0

    def spend(self, now: float) -> None:
        self.sent.appendleft(now)
        while self.sent[-1] < now - 60 or len(self.sent) > self._most:
            self.sent.pop()


class Allowance(Protocol):
    """The whole bot's allowance on a platform. Processes that share a token must share one."""

    async def reserve(self) -> float:
        """Take one request from it. Returns the seconds still to wait before that request. Never raises."""


def burst_of(per_second: float) -> float:
    return per_second / (_BURST_SHARE + 1)


class OwnAllowance:
    """For a process that has the token to itself. A burst and a second's refill never exceed the rate."""

    def __init__(self, per_second: float) -> None:
        burst = burst_of(per_second)
        self._limiter = AsyncLimiter(max(1, burst), max(1, burst) / (per_second - burst))

    async def reserve(self) -> float:
        await self._limiter.acquire()
        return 0


class Pacer:
    """Hands out an `Allowance`, each request to the chat whose message has then been due for longest."""

    def __init__(self, allowance: Allowance, tasks: Tasks) -> None:
        self._allowance = allowance
        self._tasks = tasks
        self._waiting: dict[asyncio.Event, Callable[[], float]] = {}

    async def turn(self, due: Callable[[], float]) -> None:
        """`due` is asked again at every turn, since a chat's need changes while it waits."""
        if not self._waiting:
            self._tasks.start(self._hand_out())
        granted = asyncio.Event()
        self._waiting[granted] = due
        await granted.wait()

    async def _hand_out(self) -> None:
        while self._waiting:
            if delay := await self._allowance.reserve():
                await asyncio.sleep(delay)
            first = min(self._waiting, key=lambda granted: self._waiting[granted]())
            del self._waiting[first]
            first.set()
