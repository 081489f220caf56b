"""A rollout's limits and result, and the job that does one batch of it. `trials` plays the games, in the worker."""

from typing import TYPE_CHECKING, Any, NamedTuple

from bot.engine import Match, Play, Refusal
from bot.engine.codec import dump_event, load_event

from .advice import Hint, hint
from .prospects import Chances, CubeAdvice, Prospects
from .review import dump_ranked, load_ranked

if TYPE_CHECKING:
    from .judge import Judge

USUAL_TRIALS = 360
FEWEST_TRIALS, MOST_TRIALS = 2, 46_656
MOST_SECONDS = 600
"""A player's rollout ends early, with the trials that it has, once the worker has spent this much CPU on it."""
MOST_PLAYERS = 10
"""How many players may have rollouts at once."""

_MARGIN = 0.16


class Rollout(NamedTuple):
    """What the trials so far show."""

    wanted: int
    trials: int = 0
    """How many each candidate has had."""
    finished: bool = False
    hint: Hint | None = None
    """The advice by those trials, once there are any."""
    error: float = 0.0
    """The standard error of the equity in the hint's `prospects`."""
    errors: tuple[float, ...] = ()
    """That of each of the hint's plays, or else of no double and double, take, or else `error` alone."""
    gap_errors: tuple[float, ...] = ()
    """That of the difference between each of those and the first. Common dice make it less than theirs suggest."""

    @property
    def share(self) -> float:
        return 1.0 if self.finished else self.trials / self.wanted

    def dump(self) -> dict[str, Any]:
        """The rollout as JSON can hold it."""
        if not (found := self.hint):
            return self._asdict()
        figures = [found.best and dump_event(found.best), found.prospects, [*map(dump_ranked, found.plays)], found.cube]
        return self._asdict() | {"hint": figures}

    @classmethod
    def load(cls, data: dict[str, Any]) -> "Rollout":
        """The reverse of `dump`."""
        rollout = cls(**data)._replace(errors=tuple(data["errors"]), gap_errors=tuple(data["gap_errors"]))
        if not data["hint"]:
            return rollout
        best, (equity, chances, match_win), plays, cube = data["hint"]
        prospects, ranked = Prospects(equity, Chances(*chances), match_win), tuple(map(load_ranked, plays))
        return rollout._replace(hint=Hint(best and load_event(best), prospects, ranked, cube and CubeAdvice(*cube)))


class Plan(NamedTuple):
    """What to roll out: these plays, or with none the position before the roll."""

    plays: tuple[Play, ...]
    trials: int
    table: tuple[list[list[float]], list[list[float]]]
    """The match equity table of the engine that gives hints, before and after the Crawford game."""
    seed: int = 0


class Batch(NamedTuple):
    """Where a rollout stands between two jobs. The worker keeps nothing, so it may be replaced at any time."""

    rollout: Rollout
    seconds: float = 0.0
    """The CPU that the worker has spent on it."""
    games: bytes = b""
    """The unfinished games and the sums of the others, which only a worker reads, since they are NumPy's arrays."""


def require_trials(trials: object) -> int:
    """The number of trials, if it is a whole number within the limits."""
    if type(trials) is not int or not FEWEST_TRIALS <= trials <= MOST_TRIALS:
        raise Refusal("A rollout has from {fewest} to {most} trials.", fewest=FEWEST_TRIALS, most=MOST_TRIALS)
    return trials


def make_plan(judge: "Judge", match: Match, trials: int) -> Plan:
    """Plan to roll out a hint's best two plays, and its others that are not far behind."""
    found, table = hint(judge, match), judge.evaluator.table
    least = found.prospects.equity - _MARGIN
    plays = tuple(play for place, (play, after) in enumerate(found.plays) if place < 2 or after.equity >= least)
    return Plan(plays, trials, (table.chances.tolist(), table.after_crawford.tolist()))


def play_batch(judge: "Judge", match: Match, plan: Plan, last: Batch) -> Batch:
    """Go on with a rollout for a moment, with one of our own networks."""
    from .trials import Trials  # It loads Numba, which only the worker may.

    return Trials(judge, match, plan).play_batch(last)
