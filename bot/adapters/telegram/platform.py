"""Sending to Telegram."""

import asyncio
from contextlib import suppress
from functools import partial
from typing import Any

from telegram import Bot, InputFile, InputMediaPhoto, LinkPreviewOptions, ReplyParameters

from bot.core.people import Chat, Person
from bot.core.tasks import Tasks
from bot.i18n.text import Text
from bot.messaging.platform import DeliveryFailed, MessageGone
from bot.messaging.screen import Screen

from .comments import post_of
from .errors import HasCaption, NotModified, TooOldToDelete, deliver
from .markup import keyboard, markup
from .mini_apps import MiniApps

NOTE_LIFE = 10
"""For how many seconds a group sees the answer to one member's typed command."""

_SUPERGROUPS_BELOW = -(10**12)
"""Basic groups and private chats have higher ids, and no links."""
_NO_PREVIEW = LinkPreviewOptions(is_disabled=True)


class TelegramPlatform:
    name = "telegram"
    most_rows = 12
    live_board = False
    shows_privately = False
    install_link = None

    def __init__(self, bot: Bot, group_rate: float, private_rate: float) -> None:
        self._bot = bot
        self._apps = MiniApps(bot)
        self._group_rate = group_rate
        self._private_rate = private_rate
        self._fading = Tasks("a fading note")
        self._closing = asyncio.Event()

    def allowance(self, chat: Chat) -> float:
        return self._private_rate if chat.private else self._group_rate

    def start_link(self, payload: str) -> str:
        return f"https://t.me/{self._bot.username}?start={payload}"

    def address_of(self, chat: Chat) -> str | None:
        """Link to a message of a supergroup: a topic's id is that of its first, and the general topic's is 1."""
        supergroup = _SUPERGROUPS_BELOW - int(chat.id)
        return f"https://t.me/c/{supergroup}/{post_of(chat) or chat.topic or 1}" if supergroup > 0 else None

    async def private_chat(self, player: str) -> Chat:
        return Chat(self.name, player.partition(":")[2])

    async def is_admin(self, chat: Chat, person: Person) -> bool:
        if chat.private:
            return False
        # Asking about one member is promised only to a bot that is an admin itself.
        admins = await deliver(self._bot.get_chat_administrators(int(chat.id)))
        return any(f"{self.name}:{admin.user.id}" == person.id for admin in admins)

    async def post(self, chat: Chat, screen: Screen, *, reply_to: int | None = None) -> str:
        words, commented = self._markup(chat, screen.text), post_of(chat)
        reply_to = reply_to or commented
        common: dict[str, Any] = {
            "chat_id": int(chat.id),
            "message_thread_id": int(chat.topic) if chat.topic and not commented else None,
            "reply_parameters": ReplyParameters(reply_to, allow_sending_without_reply=True) if reply_to else None,
            "parse_mode": "HTML",
            "api_kwargs": keyboard(screen.directed_rows, partial(self._apps.opener, chat)),
        }
        if screen.file:
            # Telegram turns a GIF that comes as a document into an animation.
            document = InputFile(screen.file.data, screen.file.name)
            request = self._bot.send_document(document=document, caption=words, **common)
        elif screen.picture:
            request = self._bot.send_photo(photo=InputFile(screen.picture.data, "board.jpg"), caption=words, **common)
        else:
            request = self._bot.send_message(text=words, link_preview_options=_NO_PREVIEW, **common)
        with self._apps.tried():
            return str((await deliver(request)).message_id)

    async def edit(self, chat: Chat, message: str, screen: Screen) -> None:
        words = self._markup(chat, screen.text)
        target: dict[str, Any] = {
            "chat_id": int(chat.id),
            "message_id": int(message),
            "api_kwargs": keyboard(screen.directed_rows, partial(self._apps.opener, chat)),
        }
        with suppress(NotModified), self._apps.tried():
            if screen.picture:
                photo = InputMediaPhoto(screen.picture.data, words, "HTML", filename="board.jpg")
                await deliver(self._bot.edit_message_media(photo, **target))
                return
            try:
                await deliver(
                    self._bot.edit_message_text(words, parse_mode="HTML", link_preview_options=_NO_PREVIEW, **target)
                )
            except HasCaption:
                await deliver(self._bot.edit_message_caption(caption=words, parse_mode="HTML", **target))

    async def retire(self, chat: Chat, message: str) -> None:
        with suppress(MessageGone, NotModified):
            try:
                await deliver(self._bot.delete_message(int(chat.id), int(message)))
            except TooOldToDelete:
                await deliver(self._bot.edit_message_reply_markup(int(chat.id), int(message)))

    async def note(self, chat: Chat, text: Text, reply_to: int | None) -> None:
        """Answer one person. A group sees the answer only briefly."""
        message = await self.post(chat, Screen(text), reply_to=None if chat.private else reply_to)
        if not chat.private:
            self._fading.start(self._fade(chat, message))

    async def _fade(self, chat: Chat, message: str) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._closing.wait(), NOTE_LIFE)
        with suppress(DeliveryFailed):
            await self.retire(chat, message)

    async def clear_notes(self) -> None:
        """Delete the notes that are still showing, since nothing will remember them after a restart."""
        self._closing.set()
        if self._fading.running:
            await asyncio.wait(self._fading.running, timeout=2)

    def _markup(self, chat: Chat, text: Text) -> str:
        return markup(text, "" if chat.private else self._bot.name)
