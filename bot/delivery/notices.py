"""Posting notices, and editing those that are kept."""

import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

from bot.play.club.rooms import CALL
from bot.play.notices import Notice, chat_of
from bot.play.people import Chat
from bot.play.store import Store
from bot.presentation.looks import look_in, own_look
from bot.presentation.scenes import Look
from bot.presentation.screen import Screen
from storage import notices

from .courier import Sending
from .lane import Need, Outcome
from .ports import ChatClosed, MessageGone

log = logging.getLogger(__name__)


class Notices:
    """Meets `courier.Messages`. `draw` gives None for a notice that has nothing left to say."""

    def __init__(self, store: Store, draw: Callable[[Notice, Look], Awaitable[Screen | None]]) -> None:
        self._store = store
        self._draw = draw

    async def chat_of(self, subject: int) -> Chat | None:
        notice = await notices.get(self._store.db.reader, subject)
        return chat_of(notice) if notice else None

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
            if sending.answer:
                sending.answer.refused = True
        if notice.final or screen is None:
            await sending.record(lambda session: notices.remove(session, subject), True)
        elif message != notice.message:
            await sending.record(
                lambda session: notices.change(session, notice, notice._replace(message=message)), True
            )
        return Outcome.SENT if screen else Outcome.NOTHING


async def _show(notice: Notice, screen: Screen, sending: Sending) -> str:
    if notice.message:
        with suppress(MessageGone):
            await sending.sender.edit(chat_of(notice), notice.message, screen)
            return notice.message
    return await sending.sender.post(chat_of(notice), screen)
