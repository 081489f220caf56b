"""Where features register their commands, buttons, links and notices.

A handler's keyword-only parameters name the services that it needs, by type, and the router supplies them.
"""

import hashlib
import inspect
import re
from collections.abc import Awaitable, Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any, Literal, TypeVar

from bot.core.hooks import Hook
from bot.engine import Refusal

_FORMAT = "1"
_FIELDS = {"n": re.compile(r"[0-9]{1,12}"), "w": re.compile(r"[a-z0-9.-]{0,32}")}
_Choice = TypeVar("_Choice", bound=str)

BUTTON_TYPES: dict[str, "ButtonType"] = {}

Handler = Callable[..., Awaitable[Any]]


@dataclass(frozen=True)
class ButtonType:
    """A kind of button, whose token is `1:code:field:field`. Buttons stay in chats, so its fields never change."""

    code: str
    fields: str = ""
    """An n for each number, and a w for each word."""
    owned: bool = False
    """Whether it is a menu's, and so also carries whose menu that is."""
    on_board: bool = False
    """Whether it is under a match's own message. Its first field is then the match."""
    on_card: bool = False
    """Whether it can stand on a card although it is not `on_board`."""

    def __post_init__(self) -> None:
        if BUTTON_TYPES.setdefault(self.code, self) is not self:
            raise ValueError(f"there are two button types called {self.code}")

    def __call__(self, *values: int | str) -> str:
        """Return a token. For a menu, the first value is the id of the player who opened it."""
        if self.owned:
            values = (_owner_tag(str(values[0])), *values[1:])
        return ":".join((_FORMAT, self.code, *(str(int(v) if isinstance(v, bool) else v) for v in values)))


def damaged_link() -> Refusal:
    return Refusal("That link is damaged. Go back to the message that it came from, and press its button again.")


def unknown_button() -> Refusal:
    return Refusal("I do not recognise that button. Send /board or /help for fresh ones.")


def parse_token(token: str, player: str) -> tuple[ButtonType, list[int | str]]:
    """Return a token's type and fields. Refuses a malformed token, and another player's menu."""
    version, _, rest = token.partition(":")
    code, *fields = rest.split(":")
    button_type = BUTTON_TYPES.get(code)
    if version != _FORMAT or button_type is None or len(fields) != len(button_type.fields) + button_type.owned:
        raise unknown_button()
    if button_type.owned and fields.pop(0) != _owner_tag(player):
        raise Refusal("This menu belongs to someone else. Send the command yourself to get your own.")
    if not all(_FIELDS[kind].fullmatch(field) for kind, field in zip(button_type.fields, fields, strict=True)):
        raise unknown_button()
    return button_type, [
        int(field) if kind == "n" else field for kind, field in zip(button_type.fields, fields, strict=True)
    ]


def is_menu_of(token: str, player: str) -> bool:
    """Whether a token is of a menu that this player opened."""
    _, code, owner, *_ = (*token.split(":"), "", "")
    return code in BUTTON_TYPES and BUTTON_TYPES[code].owned and owner == _owner_tag(player)


def one_of(word: str, choices: Collection[_Choice]) -> _Choice:
    """Return a token's word as one of these choices, or refuse the button."""
    for choice in choices:
        if choice == word:
            return choice
    raise unknown_button()


def linked_number(payload: str) -> int:
    """Return the number that a link carries. Anyone can write one, so it grants nothing."""
    if not _FIELDS["n"].fullmatch(payload):
        raise damaged_link()
    return int(payload)


def _owner_tag(player: str) -> str:
    return hashlib.blake2s(player.encode(), digest_size=4).hexdigest()


_Result = TypeVar("_Result")
_Handler = TypeVar("_Handler", bound=Handler)


@dataclass(frozen=True)
class Option:
    """An option of a command.

    A `person` arrives as `Command.other`, a `file` as `Command.upload`, and a `play` is text to autocomplete.
    """

    name: str
    description: str
    kind: Literal["text", "number", "person", "file", "play", "flag"] = "text"
    choices: Mapping[str, str] = field(default_factory=dict)
    """Each value with its label."""
    required: bool = False


