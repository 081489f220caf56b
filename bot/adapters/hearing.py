"""Whether a platform's events are coming. While they are not, its players' time stands still."""

import asyncio
import logging

from bot.chat.ports import Listener
from bot.play.store import StorageError
from bot.runtime.tasks import Tasks

log = logging.getLogger(__name__)

_RETRY_SECONDS = 5


class Hearing:
    """Tells the listener of each change, in order, without holding up the adapter."""

    def __init__(self, listener: Listener, platform: str) -> None:
        self._listener = listener
        self._platform = platform
        self._tasks = Tasks("noting an outage")
        self._telling: asyncio.Task[None] | None = None
        self._told: bool | None = None
        self.down: bool | None = None

    def note(self, *, down: bool, anew: bool = False) -> None:
        """With `anew` it is told even if it is no news here, since another process may have said otherwise."""
        self.down, self._told = down, None if anew else self._told
        if self._told != down and (self._telling is None or self._telling.done()):
            self._telling = self._tasks.start(self._tell())

    async def close(self) -> None:
        if self._telling:
            await asyncio.wait([self._telling], timeout=1)
        self._tasks.cancel()

    async def _tell(self) -> None:
        while (down := bool(self.down)) != self._told:
            try:
                await self._listener.outage(self._platform, down=down)
                self._told = down
            except StorageError as error:
                log.warning("noting an outage must wait: %s", error)
                await asyncio.sleep(_RETRY_SECONDS)
