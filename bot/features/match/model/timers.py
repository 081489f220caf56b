"""How long things may wait, and what the bot must do next about a match."""

from typing import NamedTuple

from bot.core.clocks import DAY, HOUR, MINUTE
from bot.engine.clock import TIME_CONTROLS, Clock

from .stored import Due, Origin, Place, StoredMatch, Timer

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
PACES |= dict.fromkeys(TIME_CONTROLS, PACES["live"])
"""With a game clock, only `challenge` applies."""
_AGAINST_THE_COMPUTER = Pace(remind=27 * DAY, warn=27 * DAY, limit=30 * DAY, challenge=30 * DAY)
_QUEUE_SECONDS = 15 * MINUTE
"""The queue is for a game now, so nobody is left in it for long."""
_ABANDONED = 30 * DAY
_CLOCK_CHECK_SECONDS = 10
COUNTDOWN_SECONDS = 15
"""Between the games of a clocked match."""
DEFAULT_PACE = "relaxed"


def pace_of(stored: StoredMatch) -> Pace:
    """Return a match's time limits. Those against the computer are long."""
    if stored.is_waiting and stored.origin is Origin.QUEUE:
        return PACES[stored.pace]._replace(challenge=_QUEUE_SECONDS)
    if stored.untimed:
        return PACES[stored.pace]._replace(warn=_ABANDONED, limit=_ABANDONED)
    return _AGAINST_THE_COMPUTER if stored.level else PACES[stored.pace]


def first_reminder(stored: StoredMatch) -> int:
    """Return the seconds until a turn's reminder. It is sooner in private, where nothing else calls the player."""
    return pace_of(stored).remind if stored.place is Place.SHARED else MINUTE


def next_clock(new: StoredMatch, now: float) -> Clock | None:
    """The game clock after a change. It starts only when the turn has been got out, so the computer's never does."""
    if new.untimed:
        return None
    if new.clock:
        return new.clock.stopped(now) if new.has_ended else new.clock.following(new.match, now)
    return Clock.new(TIME_CONTROLS[new.pace], new.match) if new.is_live and new.pace in TIME_CONTROLS else None


def next_due(old: StoredMatch | None, new: StoredMatch, now: float) -> Due | None:
    """What falls due after a change. A turn's time runs on through its steps, its roll and any offer to resign."""

    def after(timer: Timer, seconds: float) -> Due:
        return Due(timer, now + seconds, now, new.version)

    if new.has_ended:
        return None
    if new.counts_down:
        return new.due if new.timer is Timer.NEXT_GAME else after(Timer.NEXT_GAME, COUNTDOWN_SECONDS)
    if new.is_waiting or new.between_games:
        goes_on = old and old.timer is Timer.EXPIRE and (old.pace, old.status) == (new.pace, new.status)
        return new.due if goes_on else after(Timer.EXPIRE, pace_of(new).challenge)
    if new.awaits_computer:
        return new.due if new.timer in (Timer.COMPUTER, Timer.RETRY) else after(Timer.COMPUTER, 0)
    if new.clock and new.clock.deadline is not None and new.clock.since is not None:
        return Due(Timer.FLAG, new.clock.deadline, new.clock.since)
    if old and old.is_live and not (old.awaits_computer or old.between_games) and _decision(old) == _decision(new):
        return new.due
    if new.clock:
        return after(Timer.FLAG, _CLOCK_CHECK_SECONDS)
    return after(Timer.WARN, pace_of(new).warn) if new.level else after(Timer.REMIND, first_reminder(new))


def _decision(stored: StoredMatch) -> tuple[int, int]:
    return stored.match.turn, stored.match.game.to_act
