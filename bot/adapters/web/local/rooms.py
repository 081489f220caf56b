"""The page's two chats, and the platform that sends to them. Messages live in memory; their matches are stored."""

import asyncio
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from bot.core.people import LOCAL, Chat, Person
from bot.i18n.text import Text
from bot.messaging.platform import ChatClosed, MessageGone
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

    def __init__(self, name: str, default_ids: tuple[str, ...]) -> None:
        self.name = name
        self.default_ids = default_ids
        """The ids of its players until they choose names."""
        self.messages: dict[str, Message] = {}
        self._watchers: set[asyncio.Event] = set()

    def chat(self, language: str | None = None) -> Chat:
        return Chat(PLATFORM, self.name, self.name if len(self.default_ids) > 1 else "", language=language)

    def post(self, screen: Screen, author: str | None = None) -> str:
        """Add a message and return its id. Past the limit the oldest goes, unless it is the live board."""
        # Random, so that an id stored before a restart never names a new message.
        message = Message(secrets.token_hex(8), screen, author=author)
        self.messages[message.id] = message
        if len(self.messages) > KEPT_MESSAGES:
            board = self.board()
            del self.messages[next(old.id for old in self.messages.values() if old is not board)]
        self._changed()
        return message.id

    def edit(self, message_id: str, screen: Screen) -> None:
        """Replace a message's screen, keeping its file, and its picture if the new screen has none."""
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


class LocalPlatform:
    """The `Platform` whose chats are the page's rooms."""

    name = PLATFORM
    has_board_beside = True
    shows_privately = False
    install_link = None
    most_rows = 12

    def __init__(self) -> None:
        # These ids are stored with matches and ratings, so they never change.
        rooms = Room("solo", (SOLO_PLAYER,)), Room("pair", ("local:one", "local:two"))
        self.rooms = {room.name: room for room in rooms}

    def _room(self, chat: Chat) -> Room:
        if chat.id not in self.rooms:
            raise ChatClosed("two players on one device have no private chats")
        return self.rooms[chat.id]

    async def post(self, chat: Chat, screen: Screen) -> str:
        return self._room(chat).post(screen)

    async def edit(self, chat: Chat, message: str, screen: Screen) -> None:
        self._room(chat).edit(message, screen)

    async def retire(self, chat: Chat, message: str) -> None:
        self._room(chat).remove(message)

    def rate_limit(self, chat: Chat) -> float | None:
        return None

    def start_link(self, payload: str) -> str | None:
        return None

    def address_of(self, chat: Chat) -> str:
        return ""

    async def private_chat(self, player: str) -> Chat:
        return Chat(PLATFORM, player.partition(":")[2])

    async def is_admin(self, chat: Chat, person: Person) -> bool:
        # Whoever sits at the device may change how the room's boards look.
        return True


class LocalReply:
    """The `Reply` to one request. Its notes are held until `release`, and from then on posted as they come."""

    notes_are_free = True

    def __init__(self, platform: LocalPlatform, room: Room) -> None:
        self._platform = platform
        self._room = room
        self._held: list[Text] | None = []

    def release(self) -> list[Text]:
        """Return the notes held so far, and hold no more."""
        notes, self._held = self._held or [], None
        return notes

    async def post(self, chat: Chat, screen: Screen) -> str:
        return await self._platform.post(chat, screen)

    async def edit(self, chat: Chat, message: str, screen: Screen) -> None:
        await self._platform.edit(chat, message, screen)

    async def note(self, text: Text) -> None:
        if self._held is None:
            self._room.post(Screen(text))
        else:
            self._held.append(text)

    async def confirm(self, text: Text, *, link: str | None = None) -> None:
        """Do nothing, because the change shows on the page by itself."""
