"""The order in which one chat's messages go, and when."""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple, Protocol

from bot.core import metrics

from .platform import Outage, Throttled
from .rate_limits import Pacer, Window

log = logging.getLogger(__name__)

FAIR_SHARE = 3
"""Answers a minute that one user gets from a group's allowance before others come first; also how many may wait."""

_LONGEST_BACKOFF = 60
_NOTICED = 1.0
"""A board that waits this long shows that the allowance is short."""
_SHORT_FOR = 60
_OTHERS_TURN = 0.05


class Outcome(Enum):
    NOTHING = auto()
    """No request was needed."""
    SENT = auto()
    MORE = auto()
    """A request was made, and the job wants another turn."""


class Priority(Enum):
    """How much a message is needed. The value is the seconds for which it gives way to boards."""

    BOARD = 0
    """A player cannot go on without it."""
    MESSAGE = 2
    PICTURE = 10
    """It would only show steps whose toasts have told them. Until its time is up it gets just what is to spare."""


Work = Callable[[], Awaitable[Outcome]]


@dataclass
class Ticket:
    """A job's place in the outbox."""

    work: Work
    asker: str | None
    need: Priority
    platform: str
    queued: float = 0
    due: float = 0
    at_once: bool = False
    """Whether its chat had nothing to wait for when it was queued."""
    tried: asyncio.Event = field(default_factory=asyncio.Event)
    done: asyncio.Future[None] = field(default_factory=asyncio.Future)
    """Once it wants no other turn. Never, if a newer job has taken its place."""

    async def tried_if_at_once(self) -> None:
        if self.at_once:
            await self.tried.wait()


class History(NamedTuple):
    """What a chat has lately been sent, and for whom, and until when it is to be left alone."""

    sent: list[float]
    answered: list[tuple[float, str]]
    throttled_until: float

    def shifted(self, seconds: float) -> "History":
        """On a clock that is this far ahead."""
        answered = [(at + seconds, asker) for at, asker in self.answered]
        return History([at + seconds for at in self.sent], answered, self.throttled_until + seconds)


class ChatLock(Protocol):
    """Lets one process at a time send to a chat, and hands it the history that the last one left."""

    async def enter(self, known: History) -> History | None:
        """None while another is sending there. No method raises."""

    async def stay(self) -> None:
        """Keep the others out until this is cancelled."""

    async def leave(self, history: History) -> None: ...

    def pseudonym(self, name: str) -> str:
        """What stands for a user in a history that is stored."""


