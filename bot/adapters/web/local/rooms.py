"""The page's two chats and their messages. These live in memory; the matches behind them are stored."""

import asyncio
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from bot.core.people import LOCAL, Chat
from bot.messaging.platform import MessageGone
from bot.messaging.screen import Screen

PLATFORM = LOCAL
SOLO_PLAYER = "local:solo"
KEPT_MESSAGES = 50


@dataclass(frozen=True, slots=True)
class Message:
    id: str
    screen: Screen
    version: int = 0
    author: str | None = None
    """The name of the player who typed it, or None for the bot."""


class Room:
    """One chat: private if it has one player, and a group if two share the device."""

    def __init__(self, name: str, unnamed: tuple[str, ...]) -> None:
        self.name = name
        self.unnamed = unnamed
        """The ids of its players until they choose names."""
        self.messages: dict[str, Message] = {}
        self._watchers: set[asyncio.Event] = set()

    def chat(self, language: str | None = None) -> Chat:
        return Chat(PLATFORM, self.name, self.name if len(self.unnamed) > 1 else "", language=language)

    def post(self, screen: Screen, author: str | None = None) -> str:
        # Random, so that an id stored before a restart never names a new message.
        message = Message(secrets.token_hex(8), screen, author=author)
        self.messages[message.id] = message
        if len(self.messages) > KEPT_MESSAGES:
            board = self.board()
            del self.messages[next(old.id for old in self.messages.values() if old is not board)]
        self._changed()
        return message.id

    def edit(self, message_id: str, screen: Screen) -> None:
        if (old := self.messages.get(message_id)) is None:
            raise MessageGone("the page no longer has this message")
        screen = replace(screen, picture=screen.picture or old.screen.picture, file=old.screen.file)
        if screen != old.screen:
            self.messages[message_id] = Message(message_id, screen, old.version + 1)
            self._changed()

    def remove(self, message_id: str) -> None:
        if self.messages.pop(message_id, None):
            self._changed()

    def clear(self, keep: str) -> None:
        """Forget every message but one, and with them their pictures and files."""
        self.messages = {message.id: message for message in self.messages.values() if message.id == keep}
        self._changed()

    def board(self) -> Message | None:
        """The newest board of a match, which is the live one."""
        return next((message for message in reversed(self.messages.values()) if message.screen.turn), None)

    @contextmanager
    def watch(self) -> Iterator[asyncio.Event]:
        """An event that is set at first, and again after each change."""
        changed = asyncio.Event()
        changed.set()
        self._watchers.add(changed)
        try:
            yield changed
        finally:
            self._watchers.remove(changed)

    def _changed(self) -> None:
        for changed in self._watchers:
            changed.set()
