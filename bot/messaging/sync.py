"""Sending the messages that transactions owe, in their order.

A message's job says only which row is out of date. Its screen is drawn when its chat's turn comes, so only the newest
state is ever sent. Drawing gives way to requests: an overloaded bot still stores and acknowledges every tap, and skips
the states that pass while a board waits.
"""

import asyncio
import logging
from collections import defaultdict
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Protocol

from bot.core.jobs import Job, Lease, Owed, Write
from bot.core.people import Chat
from bot.core.store import Store
from bot.core.tasks import SpareTime, Tasks
from bot.engine import Refusal
from storage import Session, StorageError

from . import chats
from .chat_queue import Outcome, Priority, QueueEntry
from .outbox import Outbox
from .platform import ChatMoved, DeliveryFailed, Outage, Platforms, Reply, Sender, Throttled

log = logging.getLogger(__name__)

_PATIENCE_SECONDS = 1.5
"""How long a message waits for those before it, since a slow one must not hold back a board."""
_AWAITED_SECONDS = 0.15
_AWAITED_SECONDS_WHERE_LIMITED = 1.5
"""How long a request waits for the computer's reply. Saving an edit matters most where edits are limited."""


@dataclass
class Answer:
    """The request that a message answers. Messages to its chat go by its reply."""

    chat: Chat
    reply: Reply
    asker: str | None
    """Whose share of a group's rate limit the messages use, if anyone's."""
    refused: bool = False
    """Whether its chat turned out to be, or to have been, closed to the bot."""


class Sending(NamedTuple):
    """What a message has to work with when its turn comes."""

    sender: Sender
    answer: Answer | None
    short: bool
    """Whether the chat's boards have lately had to wait for its rate limit."""
    records: "Records"


class Messages(Protocol):
    """A kind of message that follows a stored row, which is its job's subject."""

    async def chat_of(self, subject: int) -> Chat | None:
        """Return the message's chat, or None if there is nothing to send."""

    async def priority_of(self, subject: int, *, short: bool) -> Priority: ...

    async def send_next(self, subject: int, sending: Sending) -> Outcome:
        """Make the one request that the message most needs, and record it."""


class Records:
    """Writes that say what has been sent. They are kept until stored, or a full disk would repeat a post for ever."""

    def __init__(self, store: Store) -> None:
        self.pending: list[Write] = []
        self._store = store

    def add(self, write: Write) -> None:
        """Store this as the turn ends. If a power cut loses it, the message is merely sent again."""
        self.pending.append(write)

    async def store(self, *writes: Write, durable: bool = True) -> None:
        """Store these now, after any that are pending. A new message's id needs that."""
        self.pending += writes
        if self.pending:
            await self._store.db.transact(self.write, durable=durable)
            self.pending.clear()

    async def write(self, session: Session) -> None:
        for write in self.pending:
            await write(session)


