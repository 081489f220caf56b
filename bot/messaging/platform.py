"""The contract with an adapter: the requests that it delivers, how its platform is sent to, and how that can fail."""

import logging
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Protocol, runtime_checkable

from bot.core.guests import is_guest
from bot.core.people import Chat, OutOfReach, Person, platform_of
from bot.core.web_address import WebAddress
from bot.i18n.text import Text

from .screen import Offer, Screen

log = logging.getLogger(__name__)


class DeliveryFailed(Exception):
    """A request that the platform refused for good. The subclasses say what else can be done."""


class Throttled(DeliveryFailed):
    """The platform wants nothing sent to this chat for a while."""

    def __init__(self, seconds: float) -> None:
        super().__init__(f"retry after {seconds:g} s")
        self.seconds = seconds


class Outage(DeliveryFailed):
    """A server error, a timeout or a lost connection. The request may have taken effect; try again later."""


class MessageGone(DeliveryFailed):
    """The message was deleted or can no longer be edited. A new one may be posted."""


class MessageFrozen(MessageGone):
    """The message can no longer be edited, but is still there with its buttons."""


class ChatClosed(DeliveryFailed):
    """The bot is blocked, removed or lacks a permission there. Nothing is retried until someone there acts."""


class AwaitsPress(ChatClosed):
    """In a visited chat, nothing can be sent until someone presses a button."""


class PictureRefused(DeliveryFailed):
    """The platform could not fetch a picture from its address."""


class ChatMoved(DeliveryFailed):
    """The chat has a new id, and its old messages are out of reach."""

    def __init__(self, new_id: str) -> None:
        super().__init__(f"moved to {new_id}")
        self.new_id = new_id


class Sender(Protocol):
    """Posts and edits messages. Each call counts once against the chat's rate limit, and raises only DeliveryFailed."""

    async def post(self, chat: Chat, screen: Screen) -> str:
        """Send a new message and return its id."""

    async def edit(self, chat: Chat, message: str, screen: Screen) -> None:
        """Replace a message's text, buttons and picture. No change counts as success."""


class Reply(Sender, Protocol):
    """The way back to one request.

    Its `post` and `edit` use the event's own means while those last, and the platform's ordinary ones otherwise. They
    may be called several times, for any message of the request's chat, and long after its handling has ended.
    The adapter sees to it that every event is acknowledged in time, whatever the handler does or omits.
    """

    @property
    def notes_are_free(self) -> bool:
        """Whether `note` posts no message. One that does must wait for the chat's rate limit."""

    async def note(self, text: Text) -> None:
        """Tell the asker something short, as privately as the platform allows. A refusal is one."""

    async def confirm(self, text: Text, *, link: str | None = None) -> None:
        """Say at once that a tap has been stored, where that is free: Telegram's toast, or else a link to open.

        Elsewhere do nothing, since the edit that follows says the same. It never raises.
        """


class Platform(Sender, Protocol):
    """What the bot can do on a platform unprompted."""

    @property
    def name(self) -> str:
        """`discord`, `telegram` or `local`."""

    @property
    def most_rows(self) -> int:
        """How many rows of buttons a message can hold."""

    @property
    def has_board_beside(self) -> bool:
        """Whether the web board stands beside the chat, so that no button need lead to it."""

    @property
    def shows_privately(self) -> bool:
        """Whether a private screen in a group is seen by its asker alone."""

    @property
    def install_link(self) -> str | None:
        """Where only those who share a server with the bot can write to it: the address that adds it to one."""

    def rate_limit(self, chat: Chat) -> float | None:
        """Return the requests a minute that this chat may be sent, its topics included. None for no limit."""

    def start_link(self, payload: str) -> str | None:
        """Return an address that opens a private chat with the bot and, if it can, sends `/start payload`."""

    def address_of(self, chat: Chat) -> str | None:
        """Return the link that leads a member of its community to this chat, if it has one."""

    async def private_chat(self, player: str) -> Chat:
        """Return the bot's private chat with a player. Only a post shows whether it is open."""

    async def retire(self, chat: Chat, message: str) -> None:
        """Delete a message, or take its buttons away if it is too old for that. A missing one counts as success."""

    async def is_admin(self, chat: Chat, person: Person) -> bool:
        """Whether this person moderates the chat. Raises DeliveryFailed if that cannot be learned."""


