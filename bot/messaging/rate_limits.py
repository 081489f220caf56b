"""How fast a platform may be sent to: each chat by the minute, and the whole bot by the second."""

import asyncio
import json
import math
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple, Protocol

from aiolimiter import AsyncLimiter

from bot.core import sharing
from bot.core.store import Store
from bot.core.tasks import Tasks
from storage import StorageError
from storage import sharing as stored_sharing

_BURST_SHARE = 5
_HOLD_SECONDS = 6.0
"""A chat's lock lasts no longer unless renewed, since the database may be away when its holder leaves."""


class ChatLimit:
    """One chat's rate limit. A fifth of it may go at once, and the rest evenly, so that no request waits for long."""

    def __init__(self, per_minute: float, spent_at: float = -math.inf) -> None:
        """At `spent_at` it may have been used up, by a process that left no record of that."""
        self._spent_at = spent_at
        self.burst = int(max(1, per_minute // _BURST_SHARE))
        self._most = int(per_minute)
        self._gap = 60 / (self._most - self.burst)
        self.sent: deque[float] = deque()
        """The times of the last minute's requests, newest first."""

    def free_at(self, requests: int = 1) -> float:
        """Return when this many requests could go together. Unlike a bucket, this lets the whole rate be sustained."""
        spare = max(0, self.burst - requests)
        evenly = max(0, self._spent_at + (len(self.sent) + 1) * self._gap)
        if len(self.sent) <= spare:
            return evenly
        return max(evenly, *(at + (place - spare) * self._gap for place, at in enumerate(self.sent) if place >= spare))

    def forgotten_at(self) -> float:
        """Return when the last request stops counting."""
        return self.sent[0] + 60 if self.sent else 0

    def spend(self, now: float) -> None:
        self.sent.appendleft(now)
        while self.sent[-1] < now - 60 or len(self.sent) > self._most:
            self.sent.pop()


class BotLimit(Protocol):
    """The whole bot's rate limit on a platform. Processes that share a token must share one."""

    async def reserve(self) -> float:
        """Take one request from it. Returns the seconds still to wait before that request. Never raises."""


def _burst_of(per_second: float) -> float:
    return per_second / (_BURST_SHARE + 1)


class LocalBotLimit:
    """The bot's limit for a process that has the token to itself. A burst and a second's refill never exceed it."""

    def __init__(self, per_second: float) -> None:
        burst = _burst_of(per_second)
        self._limiter = AsyncLimiter(max(1, burst), max(1, burst) / (per_second - burst))

    async def reserve(self) -> float:
        await self._limiter.acquire()
        return 0


class BotQueue:
    """Shares the bot's limit among chats. Each request goes to the chat whose message has then been due for longest."""

    def __init__(self, limit: BotLimit, tasks: Tasks) -> None:
        self._limit = limit
        self._tasks = tasks
        self._waiting: dict[asyncio.Event, Callable[[], float]] = {}

    async def turn(self, due: Callable[[], float]) -> None:
        """Wait for a chat's turn. `due` is asked again at every turn, since a chat's messages change while it waits."""
        if not self._waiting:
            self._tasks.start(self._hand_out())
        granted = asyncio.Event()
        self._waiting[granted] = due
        await granted.wait()

    async def _hand_out(self) -> None:
        while self._waiting:
            if delay := await self._limit.reserve():
                await asyncio.sleep(delay)
            first = min(self._waiting, key=lambda granted: self._waiting[granted]())
            del self._waiting[first]
            first.set()


class SharedBotLimit:
    """The bot's limit for several processes, kept in the database."""

    def __init__(self, store: Store, platform: str, per_second: float) -> None:
        self._store = store
        self._platform = platform
        self._per_second = per_second

    async def reserve(self) -> float:
        burst = _burst_of(self._per_second)
        return await sharing.reserve(self._store, self._platform, max(1, burst), self._per_second - burst) or 0


class History(NamedTuple):
    """What a chat has lately been sent, and for whom, and until when it is to be left alone."""

    sent: list[float]
    answered: list[tuple[float, str]]
    throttled_until: float

    def shifted(self, seconds: float) -> "History":
        """Return the same history on a clock that is this far ahead."""
        answered = [(at + seconds, asker) for at, asker in self.answered]
        return History([at + seconds for at in self.sent], answered, self.throttled_until + seconds)


class ChatLock:
    """Lets one process at a time send to a chat, and hands it the history that the last one left.

    No method raises: while the database is out of reach, each process goes by what it knows itself.
    """

    def __init__(self, store: Store, chat: str) -> None:
        self._store = store
        self._name = self.pseudonym(chat)

    def pseudonym(self, name: str) -> str:
        """Return what stands for a user in a history that is stored."""
        return self._store.db.secret.pseudonym(name)

    async def enter(self, known: History) -> History | None:
        """Take the lock and return the chat's history, or None while another process is sending there."""
        now, me = time.time(), self._store.uptime.process
        try:
            state = await self._store.db.transact(
                lambda session: stored_sharing.lock_chat(session, self._name, me, now, now - _HOLD_SECONDS),
                durable=False,
            )
        except StorageError:
            return known
        if not state:
            return None if state is None else known
        return History(*json.loads(state)).shifted(asyncio.get_running_loop().time() - time.time())

    async def stay(self) -> None:
        """Renew the lock until cancelled."""
        while True:
            await asyncio.sleep(_HOLD_SECONDS / 3)
            with suppress(StorageError):
                await self._store.db.transact(
                    lambda session: stored_sharing.renew_chat_lock(
                        session, self._name, self._store.uptime.process, time.time()
                    ),
                    durable=False,
                )

    async def leave(self, history: History) -> None:
        """Store the history and release the lock."""
        state = json.dumps(history.shifted(time.time() - asyncio.get_running_loop().time()))
        me = self._store.uptime.process
        with suppress(StorageError):
            await self._store.db.transact(
                lambda session: stored_sharing.unlock_chat(session, self._name, me, state), durable=False
            )
