"""Jobs: whatever is still to be done is a row, which one process leases and does.

A computer's turn, a deadline or a review runs as a task of its own. A message is a job too, but the messages of one
transaction are handed on together, so that they keep their order.
"""

import asyncio
import logging
from collections import Counter
from collections.abc import Awaitable, Callable, Coroutine, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple, TypeVar

from storage import Database, Session, StorageError, work
from storage.work import Job as Job

from .tasks import Tasks, is_set_within
from .uptime import Uptime

log = logging.getLogger(__name__)

_SWEEP_SECONDS = 1.0
_SWEEP_SIZE = 20
"""Jobs of one kind a second, which keeps a backlog's messages within the platforms' overall limits."""
_SET_ASIDE_SECONDS = 3600

Write = Callable[[Session], Awaitable[object]]
MessageSender = Callable[[Sequence[Job]], Coroutine[None, None, None]]


class Lease:
    """This process's right to do one job."""

    def __init__(self, job: Job, mark: int, uptime: Uptime) -> None:
        self.job = job
        self.holder = uptime.process
        self.mark = mark
        """Changes whenever the job is made due again, so that finishing an earlier request does not delete it."""
        self.begun = mark
        self.handled = asyncio.Event()
        """Set once its handler has returned."""
        self._uptime = uptime

    def begin(self) -> None:
        """Note that what is done from now on covers all that has been stored so far."""
        self.begun = self.mark

    @property
    def holds(self) -> bool:
        """Whether the job is still this process's, as it may not be after a freeze. Ask before acting outside."""
        return self._uptime.is_current and self.holder == self._uptime.process


@dataclass
class Owed:
    """What the transactions of one request leave for it to send, and to wait for first."""

    messages: list[Job] = field(default_factory=list)
    """In the order in which they were made due."""
    awaited: list[Lease] = field(default_factory=list)
    is_open: bool = True


class JobKind(NamedTuple):
    """A kind of job, as `job_handler` registered it."""

    name: str
    handler: Callable[..., Awaitable[None]]
    at_once: int | None = None
    per_platform: bool = False
    awaited: bool = False


JOB_KINDS: list[JobKind] = []
_Handler = TypeVar("_Handler", bound=Callable[..., Awaitable[None]])


def job_handler(
    kind: str, *, at_once: int | None = None, per_platform: bool = False, awaited: bool = False
) -> Callable[[_Handler], _Handler]:
    """Register the function that does a kind of job. It takes the lease, and the services that it names by type.

    `at_once` limits how many run together. A job `per_platform` is stored as `kind:platform`, and done only by a
    process that is connected there. A request waits briefly for an `awaited` job, so that one edit shows them both.
    """

    def register(handler: _Handler) -> _Handler:
        JOB_KINDS.append(JobKind(kind, handler, at_once, per_platform, awaited))
        return handler

    return register


