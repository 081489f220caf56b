"""The values and limits of talk."""

from enum import StrEnum
from typing import NamedTuple

from bot.core.clocks import MINUTE
from bot.core.people import tidy_line
from bot.engine import Refusal
from bot.features.match.model.stored import StoredMatch

LONGEST_TEXT = 200
MOST_A_MINUTE = 10
AFTER_THE_MATCH = 30 * MINUTE
"""For how long its two players can still write."""


class TalkState(StrEnum):
    """Whether a player can write to an opponent."""

    CLOSED = "closed"
    UNASKED = "unasked"
    """The player has not agreed."""
    WAITING = "waiting"
    """Only the player has."""
    OPEN = "open"


class News(StrEnum):
    """What a player is told of an opponent."""

    TEXT = "text"
    ASKS = "asks"
    AGREES = "agrees"
    MISSED = "missed"
    """The player's message could not be delivered."""


class Partner(NamedTuple):
    """The person who faces a player in a match."""

    id: str
    name: str
    match_id: int


class Line(NamedTuple):
    """One thing for a player to read."""

    news: News
    partner: Partner
    text: str = ""


def partner_in(stored: StoredMatch, player: str) -> Partner | None:
    """Return the player's opponent, if that is a person. Refuses a spectator."""
    seat = stored.seats[1 - stored.seat_of(player)]
    return Partner(seat.player, seat.name, stored.id) if seat.player and stored.has_begun else None


def is_current(stored: StoredMatch, now: float) -> bool:
    return stored.ended_at is None or now - stored.ended_at < AFTER_THE_MATCH


def checked_text(typed: str) -> str:
    """Return a message as it is passed on. Refuses an empty or a long one."""
    text = tidy_line(typed).strip()
    if not text:
        raise Refusal("Give your message after the command, like this: /say Good luck!")
    if len(text) > LONGEST_TEXT:
        raise Refusal(
            "That was not sent: it has {length} characters, and {most} is the limit.",
            length=len(text),
            most=LONGEST_TEXT,
        )
    return text


def after_one_more(spent_until: float, now: float) -> float:
    """Return until when a sender's rate is used up with one more message. Refuses one too many."""
    until = min(max(spent_until, now), now + MINUTE) + MINUTE / MOST_A_MINUTE
    if until > now + MINUTE:
        raise Refusal("That was not sent: the limit is {most} messages a minute.", most=MOST_A_MINUTE)
    return until
