"""What the bot shows, in no platform's terms."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple, TypeVar

from bot.i18n.direction import directed_label, runs_right_to_left
from bot.i18n.text import Text
from renderer import Scene

_Item = TypeVar("_Item")


class Tone(Enum):
    """A button's colour, where the platform has colours."""

    PLAIN = auto()
    MAIN = auto()
    GOOD = auto()
    GRAVE = auto()


class MiniApp(NamedTuple):
    """The ways to open the web board inside Telegram."""

    address: str
    """For a private chat."""
    start: str
    """Given to the bot's main Mini App, which any chat can open."""
    payload: str
    """Without one, a group's button sends this to the private chat with `/start`."""


class Button(NamedTuple):
    label: str
    token: str
    """At most 64 bytes, and unique on its screen. It comes back in a `Press`."""
    tone: Tone = Tone.PLAIN
    enabled: bool = True
    """Where a platform cannot disable a button it stays live, and a press gets the reason."""
    step: tuple[int, int] | None = None
    """The source and target of a step, in the mover's numbering."""
    app: MiniApp | None = None
    """What it opens instead of being pressed, on a platform that has Mini Apps."""
    share: str | None = None
    """The code of the invitation that it sends to a chat of the player's choice, on a platform that can."""


Keyboard = tuple[tuple[Button, ...], ...]


@dataclass(frozen=True, slots=True)
class Picture:
    """A JPEG, and a description of at most 1024 characters."""

    data: bytes
    alt: str
    scene: Scene | None = None
    """What a board was drawn from."""
    address: str | None = None
    """Where a card's picture can be fetched."""


@dataclass(frozen=True, slots=True)
class File:
    """A download. One whose name ends in `.gif` should play in the chat."""

    name: str
    data: bytes


@dataclass(frozen=True, slots=True)
class Screen:
    """One message: rows of at most 5 buttons, and 1024 UTF-16 units of text with a picture or a file, else 1800.

    An edit may add a picture or replace it. It never takes one away, and never carries a file.
    """

    text: Text
    rows: Keyboard = ()
    picture: Picture | None = None
    file: File | None = None
    private: bool = False
    """For the asker's eyes only, where the platform can do that."""
    actor: str | None = None
    """The player whom the message is waiting for."""
    turn: tuple[int, int] | None = None
    """On a board: the match and its turn. The same pair means the same roll."""

    @property
    def directed_rows(self) -> Keyboard:
        """The buttons as they are sent: their labels run the way of the text."""
        if not runs_right_to_left(self.text):
            return self.rows
        return tuple(tuple(each._replace(label=directed_label(each.label)) for each in row) for row in self.rows)


class Offer(NamedTuple):
    """A card that a player can send to any chat, with the two lines that stand for it in a list."""

    title: str
    detail: str
    screen: Screen


def in_rows(items: Sequence[_Item], width: int) -> tuple[tuple[_Item, ...], ...]:
    return tuple(tuple(items[start : start + width]) for start in range(0, len(items), width))


def next_choice(options: Iterable[_Item], current: object) -> _Item:
    """Return the option after the current one, round and round, for a button that cycles."""
    ring = list(options)
    return next((ring[(place + 1) % len(ring)] for place, option in enumerate(ring) if option == current), ring[0])
