"""A screen as Telegram's HTML and inline keyboard."""

import html
import logging
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlencode

from telegram import Bot

from bot.core.people import Chat
from bot.core.web_address import WebAddress
from bot.i18n.direction import directed
from bot.i18n.text import Span, Style, Text, plain
from bot.messaging.platform import Outage
from bot.messaging.screen import Button, Keyboard, MiniApp, Tone

from .transport import BadAddress

_LONGEST_TOAST = 200
_BUTTON_STYLES = {Tone.MAIN: "primary", Tone.GOOD: "success", Tone.GRAVE: "danger"}

# Telegram finds mentions, tags, commands and addresses in plain text. An invisible character inside stops it.
_LIVE_PART = re.compile(r"[@#$](?=\w)|(?<![\w/<>])/(?=\w)|:(?=//)|(?<=\w)\.(?=\w)")

log = logging.getLogger(__name__)


def markup(text: Text, command_suffix: str = "") -> str:
    """HTML that shows the spans as they are. In a group, commands need `@botname` after them to reach the bot."""
    return "".join(_span(span, command_suffix) for span in directed(text))


def _span(span: Span, command_suffix: str) -> str:
    if span.mention and span.mention.startswith("@"):
        return html.escape(span.mention)
    words = html.escape(_inert(span.text) if span.style is Style.NAME else span.text, quote=False)
    platform, _, user = (span.mention or "").partition(":")
    if platform == "telegram":
        return f'<a href="tg://user?id={int(user)}">{words}</a>'
    match span.style:
        case Style.BOLD:
            return f"<b>{words}</b>"
        case Style.CODE:
            return f"<pre>{words}</pre>" if "\n" in words else f"<code>{words}</code>"
        case Style.COMMAND:
            command, space, rest = words.partition(" ")
            return command + command_suffix + space + rest
    return words


def _inert(name: str) -> str:
    return _LIVE_PART.sub("\\g<0>\u2060", name)


def toast(text: Text) -> str:
    """The words alone, cut to fit a callback answer."""
    words = plain(directed(text))
    units = words.encode("utf-16-le")
    if len(units) <= 2 * _LONGEST_TOAST:
        return words
    return units[: 2 * (_LONGEST_TOAST - 1)].decode("utf-16-le", "ignore") + "…"


def keyboard(rows: Keyboard, button_fields: Callable[[Button], dict[str, Any] | None]) -> dict[str, Any]:
    """The `reply_markup` argument as plain data, which is several times cheaper than the library's objects."""
    buttons = [
        [
            {"text": button.label, **effect}
            | ({"style": _BUTTON_STYLES[button.tone]} if button.enabled and button.tone in _BUTTON_STYLES else {})
            for button in row
            if (effect := button_fields(button))
        ]
        for row in rows
    ]
    return {"reply_markup": {"inline_keyboard": [*filter(None, buttons)]}} if any(buttons) else {}


def share_fields(bot: Bot, code: str) -> dict[str, Any]:
    """What Share carries: it sends an invitation's card, or without inline mode its link."""
    if bot.bot.supports_inline_queries:
        chats = {"query": code, "allow_user_chats": True, "allow_group_chats": True}
        return {"switch_inline_query_chosen_chat": chats}
    return {"url": "https://t.me/share/url?" + urlencode({"url": f"{bot.link}?start={code}"})}


class MiniApps:
    """Makes the buttons that open the web board inside Telegram."""

    def __init__(self, bot: Bot, web: WebAddress) -> None:
        self._bot = bot
        self._web = web
        self._refused = False

    @property
    def has_main_app(self) -> bool:
        """Whether links may lead to the main Mini App. Only BotFather can move it, so it cannot follow a tunnel."""
        return self._web.is_lasting and bool(self._bot.bot.has_main_web_app)

    def button_fields(self, chat: Chat, app: MiniApp) -> dict[str, Any] | None:
        """What such a button carries in this chat, or None if it is to be left out."""
        if self._refused:
            return None
        # Desktop and Web K keep a window for each link, but only one for all of a bot's `web_app` buttons.
        if chat.private and not self.has_main_app:
            return {"web_app": {"url": app.address}}
        query = f"startapp={app.start}" if self.has_main_app else f"start={app.payload}"
        return {"url": f"https://t.me/{self._bot.username}?{query}"}

    @contextmanager
    def guarding_address(self) -> Iterator[None]:
        """Leave the button out from now on if Telegram refuses its address, and have the message sent again."""
        try:
            yield
        except BadAddress as error:
            if self._refused:
                raise
            self._refused = True
            log.warning("Telegram refuses NARDBOT_WEB_URL, so its boards have no Open board button: %s", error)
            raise Outage("the web board's address was refused") from None
