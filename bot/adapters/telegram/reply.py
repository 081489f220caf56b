"""Answering one command or button press."""

import asyncio
from contextlib import suppress

from telegram import Bot

from bot.core.people import Chat
from bot.i18n.text import Text
from bot.messaging.platform import DeliveryFailed, Outage, Request
from bot.messaging.screen import Screen

from .errors import deliver
from .markup import toast
from .platform import TelegramPlatform

PATIENCE = 8
"""How long a button may spin, in seconds: longer than it takes to find the database silent.

A press has one answer, so an earlier blank one would look like success, and would cost a refusal its toast.
"""

_GLANCE = 100
"""A refusal longer than this many characters cannot be read before a toast fades, and is shown as an alert."""


class TelegramReply:
    """Answers one command or button press."""

    def __init__(
        self, bot: Bot, platform: TelegramPlatform, request: Request, *, query: str | None, message: int | None
    ) -> None:
        """`query` is the id of a press, and `message` that of a typed command."""
        self._bot = bot
        self._platform = platform
        self._request = request
        self._query = query
        self._message = message
        self._answer: asyncio.Task[None] | None = None
        self._timer = asyncio.get_running_loop().call_later(PATIENCE, self._answer_press) if query else None
        self.settled: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        """Done once the event has been stored or refused, so that Telegram may forget it."""

    @property
    def notes_are_free(self) -> bool:
        return self._query is not None

    async def post(self, chat: Chat, screen: Screen) -> str:
        self._answer_press()
        return await self._platform.post(chat, screen)

    async def edit(self, chat: Chat, message: str, screen: Screen) -> None:
        self._answer_press()
        await self._platform.edit(chat, message, screen)

    async def note(self, text: Text) -> None:
        if self.notes_are_free:
            words = toast(text)
            self._answer_press(words, alert=len(words) > _GLANCE)
        else:
            self._settle()
            await self._platform.note(self._request.chat, text, self._message)

    async def confirm(self, text: Text, *, link: str | None = None) -> None:
        # A client that is given both shows the words, and never opens the link.
        self._answer_press("" if link else toast(text), link=link)

    async def finish(self) -> None:
        """Answer the press if nothing has, and wait until that answer has gone."""
        self._answer_press()
        if self._answer:
            await self._answer

    def _settle(self) -> None:
        if not self.settled.done():
            self.settled.set_result(None)

    def _answer_press(self, words: str = "", *, alert: bool = False, link: str | None = None) -> None:
        """Mark the event as settled, and send a press's one answer unless it has gone already."""
        self._settle()
        query, self._query = self._query, None
        if query and self._timer:
            self._timer.cancel()
            # A task of its own, so that the answer and the new board travel side by side.
            self._answer = asyncio.create_task(self._send_answer(query, words, alert, link))

    async def _send_answer(self, query: str, words: str, alert: bool, link: str | None) -> None:
        # Other failures mean that the press is too old to answer. What it did is stored either way.
        with suppress(DeliveryFailed):
            for _ in range(2):
                with suppress(Outage):
                    await deliver(self._bot.answer_callback_query(query, words or None, alert or None, link))
                    return