@dataclass(frozen=True)
class CommandSpec:
    """A command, as the platforms and the help list it."""

    name: str
    description: str
    options: tuple[Option, ...]
    order: int
    """Its place in menus and in the help."""
    help: str | None
    """Its line in the help, unless another command's line names it."""
    online: bool
    """Whether it needs other people's private chats, which the local page lacks."""
    anonymous: bool
    """Whether someone who writes in a chat's name may use it."""


COMMAND_HANDLERS: dict[str, Handler] = {}
SPECS: dict[str, CommandSpec] = {}
BUTTON_HANDLERS: dict[ButtonType, Handler] = {}
LINK_HANDLERS: dict[str, Handler] = {}
NOTICE_SCREENS: dict[str, Handler] = {}
URGENT_NOTICES: set[str] = set()
MESSAGE_KINDS: dict[str, Callable[..., Any]] = {}
"""By the kind of their jobs: what builds the `sync.Messages` that a feature keeps current, besides notices."""

MAIN_COMMANDS = ("play", "learn", "puzzle", "board", "games", "resign")
"""Those that the help and Telegram's menu lead with."""

text_takers = Hook[Handler]()
"""Each takes the context and a private message that is no command, and returns whether it has answered it."""
after_command = Hook[Handler]()
"""Each takes the context, once a command has been answered."""
after_refused_tap = Hook[Handler]()
"""Each takes the actor and the match, once a tap on its board has been refused."""
before_card_tap = Hook[Handler]()
"""Each takes the actor and the match, before a tap on its card is handled."""
card_suggesters = Hook[Handler]()
"""Each takes a profile, the text after the bot's name, whom it replies to and `is_typing`. Returns `Offer`s."""
play_suggesters = Hook[Handler]()
"""Each takes a player's id, the chat and what is typed, and returns plays that complete `/move`."""


def command(
    name: str,
    description: str,
    *options: Option,
    order: int,
    help: str | None = None,
    online: bool = False,
    anonymous: bool = False,
) -> Callable[[_Handler], _Handler]:
    """Register a command. Its handler takes the context and the `Command`."""
    SPECS[name] = CommandSpec(name, description, options, order, help, online, anonymous)
    return partial(_register, COMMAND_HANDLERS, name)


def button(button_type: ButtonType) -> Callable[[_Handler], _Handler]:
    """Register a button's handler, which takes the context and the token's fields."""
    return partial(_register, BUTTON_HANDLERS, button_type)


def link(prefix: str) -> Callable[[_Handler], _Handler]:
    """Register a handler for `/start` with a payload that begins so. It takes the context and the payload's rest."""
    return partial(_register, LINK_HANDLERS, prefix)


def notice(kind: str, *, urgent: bool = False) -> Callable[[_Handler], _Handler]:
    """Register what draws a kind of notice from it and an `Appearance`: a screen, or None if nothing is left.

    An `urgent` one does not give way to the board that it announces, whose buttons should come last.
    """
    if urgent:
        URGENT_NOTICES.add(kind)
    return partial(_register, NOTICE_SCREENS, kind)


def command_specs() -> list[CommandSpec]:
    return sorted(SPECS.values(), key=lambda spec: spec.order)


def with_services(handler: Callable[..., _Result], services: Mapping[type, object]) -> Callable[..., _Result]:
    """Return the handler with the services that it needs. Raises KeyError, at start-up, for one that is missing."""
    return partial(handler, **{need.name: services[need.annotation] for need in _needs(handler)})


@cache
def _needs(handler: Callable[..., object]) -> list[inspect.Parameter]:
    parameters = inspect.signature(handler).parameters.values()
    return [p for p in parameters if p.kind is p.KEYWORD_ONLY and p.default is p.empty]


def _register(handlers: dict[Any, Handler], key: object, handler: _Handler) -> _Handler:
    if handlers.setdefault(key, handler) is not handler:
        raise ValueError(f"{key} has two handlers")
    return handler
