"""How long a tournament waits for things, and when it starts."""

from datetime import datetime, timedelta, timezone, tzinfo
from typing import NamedTuple
from zoneinfo import ZoneInfo

from ..lobby.terms import Terms
from ..matches.pace import DAY, HOUR, MINUTE

FURTHEST_START = 60 * DAY
LONGEST_SIGN_UP = 14 * DAY
"""One that has no set start, and that nobody starts, is then called off."""
SHORTEST_CHECK_IN = 5 * MINUTE
"""What is left of a check-in that the bot was down for."""
MOST_EMPTY_WEEKS = 3


class Timing(NamedTuple):
    """In seconds."""

    check_in: int
    arrival: int
    """From the call to the warning of a player who has not come."""
    grace: int
    """From that warning to the forfeit."""
    last_call: int
    """From the warning of a deadline to the deadline."""
    extension: int
    match: int


def timing_of(terms: Terms) -> Timing:
    """The relaxed pace has a week a round. Any other makes an evening."""
    if terms.pace == "relaxed":
        return Timing(check_in=DAY, arrival=DAY, grace=DAY, last_call=DAY, extension=DAY, match=7 * DAY)
    # A variant's shortest usual match is about three games, however it counts its points.
    games = max(1, round(3 * terms.length / terms.variant.usual_lengths[0]))
    match = min(30 * MINUTE + games * 15 * MINUTE, 4 * HOUR)
    return Timing(15 * MINUTE, 3 * MINUTE, 2 * MINUTE, 10 * MINUTE, 15 * MINUTE, match)


class Schedule(NamedTuple):
    """A timed start, by the wall's time."""

    at: float
    zone: str = "UTC"
    weekly: bool = False
    delay: float = 0
    """Kept apart from `at`, so that a late start does not move the weeks that follow."""
    empty_weeks: int = 0
    """How many in a row have been deserted."""

    @property
    def start(self) -> float:
        return self.at + self.delay

    def next_week(self, now: float) -> "Schedule":
        """The same local time in the first week that is still to come."""
        local = datetime.fromtimestamp(self.at, zone_of(self.zone)) + timedelta(weeks=1)
        while local.timestamp() <= now:
            local += timedelta(weeks=1)
        return self._replace(at=local.timestamp(), delay=0)


def zone_of(name: str) -> tzinfo:
    """For a name such as `Europe/Moscow`, `UTC` or `UTC+03:30`."""
    if name.startswith(("UTC+", "UTC-")):
        hours, minutes = map(int, name[4:].split(":"))
        return timezone(timedelta(hours=hours, minutes=minutes) * (1 if name[3] == "+" else -1), name)
    return ZoneInfo(name)
