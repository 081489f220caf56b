"""Everything that the bot sends waits here for its chat's allowance. One chat's trouble delays no other.

A job makes one request at most, and reads its state when its time comes, so only the newest state is ever sent.
"""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable, Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TypeVar

from bot.play.people import Chat
from bot.runtime.bucket import Bucket
from bot.runtime.tasks import Tasks

from .ports import DeliveryFailed, Outage, Platform, Throttled, quietly

log = logging.getLogger(__name__)

_LONGEST_BACKOFF = 60
_MESSAGE_TRIES = 5
_FAIR_SHARE = 3
"""Answers a minute that one user gets from a group's allowance before others come first; also how many may wait."""
_Result = TypeVar("_Result")


class Outcome(Enum):
    NOTHING = auto()
    """No request was needed."""
    SENT = auto()
    MORE = auto()
    """A request was made, and the job wants another turn."""


Work = Callable[[], Awaitable[Outcome]]


@dataclass
class Ticket:
    """A job's place in the outbox."""

    work: Work
    asker: str | None
    at_once: bool = False
    """Whether it had nothing to wait for when it was queued."""
    tried: asyncio.Event = field(default_factory=asyncio.Event)
    done: asyncio.Future[None] = field(default_factory=asyncio.Future)
    """Once it wants no other turn. Never, if a newer job has taken its place."""

    async def tried_if_at_once(self) -> None:
        if self.at_once:
            await self.tried.wait()


class _Lane:
    """Jobs that run one at a time: all of a chat that has an allowance, or else all of one message."""

    def __init__(self, allowance: float | None) -> None:
        # A burst plus a minute's refill never exceeds the allowance.
        burst = max(1, (allowance or 0) // 5)
        self.bucket = Bucket(burst, (allowance - burst) / 60) if allowance else None
        self.jobs: dict[Hashable, Ticket] = {}
        self.busy = False
        self.throttled_until = 0.0
        self.backoff_until = 0.0
        self.wake = asyncio.Event()
        self._outages = 0
        self._answered: deque[tuple[float, str]] = deque()

    def delay(self, job: Ticket) -> float:
        """How long until the job may run. A user who has had their share gets only what is to spare."""
        now = asyncio.get_running_loop().time()
        while self._answered and self._answered[0][0] < now - 60:
            self._answered.popleft()
        wait = max(0, self.throttled_until - now, self.backoff_until - now)
        if self.bucket is None:
            return wait
        greedy = sum(asker == job.asker for _, asker in self._answered) >= _FAIR_SHARE
        return max(wait, self.bucket.wait_for(max(1, self.bucket.size * 0.75) if greedy else 1))

    async def run(self) -> None:
        """Until no job is left and the allowance has recovered, after which the lane holds nothing worth keeping."""
        while True:
            self.wake.clear()
            if self.jobs:
                delay, _, key = min((self.delay(job), place, key) for place, (key, job) in enumerate(self.jobs.items()))
                if not delay:
                    await self._attempt(key, self.jobs.pop(key))
                    continue
            elif not (delay := self.bucket.wait_for(self.bucket.size) if self.bucket else 0):
                return
            with suppress(TimeoutError):
                async with asyncio.timeout(delay + 0.001):
                    await self.wake.wait()

    async def _attempt(self, key: Hashable, job: Ticket) -> None:
        clock, outcome = asyncio.get_running_loop().time, Outcome.MORE
        self.busy = True
        try:
            outcome = await job.work()
            self._outages = 0
        except Throttled as throttled:
            log.warning("a chat is throttled for %g s", throttled.seconds)
            self.throttled_until = clock() + throttled.seconds
        except Outage as outage:
            log.warning("sending failed and will be tried again: %s", outage)
            self.backoff_until = clock() + min(2 ** min(self._outages, 10), _LONGEST_BACKOFF)
            self._outages += 1
        except Exception:
            log.exception("a message could not be sent")
            outcome = Outcome.SENT
        finally:
            self.busy = False
            job.tried.set()
        if outcome is not Outcome.NOTHING and self.bucket:
            self.bucket.spend()
            if job.asker:
                self._answered.append((clock(), job.asker))
        if outcome is Outcome.MORE:
            self.jobs.setdefault(key, job)
        else:
            job.done.set_result(None)


class Outbox:
    def __init__(self, platforms: Mapping[str, Platform]) -> None:
        self._platforms = platforms
        self._lanes: dict[Hashable, _Lane] = {}
        self._tasks = Tasks("a chat's outbox")
        self._unawaited = Tasks("an answer")

    def submit(self, chat: Chat, key: Hashable, work: Work, asker: str | None = None) -> Ticket:
        """Queue work in place of any that waits under the same key. It is tried again after a 429 or an outage."""
        lane = self._lane(chat, key)
        job = Ticket(work, None if chat.private else asker)
        # Somebody is there to see the answer, so an outage is probed again now.
        lane.backoff_until = 0
        job.at_once = not lane.busy and not lane.delay(job) and all(map(lane.delay, lane.jobs.values()))
        if key in lane.jobs:
            job.tried = lane.jobs[key].tried
        lane.jobs[key] = job
        lane.wake.set()
        return job

    def send(
        self, chat: Chat, request: Callable[[], Awaitable[_Result]], asker: str | None = None
    ) -> tuple[asyncio.Future[_Result], Ticket | None]:
        """Queue one request, with a few retries. Returns its result to come, and its ticket if it has a place."""
        result: asyncio.Future[_Result] = asyncio.get_running_loop().create_future()
        tries = 0

        async def work() -> Outcome:
            nonlocal tries
            tries += 1
            try:
                value = await request()
            except Exception as error:
                if isinstance(error, Throttled | Outage) and tries < _MESSAGE_TRIES:
                    raise
                if not result.done():
                    result.set_exception(error)
            else:
                if not result.done():
                    result.set_result(value)
            return Outcome.SENT

        lane = self._lanes.get(chat.key)
        if asker and lane and sum(job.asker == asker for job in lane.jobs.values()) >= _FAIR_SHARE:
            result.set_exception(DeliveryFailed("too many answers are waiting for one user"))
            return result, None
        return result, self.submit(chat, object(), work, asker)

    def leave(self, sending: Awaitable[object]) -> None:
        """See a sending through that nobody waits for."""
        self._unawaited.start(quietly(sending))

    def throttled_for(self, chat: Chat) -> float:
        """The seconds for which the platform has told the bot to leave this chat alone."""
        lane = self._lanes.get(chat.key)
        return max(0.0, lane.throttled_until - asyncio.get_running_loop().time()) if lane else 0.0

    @property
    def idle(self) -> bool:
        return not self._unawaited.in_hand and not any(lane.busy or lane.jobs for lane in self._lanes.values())

    async def close(self) -> None:
        for tasks in (self._tasks, self._unawaited):
            tasks.cancel()
            await tasks.finish()

    def _lane(self, chat: Chat, key: Hashable) -> _Lane:
        allowance = self._platforms[chat.platform].allowance(chat)
        name = chat.key if allowance else key
        if name not in self._lanes:
            self._lanes[name] = _Lane(allowance)
            self._tasks.start(self._serve(name))
        return self._lanes[name]

    async def _serve(self, name: Hashable) -> None:
        try:
            await self._lanes[name].run()
        finally:
            del self._lanes[name]
