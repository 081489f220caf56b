"""The comments under a channel's post.

They are replies to the post's copy in the channel's discussion group, and a message lands among them only by being
such a reply too. Each post's comments are a topic to us, named by a mark and the id of that copy.
"""

from contextlib import suppress

from cachetools import TTLCache
from telegram import Bot, Message

from bot.core.people import Chat
from bot.messaging.platform import DeliveryFailed

from .transport import deliver

_MARK = "post"
_REMEMBERED = 2048
_HOUR = 3600


def topic_under(post: int) -> str:
    return f"{_MARK}{post}"


def post_of(chat: Chat) -> int | None:
    """The post that this chat comments on, if it does."""
    return int(chat.topic.removeprefix(_MARK)) if chat.topic.startswith(_MARK) else None


def deep_thread(message: Message) -> int | None:
    """Return the id of the thread's first message, if this is a reply to a reply.

    Telegram does not say whether that message is a channel's post.
    """
    quoted, thread = message.reply_to_message, message.message_thread_id
    return thread if quoted and thread != quoted.message_id and not message.is_topic_message else None


class Discussions:
    """Which groups hold a channel's comments. A thread in one of them is taken for a post's."""

    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self._known: TTLCache[str, bool] = TTLCache(_REMEMBERED, _HOUR)

    async def include(self, chat: Chat) -> bool:
        """Whether this group holds a channel's comments."""
        if chat.id not in self._known:
            with suppress(DeliveryFailed):
                self._known[chat.id] = bool((await deliver(self._bot.get_chat(int(chat.id)))).linked_chat_id)
        return self._known.get(chat.id, False)
