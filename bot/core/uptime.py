"""The time that deadlines are set in, and the heartbeat that stores it and keeps this process's leases alive.

Uptime passes only while a process is awake and can write to the database. It never follows the wall clock. Any stretch
of it in which a move could not have been taken is stored as an outage of the whole bot, which deadlines leave out.
"""

import asyncio
import logging
import math
import secrets
from contextlib import suppress
from typing import NamedTuple

from storage import Database, Session, StorageError, sharing, uptime

from .clocks import Stopwatch
from .tasks import is_set_within

log = logging.getLogger(__name__)

LEASE_SECONDS = 5.0
"""A process that is silent for this long loses its work to the others."""
RETURN_SECONDS = 10.0
"""How long pages have to reconnect after the bot's downtime."""

_TICK_SECONDS = 0.25
_BEAT_SECONDS_ALONE = 10.0
_BEAT_SECONDS_SHARED = 1.0
_LATE_SECONDS = 2.5
"""A beat that is this slow, or a process that is silent this long, is taken to have failed."""
_SLEEP_SECONDS = 60
"""Connections to the platforms do not outlast this much sleep."""
_EVENTS_KEPT_SECONDS = 2 * 24 * 3600


class _Interruption(NamedTuple):
    """Downtime of this process that is not yet stored."""

    since: float
    return_seconds: float


