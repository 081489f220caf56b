"""The values that hold the computer's opinion of a position, a play or a cube decision.

Equities are normalised: +1 is a plain win at the present stake and -1 a plain loss, at this score of the match.
"""

from typing import NamedTuple

from bot.engine import Play


class Chances(NamedTuple):
    """Probabilities for this game. `win` includes the double wins, and those include the triple ones."""

    win: float
    win_double: float = 0.0
    win_triple: float = 0.0
    lose_double: float = 0.0
    lose_triple: float = 0.0
    draw: float = 0.0

    def flipped(self) -> "Chances":
        """The opponent's chances."""
        lose = max(1 - self.win - self.draw, 0.0)
        return Chances(lose, self.lose_double, self.lose_triple, self.win_double, self.win_triple, self.draw)


class Prospects(NamedTuple):
    """One side's equity and chances."""

    equity: float
    chances: Chances
    match_win: float
    """The probability of winning the match; in a single game, of winning that game."""

    def flipped(self) -> "Prospects":
        """The opponent's prospects, in a game that cannot be drawn."""
        return Prospects(-self.equity, self.chances.flipped(), 1 - self.match_win)


class RankedPlay(NamedTuple):
    """A play, and the mover's prospects after it."""

    play: Play
    prospects: Prospects


class CubeAdvice(NamedTuple):
    """The doubler's equity if they roll on, if they double and it is taken, and if it is passed."""

    no_double: float
    double_take: float
    double_pass: float
    beaver: bool = False
    """Whether the double should be beavered. `double_take` is then the equity after the beaver."""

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
