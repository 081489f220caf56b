"""Keeps the menu button of the bot's private chats leading to the web board."""

import asyncio
import logging

from telegram import Bot, MenuButtonDefault, MenuButtonWebApp, WebAppInfo

from bot.core.web_address import WebAddress
from bot.messaging.platform import DeliveryFailed, Outage, Throttled

from .transport import deliver

log = logging.getLogger(__name__)

_LABEL = "🎲"
"""One label serves every language."""
_RETRY_SECONDS = 10


async def keep_menu_button(bot: Bot, web: WebAddress) -> None:
    """Follow the address until cancelled."""
    async for _ in web.follow():
        while True:
            try:
                await _set_button(bot, web.current)
            except (Outage, Throttled) as failure:
                await asyncio.sleep(failure.seconds if isinstance(failure, Throttled) else _RETRY_SECONDS)
                continue
            except DeliveryFailed as failure:
                log.warning("Telegram did not take the menu button: %s", failure)
            break


async def _set_button(bot: Bot, address: str | None) -> None:
    """Point the button at an address. With none that Telegram opens, take ours away, but not one of the host's."""
    if address and address.startswith("https:"):
        await deliver(bot.set_chat_menu_button(menu_button=MenuButtonWebApp(_LABEL, WebAppInfo(address))))
    elif isinstance(button := await deliver(bot.get_chat_menu_button()), MenuButtonWebApp) and button.text == _LABEL:
        await deliver(bot.set_chat_menu_button(menu_button=MenuButtonDefault()))
