"""Late messages are due work. The courier takes each to the outbox, by the reply of whoever made it late if it can."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import NamedTuple, Protocol, TypeVar

from bot.engine import Refusal
from bot.play import chats
from bot.play.news import Bulletin
from bot.play.people import Chat
from bot.play.store import Store
from bot.play.work import Job, Lease
from storage import Session, StorageError

from .lane import Need, Outcome, Ticket
from .order import Order
from .outbox import Outbox
from .ports import ChatMoved, DeliveryFailed, Outage, Platforms, Reply, Sender, Throttled

log = logging.getLogger(__name__)

_COMPUTER_SECONDS = 0.15
_COMPUTER_SECONDS_WHERE_LIMITED = 1.5
_QUEUEING_SECONDS = 2

Write = Callable[[Session], Awaitable[object]]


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

    async def need_of(self, subject: int, *, short: bool) -> Need: ...

    async def send_next(self, subject: int, sending: Sending) -> Outcome:
        """Make the one request that it most lacks."""


class Courier:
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

    def hear(self, bulletin: Bulletin) -> None:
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


_Key = TypeVar("_Key")


def _forget(answer: Answer, lists: dict[_Key, list[Answer]], keys: Iterable[_Key]) -> None:
    for key in keys:
        if others := [other for other in lists.pop(key, ()) if other is not answer]:
            lists[key] = others
