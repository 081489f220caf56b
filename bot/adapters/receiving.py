"""What the adapters share for receiving events: dropping repeats, reporting outages, and dividing shards."""

import asyncio
import logging
from collections.abc import Callable, Collection
from contextlib import aclosing

from aiolimiter import AsyncLimiter
from cachetools import FIFOCache

from bot.core import sharing
from bot.core.sharing import ShardAssignment
from bot.core.store import StorageError, Store
from bot.core.tasks import Tasks
from bot.messaging.platform import RequestHandler

log = logging.getLogger(__name__)

_RETRY_SECONDS = 5

_REMEMBERED = 2048


class ConnectionStatus:
    """Reports a platform's outages to the handler, in order, without holding up the adapter.

    Its players' clocks stand still during one.
    """

    def __init__(self, handler: RequestHandler, platform: str, *, in_charge: bool) -> None:
        """Only a process that is `in_charge` of some of the platform's events can say whether they come."""
        self._handler = handler
        self._platform = platform
        self._in_charge = in_charge
        self._tasks = Tasks("noting an outage")
        self._reporting: asyncio.Task[None] | None = None
        self._reported: bool | None = None
        self.down: bool | None = None

    def take_charge(self, in_charge: bool) -> None:
        """Start afresh after a change of shards, which may itself have been stored as an outage."""
        self._in_charge, self._reported = in_charge, None
        self.down = None

    def note(self, *, down: bool, anew: bool = False) -> None:
        """Report a change. With `anew`, report even a repeat, since another process may have said otherwise."""
        if not self._in_charge:
            return
        self.down, self._reported = down, None if anew else self._reported
        if self._reported != down and (self._reporting is None or self._reporting.done()):
            self._reporting = self._tasks.start(self._report())

    async def close(self) -> None:
        """Give the last report a second to be stored."""
        if self._reporting:
            await asyncio.wait([self._reporting], timeout=1)
        self._tasks.cancel()

    async def _report(self) -> None:
        while (down := self.down) is not None and down != self._reported:
            try:
                self._reported = down
                await self._handler.outage(self._platform, down=down)
            except StorageError as error:
                self._reported = None
                log.warning("noting an outage must wait: %s", error)
                await asyncio.sleep(_RETRY_SECONDS)


class Inbox(Tasks):
    """The tasks that are handling events, and the ids of recent events."""

    def __init__(self) -> None:
        super().__init__("an event")
        self._seen: FIFOCache[str, None] = FIFOCache(_REMEMBERED)

    def is_repeat(self, event: str) -> bool:
        """Note an event, and return whether it has come before.

        A repeat must get no answer, which would replace the first. What changes a match is also checked in its
        transaction, which holds across restarts.
        """
        if event in self._seen:
            return True
        self._seen[event] = None
        return False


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
