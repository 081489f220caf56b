"""Answering one interaction: in a single callback where the answer is quick, and in time whatever happens."""

import asyncio
from collections.abc import Awaitable
from contextlib import suppress
from typing import Any

import discord

from bot.core.people import Chat
from bot.core.tasks import is_set_within
from bot.i18n.text import Span, Text
from bot.messaging.platform import AwaitsPress, Command, DeliveryFailed, MessageGone, Outage, Request
from bot.messaging.screen import Screen

from .errors import AnsweredAlready, TokenSpent, deliver
from .markup import changed_message, new_message, notifies
from .platform import DiscordPlatform, InteractionToken

PATIENCE = 0.25
"""How long an answer may take, in seconds, before the interaction is acknowledged without it."""

LAST_MOMENT = 2
"""How long a press's acknowledgement waits for it to be stored, so that a crash loses no acknowledged tap."""

_QUEUED_ANSWER = 2
"""How long a handled command's answer may still wait in the outbox."""

PRIVATE_COMMANDS = frozenset({
    "move", "hint", "puzzle", "learn", "resign", "games", "join", "fair", "settings", "forget", "history", "club",
    "block",
})  # fmt: skip
"""Commands whose answer is usually for their author alone, so that others are not shown a placeholder either."""


class DiscordReply:
    """Answers one interaction.

    The first callback is special: there is one, it has three seconds, and it fixes who sees its message.

    A lock makes later calls wait for it, since the token serves nothing before it has been accepted.
    """

    notes_are_free = True

    def __init__(self, platform: DiscordPlatform, interaction: discord.Interaction, request: Request) -> None:
        self._platform = platform
        self._chat = request.chat
        is_private = isinstance(request, Command) and request.name in PRIVATE_COMMANDS
        self._thinks_privately = is_private and not request.chat.private
        self._pressed = str(interaction.message.id) if interaction.message else None
        self._token = InteractionToken(interaction)
        self._response: discord.InteractionResponse[Any] | None = interaction.response
        """The first callback, until it is used."""
        self._lock = asyncio.Lock()
        self._answered = asyncio.Event()
        self._settled = asyncio.Event()
        self._posted = asyncio.Event()
        self._thinking = False
        """A command's placeholder is waiting to be filled in."""
        self._receipt: Text = ()
        """What to tell the author of a command whose effect shows in another message."""
        self._edited = False
        self.was_hidden = False
        """Whether Discord showed the asker alone an answer that was for everyone."""

    async def post(self, chat: Chat, screen: Screen) -> str:
        # In a DM a menu is an ordinary message, which lasts and can be edited for ever.
        private = screen.private and not chat.private
        message = await self._post(screen, private) if chat.id == self._chat.id else None
        if message is None and private:
            raise MessageGone("the interaction has expired, and the channel is not private")
        return message or await self._platform.post(chat, screen)

    async def edit(self, chat: Chat, message: str, screen: Screen) -> None:
        self._settled.set()
        if message == self._pressed:
            async with self._lock:
                if response := self._take_response():
                    self._token.original = message
                    try:
                        if await self._call_back(response.edit_message(**changed_message(screen))):
                            return
                    except DeliveryFailed:
                        # The edit was refused, perhaps for a deleted message, but the press still needs its answer.
                        with suppress(DeliveryFailed):
                            await self._call_back(response.defer())
                        raise
        self._edited = True
        try:
            await self._platform.edit(chat, message, screen)
        except AwaitsPress:
            if self._chat.card or chat.id != self._chat.id or self._token.is_spent:
                raise
            self._edited = False
            raise MessageGone("its token has expired, but this one can post a new message") from None

    async def note(self, text: Text) -> None:
        if await self._post(Screen(text), private=True) is None and self._chat.private:
            await self._platform.post(self._chat, Screen(text))

    async def confirm(self, text: Text, *, link: str | None = None) -> None:
        self._receipt = text
        self._settled.set()

    async def acknowledge_in_time(self) -> None:
        """Wait for the first answer, and stand in for it if it is slow. Never raises."""
        if await is_set_within(self._answered, PATIENCE):
            return
        if self._pressed:
            await is_set_within(self._settled, LAST_MOMENT - PATIENCE)
        with suppress(DeliveryFailed):
            async with self._lock:
                if response := self._take_response():
                    self._token.original = self._pressed
                    self._thinking = not self._pressed
                    result = await self._call_back(response.defer(ephemeral=self._thinks_privately))
                    self.was_hidden = self._thinking and _is_hidden(result) and not self._thinks_privately

    async def finish(self) -> None:
        """The request has been handled. Answer a command that has posted nothing, or it would "think" for ever."""
        self._settled.set()
        if self._pressed:
            return
        if not self._edited:
            await is_set_within(self._posted, _QUEUED_ANSWER)
        if not self._posted.is_set():
            with suppress(DeliveryFailed):
                await self.note(self._receipt or (Span("✓"),))

    def _take_response(self) -> "discord.InteractionResponse[Any] | None":
        """Return the first callback, or None if it has been used."""
        response, self._response = self._response, None
        if response:
            self._answered.set()
        return response

    async def _call_back(self, callback: Awaitable[Any]) -> Any:
        """The callback's result, or None if it is not known to have worked. The token may serve even then."""
        try:
            result = await deliver(callback)
        except (AnsweredAlready, Outage):
            result = None
        except TokenSpent:
            self._token.spend()
            return None
        if not self._thinking:
            self._platform.remember(self._chat, self._token, self._token.original)
        return result

    async def _post(self, screen: Screen, private: bool) -> str | None:
        """Post through the interaction, and return the message's id. None if its token no longer serves."""
        self._posted.set()
        async with self._lock:
            if self._chat.card and (response := self._take_response()):
                # Only a token whose first answer was to the card can go on to edit it.
                self._token.original = self._pressed
                await self._call_back(response.defer())
            if response := self._take_response():
                result = await self._call_back(response.send_message(ephemeral=private, **new_message(screen)))
                self.was_hidden = _is_hidden(result) and not private
                return self._created(result.message_id) if result else await self._fill_original(screen)
            if self._thinking:
                self._thinking = False
                if private != self._thinks_privately or notifies(screen):
                    return await self._replace_placeholder(screen, private)
                return await self._fill_original(screen)
        return await self._platform.follow_up(self._chat, self._token, screen, private=private)

    def _created(self, message: int | str) -> str:
        """Remember the message that the first answer created, and return its id."""
        self._token.original = str(message)
        self._platform.remember(self._chat, self._token, self._token.original)
        return self._token.original

    async def _fill_original(self, screen: Screen) -> str | None:
        try:
            return self._created(await self._token.edit(None, screen))
        except (TokenSpent, MessageGone):
            return None

    async def _replace_placeholder(self, screen: Screen, private: bool) -> str | None:
        """Post a new message, and delete the "thinking" placeholder."""
        # A follow-up to an unfilled placeholder only fills it in, which neither changes who sees it nor notifies.
        placeholder = await self._fill_original(Screen((Span("…"),)))
        try:
            return await self._platform.follow_up(self._chat, self._token, screen, private=private)
        finally:
            if placeholder:
                with suppress(DeliveryFailed):
                    await self._platform.retire(self._chat, placeholder)


def _is_hidden(callback: "discord.InteractionCallbackResponse[Any] | None") -> bool:
    return callback is not None and callback.is_ephemeral()
