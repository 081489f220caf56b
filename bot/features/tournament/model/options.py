"""What a director chooses for a tournament, and the time limits that follow from it."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from bot.core.clocks import DAY, HOUR, MINUTE
from bot.engine import VARIANTS, Refusal
from bot.features.match.model.terms import Terms
from bot.messaging.zones import zone_of

from .tournament import Format, Rules

FURTHEST_START = 60 * DAY
LONGEST_SIGN_UP = 14 * DAY
"""One that has no set start, and that nobody starts, is then called off."""
SHORTEST_CHECK_IN = 5 * MINUTE
"""What is left of a check-in that the bot was down for."""
MOST_EMPTY_WEEKS = 3


class Timing(NamedTuple):
    """How long a tournament waits for things, in seconds."""

    check_in: int
    arrival: int
    """From the call to the warning of a player who has not come."""
    grace: int
    """From that warning to the forfeit."""
    last_call: int
    """From the warning of a deadline to the deadline."""
    extension: int
    match: int

    def slower_seat(self, used: Sequence[float]) -> int | None:
        """Return the seat that has clearly used more time: half as much again, and a tenth of the match's time more."""
        least, most = sorted(used)
        return used.index(most) if most >= max(1.5 * least, least + self.match / 10) else None


def timing_of(terms: Terms) -> Timing:
    """Return the time limits for matches on these terms: a week a round if relaxed, and otherwise an evening."""
    if terms.pace == "relaxed":
        return Timing(check_in=DAY, arrival=DAY, grace=DAY, last_call=DAY, extension=DAY, match=7 * DAY)
    # A variant's shortest usual match is about three games, however it counts its points.
    games = max(1, round(3 * terms.length / terms.variant.usual_lengths[0]))
    match = min(30 * MINUTE + games * 15 * MINUTE, 4 * HOUR)
    return Timing(15 * MINUTE, 3 * MINUTE, 2 * MINUTE, 10 * MINUTE, 15 * MINUTE, match)


class Schedule(NamedTuple):
    """A set start, by the wall clock."""

    at: float
    zone: str = "UTC"
    weekly: bool = False
    delay: float = 0
    """Kept apart from `at`, so that a late start does not move the weeks that follow."""
    empty_weeks: int = 0
    """How many in a row have been deserted."""

    def with_time_to_check_in(self, now: float) -> "Schedule":
        """Return it put off for as long as a check-in that opens now would need."""
        return self._replace(delay=max(self.delay, now + SHORTEST_CHECK_IN - self.at))

    @property
    def start(self) -> float:
        return self.at + self.delay

    def next_week(self, now: float) -> "Schedule":
        """Return the same local time in the first week that is still to come."""
        local = datetime.fromtimestamp(self.at, zone_of(self.zone)) + timedelta(weeks=1)
        while local.timestamp() <= now:
            local += timedelta(weeks=1)
        return self._replace(at=local.timestamp(), delay=0)


@dataclass(frozen=True, slots=True)
class Options:
    """All that a director chooses, as one value that is drafted, posted, edited and repeated."""

    rules: Rules
    terms: Terms
    name: str = ""
    schedule: Schedule | None = None

    def check(self, now: float) -> None:
        """Refuse options on which no tournament can be held."""
        self.rules.check()
        if self.terms.money:
            raise Refusal("A money session has no end, so it cannot decide a tournament. Give a length, or single.")
        if self.schedule and self.schedule.weekly and self.rules.format is Format.LEAGUE:
            raise Refusal("A league does not repeat weekly. Give its season a length, such as 8 weeks.")
        if self.schedule and self.schedule.start <= now:
            raise Refusal("That start is in the past. Give a time that is still to come.")
        if self.schedule and self.schedule.at > now + FURTHEST_START:
            raise Refusal("A start can be at most {days} days ahead.", days=FURTHEST_START // DAY)

    def dumps(self) -> str:
        return json.dumps([asdict(self.rules), [self.terms.variant.name, *self.terms[1:]], self.name, self.schedule])

    @classmethod
    def loads(cls, text: str) -> "Options":
        rules, (variant, *terms), name, schedule = json.loads(text)
        rules["format"] = Format(rules["format"])
        return cls(Rules(**rules), Terms(VARIANTS[variant], *terms), name, schedule and Schedule(*schedule))


class TournamentDraft(NamedTuple):
    """The options of a sign-up that its director is still looking over."""

    id: int
    version: int
    options: Options
    unused: str
    """The typed words that set nothing."""
    tournament_id: int | None
    """The sign-up that it edits, if any."""
    acts: int
    """That sign-up's count of directors' acts, when the draft was made."""