class Uptime:
    """This process's reading of the uptime, and its heartbeat."""

    def __init__(self, db: Database, stopwatch: Stopwatch) -> None:
        self.now = stopwatch.wall
        self.process = ""
        """The name under which this process holds leases. It takes a new one after being given up for dead."""
        self.follows_another = False
        """Whether the bot was running in the minute before this process began."""
        self.slept = asyncio.Event()
        """Set for a moment after a sleep, when connections may be dead without knowing it."""
        self._db = db
        self._stopwatch = stopwatch
        self._interval = _BEAT_SECONDS_SHARED if db.shared else _BEAT_SECONDS_ALONE
        self._running = self._confirmed = -math.inf
        self._interruption: _Interruption | None = None
        self._starting = True
        self._stopping = False
        self._down_since: float | None = None
        """Set while this process is starting up, and no other serves in its place."""
        self._beat_now = asyncio.Event()
        self._beat_began = math.inf
        self._last_beat = self._thawed_at = -math.inf

    def running(self) -> float:
        """Return the present uptime."""
        awake, missed = self._stopwatch.lap()
        if missed:
            self._resume_after(missed)
        elif self._stopwatch.monotonic() - self._beat_began > _LATE_SECONDS:
            self._beat_began = math.inf
            self._lose_database()
        elif not (self._interruption or self._stopping):
            self._running += awake
        return self._running

    @property
    def is_current(self) -> bool:
        """Whether the last beat is recent, and so this process's leases hold."""
        silent = self._stopwatch.monotonic() - self._last_beat
        return silent < (LEASE_SECONDS - 1 if self._db.shared else 2.5 * self._interval)

    @property
    def has_just_thawed(self) -> bool:
        """Whether this process stood still past its lease until a moment ago. What reaches it now is old."""
        self.running()
        return self._stopwatch.monotonic() - self._thawed_at < 1

    def confirm(self, running: float) -> None:
        """Note that the database took a write at this uptime."""
        self._confirmed = max(self._confirmed, running)

    def check_database(self) -> None:
        """Beat at once, to learn whether a failed transaction means that the database is away."""
        self._beat_now.set()

    async def time_lost(self, db: Session, platform: str, since: float, now: float) -> uptime.Lost:
        """Return how much of this stretch of uptime the bot or the platform was down for."""
        spans = await uptime.outages_since(db, (uptime.WHOLE_BOT, platform), since)
        if self._db.shared:
            # A process that has died is not known to be dead until its lease ends.
            late = await uptime.leases_ending_before(db, now + LEASE_SECONDS - _LATE_SECONDS, self.process)
            spans += [(alive_until - LEASE_SECONDS, math.inf) for alive_until in late]
        return uptime.time_lost(spans, since, now)

    async def run(self) -> None:
        """Keep time and beat until cancelled."""
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._keep_beating())
            while True:
                self.running()
                await asyncio.sleep(_TICK_SECONDS)

    async def beat(self) -> None:
        """Store the uptime, and renew this process's leases."""
        self.running()
        began = self._beat_began = self._stopwatch.monotonic()
        try:
            self.process, running, stored = await self._db.transact(self._beat)
        except StorageError:
            self._lose_database()
            raise
        finally:
            self._beat_began = math.inf
        self._running, self._last_beat = max(self.running(), running), began
        self.confirm(running)
        if self._interruption is stored:
            self._interruption = None

    async def begin_serving(self) -> None:
        """End the start-up, for which nobody is charged."""
        with suppress(StorageError):
            await self.beat()
        self._starting, self._down_since = False, None

    def stop_serving(self) -> None:
        """Stop time for good, as a shutdown begins."""
        self.running()
        self._stopping = True

    async def leave(self) -> None:
        """Give this process's work to the others at once."""
        self._interrupt(RETURN_SECONDS)
        await self.beat()
        await self._db.transact(lambda session: uptime.drop_process(session, self.process))

    async def _keep_beating(self) -> None:
        while True:
            await is_set_within(self._beat_now, self._interval)
            self._beat_now.clear()
            try:
                await self.beat()
            except StorageError as error:
                log.warning("the heartbeat could not be stored: %s", error)
                await asyncio.sleep(0.5)

    def _interrupt(self, return_seconds: float) -> None:
        """Hold time still until a beat has stored the outage."""
        since, earlier = self._interruption or (self._running, 0)
        self._interruption = _Interruption(min(since, self._running), max(earlier, return_seconds))
        self._beat_now.set()

    def _resume_after(self, missed: float) -> None:
        self._interrupt(min(missed, RETURN_SECONDS))
        if self._db.shared and missed > LEASE_SECONDS:
            self._thawed_at = self._stopwatch.monotonic()
            log.warning("this process stood still past its lease, and the others have taken over its work")
        if missed > _SLEEP_SECONDS:
            self.slept.set()
            self.slept.clear()

    def _lose_database(self) -> None:
        """Go back to the last write, since the database may have been away from then on."""
        self._running = min(self._running, self._confirmed)
        self._interrupt(RETURN_SECONDS)

    async def _beat(self, session: Session) -> tuple[str, float, _Interruption | None]:
        """Store a heartbeat. Returns this process's name, the uptime, and the interruption that it has stored."""
        await session.lock("uptime")
        now, process, shared = self.now(), self.process, self._db.shared
        recorded = await uptime.last_heartbeat(session)
        last_seen, stored = recorded or (now, now)
        running, interruption = max(self.running(), stored), self._interruption
        if shared and (interruption or not process):
            # Catch up with the processes that went on meanwhile, or see the leases of dead ones out.
            behind = min(max(now - last_seen, 0), self._interval if process else LEASE_SECONDS + 1)
            running = max(running, stored + behind)
        await uptime.set_heartbeat(session, now, running)
        await uptime.drop_sightings(session, before=now - _EVENTS_KEPT_SECONDS)
        if last_seen > now + LEASE_SECONDS:
            # Shared rate limits go by the wall clock, which has stepped back.
            await sharing.drop_unused(session, math.inf)

        if not await uptime.renew_process(session, process, running + LEASE_SECONDS):
            await uptime.add_process(session, process := secrets.token_hex(8), running + LEASE_SECONDS)
        dead = await uptime.drop_silent_processes(session, running if shared else math.inf, process)
        if not self.process:
            self.follows_another = recorded is not None and now - last_seen < 60 + self._interval
        is_alone = not await uptime.leases_ending_before(session, math.inf, process)
        if self._starting and recorded and self._down_since is None and is_alone and (dead or not self.process):
            self._down_since = stored

        began = [alive_until - LEASE_SECONDS for alive_until in dead if shared]
        for since in began if self._down_since is None else (*began, self._down_since):
            await uptime.add_outage(session, uptime.WHOLE_BOT, since, running + RETURN_SECONDS)
        if interruption:
            await uptime.add_outage(
                session, uptime.WHOLE_BOT, interruption.since, running + interruption.return_seconds
            )
        return process, running, interruption
