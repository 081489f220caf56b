"""How a feature declares its commands, buttons, links and notices. Descriptions and labels are catalogue keys.

A handler names what it needs as keyword-only parameters, and gets each by its type:

    @command("ping", N_("Say hello"), order=900)
    async def ping(exchange: Exchange, command: Command, *, store: Store) -> None: ...
"""

import inspect
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal, TypeVar

from .tokens import Verb

Handler = Callable[..., Awaitable[Any]]
_Handler = TypeVar("_Handler", bound=Handler)


@dataclass(frozen=True)
class Option:
    """A `person` arrives as `Command.other`, a `file` as `Command.upload`, and a `play` is text to autocomplete."""

    name: str
    description: str
    kind: Literal["text", "number", "person", "file", "play", "flag"] = "text"
    choices: Mapping[str, str] = field(default_factory=dict)
    """Each value with its label."""
    required: bool = False


@dataclass(frozen=True)
class CommandSpec:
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
BUTTON_HANDLERS: dict[Verb, Handler] = {}
LINK_HANDLERS: dict[str, Handler] = {}
NOTICE_SCREENS: dict[str, Handler] = {}


def command(
    name: str,
    description: str,
    *options: Option,
    order: int,
    help: str | None = None,
    online: bool = False,
    anonymous: bool = False,
) -> Callable[[_Handler], _Handler]:
    """The handler takes the exchange and the `Command`."""
    SPECS[name] = CommandSpec(name, description, options, order, help, online, anonymous)
    return partial(_register, COMMAND_HANDLERS, name)


def button(verb: Verb) -> Callable[[_Handler], _Handler]:
    """The handler takes the exchange and the token's fields."""
    return partial(_register, BUTTON_HANDLERS, verb)


def link(prefix: str) -> Callable[[_Handler], _Handler]:
    """For `/start` with a payload that begins so. The handler takes the exchange and the rest of the payload."""
    return partial(_register, LINK_HANDLERS, prefix)


def notice(kind: str) -> Callable[[_Handler], _Handler]:
    """The function takes the `Notice` and a `Look`, and gives a screen, or None if there is nothing left to say."""
    return partial(_register, NOTICE_SCREENS, kind)


def command_specs() -> list[CommandSpec]:
    return sorted(SPECS.values(), key=lambda spec: spec.order)


def supplied(handler: Handler, services: Mapping[type, object]) -> Handler:
    """The handler with all that it needs. Raises KeyError, at start-up, for a need that nothing meets."""
    parameters = inspect.signature(handler).parameters.values()
    needs = [p for p in parameters if p.kind is p.KEYWORD_ONLY and p.default is p.empty]
    return partial(handler, **{need.name: services[need.annotation] for need in needs})


def _register(handlers: dict[Any, Handler], key: object, handler: _Handler) -> _Handler:
    if handlers.setdefault(key, handler) is not handler:
        raise ValueError(f"{key} has two handlers")
    return handler
