"""Requests that a web page makes. The chat's handlers serve them, and their answers go to the page alone."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from bot.core.people import Chat
from bot.i18n.text import Text

from .context import Context
from .screen import Screen

PAGE_MESSAGE = "page"
"""The id of the one message that a page has."""


@dataclass
class PageReply:
    """A `Reply` that keeps what a handler answers."""

    screens: list[Screen] = field(default_factory=list)
    notes: list[Text] = field(default_factory=list)
    confirmed: bool = False
    notes_are_free = True

    async def post(self, chat: Chat, screen: Screen) -> str:
        self.screens.append(screen)
        return PAGE_MESSAGE

    async def edit(self, chat: Chat, message: str, screen: Screen) -> None:
        self.screens.append(screen)

    async def note(self, text: Text) -> None:
        self.notes.append(text)

    async def confirm(self, text: Text, *, link: str | None = None) -> None:
        self.confirmed = True
        self.notes += [text] if text else []


class PageContext(Context):
    """A context whose answers wait for no chat's rate limit, and are never recorded as a chat's messages."""

    async def confirm(self, text: Text = (), link: str | None = None) -> None:
        await self._reply.confirm(text, link=link)

    async def post(self, screen: Screen, posted: Callable[[str], Awaitable[None]] | None = None) -> None:
        await self._reply.post(self.chat, screen)

    async def update(self, screen: Screen) -> None:
        await self.post(screen)
