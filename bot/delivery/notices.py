"""Posting notices, and editing those that are kept."""

import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from bot.play import chats
from bot.play.club import results
from bot.play.club.rooms import CALL
from bot.play.notices import Notice, chat_of, mark_late
from bot.play.people import Chat, OutOfReach
from bot.play.store import Store
from bot.play.tournaments.timekeeping import ABSENCE, LAST_CALL
from bot.presentation.looks import look_in, own_look
from bot.presentation.scenes import Look
from bot.presentation.screen import Screen
from storage import notices

from .courier import Sending
from .lane import Need, Outcome
from .ports import ChatClosed, MessageGone, Platforms

log = logging.getLogger(__name__)

_RETRY_SECONDS = 30


class Notices:
    """Meets `courier.Messages`. `draw` gives None for a notice that has nothing left to say."""

    def __init__(
        self, store: Store, platforms: Platforms, draw: Callable[[Notice, Look], Awaitable[Screen | None]]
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
            await self._store.run(None, partial(mark_late, notice=notice, after=_RETRY_SECONDS))
            return None
        if chat is None:
            await self._store.db.transact(lambda session: notices.remove(session, notice.id))
        else:
            addressed = notice._replace(chat=chat.key)
            await self._store.db.transact(lambda session: notices.change(session, notice, addressed))
        return chat

    async def need_of(self, subject: int, *, short: bool) -> Need:
        """A call does not give way to the board that it announces, whose buttons should come last."""
        notice = await notices.get(self._store.db.reader, subject)
        return Need.BOARD if notice and notice.kind == CALL else Need.MESSAGE

    async def send_next(self, subject: int, sending: Sending) -> Outcome:
        notice = await notices.get(self._store.db.reader, subject)
        if notice is None:
            return Outcome.NOTHING
        if notice.player:
            look = await own_look(self._store, notice.player, notice.language)
        else:
            look = await look_in(self._store, chat_of(notice), None, notice.language)
        screen, message = await self._draw(notice, look), notice.message
        try:
            message = await _show(notice, screen, sending) if screen else None
        except ChatClosed as closed:
            log.info("a chat refuses the bot, so notice %d is not shown: %s", subject, closed)
            if notice.kind in (ABSENCE, LAST_CALL):
                # Its match must move to where its players can be warned.
                await chats.close_chat(self._store, chat_of(notice))
            await results.note_refusal(self._store, notice)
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
