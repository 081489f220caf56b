"""The page as a platform that the conversation can send to."""

from bot.core.people import Chat, Person
from bot.i18n.text import Text
from bot.messaging.platform import ChatClosed
from bot.messaging.screen import Screen

from .rooms import PLATFORM, Room


class LocalPlatform:
    name = PLATFORM
    live_board = True
    shows_privately = False
    install_link = None
    most_rows = 12

    def __init__(self) -> None:
        # These ids are stored with matches and ratings, so they never change.
        rooms = Room("solo", ("local:solo",)), Room("pair", ("local:one", "local:two"))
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

    def allowance(self, chat: Chat) -> float | None:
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
    """The way back to one request. Its notes are held until `release`, and from then on posted as they come."""

    notes_are_free = True

    def __init__(self, platform: LocalPlatform, room: Room) -> None:
        self._platform = platform
        self._room = room
        self._held: list[Text] | None = []

    def release(self) -> list[Text]:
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
        """The change shows on the page by itself."""
