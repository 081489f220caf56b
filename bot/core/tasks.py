"""Tasks that nobody awaits, work in threads, work that can wait, and a short queue for each player."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from typing import Any, TypeVar, TypeVarTuple

from bot.engine import Refusal

log = logging.getLogger(__name__)

_Result = TypeVar("_Result")
_Arguments = TypeVarTuple("_Arguments")

# More threads would only take the interpreter's lock from each other.
_POOL = ThreadPoolExecutor(2, "pictures")

MOST_OF_A_PLAYER = 3
MOST_PLAYERS = 100

_IDLE_PASS_SECONDS = 0.0005
"""A pass of the event loop that is this short had next to nothing to do."""
_LONGEST_YIELD_SECONDS = 0.1


class Tasks:
    """A set of background tasks. A failure is logged under the name `kind`."""

    def __init__(self, kind: str) -> None:
        self.running: set[asyncio.Task[Any]] = set()
        self._kind = kind

    def start(self, work: Coroutine[Any, Any, _Result]) -> asyncio.Task[_Result]:
        task = asyncio.create_task(work)
        self.running.add(task)
        task.add_done_callback(self._finished)
        return task

    async def finish(self) -> None:
        """Wait for the tasks that are running."""
        if self.running:
            await asyncio.wait(self.running)

    def cancel(self) -> None:
        for task in self.running:
            task.cancel()

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self.running.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("%s failed", self._kind, exc_info=error)


@asynccontextmanager
async def in_background(work: Coroutine[Any, Any, None]) -> AsyncIterator[None]:
    """Run a coroutine in the background until the block ends."""
    task = asyncio.create_task(work)
    try:
        yield
    finally:
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task


async def in_thread(call: Callable[[*_Arguments], _Result], *arguments: *_Arguments) -> _Result:
    """Run a function in one of the threads that draw pictures."""
    return await asyncio.get_running_loop().run_in_executor(_POOL, call, *arguments)


class SpareTime:
    """Lets work that can wait begin one piece at a time, and only when the event loop has nothing else to do.

    `caught_up` waits for work that is queued out of the loop's sight, such as behind a commit.
    """

    def __init__(self, caught_up: Callable[[], Awaitable[None]]) -> None:
        self._caught_up = caught_up
        self._lock = asyncio.Lock()

    async def wait(self) -> None:
        """Wait behind earlier callers. However busy the loop is, ten a second get through."""
        async with self._lock:
            with suppress(TimeoutError):
                async with asyncio.timeout(_LONGEST_YIELD_SECONDS):
                    while True:
                        began = time.perf_counter()
                        await asyncio.sleep(0)
                        await self._caught_up()
                        if time.perf_counter() - began < _IDLE_PASS_SECONDS:
                            return


class QueueFull(Refusal):
    """A queue had no room. Nothing was done, and asking again later is safe."""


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


async def is_set_within(event: asyncio.Event, seconds: float) -> bool:
    """Wait for an event, but no longer than this. Return whether it is set."""
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
    return event.is_set()
