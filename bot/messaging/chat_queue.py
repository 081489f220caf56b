"""The order in which one chat's messages go, and when."""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable, Hashable
from dataclasses import dataclass, field
from enum import Enum, auto

from bot.core import metrics
from bot.core.tasks import is_set_within

from .platform import Outage, Throttled
from .rate_limits import BotQueue, ChatLimit, ChatLock, History

log = logging.getLogger(__name__)

FAIR_SHARE = 3
"""Answers a minute that one user gets from a group's rate limit before others come first; also how many may wait."""

_LONGEST_BACKOFF = 60
_NOTICED = 1.0
"""A board that waits this long shows that the chat is short of requests."""
_SHORT_FOR = 60
_OTHERS_TURN = 0.05


class Outcome(Enum):
    """What a message did with its turn."""

    NOTHING = auto()
    """No request was needed."""
    SENT = auto()
    MORE = auto()
    """A request was made, and the message wants another turn."""


class Priority(Enum):
    """Who goes first when a rate limit is short. The value is the seconds for which a message gives way to boards."""

    BOARD = 0
    """A player cannot go on without it."""
    MESSAGE = 2
    PICTURE = 10
    """It would only show steps whose toasts have told them. Until its time is up it gets just what is to spare."""


Work = Callable[[], Awaitable[Outcome]]


@dataclass
class QueueEntry:
    """A message that waits in a chat's queue."""

    work: Work
    asker: str | None
    priority: Priority
    platform: str
    queued: float = 0
    due: float = 0
    at_once: bool = False
    """Whether its chat had nothing to wait for when it was queued."""
    tried: asyncio.Event = field(default_factory=asyncio.Event)

    async def tried_if_at_once(self) -> None:
        """Wait for its first try, unless it has to wait its turn."""
        if self.at_once:
            await self.tried.wait()


class ChatQueue:
    """Requests that go one at a time: all of a chat that has a rate limit, or else all for one message."""

    def __init__(self, limit: ChatLimit | None, bot_queue: BotQueue | None, lock: ChatLock | None = None) -> None:
        self.entries: dict[Hashable, QueueEntry] = {}
        self.busy = False
        self.throttled_until = 0.0
        self._limit = limit
        self._bot_queue = bot_queue
        self._lock = lock
        self._clock = asyncio.get_running_loop().time
        self._backoff_until = 0.0
        self._short_until = 0.0
        self._wake = asyncio.Event()
        self._outages = 0
        self._answered: deque[tuple[float, str]] = deque()

    @property
    def is_short(self) -> bool:
        """Whether a board has had to wait for a rate limit in the last minute."""
        return self._clock() < self._short_until

    def add(self, key: Hashable, entry: QueueEntry) -> None:
        """Queue a message, in place of any that waits under the same key."""
        # Somebody is there to see the answer, so an outage is probed again now.
        self._backoff_until = 0
        entry.queued = self._clock()
        entry.due = entry.queued + entry.priority.value
        if replaced := self.entries.get(key):
            entry.tried, entry.queued = replaced.tried, replaced.queued
            entry.due = entry.due if entry.priority is Priority.PICTURE else min(entry.due, replaced.due)
        delay = self._delay(entry)
        entry.at_once = not self.busy and not delay and all(map(self._delay, self.entries.values()))
        self._note_wait(entry, delay)
        self.entries[key] = entry
        self._wake.set()

    async def run(self) -> None:
        """Send until nothing waits and the rate limit has recovered, after which the queue can be forgotten."""
        while True:
            self._wake.clear()
            if self.entries:
                if not (delay := self._delay(self.entries[self._next()])):
                    await self._take_turn()
                    continue
            elif (delay := (self._limit.forgotten_at() if self._limit else 0) - self._clock()) <= 0:
                return
            await is_set_within(self._wake, delay + 0.001)

    def _next(self) -> Hashable:
        return min(self.entries, key=lambda key: (self._delay(self.entries[key]), self.entries[key].due))

    def _delay(self, entry: QueueEntry) -> float:
        """Return how long a message must wait. A user who has had their share gets only what is to spare."""
        now = self._clock()
        while self._answered and self._answered[0][0] < now - 60:
            self._answered.popleft()
        at = max(now, self.throttled_until, self._backoff_until)
        if limit := self._limit:
            at = max(at, limit.free_at())
            if entry.asker and sum(asker == self._in_history(entry.asker) for _, asker in self._answered) >= FAIR_SHARE:
                at = max(at, limit.free_at(limit.burst * 3 // 4))
            elif entry.priority is Priority.PICTURE:
                at = max(at, min(entry.due, limit.free_at(limit.burst)))
        return at - now

    def _note_wait(self, entry: QueueEntry, seconds: float) -> None:
        """Count the chat as short of requests if a board waits for long."""
        if self._limit and entry.priority is not Priority.MESSAGE and not entry.asker and seconds > _NOTICED:
            self._short_until = self._clock() + _SHORT_FOR

    async def _take_turn(self) -> None:
        """Try the next message, once the bot's limit and the other processes allow it."""
        began = self._clock()
        if self._bot_queue:
            await self._bot_queue.turn(lambda: self.entries[self._next()].due)
        if not (self._lock and self._limit):
            return await self._attempt_next(began)
        history = await self._lock.enter(self._history(self._limit))
        if history is None:
            return await asyncio.sleep(_OTHERS_TURN)
        self._limit.sent, self._answered = deque(history.sent), deque(history.answered)
        self.throttled_until = history.throttled_until
        for entry in filter(self._delay, self.entries.values()):
            entry.tried.set()  # It cannot go at once after all, so nobody should wait for it.
        staying = asyncio.create_task(self._lock.stay())
        try:
            await self._attempt_next(began)
        finally:
            staying.cancel()
        return await self._lock.leave(self._history(self._limit))

    def _in_history(self, asker: str) -> str:
        """Return the name under which a user's answers are counted."""
        return self._lock.pseudonym(asker) if self._lock else asker

    def _history(self, limit: ChatLimit) -> History:
        return History(list(limit.sent), list(self._answered), self.throttled_until)

    async def _attempt_next(self, began: float) -> None:
        entry = self.entries[key := self._next()]
        self._note_wait(entry, self._clock() - began)
        if not self._delay(entry):
            await self._attempt(key, self.entries.pop(key))

    async def _attempt(self, key: Hashable, entry: QueueEntry) -> None:
        """Give a message its turn, and queue it again if it failed or has more to send."""
        clock, outcome = self._clock, Outcome.MORE
        self.busy = True
        if entry.queued:
            metrics.MESSAGE_WAITS.labels(entry.platform).observe(clock() - entry.queued)
            entry.queued = 0
        try:
            outcome = await entry.work()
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
            entry.tried.set()
        if outcome is not Outcome.NOTHING and self._limit:
            self._limit.spend(clock())
            if entry.asker:
                self._answered.append((clock(), self._in_history(entry.asker)))
        if outcome is Outcome.MORE:
            entry.due = max(entry.due, clock())
            self.entries.setdefault(key, entry)
