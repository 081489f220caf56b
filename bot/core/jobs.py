"""Due work. A computer's turn, a deadline, a review or a late message is a row, which one process leases and does."""

import asyncio
import logging
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple, TypeVar

from storage import Database, Session, StorageError, work
from storage.work import Job as Job

from .tasks import Tasks
from .uptime import Uptime

log = logging.getLogger(__name__)

_SWEEP_SECONDS = 1.0
_SWEEP_SIZE = 20
"""Jobs of one kind a second, which keeps a backlog's messages within the platforms' overall limits."""
_SET_ASIDE_SECONDS = 3600


class Lease:
    """This process's right to do one job."""

    def __init__(self, job: Job, mark: int, uptime: Uptime) -> None:
        self.job = job
        self.holder = uptime.process
        self.mark = mark
        self._uptime = uptime
        self.begin()

    def begin(self) -> None:
        """What is done from now on covers all that has been stored so far."""
        self.begun = self.mark
        self.renewed: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        """Done once there is more to do than that."""

    def renew(self, mark: int) -> None:
        self.mark, self.holder = mark, self._uptime.process
        if not self.renewed.done():
            self.renewed.set_result(None)

    @property
    def holds(self) -> bool:
        """False after a freeze or an outage, when another process may have the job. Ask before acting outside."""
        return self._uptime.is_current and self.holder == self._uptime.process


Handler = Callable[[Lease], Awaitable[None]]


class JobKind(NamedTuple):
    name: str
    handler: Callable[..., Awaitable[None]]
    at_once: int | None
    per_platform: bool


JOB_KINDS: list[JobKind] = []
_Handler = TypeVar("_Handler", bound=Callable[..., Awaitable[None]])


def job_handler(kind: str, *, at_once: int | None = None, per_platform: bool = False) -> Callable[[_Handler], _Handler]:
    """Register the function that does a kind of job. It takes the lease, and the services that it names by type.

    A job `per_platform` is stored as `kind:platform`, and done only by a process that is connected there.
    """

    def register(handler: _Handler) -> _Handler:
        JOB_KINDS.append(JobKind(kind, handler, at_once, per_platform))
        return handler

    return register


class _Worker(NamedTuple):
    handle: Handler
    at_once: int | None


class JobRunner:
    """A job may be done twice after a crash, so a handler looks at what is stored, and does only what is missing."""

    def __init__(self, db: Database, uptime: Uptime) -> None:
        self._db = db
        self._uptime = uptime
        self._workers: dict[str, _Worker] = {}
        self._leases: dict[Job, Lease] = {}
        self._tasks = Tasks("due work")
        self._wake = asyncio.Event()
        self._sweeping = asyncio.Lock()

    def serve(self, kind: str, handle: Handler, *, at_once: int | None = None) -> None:
        """Do this kind of job here from now on. With no limit, one that falls due here starts at once."""
        self._workers[kind] = _Worker(handle, at_once)
        self.wake()

    def holder_for(self, kind: str) -> str | None:
        """This process, if a job of this kind can be leased by the very transaction that makes it due."""
        worker = self._workers.get(kind)
        return self._uptime.process if worker and worker.at_once is None else None

    def start(self, job: Job, mark: int) -> None:
        """Do a job that has been leased to this process."""
        if lease := self._leases.get(job):
            lease.renew(mark)
        else:
            lease = self._leases[job] = Lease(job, mark, self._uptime)
            self._tasks.start(self._do(lease))

    def wake(self) -> None:
        self._wake.set()

    @property
    def kinds(self) -> list[str]:
        return list(self._workers)

    @property
    def in_hand(self) -> Counter[str]:
        """By kind."""
        return Counter(job.kind for job in self._leases)

    @property
    def is_sweeping(self) -> bool:
        return self._wake.is_set() or self._sweeping.locked()

    async def run(self) -> None:
        while True:
            try:
                await self.sweep()
            except StorageError as error:
                log.warning("due work must wait: %s", error)
            with suppress(TimeoutError):
                async with asyncio.timeout(_SWEEP_SECONDS):
                    await self._wake.wait()

    async def sweep(self) -> None:
        """Lease and start what is due and nobody's."""
        async with self._sweeping:
            self._wake.clear()
            in_hand = self.in_hand
            for kind, worker in list(self._workers.items()) if self._uptime.is_current else ():
                room = _SWEEP_SIZE if worker.at_once is None else worker.at_once - in_hand[kind]
                now, me = self._uptime.running(), self._uptime.process
                due = await work.due(self._db.reader, kind, now, me, _SWEEP_SIZE + in_hand[kind]) if room > 0 else []
                for job in due:
                    if room and job not in self._leases:
                        mark = await self._db.transact(partial(work.claim, job=job, now=now, holder=me), durable=False)
                        if mark is not None:
                            self.start(job, mark)
                            room -= 1

    async def close(self) -> None:
        """What is cut short stays due."""
        self._workers.clear()
        self._tasks.cancel()
        await self._tasks.finish()

    async def _do(self, lease: Lease) -> None:
        worker = self._workers[lease.job.kind]
        try:
            while lease.holds:
                lease.begin()
                await worker.handle(lease)
                if lease.mark == lease.begun and lease.holds:
                    mark = await self._db.transact(partial(self._finish, lease), durable=False)
                    if lease.mark == lease.begun and mark is None:
                        break
                    lease.mark = lease.mark if mark is None else mark
        except StorageError as error:
            log.warning("%s %d must wait: %s", *lease.job, error)
            return
        except Exception:
            await self._set_aside(lease)
        finally:
            del self._leases[lease.job]
        if worker.at_once is not None:
            self.wake()

    async def _finish(self, lease: Lease, session: Session) -> int | None:
        return await work.finish(session, lease.job, lease.begun, self._uptime.running(), lease.holder)

    async def _set_aside(self, lease: Lease) -> None:
        """One job that cannot be done must not hold up the others."""
        log.exception("%s %d is set aside for an hour", *lease.job)
        until = self._uptime.running() + _SET_ASIDE_SECONDS
        with suppress(StorageError):
            await self._db.transact(lambda session: work.put_off(session, lease.job, until, lease.holder))
