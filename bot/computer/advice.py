"""What the computer does, and advises, given any engine."""

from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple, Protocol, cast

from bot.engine import (
    CHECKERS,
    OFF,
    Declined,
    Doubled,
    Event,
    Illegal,
    Match,
    Offered,
    Passed,
    Phase,
    Played,
    Resigned,
    Took,
)
from bot.engine.position import HOME, rearmost

from .judge import Judge, Level, Prospects, RankedPlay

HINTED_PLAYS = 5
_NEGLIGIBLE = 0.001
_WORTH_RESIGNING = 4
"""With this few checkers left to the winner, it is quicker and kinder to let them finish."""


class CubeAdvice(NamedTuple):
    """The doubler's equity if they roll on, if they double and it is taken, and if it is passed."""

    no_double: float
    double_take: float
    double_pass: float

    @property
    def doubled(self) -> float:
        """The doubler's equity after a double that gets the right answer."""
        return min(self.double_take, self.double_pass)

    @property
    def should_double(self) -> bool:
        return self.doubled > self.no_double

    @property
    def should_take(self) -> bool:
        return self.double_take <= self.double_pass

    @property
    def too_good(self) -> bool:
        """Whether playing on for a gammon is worth more than the pass."""
        return not self.should_take and self.no_double > self.double_pass


class CubeJudge(Judge, Protocol):
    """The engine of a variant that has a cube."""

    def cube(self, match: Match) -> CubeAdvice:
        """The mover's cube equities, at full strength wherever the decision is at all close."""

    def cube_at(self, match: Match, level: Level, rng: Random) -> CubeAdvice:
        """The same, as this level sees them."""


@dataclass(frozen=True, slots=True)
class Hint:
    """Advice for the player who is to act. All figures are the mover's, who is also the doubler."""

    best: Event | None
    """What to do: Played, Doubled, Took or Passed, or None for "roll"."""
    prospects: Prospects
    plays: tuple[RankedPlay, ...] = ()
    """The best few, best first. Empty before the roll."""
    cube: CubeAdvice | None = None
    """Present before the roll if the mover can double, or has."""


def cube_is_live(match: Match) -> bool:
    """Whether the mover has a real choice of doubling. Other servers also offer a dead cube, which is none."""
    dead = match.length and match.score[match.game.mover] + match.game.cube.value >= match.length
    return match.may_double and not dead


def require_playable(match: Match) -> None:
    """Raise Illegal unless there is something to decide."""
    position = match.game.position
    if match.game.phase is Phase.OVER or CHECKERS in (position.mover[OFF], position.opponent[OFF]):
        raise Illegal("This game is over.")
    if match.game.phase is Phase.OPENING:
        raise Illegal("The game begins with the opening throw.")


def hint(judge: Judge, match: Match, count: int = HINTED_PLAYS) -> Hint:
    require_playable(match)
    game = match.game
    if game.phase is Phase.MOVE:
        plays = judge.rank(match)[:count]
        return Hint(Played(game.mover, plays[0].play.steps), plays[0].prospects, tuple(plays))
    prospects = judge.prospects(match)
    if game.phase is Phase.ROLL and not cube_is_live(match):
        return Hint(None, prospects)
    cube = cast(CubeJudge, judge).cube(match)
    equity = cube.doubled if game.phase is Phase.DOUBLED else max(cube.doubled, cube.no_double)
    return Hint(cube_action(match, cube), prospects._replace(equity=equity), cube=cube)


def cube_action(match: Match, cube: CubeAdvice) -> Event | None:
    """What these equities tell the player who is to act."""
    seat = match.game.to_act
    if match.game.phase is Phase.DOUBLED:
        return Took(seat) if cube.should_take else Passed(seat)
    return Doubled(seat) if cube.should_double else None


def decide(judge: Judge, match: Match, seat: int, level: Level, rng: Random) -> Event | None:
    require_playable(match)
    game = match.game
    if game.offer and game.offer.seat != seat:
        return Resigned(game.offer.seat, game.offer.value) if _accepts(judge, match, game.offer) else Declined(seat)
    if seat != game.to_act:
        raise Illegal("It is not your turn.")
    if game.phase is Phase.MOVE:
        return Resigned(seat, 1) if _hopeless(judge, match) else Played(seat, judge.choose(match, level, rng).steps)
    if game.phase is Phase.DOUBLED or cube_is_live(match):
        return cube_action(match, cast(CubeJudge, judge).cube_at(match, level, rng))
    return None


def _accepts(judge: Judge, match: Match, offer: Offered) -> bool:
    """Every level answers an offer at full strength, so that none can be talked out of a gammon."""
    sign = -1 if offer.seat == match.game.mover else 1
    offered, largest = (
        sign * judge.worth(match, sign * value * match.game.cube.value)
        for value in (offer.value, match.resignations(offer.seat)[-1])
    )
    if offered >= largest and match.game.phase is not Phase.DOUBLED:
        return True
    expected = sign * hint(judge, replace(match, game=replace(match.game, offer=None)), 1).prospects.equity
    return offered >= expected - _NEGLIGIBLE


def _hopeless(judge: Judge, match: Match) -> bool:
    """Whether a bear-off is lost for certain, at the one point that is the least and the most it can cost."""
    mover, opponent = match.game.position[:2]
    return (
        max(rearmost(mover), rearmost(opponent)) <= HOME
        and CHECKERS - opponent[OFF] > _WORTH_RESIGNING
        and match.resignations(match.game.mover) == (1,)
        and judge.rank(match)[0].prospects.chances.win < 1e-7
    )
