"""How long things may wait, and what the bot must do next about a match."""

from enum import StrEnum
from typing import NamedTuple

from .table import Kind, Table

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR
UNCLAIMED = 14 * DAY
"""A match that could have been claimed for this long is awarded unasked."""


class Due(StrEnum):
    EXPIRE = "expire"
    COMPUTER = "computer"
    RETRY = "retry"
    """The computer failed, and will be asked again."""
    REMIND = "remind"
    WARN = "warn"
    TIME_UP = "time-up"
    """The slow player has been warned."""
    FORFEIT = "forfeit"
    """The time is up, and the opponent may claim the match."""


class Pace(NamedTuple):
    """Seconds from the start of a turn, and how long a challenge stays open."""

    remind: int
    warn: int
    limit: int
    challenge: int


PACES = {
    "live": Pace(remind=MINUTE, warn=4 * MINUTE, limit=5 * MINUTE, challenge=30 * MINUTE),
    "relaxed": Pace(remind=HOUR, warn=36 * HOUR, limit=48 * HOUR, challenge=48 * HOUR),
}
DEFAULT_PACE = "relaxed"


def first_reminder(table: Table) -> int:
    """In private chats nothing else tells a player that it is their turn, so it comes sooner."""
    return PACES[table.row.pace].remind if table.row.kind == Kind.CHALLENGE else MINUTE


def scheduled(old: Table | None, new: Table, now: float) -> Table:
    """`new` with what falls due next. A turn's clock runs on through its steps, its roll and any offer to resign."""
    if new.is_waiting:
        if old and old.row.pace == new.row.pace:
            return new
        return new.changed(due=Due.EXPIRE, due_at=now + PACES[new.row.pace].challenge)
    if new.awaits_computer:
        return new if new.row.due in (Due.COMPUTER, Due.RETRY) else new.changed(due=Due.COMPUTER, due_at=now)
    if new.row.level or not new.is_live:
        return new.changed(due=None, due_at=None)
    if old and old.is_live and _decision(old) == _decision(new):
        return new
    return new.changed(due=Due.REMIND, due_at=now + first_reminder(new))


def _decision(table: Table) -> tuple[int, int]:
    return table.match.turn, table.match.game.to_act
