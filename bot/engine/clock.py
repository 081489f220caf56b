"""Game clocks. Time is passed in, as seconds on any scale that stands still while the bot is down."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from .match import Match, Phase

_POINTS_IN_A_GAME = 2


class TimeControl(NamedTuple):
    """Seconds of bank for each point of the match, and of delay for each decision."""

    per_point: float
    delay: float


TIME_CONTROLS = {"clock": TimeControl(120, 12), "blitz": TimeControl(20, 8)}


class Decision(NamedTuple):
    """What one delay is for: a turn's roll and play, an answer to a double, or the turn that goes on after a take."""

    seat: int
    turn: int
    cube: int


@dataclass(frozen=True, slots=True)
class Clock:
    """Both players' time. Call `following` after every change of the match, and `started` once its player can act."""

    control: TimeControl
    banks: tuple[float, float]
    """Each seat's seconds, as they stood at `since`."""
    game: int
    """The number of the game that the banks were last used for."""
    decision: Decision | None = None
    """The one being timed. None before, between and after games."""
    delay: float = 0
    """What was left of its delay at `since`."""
    since: float | None = None
    """When the clock was started. None while it is stopped."""

    @classmethod
    def new(cls, control: TimeControl, match: Match) -> "Clock":
        """A stopped clock with full banks."""
        bank = control.per_point * (_POINTS_IN_A_GAME if _timed_by_game(match) else match.length)
        return cls(control, (bank, bank), match.number, _decision(match), control.delay)

    def following(self, match: Match, now: float) -> "Clock":
        """The clock after the match changes. It runs on within a decision, and stops at a new one until `started`."""
        if match.number != self.game and _timed_by_game(match):
            return Clock.new(self.control, match)
        if (decision := _decision(match)) == self.decision:
            return self
        return replace(self.stopped(now), game=match.number, decision=decision, delay=self.control.delay)

    def started(self, now: float) -> "Clock":
        """The clock running from `now`, unless it already runs or nobody has anything to decide."""
        return replace(self, since=now) if self.decision and self.since is None else self

    def stopped(self, now: float) -> "Clock":
        """The clock stopped at `now`. Starting it again gives only what is left of the delay."""
        return replace(self, banks=(self.bank(0, now), self.bank(1, now)), delay=self.delay_left(now), since=None)

    @property
    def running(self) -> int | None:
        """The seat whose time is passing."""
        return self.decision.seat if self.decision and self.since is not None else None

    @property
    def deadline(self) -> float | None:
        """When the running bank will be empty."""
        if self.decision is None or self.since is None:
            return None
        return self.since + self.delay + self.banks[self.decision.seat]

    def delay_left(self, now: float) -> float:
        return self.delay if self.since is None else max(self.delay - max(now - self.since, 0), 0)

    def bank(self, seat: int, now: float) -> float:
        """The seconds that this seat has left, not counting the delay."""
        if seat != self.running or self.deadline is None:
            return self.banks[seat]
        return min(max(self.deadline - now, 0), self.banks[seat])

    def out_of_time(self, now: float) -> int | None:
        """The seat whose bank is empty, and which therefore loses the match."""
        return next((seat for seat in (0, 1) if not self.bank(seat, now)), None)


def _timed_by_game(match: Match) -> bool:
    """Whether the banks are filled again for each game."""
    return not match.length or match.scoring.rated_by_games


def _decision(match: Match) -> Decision | None:
    game = match.game
    return None if game.phase in (Phase.OPENING, Phase.OVER) else Decision(game.to_act, match.turn, game.cube.value)