@runtime_checkable
class Threads(Protocol):
    """A platform on which a match can have a thread of its own."""

    def may_open_thread(self, chat: Chat) -> bool:
        """Whether the bot may open a thread there, as far as is known."""

    async def open_thread(self, chat: Chat, name: str) -> Chat:
        """Open a public thread in this chat, or beside it if it is one itself. Raises DeliveryFailed."""


@runtime_checkable
class InlineCards(Protocol):
    """A platform on which players send the bot's cards themselves. Such a card takes a picture only by its address."""

    @property
    def has_inline_cards(self) -> bool: ...


class Platforms(dict[str, Platform]):
    """The platforms that are connected, by name."""

    greet: Callable[[str, Screen], Awaitable[Chat | None]]
    """`Outbox.greet`, for what no chat has asked for. The app sets it, since the outbox is made from the platforms."""

    def __init__(self, web: WebAddress | None = None) -> None:
        self.web = web or WebAddress()

    @property
    def has_web_board(self) -> bool:
        return self.web.current is not None

    def is_rationed(self, chat: Chat) -> bool:
        """Whether this is a group whose members share a low rate limit."""
        platform = self.get(chat.platform)
        return bool(platform and platform.rate_limit(chat) and not chat.private)

    def is_prompt(self, chat: Chat) -> bool:
        """Whether players there can get their boards fast enough for a game clock."""
        return self.has_web_board or not self.is_rationed(chat)

    def shows_pictures(self, chat: Chat) -> bool:
        """Whether a message there can show a board."""
        return not chat.is_visited or self.has_web_board or not isinstance(self.get(chat.platform), InlineCards)

    async def private_chat(self, player: str) -> Chat | None:
        """Return the bot's private chat with a player, or None if there can be none. Raises OutOfReach."""
        if is_guest(player):
            return None
        try:
            return await self[platform_of(player)].private_chat(player)
        except (KeyError, Outage, Throttled):
            raise OutOfReach("I cannot reach your opponent just now.") from None
        except DeliveryFailed:
            return None


async def quietly(sending: Awaitable[object]) -> None:
    """Send a message whose loss harms nothing, and only log a failure."""
    try:
        await sending
    except DeliveryFailed as failure:
        log.info("a message was dropped: %s", failure)


@dataclass(frozen=True, slots=True)
class Upload:
    """An attached file, fetched only once its size has been accepted. `read` raises DeliveryFailed."""

    name: str
    size: int
    read: Callable[[], Awaitable[bytes]]


@dataclass(frozen=True, slots=True)
class Command:
    """A slash command, or a private message that stands for one."""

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
    """A tap on a button of `message`."""

    event: str
    person: Person
    chat: Chat
    message: str
    token: str


Request = Command | Press


class CannotRun(Exception):
    """An adapter has stopped for good. The message is one line for the host, with no token in it."""


class RequestHandler(Protocol):
    """The router, as an adapter sees it."""

    def connect(self, platform: Platform) -> None:
        """Begin sending to a platform. Boards that are behind there catch up."""

    async def handle(self, request: Request, reply: Reply) -> None:
        """Act on a request; never raises. When it returns, the answer has been sent or is queued."""

    async def suggest_plays(self, person: Person, chat: Chat, typed: str) -> list[str]:
        """Return up to 25 legal plays for completing `/move`."""

    async def suggest_cards(
        self, person: Person, typed: str, other: Person | None, *, is_typing: bool = False
    ) -> list[Offer] | Text:
        """Return the cards for what was typed after the bot's name, or else why there are none. Never raises."""

    async def chat_moved(self, chat: Chat, new_id: str) -> None:
        """Follow a group to its new id, with its matches, settings and ratings."""

    async def chat_closed(self, chat: Chat) -> None:
        """Stop sending to a chat that has blocked or removed the bot."""

    async def outage(self, platform: str, *, down: bool) -> None:
        """Note that a platform's events have stopped, or come again. Its players' time stands still in between."""


class Adapter(Protocol):
    """One platform's connection, as the application runs it."""

    @property
    def name(self) -> str: ...

    async def run(self) -> None:
        """Connect, register the commands and serve until `close`. Rides out outages, at start-up too.

        Raises CannotRun for what waiting will not mend, such as a bad token.
        """

    async def stop_listening(self) -> None:
        """Take no more events, and wait for those being handled. Sending still works."""

    async def close(self) -> None:
        """Disconnect. Safe at any time, and twice."""
