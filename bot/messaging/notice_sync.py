"""Posting notices, and editing those that are kept."""

import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from bot.core.people import Chat, OutOfReach
from bot.core.store import Store
from bot.messaging.notices import on_notice_refused
from bot.messaging.registry import URGENT_NOTICES
from storage import notices

from .appearance import Appearance, appearance_in, own_appearance
from .chat_queue import Outcome, Priority
from .notices import Notice, chat_of, request_redraw
from .platform import ChatClosed, MessageGone, Platforms
from .screen import Screen
from .sync import Sending

log = logging.getLogger(__name__)

_RETRY_SECONDS = 30


class Notices:
    """Meets `courier.Messages`. `draw` gives None for a notice that has nothing left to say."""

    def __init__(
        self, store: Store, platforms: Platforms, draw: Callable[[Notice, Appearance], Awaitable[Screen | None]]
    ) -> None:
        self._store = store
        self._platforms = platforms
        self._draw = draw

    async def chat_of(self, subject: int) -> Chat | None:
        notice = await notices.get(self._store.db.reader, subject)
        if notice and notice.player and not chat_of(notice).id:
            return await self._open_private_chat(notice, notice.player)
        return chat_of(notice) if notice else None

    async def _open_private_chat(self, notice: Notice, player: str) -> Chat | None:
        """For a notice that names its reader and no chat."""
        try:
            chat = await self._platforms.private_chat(player)
        except OutOfReach:
            await self._store.run(None, partial(request_redraw, notice=notice, after=_RETRY_SECONDS))
            return None
        if chat is None:
            await self._store.db.transact(lambda session: notices.remove(session, notice.id))
        else:
            addressed = notice._replace(chat=chat.key)
            await self._store.db.transact(lambda session: notices.change(session, notice, addressed))
        return chat

    async def need_of(self, subject: int, *, short: bool) -> Priority:
        notice = await notices.get(self._store.db.reader, subject)
        return Priority.BOARD if notice and notice.kind in URGENT_NOTICES else Priority.MESSAGE

    async def send_next(self, subject: int, sending: Sending) -> Outcome:
        notice = await notices.get(self._store.db.reader, subject)
        if notice is None:
            return Outcome.NOTHING
        if notice.player:
            appearance = await own_appearance(self._store, notice.player, notice.language)
        else:
            appearance = await appearance_in(self._store, chat_of(notice), None, notice.language)
        screen, message = await self._draw(notice, appearance), notice.message
        try:
            message = await _show(notice, screen, sending) if screen else None
        except ChatClosed as closed:
            log.info("a chat refuses the bot, so notice %d is not shown: %s", subject, closed)
            for listener in on_notice_refused:
                await listener(self._store, notice)
            if sending.answer:
                sending.answer.refused = True
        if notice.final or screen is None:
            await sending.record(lambda session: notices.remove(session, subject), True)
        elif message != notice.message:
            await sending.record(
                lambda session: notices.change(session, notice, notice._replace(message=message)), True
            )
        return Outcome.SENT if screen else Outcome.NOTHING


async def _show(notice: Notice, screen: Screen, sending: Sending) -> str | None:
    if notice.message:
        with suppress(MessageGone):
            await sending.sender.edit(chat_of(notice), notice.message, screen)
            return notice.message
        if screen.private and not chat_of(notice).private:
            return None  # Posted unprompted, it would be shown to the whole group.
    return await sending.sender.post(chat_of(notice), screen)