class JobRunner:
    """Leases and starts jobs. One may be done twice after a crash, so a handler does only what is still missing."""

    def __init__(self, db: Database, uptime: Uptime) -> None:
        self.leases: dict[Job, Lease] = {}
        self._db = db
        self._uptime = uptime
        self._kinds: dict[str, JobKind] = {}
        self._message_kinds: list[str] = []
        self._send: MessageSender | None = None
        self._owed: Counter[Job] = Counter()
        self._tasks = Tasks("a job")
        self._wake = asyncio.Event()
        self._sweeping = asyncio.Lock()

    def serve(self, kind: JobKind) -> None:
        """Do this kind of job here from now on. Its handler takes the lease alone."""
        self._kinds[kind.name] = kind
        self.wake()

    def serve_messages(self, kinds: Sequence[str], send: MessageSender) -> None:
        """Give `send` the messages of these kinds that no request owes. It must finish or release each one's lease."""
        self._message_kinds += [kind for kind in kinds if kind not in self._message_kinds]
        self._send = send
        self.wake()

    @property
    def kinds(self) -> list[str]:
        return [*self._kinds, *self._message_kinds]

    @property
    def active(self) -> Counter[str]:
        """How many jobs of each kind this process has leased."""
        return Counter(job.kind for job in self.leases)

    @property
    def is_sweeping(self) -> bool:
        return self._wake.is_set() or self._sweeping.locked()

    def holder_for(self, kind: str) -> str | None:
        """Return this process's name, if the transaction that makes such a job due may also lease it."""
        is_unlimited = kind in self._message_kinds or (kind in self._kinds and self._kinds[kind].at_once is None)
        return self._uptime.process if is_unlimited else None

    @contextmanager
    def collecting(self) -> Iterator[Owed]:
        """Collect what a request's transactions owe. The caller must send the messages once the block ends."""
        owed = Owed()
        try:
            yield owed
        finally:
            owed.is_open = False
            self._owed -= Counter(owed.messages)

    def is_owed(self, job: Job) -> bool:
        """Whether a request that is still being handled will send this message."""
        return job in self._owed

    def start(self, leased: Mapping[Job, int], owed: Owed | None = None) -> None:
        """Start the jobs that a transaction has leased, by their marks. Its messages go to `owed`, or else at once."""
        owed, messages = owed if owed and owed.is_open else None, []
        for job, mark in leased.items():
            lease = self._lease(job, mark)
            if job.kind in self._message_kinds:
                messages.append(job)
            elif owed and (kind := self._kinds.get(job.kind)) and kind.awaited:
                owed.awaited.append(lease)
        if owed:
            new = [job for job in messages if job not in owed.messages]
            owed.messages += new
            self._owed.update(new)
        else:
            self._start_sending(messages)

    async def finish(self, lease: Lease, mark: int, write: Write | None = None) -> None:
        """Delete a job that is done as of `mark` and release it, unless it has been made due again since.

        `write` goes in the same transaction.
        """

        async def store(session: Session) -> int | None:
            if write:
                await write(session)
            return await work.finish(session, lease.job, mark, self._uptime.running(), lease.holder)

        newer = await self._db.transact(store, durable=False)
        if newer is None and lease.mark == mark:
            self.release(lease)
        elif newer is not None and newer != lease.mark:
            self.start({lease.job: newer})  # Another process made it due.

    def release(self, lease: Lease) -> None:
        """Stop doing a job. If it is still due, a sweep finds it."""
        if self.leases.get(lease.job) is lease:
            del self.leases[lease.job]

    async def give_up(self, lease: Lease, error: Exception) -> None:
        """Release a job that has failed. Unless the database failed, it waits an hour, so that it holds up no other."""
        if isinstance(error, StorageError):
            log.warning("%s %d must wait: %s", *lease.job, error)
        else:
            log.error("%s %d is set aside for an hour", *lease.job, exc_info=error)
            until = self._uptime.running() + _SET_ASIDE_SECONDS
            with suppress(StorageError):
                await self._db.transact(lambda session: work.put_off(session, lease.job, until, lease.holder))
        self.release(lease)

    def wake(self) -> None:
        """Sweep now."""
        self._wake.set()

    async def run(self) -> None:
        """Sweep every second until cancelled."""
        while True:
            try:
                await self.sweep()
            except StorageError as error:
                log.warning("due work must wait: %s", error)
            await is_set_within(self._wake, _SWEEP_SECONDS)

    async def sweep(self) -> None:
        """Lease and start the jobs that are due and nobody's. Messages go in the order of their kinds."""
        async with self._sweeping:
            self._wake.clear()
            claimed: list[Job] = []
            try:
                for kind in self.kinds if self._uptime.is_current else ():
                    await self._claim(kind, claimed)
            finally:
                self._start_sending([job for job in claimed if job.kind in self._message_kinds])

    async def close(self) -> None:
        """Cancel every job. What is cut short stays due."""
        self._kinds.clear()
        self._message_kinds.clear()
        self._tasks.cancel()
        await self._tasks.finish()

    async def _claim(self, kind: str, claimed: list[Job]) -> None:
        """Lease as many due jobs of a kind as there is room for, and add them to `claimed`."""
        active, limit = self.active[kind], self._kinds[kind].at_once if kind in self._kinds else None
        room = _SWEEP_SIZE if limit is None else limit - active
        now, me = self._uptime.running(), self._uptime.process
        for job in await work.due(self._db.reader, kind, now, me, _SWEEP_SIZE + active) if room > 0 else ():
            if room and job not in self.leases:
                mark = await self._db.transact(partial(work.claim, job=job, now=now, holder=me), durable=False)
                if mark is not None:
                    self._lease(job, mark)
                    claimed.append(job)
                    room -= 1

    def _lease(self, job: Job, mark: int) -> Lease:
        """Renew the lease on a job, or take it and start the job's handler."""
        if lease := self.leases.get(job):
            lease.mark, lease.holder = mark, self._uptime.process
            lease.handled.clear()
        else:
            lease = self.leases[job] = Lease(job, mark, self._uptime)
            if kind := self._kinds.get(job.kind):
                self._tasks.start(self._do(kind, lease))
        return lease

    def _start_sending(self, messages: Sequence[Job]) -> None:
        if messages and self._send:
            self._tasks.start(self._send(messages))

    async def _do(self, kind: JobKind, lease: Lease) -> None:
        try:
            while lease.holds and self.leases.get(lease.job) is lease:
                lease.begin()
                await kind.handler(lease)
                if lease.mark == lease.begun and lease.holds:
                    lease.handled.set()
                    await self.finish(lease, lease.begun)
        except Exception as error:
            await self.give_up(lease, error)
            if isinstance(error, StorageError):
                return
        finally:
            self.release(lease)
        if kind.at_once is not None:
            self.wake()
