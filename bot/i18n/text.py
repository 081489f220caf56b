"""Styled text for any platform. A name is a span of its own, so it never becomes markup."""

from enum import Enum, auto
from typing import NamedTuple


class Style(Enum):
    PLAIN = auto()
    BOLD = auto()
    CODE = auto()
    """Text to be copied: a code, an XGID, a hash."""
    NAME = auto()
    """Text that a user wrote. It must not ping, link, or read as a command."""
    COMMAND = auto()
    """One of the bot's commands, such as `/play`. A Telegram group needs the bot's name after it."""
    LINK = auto()
    """An address of ours."""


class Span(NamedTuple):
    """A run of text, which an adapter escapes whatever its style."""

    text: str
    style: Style = Style.PLAIN
    mention: str | None = None
    """Whom to notify, if the message is a new one: a player's id, or `@username` where only that is known."""
    moment: int | None = None
    """The time that it names, in seconds since 1970, for a platform that can show it in each reader's own zone."""


Text = tuple[Span, ...]


def plain(text: Text) -> str:
    """The text as a string, without its styles."""
    return "".join(span.text for span in text)


def lines(*parts: Text | Span | str | None) -> Text:
    """Join the parts, a line each. None is left out, and an empty string is an empty line."""
    spans: list[Span] = []
    for part in parts:
        if part is not None:
            spans += (Span("\n"), *as_text(part))
    return tuple(spans[1:])


def joined(*parts: Text | Span | str | None, by: str = " ") -> Text:
    """Join the parts that are not empty."""
    spans = [span for part in parts if part for span in (Span(by), *as_text(part))]
    return tuple(spans[1:])


def as_text(part: Text | Span | str) -> Text:
    return (Span(part),) if isinstance(part, str) else (part,) if isinstance(part, Span) else part


def bold(text: str) -> Span:
    return Span(text, Style.BOLD)


def code(text: str) -> Span:
    return Span(text, Style.CODE)


def user_text(text: str, mention: str | None = None) -> Span:
    return Span(text, Style.NAME, mention)
