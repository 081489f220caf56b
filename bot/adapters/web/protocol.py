"""What a page may send, and who it is. The shapes that it receives are in `page/protocol.d.ts`."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Annotated, NamedTuple

from pydantic import BaseModel, Field, ValidationError

from bot.core.people import Profile

Number = Annotated[int, Field(ge=0, lt=2**31)]
Point = Annotated[int, Field(ge=0, le=25)]


class Hello(BaseModel):
    """The first message on a socket."""

    match: Number
    token: str = Field("", max_length=64)
    key: str = Field("", max_length=20)
    """The key in a board's name, which lets its community's members watch."""
    seen: Number | None = None
    """How many of the match's events the page has been sent."""
    game: Number | None = None
    """The first game whose result the browser has not acknowledged, if it knows the match."""
    in_sight: bool = Field(True, alias="inSight")
    language: str = Field("en", max_length=35)


class _Identified(BaseModel):
    id: str = Field("", pattern=r"^[a-z0-9.]{0,24}$")
    """An order that comes again under the same id counts once."""


class Order(_Identified, extra="allow"):
    """What a page asks for. One of the match's listed actions brings fields of its own besides."""

    do: str = Field(max_length=16)
    seat: int | None = Field(None, ge=0, le=1)
    turn: Number = 0
    steps: tuple[tuple[Point, Point], ...] = Field((), max_length=4)
    source: Point | None = None
    target: Point | None = None
    page: Number = 0
    phrase: str = Field("", max_length=16)
    in_sight: bool = Field(True, alias="inSight")


def read_order(text: str) -> Order:
    """Parse an order. One that cannot be read keeps only its id, so that it is refused like an unknown verb."""
    with suppress(ValidationError):
        return Order.model_validate_json(text)
    unknown = {"do": ""}
    with suppress(ValidationError):
        unknown["id"] = _Identified.model_validate_json(text).id
    return Order.model_validate(unknown)


class Visitor(NamedTuple):
    """Whom a page is signed in as."""

    profiles: tuple[Profile, ...]
    """One, unless two who share a device both play in the match."""
    may_watch: int | None = None
    """A match that they were sent to from its group."""


Authenticator = Callable[[Hello], Awaitable[Visitor]]
"""Says who a page is, or refuses it. It is asked again and again, so that a sign-in ends at once."""
