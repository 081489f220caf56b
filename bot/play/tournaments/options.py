"""All that a director chooses, as one value: a command gives it, a draft holds it, and a weekly event repeats it."""

import json
from dataclasses import asdict, dataclass

from bot.engine import VARIANTS, Refusal

from ..lobby.terms import MONEY, Terms
from ..matches.pace import DAY
from .timing import FURTHEST_START, Schedule
from .tournament import MOST_ROUNDS, Format, Rules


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
