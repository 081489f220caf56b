"""This process's heartbeat. It keeps its leases alive, and measures the time for which the whole bot was down."""

import asyncio
import logging
import math
import secrets
import time
from collections.abc import Callable

from storage import Database, Session, StorageError, upkeep

log = logging.getLogger(__name__)

_BEAT_SECONDS_ALONE = 10.0
_BEAT_SECONDS_SHARED = 1.0
LEASE_SECONDS = 5.0
"""A process that is silent for this long loses its work to the others."""
_EVENTS_KEPT_SECONDS = 2 * 24 * 3600


class Uptime:
    def __init__(self, db: Database, wall: Callable[[], float] = time.time) -> None:
        self.now = wall
        self.process = ""
        """The name under which this process holds leases. It takes a new one after being given up for dead."""
        self.follows_another = False
        """Whether the bot was running in the minute before this process began."""
        self._db = db
        self._interval = _BEAT_SECONDS_SHARED if db.shared else _BEAT_SECONDS_ALONE
        self._downtime = 0.0
        self._last_beat = -math.inf
        self._last_awake = math.inf
        self._thawed_at = -math.inf

    def running(self) -> float:
        """The time that deadlines are set in, which stands still while the bot is down."""
        return self.now() - self._downtime

    @property
    def is_current(self) -> bool:
        """Whether the last beat is recent, and so `running` is right and this process's leases hold."""
        return time.monotonic() - self._last_beat < (LEASE_SECONDS - 1 if self._db.shared else 2.5 * self._interval)

    @property
    def has_just_thawed(self) -> bool:
        """Whether this process stood still past its lease until a moment ago. What reaches it now is old."""
        now = time.monotonic()
        if self._db.shared and now - self._last_awake > LEASE_SECONDS:
            self._thawed_at = now
        return now - self._thawed_at < 1

    async def keep_beating(self) -> None:
        pause = self._interval
        while True:
            await asyncio.sleep(pause)
            try:
                await self.beat()
                pause = self._interval
            except StorageError as error:
                log.warning("the heartbeat could not be stored: %s", error)
                pause = 0.5

    async def watch_for_freezes(self) -> None:
        while self._db.shared:
            if self.has_just_thawed and self._last_awake < self._thawed_at - LEASE_SECONDS:
                log.warning("this process stood still past its lease, and the others have taken over its work")
            self._last_awake = time.monotonic()
            await asyncio.sleep(self._interval)

    async def beat(self) -> None:
        """Record that the bot is running. After a crash, the seconds since the last beat go to the players."""
        began = time.monotonic()
        self.process, self._downtime = await self._db.transact(self._beat)
        self._last_beat = began

    async def leave(self) -> None:
        """Give this process's work to the others at once."""
        await self.beat()
        await self._db.transact(lambda session: upkeep.drop_process(session, self.process))

    async def _beat(self, session: Session) -> tuple[str, float]:
        await session.lock("uptime")
        now, process, shared = self.now(), self.process, self._db.shared
        recorded = await upkeep.uptime(session)
        last_seen, downtime = recorded or (now, 0.0)
        if not process:
            self.follows_another = recorded is not None and now - last_seen < 60 + self._interval
        # While another process beats, the bot is up.
        missed, alive_until = 2.5 * self._interval, time.time() + LEASE_SECONDS
        if time.monotonic() - self._last_beat > missed and not (shared and now - last_seen < missed):
            downtime += now - last_seen
            if process:
                # It was the database that was away, so the others are no more dead than this one.
                await upkeep.renew_all_processes(session, alive_until)
        await upkeep.set_uptime(session, now, downtime)
        await upkeep.drop_sightings(session, before=now - _EVENTS_KEPT_SECONDS)

        if not await upkeep.renew_process(session, process, alive_until):
            if not shared:
                await upkeep.drop_silent_processes(session, math.inf)
            await upkeep.add_process(session, process := secrets.token_hex(8), alive_until)
        await upkeep.drop_silent_processes(session, time.time())
        return process, downtime
