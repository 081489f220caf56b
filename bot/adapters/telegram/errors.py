"""Telegram's refusals, as the failures that the conversation knows."""

import warnings
from collections.abc import Awaitable
from datetime import timedelta
from typing import TypeVar

from telegram.error import BadRequest, ChatMigrated, Forbidden, RetryAfter, TelegramError
from telegram.warnings import PTBDeprecationWarning

from bot.core.metrics import PLATFORM_ERRORS
from bot.messaging.platform import ChatClosed, ChatMoved, DeliveryFailed, MessageGone, Outage, Throttled

T = TypeVar("T")

BAD_TOKEN = "Telegram refused TELEGRAM_TOKEN. Ask @BotFather for the token again, and copy all of it."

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
    named = _named(error)
    PLATFORM_ERRORS.labels("telegram", type(named).__name__).inc()
    return named


def _named(error: TelegramError) -> DeliveryFailed:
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
