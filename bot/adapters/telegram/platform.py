"""Sends messages to Telegram, and answers commands and button presses."""

import asyncio
from contextlib import suppress
from functools import partial
from typing import Any

from telegram import Bot, InputFile, InputMediaPhoto, LinkPreviewOptions, ReplyParameters

from bot.core.people import Chat, Person
from bot.core.tasks import Tasks
from bot.core.web_address import WebAddress
from bot.i18n.text import Text
from bot.messaging.platform import AwaitsPress, DeliveryFailed, MessageGone, Outage, PictureRefused, Request
from bot.messaging.screen import Button, Screen

from .comments import post_of
from .markup import MiniApps, keyboard, markup, share_fields, toast
from .transport import HasCaption, NotModified, TooOldToDelete, deliver
from .tunnel_buttons import TunnelButtons

NOTE_LIFE = 10
"""For how many seconds a group sees the answer to one member's typed command."""

_SUPERGROUPS_BELOW = -(10**12)
"""Supergroups have ids below this. Only their messages have links."""
_NO_PREVIEW = LinkPreviewOptions(is_disabled=True)

PATIENCE = 8
"""How long a button may spin, in seconds: longer than it takes to find the database silent.

A press has one answer, so an earlier blank one would look like success, and would cost a refusal its toast.
"""

_ALERT_LENGTH = 100
"""A refusal longer than this many characters cannot be read before a toast fades, and is shown as an alert."""


class TelegramPlatform:
    """Posts, edits and deletes messages. The rates are requests a minute to a chat."""

    name = "telegram"
    most_rows = 12
    has_board_beside = False
    shows_privately = False
    has_inline_cards = True
    install_link = None

    def __init__(self, bot: Bot, group_rate: float, private_rate: float, web: WebAddress) -> None:
        self._bot = bot
        self._apps = MiniApps(bot, web)
        self._tunnel_buttons = TunnelButtons(bot, web)
        self._group_rate = group_rate
        self._private_rate = private_rate
        self._fading = Tasks("a fading note")
        self._closing = asyncio.Event()

    def rate_limit(self, chat: Chat) -> float:
        return self._private_rate if chat.private else self._group_rate

    def start_link(self, payload: str) -> str:
        return f"https://t.me/{self._bot.username}?start={payload}"

    def address_of(self, chat: Chat) -> str | None:
        """Link to a message of a supergroup: a topic's id is that of its first, and the general topic's is 1."""
        supergroup = 0 if chat.is_visited else _SUPERGROUPS_BELOW - int(chat.id)
        return f"https://t.me/c/{supergroup}/{post_of(chat) or chat.topic or 1}" if supergroup > 0 else None

    async def private_chat(self, player: str) -> Chat:
        return Chat(self.name, player.partition(":")[2])

    async def is_admin(self, chat: Chat, person: Person) -> bool:
        if chat.private or chat.is_visited:
            return False
        # Asking about one member is promised only to a bot that is an admin itself.
        admins = await deliver(self._bot.get_chat_administrators(int(chat.id)))
        return any(f"{self.name}:{admin.user.id}" == person.id for admin in admins)

    async def name_for_member(self, community: str, player: str) -> str | None:
        member = await deliver(self._bot.get_chat_member(int(community), int(player.partition(":")[2])))
        # Someone who is restricted may or may not be in the group.
        if member.status in ("left", "kicked") or not getattr(member, "is_member", True):
            return None
        return (await deliver(self._bot.get_chat(int(community)))).title

    async def post(self, chat: Chat, screen: Screen, *, reply_to: int | None = None) -> str:
        if chat.is_visited:
            raise AwaitsPress("only a card can be edited there")
        words, commented = self._markup(chat, screen.text), post_of(chat)
        reply_to = reply_to or commented
        common: dict[str, Any] = {
            "chat_id": int(chat.id),
            "message_thread_id": int(chat.topic) if chat.topic and not commented else None,
            "reply_parameters": ReplyParameters(reply_to, allow_sending_without_reply=True) if reply_to else None,
            "parse_mode": "HTML",
            "api_kwargs": keyboard(screen.directed_rows, partial(self._button_fields, chat)),
        }
        if screen.file:
            # Telegram turns a GIF that comes as a document into an animation.
            document = InputFile(screen.file.data, screen.file.name)
            request = self._bot.send_document(document=document, caption=words, **common)
        elif screen.picture:
            request = self._bot.send_photo(photo=InputFile(screen.picture.data, "board.jpg"), caption=words, **common)
        else:
            request = self._bot.send_message(text=words, link_preview_options=_NO_PREVIEW, **common)
        with self._apps.guarding_address():
            message = str((await deliver(request)).message_id)
        self._tunnel_buttons.note(chat, message, screen, common["api_kwargs"])
        return message

    async def edit(self, chat: Chat, message: str, screen: Screen) -> None:
        words = self._markup(chat, screen.text)
        place = (
            {"inline_message_id": message} if chat.is_visited else {"chat_id": int(chat.id), "message_id": int(message)}
        )
        target: dict[str, Any] = {
            **place,
            "api_kwargs": keyboard(screen.directed_rows, partial(self._button_fields, chat)),
        }
        self._tunnel_buttons.note(chat, message, screen, target["api_kwargs"])
        with suppress(NotModified), self._apps.guarding_address():
            if screen.picture and chat.is_visited:
                if screen.picture.address is None:
                    raise Outage("the web board has no address just now")
                photo = InputMediaPhoto(screen.picture.address, words, "HTML")
                try:
                    await deliver(self._bot.edit_message_media(photo, **target))
                except PictureRefused:  # A second refusal takes the board off the card.
                    await deliver(self._bot.edit_message_media(photo, **target))
                return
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
        """Delete a message, or take its buttons off if it is too old for that."""
        if chat.is_visited:
            return
        self._tunnel_buttons.forget(chat, message)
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
        """Delete the notes that are still showing, and a tunnel's address: a restart remembers neither."""
        self._closing.set()
        await self._tunnel_buttons.close()
        if self._fading.running:
            await asyncio.wait(self._fading.running, timeout=2)

    def _button_fields(self, chat: Chat, button: Button) -> dict[str, Any] | None:
        if button.app:
            return self._apps.button_fields(chat, button.app)
        return share_fields(self._bot, button.share) if button.share else {"callback_data": button.token}

    def _markup(self, chat: Chat, text: Text) -> str:
        return markup(text, "" if chat.private else self._bot.name)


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
            self._answer_press(words, alert=len(words) > _ALERT_LENGTH)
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
