"""The messages that one action makes late reach a chat in the order in which it made them so."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import NamedTuple, Protocol, TypeVar

from bot.core.events import Commit
from bot.core.jobs import Job, Lease
from bot.core.people import Chat
from bot.core.store import Store
from bot.engine import Refusal
from storage import Session, StorageError

from . import chats
from .chat_queue import Outcome, Priority, Ticket
from .outbox import Outbox
from .platform import ChatMoved, DeliveryFailed, Outage, Platforms, Reply, Sender, Throttled

_PATIENCE_SECONDS = 1.5
"""A slow request must not hold back a board for long."""

log = logging.getLogger(__name__)

_COMPUTER_SECONDS = 0.15
_COMPUTER_SECONDS_WHERE_LIMITED = 1.5
_QUEUEING_SECONDS = 2

Write = Callable[[Session], Awaitable[object]]


_Key = TypeVar("_Key")


class Spot:
    """One message's place behind the others of its action."""

    def __init__(self, ahead: Sequence["Spot"] = ()) -> None:
        self._ahead = tuple(ahead)
        self._addressed = asyncio.Event()
        self._left = asyncio.Event()
        self._chat: str | None = None
        self._ticket: Ticket | None = None

    async def wait(self, chat: Chat, *, shares_lane: bool) -> None:
        """Until those ahead have been sent to this chat. Where they share a lane, it is enough that they are in it."""
        self._chat = chat.key
        self._addressed.set()
        with suppress(TimeoutError):
            async with asyncio.timeout(_PATIENCE_SECONDS):
                for other in self._ahead:
                    await other._addressed.wait()
                    if other._chat == chat.key:
                        await other._left.wait()
                        if other._ticket and not shares_lane:
                            await other._ticket.tried_if_at_once()

    def leave(self, ticket: Ticket | None) -> None:
        self._ticket = ticket
        self._addressed.set()
        self._left.set()


class Order:
    def __init__(self) -> None:
        self._spots: dict[Job, Spot] = {}

    def line_up(self, jobs: Sequence[Job]) -> None:
        """A job that is in line already keeps its place, so no two can wait for each other."""
        ahead: list[Spot] = []
        for job in jobs if len(jobs) > 1 else ():
            ahead.append(self._spots.setdefault(job, Spot(ahead)))

    def take(self, job: Job) -> Spot | None:
        return self._spots.pop(job, None)


class Answer:
    """A request in hand. The messages that it makes late wait until it has had its own say."""

    def __init__(self, chat: Chat, reply: Reply, asker: str | None) -> None:
        self.chat = chat
        self.reply = reply
        self.asker = asker
        """Whose share of a group's allowance its messages use, if anyone's."""
        self.refused = False
        """Whether its chat turned out to be, or to have been, closed to the bot."""
        self.given = asyncio.Event()
        self.tickets: dict[Job, asyncio.Future[Ticket | None]] = {}
        self.awaiting_computer: set[int] = set()
        self.computer_done = asyncio.Event()


class Sending(NamedTuple):
    """One turn of a message in its chat's outbox."""

    sender: Sender
    answer: Answer | None
    record: Callable[[Write, bool], Awaitable[None]]
    """Stores what has been sent: durably if the flag is set, as a new message's id must be."""
    short: bool = False
    """Whether the chat's allowance is short."""


class Messages(Protocol):
    """One kind of message that follows what is stored."""

    async def chat_of(self, subject: int) -> Chat | None:
        """None if it is gone."""

    async def need_of(self, subject: int, *, short: bool) -> Priority: ...

    async def send_next(self, subject: int, sending: Sending) -> Outcome:
        """Make the one request that it most lacks."""


