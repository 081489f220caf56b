"""Buttons that open the web board inside Telegram."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from telegram import Bot

from bot.core.people import Chat
from bot.messaging.platform import Outage
from bot.messaging.screen import MiniApp

from .errors import BadAddress

log = logging.getLogger(__name__)


class MiniApps:
    """Makes the buttons that open the web board inside Telegram."""

    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self._refused = False

    def opener(self, chat: Chat, app: MiniApp) -> dict[str, Any] | None:
        """What such a button carries in this chat, or None if it is to be left out."""
        if self._refused:
            return None
        # Desktop and Web K keep a window for each link, but only one for all of a bot's `web_app` buttons.
        if chat.private and not self._bot.bot.has_main_web_app:
            return {"web_app": {"url": app.address}}
        query = f"startapp={app.start}" if self._bot.bot.has_main_web_app else f"start={app.payload}"
        return {"url": f"https://t.me/{self._bot.username}?{query}"}

    @contextmanager
    def tried(self) -> Iterator[None]:
        """Leave the button out from now on if Telegram refuses its address, and have the message sent again."""
        try:
            yield
        except BadAddress as error:
            if self._refused:
                raise
            self._refused = True
            log.warning("Telegram refuses NARDBOT_WEB_URL, so its boards have no Open board button: %s", error)
            raise Outage("the web board's address was refused") from None
