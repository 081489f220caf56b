"""One request in hand: who asked, in which language, and the ways to answer.

A handler never sends a board. It changes the match, and the board follows by itself once the handler has answered.
"""

import asyncio
import math
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

from bot.delivery.outbox import Outbox
from bot.delivery.ports import quietly
from bot.engine import Refusal
from bot.engine.errors import N_
from bot.i18n.language import Language, language
from bot.i18n.text import Span, Style, Text, joined
from bot.play.people import Actor
from bot.play.store import Store
from bot.presentation.looks import look_in, look_of
from bot.presentation.scenes import Look
from bot.presentation.screen import Screen

from .ports import Chat, ChatClosed, DeliveryFailed, MessageGone, Platform, Press, Reply, Request

_PROBE_SECONDS = 5
_CANNOT_POST = N_("I could not post here. An admin needs to let me see this chat, send messages and attach pictures.")


class PrivateChatClosed(Refusal):
    """The player has not opened a private chat with the bot, or has blocked it."""


class AdminsUnknown(Refusal):
    """The platform did not say who moderates the chat."""


class Exchange:
    def __init__(self, request: Request, reply: Reply, actor: Actor, platform: Platform, outbox: Outbox) -> None:
        self.request = request
        self.chat = request.chat
        self.actor = actor
        self.platform = platform
        self._reply = reply
        self._outbox = outbox

    @property
    def t(self) -> Language:
        """The asker's own language."""
        return language(self.actor.profile.language, self.actor.profile.client_language)

    async def look(self, store: Store) -> Look:
        """For a picture in this chat: the asker's language, in the theme of the chat."""
        if self.chat.private:
            return look_of(self.actor.profile)
        return replace(await look_in(store, self.chat, None), t=self.t)

    async def note(self, text: Text) -> None:
        """Tell the asker something short, as privately as the platform allows."""
        if self._reply.notes_are_free:
            await quietly(self._reply.note(text))
        else:
            await self._queue(partial(self._reply.note, text))

    async def confirm(self, text: Text = (), link: str | None = None) -> None:
        """Say at once that the request has been stored, and that the board will be late if it will."""
        if seconds := math.ceil(self._outbox.throttled_for(self.chat)):
            late = self.t.plural(
                "The board will catch up in {n} second.", "The board will catch up in {n} seconds.", seconds
            )
            text = joined(text, late)
        await self._reply.confirm(text, link=link)

    async def post(self, screen: Screen, posted: Callable[[str], Awaitable[None]] | None = None) -> None:
        """Answer with a new message. `posted` is given its id, once it has been sent."""

        async def send() -> None:
            message = await self._reply.post(self.chat, screen)
            if posted:
                await posted(message)

        await self._queue(send)

    async def update(self, screen: Screen) -> None:
        """Show a screen in place of the menu that was pressed, or as a new message for a command."""
        request = self.request
        if not isinstance(request, Press):
            return await self.post(screen)

        async def replace_menu() -> None:
            try:
                await self._reply.edit(self.chat, request.message, screen)
            except MessageGone:
                await self._reply.post(self.chat, screen)

        return await self._queue(replace_menu)

    async def private_chat(self, player: str | None = None, greeting: Text | None = None) -> Chat:
        """A player's private chat on this platform, by default the asker's, once a message has got through to it."""
        if self.chat.private and player is None:
            return self.chat
        try:
            async with asyncio.timeout(_PROBE_SECONDS):
                chat = await self.platform.private_chat(player or self.actor.id)
                screen = Screen(greeting or self.t.text("Your board will appear in this chat."))
                await self._outbox.send(chat, partial(self.platform.post, chat, screen))[0]
        except (DeliveryFailed, TimeoutError):
            link = Span(self.platform.start_link("hello") or "", Style.LINK)
            raise PrivateChatClosed(
                "I cannot write to you in private. Open a chat with me, or allow DMs, and try again: {link}", link=link
            ) from None
        return chat

    async def post_unasked(self, screen: Screen) -> None:
        """Post here as a later notice will. An answer may get through where that cannot, so this refuses if not."""
        try:
            async with asyncio.timeout(_PROBE_SECONDS):
                await self._outbox.send(self.chat, partial(self.platform.post, self.chat, screen))[0]
        except ChatClosed:
            raise Refusal(_CANNOT_POST) from None
        except (DeliveryFailed, TimeoutError):
            raise Refusal("I could not post here just now. Try again in a moment.") from None

    async def is_admin(self) -> bool:
        """Whether the asker moderates this chat. Raises AdminsUnknown if the platform does not say."""
        try:
            return not self.chat.private and await self.platform.is_admin(self.chat, self.request.person)
        except DeliveryFailed:
            raise AdminsUnknown("I could not find out who this chat's admins are. Try again in a moment.") from None

    async def require_admin(self) -> None:
        if not await self.is_admin():
            raise Refusal("Only an admin of this chat can do that.")

    def cannot_post(self) -> Text:
        return self.t.text(_CANNOT_POST)

    async def _queue(self, request: Callable[[], Awaitable[object]]) -> None:
        sent, ticket = self._outbox.send(self.chat, request, self.actor.id)
        self._outbox.leave(self._explain_failure(sent))
        if ticket:
            await ticket.tried_if_at_once()

    async def _explain_failure(self, sent: Awaitable[object]) -> None:
        try:
            await sent
        except ChatClosed:
            # It may be only pictures that the chat forbids, and then words still get through.
            if not self.chat.private:
                await self._outbox.send(self.chat, partial(self._reply.note, self.cannot_post()))[0]
