"""Match equity tables, computed from an evaluator's opinion of the opening position."""

import numpy as np

from .cube import after_play
from .score import Array, MatchTable, Stakes


def empty_table(win_values: tuple[int, ...], longest: int) -> MatchTable:
    """A table that knows only the matches that are over."""
    chances = np.full((longest + 1, longest + 1), 0.5)
    chances[:, 0], chances[0] = 0, 1
    return MatchTable(win_values, chances, chances.copy())


def table_without_cube(win_values: tuple[int, ...], longest: int, shares: Array) -> MatchTable:
    """`shares` says how often a win is at each of `win_values`. A draw changes nothing, so it plays no part."""
    points = np.arange(1, win_values[-1] + 1)
    # A network shares a result between the values on either side of it. This spreads it out again.
    spreads = np.array([np.interp(points, win_values, only) for only in np.eye(len(win_values))])
    chances = shares / shares.sum() / spreads.sum(axis=1) @ spreads / 2
    table = empty_table(win_values, longest).chances
    after = np.maximum(np.arange(longest + 1)[:, None] - points, 0)
    for mine in range(1, longest + 1):
        wins = chances @ table[after[mine]]
        for theirs in range(1, longest + 1):
            table[mine, theirs] = wins[theirs] + chances @ table[mine, after[theirs]]
    return MatchTable(win_values, table, table)


def table_with_cube(win_values: tuple[int, ...], longest: int, opening: Array, efficiency: float) -> MatchTable:
    """`opening` is the starter's chances after each opening roll. A score is worked out from those that it leads to."""
    table = empty_table(win_values, longest)

    def fill(chances: Array, stakes: Stakes) -> None:
        mine, theirs = (after_play(opening, side, efficiency).mean() for side in (stakes, stakes.flipped()))
        chances[stakes.away, stakes.their_away] = 0.5 + (mine - theirs) / 4
        chances[stakes.their_away, stakes.away] = 0.5 - (mine - theirs) / 4

    for away in range(2, longest + 1):
        fill(table.after_crawford, Stakes(table, away, 1))
        fill(table.chances, Stakes(table, away, 1, highest=1, crawford=True))
        for their_away in range(2, away):
            fill(table.chances, Stakes(table, away, their_away))
    return table
