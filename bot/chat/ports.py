"""The contract between the conversation and an adapter: neutral requests in, screens out.

Its outward half is in `bot.delivery.ports`, and is named here too.
"""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Protocol

from bot.delivery.ports import (
    ChatClosed,
    ChatMoved,
    DeliveryFailed,
    MessageGone,
    Outage,
    Platform,
    Reply,
    Sender,
    Throttled,
)
from bot.play.people import Chat, Person

__all__ = [
    "Adapter",
    "CannotRun",
    "Chat",
    "ChatClosed",
    "ChatMoved",
    "Command",
    "DeliveryFailed",
    "Listener",
    "MessageGone",
    "Outage",
    "Person",
    "Platform",
    "Press",
    "Reply",
    "Request",
    "Sender",
    "Throttled",
    "Upload",
]


@dataclass(frozen=True, slots=True)
class Upload:
    """An attached file, fetched only once its size has been accepted. `read` raises DeliveryFailed."""

    name: str
    size: int
    read: Callable[[], Awaitable[bytes]]


@dataclass(frozen=True, slots=True)
class Command:
    event: str
    """The platform's id of this event, with the platform's name in front. An event delivered twice counts once."""
    person: Person
    chat: Chat
    name: str
    """Without the slash or the bot's name."""
    text: str = ""
    """What followed the command, where options are typed as words. A mention that gave `other` is cut out."""
    options: Mapping[str, str] = field(default_factory=dict)
    """The options by name, as text, where the platform names them."""
    other: Person | None = None
    """Whom the command names or replies to, if the platform says who that is. A bare @username stays in `text`."""
    upload: Upload | None = None


@dataclass(frozen=True, slots=True)
class Press:
    event: str
    person: Person
    chat: Chat
    message: str
    token: str


Request = Command | Press


class CannotRun(Exception):
    """An adapter has stopped for good. The message is one line for the host, with no token in it."""


class Listener(Protocol):
    """The conversation, as an adapter sees it."""

    def connect(self, platform: Platform) -> None:
        """The platform can be sent to from now on. Boards that are behind there catch up."""

    async def handle(self, request: Request, reply: Reply) -> None:
        """Act on a request; never raises. When it returns, the answer has been sent or is queued."""

    async def suggest_plays(self, person: Person, chat: Chat, typed: str) -> list[str]:
        """Up to 25 legal plays for completing `/move`."""

    async def chat_moved(self, chat: Chat, new_id: str) -> None:
        """A group has a new id. Its matches, settings and ratings follow it."""

    async def chat_closed(self, chat: Chat) -> None:
        """The bot was blocked or removed there."""

    async def outage(self, platform: str, *, down: bool) -> None:
        """The platform's events have stopped coming, or come again. Its players' time stands still in between."""


class Adapter(Protocol):
    """One platform's connection, as the application runs it."""

    @property
    def name(self) -> str: ...

    async def run(self) -> None:
        """Connect, register the commands and serve until `close`. Rides out outages, at start-up too.

        Raises CannotRun for what waiting will not mend, such as a bad token.
        """

    async def stop_listening(self) -> None:
        """Take no more events, and wait for those in hand. Sending still works."""

    async def close(self) -> None:
        """Disconnect. Safe at any time, and twice."""
