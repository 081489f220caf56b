"""Who is asking, and where."""

import re
import unicodedata
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from bot.engine import Refusal
from storage.accounts import Profile as Profile

from .jobs import Owed

LOCAL = "local"
"""The platform of the local page, whose players share a device."""
WEB_EVENT = "web:"
"""Begins the id of whatever is done on a web board."""

_VISITED = "~"
_LONGEST_NAME = 32
# The joiners of Persian and of emoji, the tags of a flag such as Scotland's, and emoji newer than this Python.
_SPELLING = re.compile("[\u200c\u200d\U000e0020-\U000e007f\U0001f000-\U0001faff]")


@dataclass(frozen=True, slots=True)
class Person:
    """A user, as their platform describes them."""

    id: str
    """The platform's name, a colon, and its own id of the user: `discord:1234`."""
    name: str
    username: str | None = None
    """Telegram's @username, without the @."""
    language: str | None = None
    """The client's language, such as `ru` or `en-US`."""
    is_bot: bool = False
    is_us: bool = False
    """This very bot."""
    anonymous: bool = False
    """A placeholder for someone who writes in a chat's name. It is never seated."""
    handle: str | None = None
    """Discord's username. Unlike `username`, it finds nobody."""


@dataclass(frozen=True, slots=True)
class Chat:
    """A place where the bot is spoken to."""

    platform: str
    id: str
    """A channel, thread or DM on Discord; a group or private chat on Telegram."""
    community: str = ""
    """The platform's id of the server or group that shares a leaderboard. Empty in a private chat with the bot."""
    topic: str = ""
    """A Telegram forum topic."""
    language: str | None = None
    """The community's own language, where the platform has one."""
    parent: str = field(default="", compare=False)
    """The id of a thread's channel. Only a request knows it."""
    card: str = field(default="", compare=False)
    """In a visited chat, the message that was pressed, if everyone there sees it. Only a request knows it."""

    @classmethod
    def visited(cls, platform: str, chat_id: str, card: str = "", language: str | None = None) -> "Chat":
        """Return a chat that the bot is not in. Its id is marked, since it may equal another chat's."""
        return cls(platform, _VISITED + chat_id, _VISITED + chat_id, language=language, card=card)

    @classmethod
    def stored(cls, key: str, topic: str, community_key: str) -> "Chat":
        """Return the chat that a record names."""
        platform, _, chat_id = key.partition(":")
        return cls(platform, chat_id, community_key.partition(":")[2], topic)

    def is_same(self, other: "Chat") -> bool:
        """Whether both name one chat and topic."""
        return (self.platform, self.id, self.topic) == (other.platform, other.id, other.topic)

    @property
    def private(self) -> bool:
        return not self.community

    @property
    def is_visited(self) -> bool:
        """Whether the bot is absent, and so can post nothing unprompted. A match there has one message, its card."""
        return self.id.startswith(_VISITED)

    @property
    def ladder_key(self) -> str:
        """The community whose ratings count here. A visited chat uses the bot-wide ones."""
        return "" if self.is_visited else self.community_key

    @property
    def key(self) -> str:
        """The name of the chat with all of its topics."""
        return f"{self.platform}:{self.id}"

    @property
    def community_key(self) -> str:
        return f"{self.platform}:{self.community}" if self.community else ""


@dataclass(frozen=True, slots=True)
class Actor:
    """A player acting in a chat. `event` is the platform's id of what they did."""

    profile: Profile
    chat: Chat
    event: str
    owed: Owed | None = field(default=None, compare=False)
    """Where their transactions return the messages that they owe, while a request in a chat is being handled."""

    @property
    def id(self) -> str:
        return self.profile.id

    @property
    def on_web(self) -> bool:
        return self.event.startswith(WEB_EVENT)


class OutOfReach(Refusal):
    """A player's platform is down."""


PrivateChats = Callable[[str], Awaitable[Chat | None]]
"""The bot's private chat with a player: None if there can be none. Raises OutOfReach."""


def platform_of(player: str) -> str:
    """Return the platform in a player's id, or in a chat's key."""
    return player.partition(":")[0]


def tidy_line(text: str) -> str:
    """Return a user's text as one line, without control characters, which could reorder the text around it."""
    return "".join(c for c in " ".join(text.split()) if unicodedata.category(c)[0] != "C" or _SPELLING.match(c))


def tidy_name(name: str) -> str:
    """Return a display name as one short, tidy line."""
    visible = tidy_line(name)
    short = visible if len(visible) <= _LONGEST_NAME else visible[: _LONGEST_NAME - 1] + "…"
    return short.strip(" \u200c\u200d") or "?"