class MessageSync:
    """Takes messages from their transactions to the outbox, and finishes their jobs once they are sent."""

    def __init__(self, store: Store, platforms: Platforms, outbox: Outbox) -> None:
        self._store = store
        self._jobs = store.jobs
        self._platforms = platforms
        self._outbox = outbox
        self._kinds: dict[str, Messages] = {}
        self._unstored: dict[Job, Records] = {}
        self._spare_time = SpareTime(store.db.caught_up)
        self._tasks = Tasks("queueing a message")

    def serve(self, kinds: Mapping[str, Messages]) -> None:
        """Send these kinds of message from now on. After a restart they catch up in this order."""
        self._kinds |= kinds
        self._jobs.serve_messages(list(kinds), self._send_all)

    @asynccontextmanager
    async def answering(self, answer: Answer) -> AsyncIterator[Owed]:
        """Collect the messages that the block's transactions owe, and send them when it ends.

        Those to the request's own chat are awaited, if they can go at once.
        """
        try:
            with self._jobs.collecting() as owed:
                yield owed
                await self._wait_for(owed.awaited, answer.chat)
        finally:
            # A task, so that they are sent even if the request is cancelled.
            sending = self._tasks.start(self._send_all(owed.messages, answer)) if owed.messages else None
        if sending:
            await asyncio.wait([sending])

    async def close(self) -> None:
        self._tasks.cancel()
        await self._tasks.finish()

    async def _wait_for(self, awaited: Sequence[Lease], chat: Chat) -> None:
        for lease in awaited:
            with suppress(TimeoutError):
                seconds = _AWAITED_SECONDS_WHERE_LIMITED if self._is_limited(chat) else _AWAITED_SECONDS
                await asyncio.wait_for(lease.handled.wait(), seconds)

    async def _send_all(self, jobs: Sequence[Job], answer: Answer | None = None) -> None:
        """Queue messages chat by chat, so that no chat waits for another."""
        by_chat: dict[str, dict[Job, Chat]] = defaultdict(dict)
        for job in jobs:
            if chat := await self._chat_of(job):
                by_chat[chat.key][job] = chat
        here = by_chat.pop(answer.chat.key, {}) if answer else {}
        for messages in by_chat.values():
            self._tasks.start(self._queue_in_order(messages, None))
        for entry in await self._queue_in_order(here, answer):
            await entry.tried_if_at_once()

    async def _chat_of(self, job: Job) -> Chat | None:
        """Return a message's chat. If it has none, finish its job."""
        if (lease := self._jobs.leases.get(job)) is None:
            return None
        try:
            mark = lease.mark
            if chat := await self._kinds[job.kind].chat_of(job.subject):
                return chat
            await self._jobs.finish(lease, mark)
        except Exception as error:
            await self._jobs.give_up(lease, error)
        return None

    async def _queue_in_order(self, messages: Mapping[Job, Chat], answer: Answer | None) -> list[QueueEntry]:
        """Queue one chat's messages. Without a rate limit it has no queue, so each waits for the one before."""
        entries: list[QueueEntry] = []
        deadline = asyncio.get_running_loop().time() + _PATIENCE_SECONDS
        for job, chat in messages.items():
            if entries and not self._is_limited(chat):
                with suppress(TimeoutError):
                    async with asyncio.timeout_at(deadline):
                        await entries[-1].tried_if_at_once()
            lease = self._jobs.leases.get(job)
            if lease is None or (self._jobs.is_owed(job) and not answer):
                continue
            try:
                priority = await self._kinds[job.kind].priority_of(job.subject, short=self._outbox.is_short(chat))
            except Exception as error:
                await self._jobs.give_up(lease, error)
            else:
                work = partial(self._take_turn, job, chat, answer)
                entries.append(self._outbox.submit(chat, job, work, answer.asker if answer else None, priority))
        return entries

    async def _take_turn(self, job: Job, chat: Chat, answer: Answer | None) -> Outcome:
        """Send a message, and then record that and finish its job in one transaction."""
        await self._spare_time.wait()
        if (lease := self._jobs.leases.get(job)) is None:
            return Outcome.NOTHING
        if not lease.holds:
            self._jobs.release(lease)
            return Outcome.NOTHING
        mark, records = lease.mark, self._unstored.pop(job, None) or Records(self._store)
        sender = answer.reply if answer else self._platforms[chat.platform]
        try:
            await records.store()
            outcome = await self._send(job, chat, Sending(sender, answer, self._outbox.is_short(chat), records))
            if outcome is Outcome.MORE or lease.mark != mark or self._jobs.is_owed(job) or not lease.holds:
                await records.store(durable=False)
            else:
                await self._jobs.finish(lease, mark, records.write)
                records.pending.clear()
        except StorageError as error:
            raise Outage(f"the database: {error}") from error
        finally:
            if records.pending:
                self._unstored[job] = records
        if not lease.holds:
            self._jobs.release(lease)
        return outcome

    async def _send(self, job: Job, chat: Chat, sending: Sending) -> Outcome:
        """Make a message's next request. Raises only what trying again may mend."""
        try:
            try:
                return await self._kinds[job.kind].send_next(job.subject, sending)
            except ChatMoved as moved:
                await chats.move_chat(self._store, chat, moved.new_id, self._platforms[chat.platform].address_of)
        except (Throttled, Outage, StorageError):
            raise
        except DeliveryFailed as failure:
            log.error("%s %d was refused: %s", *job, failure)
        except Refusal as refusal:
            log.error("%s %d cannot be shown: %s", *job, refusal)
            return Outcome.NOTHING
        except Exception:
            log.exception("%s %d could not be sent", *job)
        return Outcome.SENT

    def _is_limited(self, chat: Chat) -> bool:
        return self._platforms[chat.platform].rate_limit(chat) is not None