class MessageSync:
    def __init__(self, store: Store, platforms: Platforms, outbox: Outbox) -> None:
        self._store = store
        self._platforms = platforms
        self._outbox = outbox
        self._kinds: set[str] = set()
        self._order = Order()
        self._in_hand: dict[str, Answer] = {}
        self._answers: dict[Job, list[Answer]] = {}
        self._thinking: dict[int, list[Answer]] = {}
        self._unrecorded: dict[Job, Write] = {}

    def carry(self, kind: str, messages: Messages) -> None:
        self._kinds.add(kind)
        self._store.work.serve(kind, partial(self._carry, messages))

    def hear(self, bulletin: Commit) -> None:
        answer = self._in_hand.get(bulletin.cause or "")
        late = [job for job in bulletin.leased if job.kind in self._kinds]
        self._order.line_up(late)
        for job in late:
            if answer and job not in answer.tickets:
                answer.tickets[job] = asyncio.Future()
                self._answers.setdefault(job, []).append(answer)
        for match_id, stored in bulletin.matches.items():
            if not stored.computer_is_thinking:
                for waiting in self._thinking.pop(match_id, ()):
                    waiting.computer_done.set()
            elif answer and match_id not in answer.awaiting_computer:
                answer.awaiting_computer.add(match_id)
                self._thinking.setdefault(match_id, []).append(answer)

    @asynccontextmanager
    async def answering(self, event: str, answer: Answer) -> AsyncIterator[None]:
        """When the block ends, its chat's messages go by its reply, and are awaited if they can go at once.

        A quick reply of the computer's goes into the same edit, which matters most where edits are rationed.
        """
        self._in_hand.setdefault(event, answer)
        try:
            yield
            if answer.awaiting_computer:
                limited = self._platforms[answer.chat.platform].allowance(answer.chat) is not None
                with suppress(TimeoutError):
                    async with asyncio.timeout(_COMPUTER_SECONDS_WHERE_LIMITED if limited else _COMPUTER_SECONDS):
                        await answer.computer_done.wait()
            answer.given.set()
            if answer.tickets:
                queued, _ = await asyncio.wait(answer.tickets.values(), timeout=_QUEUEING_SECONDS)
                for ticket in filter(None, (future.result() for future in queued)):
                    await ticket.tried_if_at_once()
        finally:
            answer.given.set()
            if self._in_hand.get(event) is answer:
                del self._in_hand[event]
            _forget(answer, self._answers, answer.tickets)
            _forget(answer, self._thinking, answer.awaiting_computer)

    async def _carry(self, messages: Messages, lease: Lease) -> None:
        job, answers, ticket, mine, spot = lease.job, [], None, None, None
        try:
            while waiting := self._answers.pop(job, None):
                answers += waiting
                for answer in waiting:
                    await answer.given.wait()
            lease.begin()
            spot = self._order.take(job)
            chat = await messages.chat_of(job.subject)
            if chat is None:
                return
            if spot:
                await spot.wait(chat, shares_lane=self._platforms[chat.platform].allowance(chat) is not None)
            mine = next((answer for answer in reversed(answers) if answer.chat.key == chat.key), None)
            need = await messages.need_of(job.subject, short=self._outbox.is_short(chat))
            send = partial(self._send, messages, lease, chat, mine)
            ticket = self._outbox.submit(chat, job, send, mine.asker if mine else None, need)
        finally:
            if spot:
                spot.leave(ticket)
            for answer in answers:
                answer.tickets[job].set_result(ticket if answer is mine else None)
        await asyncio.wait([ticket.done, lease.renewed], return_when=asyncio.FIRST_COMPLETED)

    async def _send(self, messages: Messages, lease: Lease, chat: Chat, answer: Answer | None) -> Outcome:
        job = lease.job
        if not lease.holds:
            return Outcome.NOTHING
        sender = answer.reply if answer else self._platforms[chat.platform]
        sending = Sending(sender, answer, partial(self._record, job), self._outbox.is_short(chat))
        try:
            if unrecorded := self._unrecorded.get(job):
                await self._record(job, unrecorded, True)
            try:
                return await messages.send_next(job.subject, sending)
            except ChatMoved as moved:
                await chats.move_chat(self._store, chat, moved.new_id, self._platforms[chat.platform].address_of)
        except StorageError as error:
            raise Outage(f"the database: {error}") from error
        except (Throttled, Outage):
            raise
        except DeliveryFailed as failure:
            log.error("%s %d was refused: %s", *job, failure)
        except Refusal as refusal:
            log.error("%s %d cannot be shown: %s", *job, refusal)
            return Outcome.NOTHING
        return Outcome.SENT

    async def _record(self, job: Job, write: Write, durable: bool) -> None:
        # Remembered until it is stored, or a full disk would have the same message posted again and again.
        self._unrecorded[job] = write
        await self._store.db.transact(write, durable=durable)
        del self._unrecorded[job]


def _forget(answer: Answer, lists: dict[_Key, list[Answer]], keys: Iterable[_Key]) -> None:
    for key in keys:
        if others := [other for other in lists.pop(key, ()) if other is not answer]:
            lists[key] = others
