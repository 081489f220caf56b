"""Makes requests to Telegram, and converts its errors to `DeliveryFailed` and its subclasses."""

import logging
import warnings
from collections.abc import Awaitable
from datetime import timedelta
from typing import Any, TypeVar

import aiohttp
from telegram import Bot
from telegram.error import BadRequest, ChatMigrated, Forbidden, NetworkError, RetryAfter, TelegramError
from telegram.request import BaseRequest, RequestData
from telegram.warnings import PTBDeprecationWarning
from yarl import URL

from bot.adapters.network import connector, reason_of
from bot.core.metrics import PLATFORM_ERRORS
from bot.messaging.platform import ChatClosed, ChatMoved, DeliveryFailed, MessageGone, Outage, PictureRefused, Throttled

T = TypeVar("T")

BAD_TOKEN = "Telegram refused TELEGRAM_TOKEN. Ask @BotFather for the token again, and copy all of it."

_READ_TIMEOUT = 20

# The library warns that a wait will become a timedelta, even from its own constructor. Both types are handled below.
warnings.filterwarnings("ignore", ".*`retry_after`", PTBDeprecationWarning)


class NotModified(DeliveryFailed):
    """The message already shows this."""


class HasCaption(DeliveryFailed):
    """The message is a picture, whose words are edited by another method."""


class TooOldToDelete(DeliveryFailed):
    """A message can be deleted for 48 hours."""


class BadAddress(DeliveryFailed):
    """A button's address is not one that Telegram opens."""


# A 400 has no code, only its wording. The first match counts.
_FAILURES: dict[str, type[DeliveryFailed]] = {
    "not modified": NotModified,
    "web app url": BadAddress,
    "button_url_invalid": BadAddress,
    "no text in the message": HasCaption,
    "can't be deleted": TooOldToDelete,
    "to edit not found": MessageGone,
    "to delete not found": MessageGone,
    "can't be edited": MessageGone,
    "message_id_invalid": MessageGone,
    "http url": PictureRefused,
    "web page content": PictureRefused,
    "webpage_": PictureRefused,
    "rights": ChatClosed,
    "forbidden": ChatClosed,
    "chat_restricted": ChatClosed,
    "no write access": ChatClosed,
    "can't access the chat": ChatClosed,
    "channel_private": ChatClosed,
    "deactivated": ChatClosed,
    "user_is_blocked": ChatClosed,
    "chat not found": ChatClosed,
    "peer_id_invalid": ChatClosed,
    "thread not found": ChatClosed,
    "topic_closed": ChatClosed,
    "topic_deleted": ChatClosed,
}


async def deliver(request: Awaitable[T]) -> T:
    """Await one of the library's requests. Raises only DeliveryFailed."""
    try:
        return await request
    except TelegramError as error:
        raise failure(error) from None


def failure(error: TelegramError) -> DeliveryFailed:
    """Convert a Telegram error to `DeliveryFailed`, and count it in the metrics."""
    named = _convert(error)
    PLATFORM_ERRORS.labels("telegram", type(named).__name__).inc()
    return named


def _convert(error: TelegramError) -> DeliveryFailed:
    if isinstance(error, RetryAfter):
        wait = error.retry_after
        return Throttled(wait.total_seconds() if isinstance(wait, timedelta) else wait)
    if isinstance(error, ChatMigrated):
        return ChatMoved(str(error.new_chat_id))
    if isinstance(error, Forbidden):
        return ChatClosed(error.message)
    if isinstance(error, BadRequest):
        reason = error.message.lower()
        return next((kind for words, kind in _FAILURES.items() if words in reason), DeliveryFailed)(error.message)
    return Outage(error.message[:200])


class Transport(BaseRequest):
    """The library's HTTP layer, on aiohttp, since httpx takes more CPU for a tap than drawing the board.

    Connections are not limited, so that no callback answer waits behind an upload.
    """

    def __init__(self, proxy: URL | None = None) -> None:
        self._session: aiohttp.ClientSession | None = None
        self._proxy = proxy

    @property
    def read_timeout(self) -> float:
        return _READ_TIMEOUT

    async def initialize(self) -> None:
        if self._session is None:
            self._session = aiohttp.ClientSession(connector=connector(self._proxy), cookie_jar=aiohttp.DummyCookieJar())

    async def shutdown(self) -> None:
        session, self._session = self._session, None
        if session:
            await session.close()

    async def do_request(
        self,
        url: str,
        method: str,
        request_data: RequestData | None = None,
        read_timeout: Any = None,
        write_timeout: Any = None,
        connect_timeout: Any = None,
        pool_timeout: Any = None,
    ) -> tuple[int, bytes]:
        if self._session is None:
            raise NetworkError("not connected")
        timeout = aiohttp.ClientTimeout(total=read_timeout if isinstance(read_timeout, int | float) else _READ_TIMEOUT)
        try:
            async with self._session.request(method, url, timeout=timeout, **_body(request_data)) as response:
                return response.status, await response.read()
        except (aiohttp.ClientError, OSError) as error:
            raise NetworkError(reason_of(error)) from None


def _body(request: RequestData | None) -> dict[str, Any]:
    if request is None:
        return {}
    if not request.contains_files:
        return {"json": request.parameters}
    form = aiohttp.FormData(request.json_parameters, quote_fields=False)
    for field, (name, data, content_type) in request.multipart_data.items():
        form.add_field(field, data, filename=name, content_type=content_type)
    return {"data": form}


def new_bot(token: str, proxy: URL | None = None) -> Bot:
    # The library's debug lines quote the token.
    logging.getLogger("telegram").setLevel(logging.WARNING)
    transport = Transport(proxy)
    return Bot(token, request=transport, get_updates_request=transport)
