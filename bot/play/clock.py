"""Two kinds of time: the wall's, and one that stands still while the bot is down."""

import time
from collections.abc import Callable

from storage import Database, upkeep


class Clock:
    def __init__(self, wall: Callable[[], float] = time.time) -> None:
        self.now = wall
        self._downtime = 0.0

    def running(self) -> float:
        """The time that deadlines are set in."""
        return self.now() - self._downtime

    async def resume(self, db: Database) -> None:
        """Count the time since the last heartbeat as downtime."""
        if stored := await upkeep.clock(db.reader):
            last_seen, downtime = stored
            self._downtime = downtime + self.now() - last_seen
        await self.beat(db)

    async def beat(self, db: Database) -> None:
        """Record that the bot is running. After a crash, the seconds since the last beat go to the players."""
        async with db.transaction() as session:
            await upkeep.set_clock(session, self.now(), self._downtime)
