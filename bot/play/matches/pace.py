"""How long things may wait, and what the bot must do next about a match."""

from typing import NamedTuple

from .stored import Due, Duty, Place, StoredMatch

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR
UNCLAIMED = 14 * DAY
"""A match that could have been claimed for this long is awarded unasked."""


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


def first_reminder(stored: StoredMatch) -> int:
    """In private chats nothing else tells a player that it is their turn, so it comes sooner."""
    return PACES[stored.pace].remind if stored.place is Place.SHARED else MINUTE


def next_due(old: StoredMatch | None, new: StoredMatch, now: float) -> Due | None:
    """What falls due after a change. A turn's time runs on through its steps, its roll and any offer to resign."""
    if new.is_waiting:
        return new.due if old and old.pace == new.pace else Due(Duty.EXPIRE, now + PACES[new.pace].challenge)
    if new.awaits_computer:
        return new.due if new.duty in (Duty.COMPUTER, Duty.RETRY) else Due(Duty.COMPUTER, now)
    if new.level or not new.is_live:
        return None
    if old and old.is_live and _decision(old) == _decision(new):
        return new.due
    return Due(Duty.REMIND, now + first_reminder(new))


def _decision(stored: StoredMatch) -> tuple[int, int]:
    return stored.match.turn, stored.match.game.to_act
