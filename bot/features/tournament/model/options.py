"""How long a tournament waits for things, and when it starts."""

import json
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from bot.core.clocks import DAY, HOUR, MINUTE
from bot.engine import VARIANTS, Refusal
from bot.features.match.model.terms import MONEY, Terms
from bot.messaging.zones import zone_of

from .tournament import MOST_ROUNDS, Format, Rules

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


@dataclass(frozen=True, slots=True)
class Options:
    rules: Rules
    terms: Terms
    name: str = ""
    schedule: Schedule | None = None

    def check(self, now: float) -> None:
        """Refuse options on which no tournament can be held."""
        rules = self.rules
        if rules.rounds_asked and rules.format is not Format.SWISS:
            raise Refusal("Only a Swiss takes a number of rounds.")
        if not 0 <= rules.rounds_asked <= MOST_ROUNDS:
            raise Refusal("A Swiss has between 1 and {most} rounds.", most=MOST_ROUNDS)
        if rules.consolation and rules.format is not Format.KNOCKOUT:
            raise Refusal("Only a knockout has a consolation.")
        if self.terms.length == MONEY:
            raise Refusal("A money session has no end, so it cannot decide a tournament. Give a length, or single.")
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
