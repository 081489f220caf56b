"""What the result of a game is worth at the score of its match."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bot.computer.selfplay.lanes import Floats
from bot.engine import SINGLE_GAME, Match

TYPICAL_QUADRANT_WIN = 17
"""Where points are counted by quadrant, a win of this many is the plain win that equities are measured in."""

Table = NDArray[np.float64]


def match_table(stakes: Floats, shares: Floats, longest: int) -> Table:
    """`table[mine, theirs]` is the chance to win the match, by the points that each of two equal players needs.

    `shares` says how often a win is at each of `stakes`. A draw changes nothing, so it plays no part.
    """
    points = np.arange(1, int(stakes[-1]) + 1)
    # The network shares a result between the stakes on either side of it. This spreads it out again.
    spreads = np.array([np.interp(points, stakes, only) for only in np.eye(len(stakes))])
    chances = shares / shares.sum() / spreads.sum(axis=1) @ spreads / 2
    table = np.zeros((longest + 1, longest + 1))
    table[0] = 1
    after = np.maximum(np.arange(longest + 1)[:, None] - points, 0)
    for mine in range(1, longest + 1):
        wins = chances @ table[after[mine]]
        for theirs in range(1, longest + 1):
            table[mine, theirs] = wins[theirs] + chances @ table[mine, after[theirs]]
    return table


@dataclass(frozen=True)
class Standing:
    """The mover's place in a match. `points` are a game's result for the mover: negative for a loss, 0 for a draw."""

    match: Match
    table: Table
    plain_win: int

    def match_win(self, points: int) -> float:
        """The chance to win the match after that result."""
        match = self.match
        if match.length == SINGLE_GAME:
            return float(points > 0)
        mine = match.length - match.score[match.game.mover] - max(points, 0)
        theirs = match.length - match.score[1 - match.game.mover] + min(points, 0)
        return float(self.table[max(mine, 0), max(theirs, 0)])

    def equity(self, points: int) -> float:
        """That result on the scale from -1 for a plain loss to +1 for a plain win."""
        if self.match.length == SINGLE_GAME:
            return float(np.sign(points) if self.match.variant.match_scoring else points)
        won, lost = self.match_win(self.plain_win), self.match_win(-self.plain_win)
        return (2 * self.match_win(points) - won - lost) / (won - lost)
