"""One-sided bear-off tables for all 54,264 ways to have up to 15 checkers at home, computed at start-up."""

from functools import cache
from itertools import combinations_with_replacement
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bot.computer.selfplay.jit import kernel
from bot.computer.selfplay.packed import Packed
from bot.computer.selfplay.simd import WIDTH, Floats, add_scaled, load, store, zeros
from bot.engine import CHECKERS
from bot.engine.position import HOME

HOMES = comb(CHECKERS + HOME, HOME)
# A bear-off that takes longer than this is too rare to show in a 32-bit float.
MAX_ROLLS = WIDTH
_RANKS = np.array([[comb(checkers + k, k + 1) for checkers in range(CHECKERS + 1)] for k in range(HOME)])

Rows = NDArray[np.int32]


class BearOff(NamedTuple):
    """Tables with a row per `home_index` and a column per number of rolls made, from none on."""

    unfinished: Floats
    """The chance that checkers remain, when playing for the fewest rolls on average."""
    checkers_left: Floats
    """How many remain on average, under the same play."""
    none_off: Floats
    """The chance that all 15 remain, when playing to take the first one off soonest."""


@kernel
def home_index(position: Packed, side: int) -> int:
    """The tables' row for a side that is all at home. Every step leads to a lower row."""
    index = checkers = 0
    for k in range(HOME):
        checkers += position[side + HOME - k]
        index += _RANKS[k, checkers]
    return index


def _homes_and_steps() -> tuple[Rows, Rows]:
    """Each row's number of checkers, and the row after each die from each point (-1 if that is no legal step)."""
    # A home is written as running totals from the 6 down: a step lowers the totals of the points that it passes.
    totals = np.array(list(combinations_with_replacement(range(CHECKERS + 1), HOME)))
    columns = np.arange(HOME)
    totals = totals[np.argsort(_RANKS[columns, totals].sum(axis=1))]
    counts = np.diff(totals, prepend=0)
    steps = np.empty((HOMES, 6, HOME), np.int32)
    for die in range(1, 7):
        for k in range(HOME):
            legal = (counts[:, k] > 0) & ((die <= HOME - k) | (totals[:, k] == counts[:, k]))
            after = totals - ((columns >= k) & (columns < k + die))
            steps[:, die - 1, k] = np.where(legal, _RANKS[columns, after].sum(axis=1), -1)
    return totals[:, -1].astype(np.int32), steps


@kernel
def _choose_plays(steps: Rows, double_steps: int, going_on: Floats, means: Floats, best: Rows, plays: Rows) -> None:
    """Fill `plays[row, high, low]` with the result that needs the fewest further rolls until `going_on` is 0.

    `best[row, die, n]` is the best row after n + 1 steps of one die.
    """
    for row in range(1, HOMES):
        for high in range(6):
            for n in range(double_steps):
                choice = row
                for after in steps[row, high]:
                    if after >= 0:
                        result = best[after, high, n - 1] if n else after
                        if choice == row or means[result] < means[choice]:
                            choice = result
                best[row, high, n] = choice
        mean = 1.0
        for high in range(6):
            for low in range(6):
                choice = best[row, high, double_steps - 1] if high == low else row
                for k in range(2 * HOME if high != low else 0):
                    one, two = (high, low) if k < HOME else (low, high)
                    after = steps[row, one, k % HOME]
                    if after >= 0 and (choice == row or means[best[after, two, 0]] < means[choice]):
                        choice = best[after, two, 0]
                plays[row, high, low] = choice
                mean += means[choice] / 36
        means[row] = mean * going_on[row]


@kernel
def _average_over_rolls(plays: Rows, now: Floats, table: Floats, scratch: Floats) -> None:
    """Fill `table[row, n]` with the average of `now` after n rolls."""
    for row in range(1, HOMES):
        later = zeros()
        for high in range(6):
            for low in range(6):
                later = add_scaled(later, 1 / 36, load(table, plays[row, high, low] * MAX_ROLLS))
        scratch[0] = now[row]
        store(scratch, 1, later)
        store(table, row * MAX_ROLLS, load(scratch, 0))


@cache
def bear_off_tables(double_steps: int) -> BearOff:
    """The tables for a game in which a double gives `double_steps` steps."""
    checkers, steps = _homes_and_steps()

    def plays_while(going_on: NDArray[np.bool_]) -> Rows:
        plays, best = np.zeros((HOMES, 6, 6), np.int32), np.zeros((HOMES, 6, double_steps), np.int32)
        _choose_plays(steps, double_steps, going_on.astype(np.float32), np.zeros(HOMES, np.float32), best, plays)
        return plays

    def average(plays: Rows, now: NDArray[np.bool_] | Rows) -> Floats:
        table = np.zeros((HOMES, MAX_ROLLS), np.float32)
        _average_over_rolls(plays, now.astype(np.float32), table, np.zeros(MAX_ROLLS + 1, np.float32))
        return table

    fastest = plays_while(checkers > 0)
    return BearOff(
        average(fastest, checkers > 0),
        average(fastest, checkers),
        average(plays_while(checkers == CHECKERS), checkers == CHECKERS),
    )
