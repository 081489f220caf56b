"""A player's progress: their decisions in a review as sums, and the figures that follow from such sums."""

import math
from collections import defaultdict
from collections.abc import Iterable
from datetime import date, timedelta
from enum import Enum, auto
from typing import NamedTuple

from bot.computer import Review
from bot.core.clocks import DAY
from bot.engine import Played, Record, Variant
from storage.progress import LossRow

from .kinds import kind_of

WEEKS = 12
FEWEST_FOR_VERDICT = 30
PLAY, CUBE = "play", "cube"
_FIRST_MONDAY = date(1969, 12, 29)


class Tally(NamedTuple):
    """Sums over some decisions."""

    decisions: int = 0
    loss: float = 0.0
    squares: float = 0.0

    def plus(self, other: "Tally") -> "Tally":
        return Tally(self.decisions + other.decisions, self.loss + other.loss, self.squares + other.squares)

    @property
    def rate(self) -> float:
        return self.loss / max(self.decisions, 1)

    @property
    def margin(self) -> float:
        """Half the width of the rate's 95% interval."""
        variance = max(self.squares - self.loss * self.rate, 0) / max(self.decisions - 1, 1)
        return 1.96 * math.sqrt(variance / max(self.decisions, 1))


class Decision(NamedTuple):
    """One judged choice in a record."""

    event: int
    seat: int
    kind: str
    subject: str
    loss: float


class Progress(NamedTuple):
    """A player's figures in one game, over the `WEEKS` that end with the last in which they have any."""

    variant: Variant
    weeks: range
    by_week: dict[tuple[str, int], Tally]
    by_subject: dict[str, Tally]
    by_kind: dict[str, Tally]
    """The greatest loss first."""

    @property
    def costliest(self) -> str | None:
        """The kind that has lost most, of those with enough decisions to judge."""
        judged = (kind for kind, tally in self.by_kind.items() if tally.decisions >= FEWEST_FOR_VERDICT and tally.loss)
        return next(judged, None)


class LastMatch(Enum):
    """Why a player's last match does not count yet."""

    UNDER_REVIEW = auto()
    NOT_REVIEWED = auto()


def week_of(moment: float) -> int:
    """The number of a moment's week, which begins on Monday in UTC."""
    return int(moment / DAY + 3) // 7


def monday_of(week: int) -> date:
    return _FIRST_MONDAY + timedelta(weeks=week)


def decisions_in(record: Record, review: Review) -> list[Decision]:
    """Each decision that a review judged, with the kind of position in which it was taken."""
    judged = {moment.event: moment for moment in review.moments}
    found = []
    for index, (match, event, _) in enumerate(record.walk()):
        if (moment := judged.get(index)) and moment.loss is not None:
            kind = kind_of(match.variant, match.game.seen_by(moment.seat))
            found.append(Decision(index, moment.seat, kind, PLAY if isinstance(event, Played) else CUBE, moment.loss))
    return found


def tallies(decisions: Iterable[Decision]) -> dict[tuple[str, str], Tally]:
    """The sums of decisions, by kind and subject."""
    sums = defaultdict[tuple[str, str], Tally](Tally)
    for _, _, kind, subject, loss in decisions:
        sums[kind, subject] = sums[kind, subject].plus(Tally(1, loss, loss * loss))
    return sums


def summed(variant: Variant, weeks: range, rows: Iterable[LossRow]) -> Progress:
    by_week = defaultdict[tuple[str, int], Tally](Tally)
    by_subject, by_kind = defaultdict[str, Tally](Tally), defaultdict[str, Tally](Tally)
    for row in rows:
        tally = Tally(row.decisions, row.loss, row.squares)
        by_week[row.subject, row.week] = by_week[row.subject, row.week].plus(tally)
        by_subject[row.subject] = by_subject[row.subject].plus(tally)
        by_kind[row.kind] = by_kind[row.kind].plus(tally)
    ranked = sorted(by_kind.items(), key=lambda item: (-item[1].loss, item[0]))
    return Progress(variant, weeks, dict(by_week), dict(by_subject), dict(ranked))


class UploadedFile(NamedTuple):
    """A reviewed upload, as its owner's list shows it."""

    id: int
    variant: Variant
    names: tuple[str, str]
    seat: int | None
    """The one that its owner says is theirs."""
    turns: int
    """It tells apart two matches between the same players."""
