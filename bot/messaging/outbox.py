"""Everything that the bot sends waits here for its chat's allowance. One chat's trouble delays no other.

A job makes one request at most, and reads its state when its time comes, so only the newest state is ever sent.
"""

import asyncio
import math
from collections.abc import Awaitable, Callable, Hashable, Mapping
from typing import TypeVar

from bot.core.people import Chat
from bot.core.tasks import Tasks

from .chat_queue import FAIR_SHARE, ChatLock, ChatQueue, Outcome, Priority, Ticket, Work
from .platform import DeliveryFailed, Outage, Platform, Throttled, quietly
from .rate_limits import Allowance, Pacer, Window

_MESSAGE_TRIES = 5
_Result = TypeVar("_Result")


class Outbox:
    def __init__(
        self,
        platforms: Mapping[str, Platform],
        overall: Mapping[str, Allowance],
        turnstile: Callable[[str], ChatLock] | None = None,
        *,
        spent: bool = False,
    ) -> None:
        """`overall` holds, by platform, what the chats that have an allowance may be sent together.

        `turnstile` is for each such chat, by its key, where other processes send to it too. `spent` says that a
        process which has just stopped may have used up any chat's allowance.
        """
        self._spent_at = asyncio.get_running_loop().time() if spent else -math.inf
        self._turnstile = turnstile
        self._platforms = platforms
        self._lanes: dict[Hashable, ChatQueue] = {}
        self._tasks = Tasks("a chat's outbox")
        self._unawaited = Tasks("an answer")
        self._pacers = {name: Pacer(allowance, self._tasks) for name, allowance in overall.items()}

    def submit(
        self, chat: Chat, key: Hashable, work: Work, asker: str | None = None, need: Priority = Priority.MESSAGE
    ) -> Ticket:
        """Queue work in place of any that waits under the same key. It is tried again after a 429 or an outage."""
        job = Ticket(work, None if chat.private else asker, need, chat.platform)
        self._lane(chat, key).add(key, job)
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
        if asker and lane and sum(job.asker == asker for job in lane.jobs.values()) >= FAIR_SHARE:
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

    def is_short(self, chat: Chat) -> bool:
        """Whether its boards have lately had to wait, for its own allowance or the whole bot's."""
        lane = self._lanes.get(chat.key)
        return bool(lane and lane.is_short)

    @property
    def waiting(self) -> int:
        return sum(len(lane.jobs) for lane in self._lanes.values())

    @property
    def idle(self) -> bool:
        return not self._unawaited.in_hand and not any(lane.busy or lane.jobs for lane in self._lanes.values())

    async def close(self) -> None:
        for tasks in (self._tasks, self._unawaited):
            tasks.cancel()
            await tasks.finish()

    def _lane(self, chat: Chat, key: Hashable) -> ChatQueue:
        allowance = self._platforms[chat.platform].allowance(chat)
        name = chat.key if allowance else key
        if name not in self._lanes:
            turnstile = self._turnstile(chat.key) if self._turnstile and allowance else None
            window = Window(allowance, self._spent_at) if allowance else None
            self._lanes[name] = ChatQueue(window, self._pacers.get(chat.platform) if allowance else None, turnstile)
            self._tasks.start(self._serve(name))
        return self._lanes[name]

    async def _serve(self, name: Hashable) -> None:
        try:
            await self._lanes[name].run()
        finally:
            del self._lanes[name]
