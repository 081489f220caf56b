"""Everything that the bot sends waits here for its chat's rate limit. One chat's trouble delays no other."""

import asyncio
import math
from collections.abc import Awaitable, Callable, Hashable, Mapping
from functools import partial
from typing import TypeVar

from bot.core.people import Chat, platform_of
from bot.core.tasks import Tasks

from .chat_queue import FAIR_SHARE, ChatQueue, Outcome, Priority, QueueEntry, Work
from .platform import DeliveryFailed, Outage, Platform, Throttled, quietly
from .rate_limits import BotLimit, BotQueue, ChatLimit, ChatLock
from .screen import Screen

PROBE_SECONDS = 5
_MESSAGE_TRIES = 5
_Result = TypeVar("_Result")


class Outbox:
    """The queues of all chats."""

    def __init__(
        self,
        platforms: Mapping[str, Platform],
        overall: Mapping[str, BotLimit],
        lock: Callable[[str], ChatLock] | None = None,
        *,
        spent: bool = False,
    ) -> None:
        """`overall` holds, by platform, the limit on all chats that have a limit of their own.

        `lock` makes the lock for such a chat from its key, where other processes send to it too. `spent` says that a
        process which has just stopped may have used up any chat's limit.
        """
        self._spent_at = asyncio.get_running_loop().time() if spent else -math.inf
        self._lock = lock
        self._platforms = platforms
        self._queues: dict[Hashable, ChatQueue] = {}
        self._tasks = Tasks("a chat's outbox")
        self._unawaited = Tasks("an answer")
        self._bot_queues = {name: BotQueue(limit, self._tasks) for name, limit in overall.items()}

    def submit(
        self, chat: Chat, key: Hashable, work: Work, asker: str | None = None, priority: Priority = Priority.MESSAGE
    ) -> QueueEntry:
        """Queue work in place of any that waits under the same key. It is tried again after a 429 or an outage."""
        entry = QueueEntry(work, None if chat.private else asker, priority, chat.platform)
        self._queue(chat, key).add(key, entry)
        return entry

    def send(
        self, chat: Chat, request: Callable[[], Awaitable[_Result]], asker: str | None = None
    ) -> tuple[asyncio.Future[_Result], QueueEntry | None]:
        """Queue one request, with a few retries. Returns its result to come, and its entry if there was room."""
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

        queue = self._queues.get(chat.key)
        if asker and queue and sum(entry.asker == asker for entry in queue.entries.values()) >= FAIR_SHARE:
            result.set_exception(DeliveryFailed("too many answers are waiting for one user"))
            return result, None
        return result, self.submit(chat, object(), work, asker)

    async def greet(self, player: str, screen: Screen) -> Chat | None:
        """Write to a player in private. Returns that chat, or None if the message did not get through in time."""
        if (platform := self._platforms.get(platform_of(player))) is None:
            return None
        try:
            async with asyncio.timeout(PROBE_SECONDS):
                chat = await platform.private_chat(player)
                await self.send(chat, partial(platform.post, chat, screen))[0]
        except (DeliveryFailed, TimeoutError):
            return None
        return chat

    def detach(self, sending: Awaitable[object]) -> None:
        """Finish a sending that nobody waits for."""
        self._unawaited.start(quietly(sending))

    def throttled_for(self, chat: Chat) -> float:
        """Return the seconds for which the platform has told the bot to leave this chat alone."""
        queue = self._queues.get(chat.key)
        return max(0.0, queue.throttled_until - asyncio.get_running_loop().time()) if queue else 0.0

    def is_short(self, chat: Chat) -> bool:
        """Whether its boards have lately had to wait, for its own limit or the whole bot's."""
        queue = self._queues.get(chat.key)
        return bool(queue and queue.is_short)

    @property
    def is_sending(self) -> bool:
        return any(queue.busy for queue in self._queues.values())

    @property
    def waiting(self) -> int:
        return sum(len(queue.entries) for queue in self._queues.values())

    @property
    def idle(self) -> bool:
        return not self._unawaited.running and not any(queue.busy or queue.entries for queue in self._queues.values())

    async def close(self) -> None:
        for tasks in (self._tasks, self._unawaited):
            tasks.cancel()
            await tasks.finish()

    def _queue(self, chat: Chat, key: Hashable) -> ChatQueue:
        """Return the chat's queue, or where it has no rate limit the queue of this one message."""
        rate = self._platforms[chat.platform].rate_limit(chat)
        name = chat.key if rate else key
        if name not in self._queues:
            lock = self._lock(chat.key) if self._lock and rate else None
            limit = ChatLimit(rate, self._spent_at) if rate else None
            self._queues[name] = ChatQueue(limit, self._bot_queues.get(chat.platform) if rate else None, lock)
            self._tasks.start(self._serve(name))
        return self._queues[name]

    async def _serve(self, name: Hashable) -> None:
        try:
            await self._queues[name].run()
        finally:
            del self._queues[name]
