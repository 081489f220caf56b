"""What the result of a game is worth, given the cube and the score.

A value is what a player stands to gain, and is the opponent's negated: points in a single game, and in a match the
chance of winning it less that of losing it. Chances are an array whose last axis is the endings of a game: the draw,
then a win at each of the game's values, then a loss at each.
"""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bot.engine import ROLLS, Match
from bot.engine.match import HIGHEST_CUBE

Array = NDArray[np.floating]

TYPICAL_QUADRANT_WIN = 17
"""Where points are counted by quadrant, a win of this many is the plain win that equities are measured in."""
ROLL_CHANCES = np.array([(1 if high == low else 2) / 36 for high, low in ROLLS])


@dataclass(frozen=True, eq=False)
class MatchTable:
    """A game's match equity table: the chance to win, by the points that each of two equal players needs."""

    win_values: tuple[int, ...]
    chances: Array
    """The chances before the Crawford game, which comes next where a player needs 1."""
    after_crawford: Array
    """The chances after the Crawford game, at the scores where a player needs 1."""

    @classmethod
    def blank(cls, win_values: tuple[int, ...], longest: int) -> "MatchTable":
        """A table that knows only the matches that are over."""
        chances = np.full((longest + 1, longest + 1), 0.5)
        chances[:, 0], chances[0] = 0, 1
        return cls(win_values, chances, chances.copy())

    @property
    def longest(self) -> int:
        return len(self.chances) - 1

    @cached_property
    def endings(self) -> tuple[int, ...]:
        """The points of each ending, in the order of an array of chances."""
        return (0, *self.win_values, *(-value for value in self.win_values))

    @cached_property
    def opposites(self) -> NDArray[np.intp]:
        """The order of endings that turns one side's chances into the other's."""
        return np.array([self.endings.index(-points) for points in self.endings])


class Owner(IntEnum):
    """Who holds the cube."""

    THEIRS = -1
    MIDDLE = 0
    MINE = 1


class Stakes(NamedTuple):
    """The cube and the score from one player's side. Without a match to win, both are 0 away."""

    table: MatchTable
    away: int = 0
    their_away: int = 0
    cube: int = 1
    owner: Owner = Owner.MIDDLE
    highest: int = HIGHEST_CUBE
    """The cube's limit, which is 1 in a game without one."""
    crawford: bool = False
    plain_until_doubled: bool = False
    """Whether every win pays 1 while the cube is in the middle: by the Jacoby rule, or in a single game of Nard."""
    plain_win: int = 1

    @classmethod
    def of(cls, match: Match, table: MatchTable) -> "Stakes":
        """The mover's stakes. A match too long for the table is played as for money, until both are within it."""
        game = match.game
        away, their_away = (match.length - match.score[seat] for seat in (game.mover, 1 - game.mover))
        if not match.length or max(away, their_away) > table.longest:
            away = their_away = 0
        highest = (
            1 if not match.cube_in_play else HIGHEST_CUBE * game.cube.value if match.unlimited_cube else HIGHEST_CUBE
        )
        return cls(
            table,
            away,
            their_away,
            game.cube.value,
            {None: Owner.MIDDLE, game.mover: Owner.MINE}.get(game.cube.owner, Owner.THEIRS),
            highest,
            game.crawford,
            plain_until_doubled=not (match.scoring.gammon or match.scoring.by_quadrant),
            plain_win=TYPICAL_QUADRANT_WIN if match.scoring.by_quadrant else 1,
        )

    @property
    def may_double(self) -> bool:
        """Whether this player has a cube to turn, and something to gain by it."""
        return self.owner is not Owner.THEIRS and self.cube < self.highest and not 0 < self.away <= self.cube

    @property
    def doubles_freely(self) -> bool:
        """Whether this player may double, and any loss already ends the match."""
        return self.may_double and 0 < self.their_away <= self.cube

    def flipped(self) -> "Stakes":
        """The opponent's stakes."""
        return Stakes(self.table, self.their_away, self.away, self.cube, Owner(-self.owner), *self[5:])

    def doubled(self) -> "Stakes":
        """The stakes after this player's double is taken."""
        return Stakes(self.table, self.away, self.their_away, 2 * self.cube, Owner.THEIRS, self.highest)

    def value(self, points: int) -> float:
        """The value of ending the game with these points, after the cube: negative for a loss."""
        if not self.away:
            return points
        table = self.table.after_crawford if 1 in (self.away, self.their_away) else self.table.chances
        return 2 * float(table[max(self.away - max(points, 0), 0), max(self.their_away + min(points, 0), 0)]) - 1

    def payoff(self) -> Array:
        """The value of each ending at the present cube."""
        endings = self.table.endings
        if self.plain_until_doubled:
            endings = tuple((points > 0) - (points < 0) for points in endings)
        return np.array([self.value(points * self.cube) for points in endings])

    def scale(self) -> tuple[float, float]:
        """The value of an equity of 0, and what each unit of equity adds."""
        won, lost = self.value(self.plain_win * self.cube), self.value(-self.plain_win * self.cube)
        return (won + lost) / 2, (won - lost) / 2

    def equities(self, values: Array) -> Array:
        """Values on the scale from -1 for a plain loss to +1 for a plain win. Raises ValueError for a NaN."""
        middle, unit = self.scale()
        return np.asarray_chkfinite((values - middle) / unit)

    def worth(self, points: int) -> float:
        """The equity of ending the game with these points, after the cube."""
        middle, unit = self.scale()
        return (self.value(points) - middle) / unit

    def match_win(self, equity: float, win: float) -> float:
        """The chance of winning the match at this equity, or with no match the chance `win` of winning the game."""
        middle, unit = self.scale()
        return min(max((1 + middle + equity * unit) / 2, 0.0), 1.0) if self.away else win