class ChatQueue:
    """Jobs that run one at a time: all of a chat that has an allowance, or else all of one message."""

    def __init__(self, window: Window | None, pacer: Pacer | None, turnstile: ChatLock | None = None) -> None:
        self.jobs: dict[Hashable, Ticket] = {}
        self.busy = False
        self.throttled_until = 0.0
        self._window = window
        self._pacer = pacer
        self._turnstile = turnstile
        self._clock = asyncio.get_running_loop().time
        self._backoff_until = 0.0
        self._short_until = 0.0
        self._wake = asyncio.Event()
        self._outages = 0
        self._answered: deque[tuple[float, str]] = deque()

    @property
    def is_short(self) -> bool:
        """Whether a board has had to wait for an allowance in the last minute."""
        return self._clock() < self._short_until

    def add(self, key: Hashable, job: Ticket) -> None:
        # Somebody is there to see the answer, so an outage is probed again now.
        self._backoff_until = 0
        job.queued = self._clock()
        job.due = job.queued + job.need.value
        if replaced := self.jobs.get(key):
            job.tried, job.queued = replaced.tried, replaced.queued
            job.due = job.due if job.need is Priority.PICTURE else min(job.due, replaced.due)
        delay = self._delay(job)
        job.at_once = not self.busy and not delay and all(map(self._delay, self.jobs.values()))
        self._note_wait(job, delay)
        self.jobs[key] = job
        self._wake.set()

    async def run(self) -> None:
        """Until no job is left and the allowance has recovered, after which the lane holds nothing worth keeping."""
        while True:
            self._wake.clear()
            if self.jobs:
                if not (delay := self._delay(self.jobs[self._next()])):
                    await self._take_turn()
                    continue
            elif (delay := (self._window.forgotten_at() if self._window else 0) - self._clock()) <= 0:
                return
            with suppress(TimeoutError):
                async with asyncio.timeout(delay + 0.001):
                    await self._wake.wait()

    def _next(self) -> Hashable:
        return min(self.jobs, key=lambda key: (self._delay(self.jobs[key]), self.jobs[key].due))

    def _delay(self, job: Ticket) -> float:
        """How long until the job may run. A user who has had their share gets only what is to spare."""
        now = self._clock()
        while self._answered and self._answered[0][0] < now - 60:
            self._answered.popleft()
        at = max(now, self.throttled_until, self._backoff_until)
        if window := self._window:
            at = max(at, window.free_at())
            if job.asker and sum(asker == self._in_history(job.asker) for _, asker in self._answered) >= FAIR_SHARE:
                at = max(at, window.free_at(window.burst * 3 // 4))
            elif job.need is Priority.PICTURE:
                at = max(at, min(job.due, window.free_at(window.burst)))
        return at - now

    def _note_wait(self, job: Ticket, seconds: float) -> None:
        if self._window and job.need is not Priority.MESSAGE and not job.asker and seconds > _NOTICED:
            self._short_until = self._clock() + _SHORT_FOR

    async def _take_turn(self) -> None:
        began = self._clock()
        if self._pacer:
            await self._pacer.turn(lambda: self.jobs[self._next()].due)
        if not (self._turnstile and self._window):
            return await self._attempt_next(began)
        history = await self._turnstile.enter(self._history(self._window))
        if history is None:
            return await asyncio.sleep(_OTHERS_TURN)
        self._window.sent, self._answered = deque(history.sent), deque(history.answered)
        self.throttled_until = history.throttled_until
        for job in filter(self._delay, self.jobs.values()):
            job.tried.set()  # It cannot go at once after all, so nobody should wait for it.
        staying = asyncio.create_task(self._turnstile.stay())
        try:
            await self._attempt_next(began)
        finally:
            staying.cancel()
        return await self._turnstile.leave(self._history(self._window))

    def _in_history(self, asker: str) -> str:
        """The name under which a user's answers are counted."""
        return self._turnstile.pseudonym(asker) if self._turnstile else asker

    def _history(self, window: Window) -> History:
        return History(list(window.sent), list(self._answered), self.throttled_until)

    async def _attempt_next(self, began: float) -> None:
        job = self.jobs[key := self._next()]
        self._note_wait(job, self._clock() - began)
        if not self._delay(job):
            await self._attempt(key, self.jobs.pop(key))

    async def _attempt(self, key: Hashable, job: Ticket) -> None:
        clock, outcome = self._clock, Outcome.MORE
        self.busy = True
        if job.queued:
            metrics.MESSAGE_WAITS.labels(job.platform).observe(clock() - job.queued)
            job.queued = 0
        try:
            outcome = await job.work()
            self._outages = 0
        except Throttled as throttled:
            log.warning("a chat is throttled for %g s", throttled.seconds)
            self.throttled_until = clock() + throttled.seconds
        except Outage as outage:
            log.warning("sending failed and will be tried again: %s", outage)
            self._backoff_until = clock() + min(2 ** min(self._outages, 10), _LONGEST_BACKOFF)
            self._outages += 1
        except Exception:
            log.exception("a message could not be sent")
            outcome = Outcome.SENT
        finally:
            self.busy = False
            job.tried.set()
        if outcome is not Outcome.NOTHING and self._window:
            self._window.spend(clock())
            if job.asker:
                self._answered.append((clock(), self._in_history(job.asker)))
        if outcome is Outcome.MORE:
            job.due = max(job.due, clock())
            self.jobs.setdefault(key, job)
        else:
            job.done.set_result(None)
