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

    def __init__(self, listener: RequestHandler, platform: str, *, in_charge: bool) -> None:
        """Only a process that is `in_charge` of some of the platform's events can say whether they come."""
        self._listener = listener
        self._platform = platform
        self._in_charge = in_charge
        self._tasks = Tasks("noting an outage")
        self._telling: asyncio.Task[None] | None = None
        self._told: bool | None = None
        self.down: bool | None = None

    def take_charge(self, in_charge: bool) -> None:
        """Start afresh after a change of shards, which may itself have been stored as an outage."""
        self._in_charge, self._told = in_charge, None
        self.down = None

    def note(self, *, down: bool, anew: bool = False) -> None:
        """Report a change. With `anew`, report even a repeat, since another process may have said otherwise."""
        if not self._in_charge:
            return
        self.down, self._told = down, None if anew else self._told
        if self._told != down and (self._telling is None or self._telling.done()):
            self._telling = self._tasks.start(self._tell())

    async def close(self) -> None:
        """Give the last report a second to be stored."""
        if self._telling:
            await asyncio.wait([self._telling], timeout=1)
        self._tasks.cancel()

    async def _tell(self) -> None:
        while (down := self.down) is not None and down != self._told:
            try:
                self._told = down
                await self._listener.outage(self._platform, down=down)
            except StorageError as error:
                self._told = None
                log.warning("noting an outage must wait: %s", error)
                await asyncio.sleep(_RETRY_SECONDS)
