"""Posting notices, and editing those that are kept."""

import logging
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress

from bot.core.jobs import Job, Lease, job_handler
from bot.core.people import Chat, OutOfReach, platform_of
from bot.core.store import Store, Transaction
from storage import notices

from .appearance import Appearance, appearance_in, own_appearance
from .chat_queue import Outcome, Priority
from .notices import Notice, chat_of, on_notice_refused, request_redraw
from .platform import ChatClosed, MessageGone, Platforms
from .registry import URGENT_NOTICES
from .screen import Screen
from .sync import Sending

log = logging.getLogger(__name__)

_ADDRESS_WORK = "address"
_RETRY_SECONDS = 30


class Notices:
    """Implements `sync.Messages` for notices. `screens` draws each kind."""

    def __init__(
        self, store: Store, screens: Mapping[str, Callable[[Notice, Appearance], Awaitable[Screen | None]]]
    ) -> None:
        self._store = store
        self._screens = screens

    async def chat_of(self, subject: int) -> Chat | None:
        notice = await notices.get(self._store.reader, subject)
        if notice and notice.player and not chat_of(notice).id:
            job = Job(f"{_ADDRESS_WORK}:{platform_of(notice.chat)}", subject)
            await self._store.run(None, lambda tx: tx.make_due(job), durable=False)
            return None
        return chat_of(notice) if notice else None

    async def priority_of(self, subject: int, *, short: bool) -> Priority:
        notice = await notices.get(self._store.reader, subject)
        return Priority.BOARD if notice and notice.kind in URGENT_NOTICES else Priority.MESSAGE

    async def send_next(self, subject: int, sending: Sending) -> Outcome:
        notice = await notices.get(self._store.reader, subject)
        if notice is None:
            return Outcome.NOTHING
        if notice.player:
            appearance = await own_appearance(self._store, notice.player, notice.language)
        else:
            appearance = await appearance_in(self._store, chat_of(notice), None, notice.language)
        screen, message = await self._screens[notice.kind](notice, appearance), notice.message
        try:
            message = await _show(notice, screen, sending) if screen else None
        except ChatClosed as closed:
            log.info("a chat refuses the bot, so notice %d is not shown: %s", subject, closed)
            for listener in on_notice_refused:
                await listener(self._store, notice)
            if sending.answer:
                sending.answer.refused = True
        if notice.final or screen is None:
            await sending.records.store(lambda session: notices.remove(session, subject))
        elif message != notice.message:
            posted = notice._replace(message=message)
            await sending.records.store(lambda session: notices.change(session, notice, posted))
        return Outcome.SENT if screen else Outcome.NOTHING


async def _show(notice: Notice, screen: Screen, sending: Sending) -> str | None:
    """Edit the notice's message, or else post one. Returns its id."""
    if notice.message:
        with suppress(MessageGone):
            await sending.sender.edit(chat_of(notice), notice.message, screen)
            return notice.message
        if screen.private and not chat_of(notice).private:
            return None  # Posted unprompted, it would be shown to the whole group.
    return await sending.sender.post(chat_of(notice), screen)


@job_handler(_ADDRESS_WORK, per_platform=True)
async def find_private_chat(lease: Lease, *, store: Store, platforms: Platforms) -> None:
    """Give a chat to a notice that names only its reader. Only the platform knows it, and may be slow to say."""
    notice = await notices.get(store.reader, lease.job.subject)
    if notice is None or notice.player is None:
        return None
    try:
        chat = await platforms.private_chat(notice.player)
    except OutOfReach:
        return await store.run(None, lambda tx: tx.make_due(lease.job, tx.uptime + _RETRY_SECONDS))

    async def address(tx: Transaction) -> None:
        if chat is None:
            await notices.remove(tx.session, notice.id)
        else:
            await notices.change(tx.session, notice, notice._replace(chat=chat.key))
            await request_redraw(tx, notice)

    return await store.run(None, address)
