"""An acknowledged interaction's token. It needs no permission, and is outside the bot's global rate limit."""

import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

import discord

from bot.messaging.screen import Screen

from .errors import TokenSpent, deliver
from .markup import changed_message, new_message

T = TypeVar("T")

_TOKEN_LIFE = 14 * 60  # Discord says 15 minutes


class InteractionToken:
    """Posts and edits through an acknowledged interaction, with no permission and outside the global rate limit.

    A request raises TokenSpent if the token serves no more, and Discord is then never asked again.
    """

    __slots__ = ("_interaction", "expires", "original")

    def __init__(self, interaction: discord.Interaction) -> None:
        # Thousands are kept, and the pressed message is most of an interaction's size.
        interaction.message = None
        self._interaction = interaction
        self.expires = time.monotonic() + _TOKEN_LIFE
        self.original: str | None = None
        """The message that was pressed, or that the first answer created."""

    def spend(self) -> None:
        self.expires = 0

    async def post(self, screen: Screen, *, private: bool) -> str:
        webhook = self._interaction.followup
        return str((await self._use(lambda: webhook.send(wait=True, ephemeral=private, **new_message(screen)))).id)

    async def edit(self, message: str | None, screen: Screen) -> str:
        """Edit a message that this token created or was pressed on. None is the original, whose id may be unknown."""
        interaction, changes = self._interaction, changed_message(screen)
        if message is None or message == self.original:
            return str((await self._use(lambda: interaction.edit_original_response(**changes))).id)
        await self._use(lambda: interaction.followup.edit_message(int(message), **changes))
        return message

    async def delete(self, message: str) -> None:
        if message == self.original:
            await self._use(self._interaction.delete_original_response)
        else:
            await self._use(lambda: self._interaction.followup.delete_message(int(message)))

    async def _use(self, request: Callable[[], Awaitable[T]]) -> T:
        if time.monotonic() >= self.expires:
            raise TokenSpent("the token has expired")
        try:
            return await deliver(request())
        except TokenSpent:
            self.spend()
            raise
