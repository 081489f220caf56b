"""Keeps a tunnel's address current in the Mini App buttons of private chats. Boards are redrawn by their matches."""

import asyncio
from contextlib import suppress
from typing import Any, NamedTuple

from telegram import Bot

from bot.core.people import Chat
from bot.core.tasks import Tasks
from bot.core.web_address import WebAddress
from bot.messaging.platform import DeliveryFailed
from bot.messaging.screen import Screen

from .transport import deliver

_REMEMBERED = 200
_PAUSE_SECONDS = 0.5
"""Between edits, so that they leave nearly all of the bot's rate limit to play."""
_MOST_AT_CLOSING = 20
_CLOSING_SECONDS = 2


class _Sent(NamedTuple):
    rows: list[list[dict[str, Any]]]
    payloads: dict[str, str]
    """For each address in its buttons, the `/start` payload that gives a new button."""


class TunnelButtons:
    """Remembers the newest messages that hold the address, such as a review's, and edits their buttons."""

    def __init__(self, bot: Bot, web: WebAddress) -> None:
        self._bot = bot
        self._web = web
        self._sent: dict[tuple[str, str], _Sent] = {}
        self._following = Tasks("following the tunnel")

    def note(self, chat: Chat, message: str, screen: Screen, keyboard: dict[str, Any]) -> None:
        """Note what a message now shows. `keyboard` is what `markup.keyboard` made of its buttons."""
        if self._web.is_lasting or not chat.private:
            return
        if not self._following.running:
            self._following.start(self._follow(self._web.current))
        self.forget(chat, message)
        payloads = {button.app.address: button.app.payload for row in screen.rows for button in row if button.app}
        if payloads and keyboard and screen.turn is None:
            self._sent[chat.id, message] = _Sent(keyboard["reply_markup"]["inline_keyboard"], payloads)
        if len(self._sent) > _REMEMBERED:
            del self._sent[next(iter(self._sent))]

    def forget(self, chat: Chat, message: str) -> None:
        self._sent.pop((chat.id, message), None)

    async def close(self) -> None:
        """Turn the newest buttons into links that ask for a new one, since the address ends with the bot."""
        self._following.cancel()
        newest = [*self._sent][-_MOST_AT_CLOSING:]
        with suppress(TimeoutError):
            async with asyncio.timeout(_CLOSING_SECONDS):
                await asyncio.gather(*(self._edit(key, None) for key in newest))
        self._sent.clear()

    async def _follow(self, shown: str | None) -> None:
        """Give the messages each new address, the newest message first, until cancelled."""
        async for address in self._web.follow():
            for key in [*reversed(self._sent)] if address not in (None, shown) else ():
                await self._edit(key, self._web.current)
                await asyncio.sleep(_PAUSE_SECONDS)

    async def _edit(self, key: tuple[str, str], address: str | None) -> None:
        if sent := self._sent.get(key):
            rows = [[self._moved(button, sent, address) for button in row] for row in sent.rows]
            keyboard = {"reply_markup": {"inline_keyboard": rows}}
            with suppress(DeliveryFailed):
                await deliver(self._bot.edit_message_reply_markup(int(key[0]), int(key[1]), api_kwargs=keyboard))

    def _moved(self, button: dict[str, Any], sent: _Sent, address: str | None) -> dict[str, Any]:
        if "web_app" not in button:
            return button
        old = button["web_app"]["url"]
        if address:
            return button | {"web_app": {"url": address + old.split("/", 3)[3]}}
        return {"text": button["text"], "url": f"{self._bot.link}?start={sent.payloads[old]}"}
