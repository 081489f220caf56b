"""Whether a platform's events are coming. While they are not, its players' time stands still."""

import asyncio
import logging

from bot.core.store import StorageError
from bot.core.tasks import Tasks
from bot.messaging.platform import RequestHandler

log = logging.getLogger(__name__)

_RETRY_SECONDS = 5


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
