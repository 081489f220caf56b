"""What the computer does on its turn and advises in a hint, with the judge of any engine."""

from random import Random
from typing import TYPE_CHECKING, NamedTuple

from bot.engine import (
    CHECKERS,
    OFF,
    Beavered,
    Declined,
    Doubled,
    Event,
    Illegal,
    Match,
    Offered,
    Passed,
    Phase,
    Play,
    Played,
    Resigned,
    Took,
)
from bot.engine.playable import require_playable
from bot.engine.position import HOME, rearmost
from bot.engine.referee import with_game

from .engines import Level
from .prospects import CubeAdvice, Prospects, RankedPlay

if TYPE_CHECKING:
    from .judge import Judge

HINTED_PLAYS = 5
_NOISE = Random()
_NEGLIGIBLE = 0.001
_WORTH_RESIGNING = 4
"""The computer resigns only if the winner has more checkers left than this. Otherwise it lets them finish."""


class Hint(NamedTuple):
    """Advice for the player who is to act."""

    best: Event | None
    """What to do: Played, Doubled, Took, Beavered or Passed, or None to roll."""
    prospects: Prospects
    """That player's, after doing it."""
    plays: tuple[RankedPlay, ...] = ()
    """The best few, best first. Empty before the roll."""
    cube: CubeAdvice | None = None
    """Present before the roll if the mover can double, or has. After a beaver, the beaverer is its doubler."""
    depth: int = 0
    """How many rolls ahead the best choice was followed."""
    has_short_rollouts: bool = False
    """Whether the closest plays then went through them."""
    is_exact: bool = False
    """Whether the position was solved to the end. `depth` then says nothing."""


class CubeDecision(NamedTuple):
    """The cube actions open to the player who is to act."""

    equities: dict[Event | None, float]
    """That player's equity after each action. None is to roll."""
    advice: CubeAdvice

    @property
    def best(self) -> Event | None:
        return max(self.equities, key=self.equities.__getitem__)


def cube_decision(match: Match, plain: CubeAdvice) -> CubeDecision:
    """The present cube decision, beavers included, from the mover's cube equities without them."""
    seat, phase = match.game.to_act, match.game.phase
    if phase is Phase.BEAVERED:
        advice = CubeAdvice(-plain.no_double, -2 * plain.no_double, 1.0)
        return CubeDecision({Took(seat): -advice.double_take, Passed(seat): -1.0}, advice)
    # A beaver doubles the stake again with the cube on the same side, unless the doubler passes it and pays 2.
    beavered = max(2 * plain.double_take, -2.0)
    should_beaver = match.why_no_beaver() is None and beavered < plain.double_take
    advice = plain._replace(double_take=beavered, beaver=True) if should_beaver else plain
    if phase is Phase.ROLL:
        return CubeDecision({None: advice.no_double, Doubled(seat): advice.doubled}, advice)
    answers: dict[Event | None, float] = {Took(seat): -plain.double_take, Passed(seat): -plain.double_pass}
    return CubeDecision(answers | ({Beavered(seat): -beavered} if match.may_beaver else {}), advice)


def cube_is_live(match: Match) -> bool:
    """Whether the mover has a real choice of doubling. Other servers also offer a dead cube, which is none."""
    dead = match.length and match.score[match.game.mover] + match.game.cube.value >= match.length
    return match.may_double and not dead


def _require_playable(match: Match) -> None:
    """Raise Illegal unless there is something to decide."""
    if match.game.phase is Phase.OVER:
        raise Illegal("This game is over.")
    require_playable(match.variant, match.game.position)
    if match.game.phase is Phase.OPENING:
        raise Illegal("The game begins with the opening throw.")


def hint(judge: "Judge", match: Match, count: int = HINTED_PLAYS) -> Hint:
    """The best `count` plays, or before the roll the best cube action."""
    _require_playable(match)
    return _advise(judge, match, count)._replace(is_exact=judge.is_exact(match))


def _advise(judge: "Judge", match: Match, count: int) -> Hint:
    game = match.game
    if game.phase is Phase.MOVE:
        search = judge.search(match)
        plays = search.ranked(min(count, HINTED_PLAYS))
        best = Played(game.mover, plays[0].play.steps)
        return Hint(best, plays[0].prospects, tuple(plays[:count]), None, search.depth, search.has_rolled_out)
    prospects = judge.prospects(match)
    if game.phase is Phase.ROLL and not cube_is_live(match):
        return Hint(None, prospects, depth=judge.depth_before_roll(match, of_cube=False))
    decision = cube_decision(match, judge.cube(match))
    doubled, equity = game.phase is Phase.DOUBLED, decision.equities[decision.best]
    prospects = judge.at_equity(match, prospects, -equity if doubled else equity)
    depth = judge.depth_before_roll(match, of_cube=True)
    return Hint(decision.best, prospects.flipped() if doubled else prospects, cube=decision.advice, depth=depth)


def choose(judge: "Judge", match: Match, level: Level) -> Play:
    """The play that this level makes with the dice on the board."""
    _require_playable(match)
    return judge.choose(match, level, _NOISE)


def decide(judge: "Judge", match: Match, seat: int, level: Level, rng: Random = _NOISE) -> Event | None:
    """What this level does in this seat, or None to roll. `Computer.decide` lists the events."""
    _require_playable(match)
    game = match.game
    if game.offer and game.offer.seat != seat:
        return Resigned(game.offer.seat, game.offer.value) if _accepts(judge, match, game.offer) else Declined(seat)
    if seat != game.to_act:
        raise Illegal("It is not your turn.")
    if game.phase is Phase.MOVE:
        return Resigned(seat, 1) if _hopeless(judge, match) else Played(seat, judge.choose(match, level, rng).steps)
    if game.phase is not Phase.ROLL or cube_is_live(match):
        return cube_decision(match, judge.cube_at(match, level, rng)).best
    return None


def _accepts(judge: "Judge", match: Match, offer: Offered) -> bool:
    """Whether to accept an offer to resign. Every level weighs it at full strength, so none gives up a gammon."""
    sign = -1 if offer.seat == match.game.mover else 1
    offered, largest = (
        sign * judge.worth(match, sign * value * match.game.cube.value)
        for value in (offer.value, match.resignations(offer.seat)[-1])
    )
    if offered >= largest and match.game.phase not in (Phase.DOUBLED, Phase.BEAVERED):
        return True
    equity = hint(judge, with_game(match, offer=None), 1).prospects.equity
    return offered >= (-equity if offer.seat == match.game.to_act else equity) - _NEGLIGIBLE


def _hopeless(judge: "Judge", match: Match) -> bool:
    """Whether a bear-off is lost for certain, at the one point that is the least and the most it can cost."""
    mover, opponent = match.game.position[:2]
    return (
        max(rearmost(mover), rearmost(opponent)) <= HOME
        and CHECKERS - opponent[OFF] > _WORTH_RESIGNING
        and match.resignations(match.game.mover) == (1,)
        and judge.rank(match)[0].prospects.chances.win < 1e-7
    )
