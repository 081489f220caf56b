"""Turns the chances of each ending into a value with the cube, and computes match equity tables from those values.

The model is Rick Janowski's ("Take-Points in Money Games"). A dead cube is never turned again. A live one is turned
exactly at the opponent's take point, which makes the value a straight line between the two sides' take points. A real
cube lies between the two, by its efficiency.

An outlook is an array of chances for the side that is about to roll. Its first axis is positions, and it has an axis
of the 21 rolls for each turn that was looked ahead. Those turns' cube decisions are weighed one by one.
"""

import numpy as np

from bot.engine import Position, Variant
from bot.engine.position import pips, rearmost

from .score import ROLL_CHANCES, Array, MatchTable, Stakes

# Each further redouble moves a take point about a quarter as much as the one before.
_REDOUBLES = 4


def is_race(variant: Variant, position: Position) -> bool:
    """Whether no enemy is on, or still has to pass, a point that the mover may yet use."""
    enemy_rear = rearmost(position.opponent)
    return all(variant.facing[point] > enemy_rear for point in range(1, rearmost(position.mover) + 1))


def efficiency_of(variant: Variant, position: Position, with_contact: float) -> float:
    """The cube's efficiency. It is lower in a short race, where one roll can overshoot the take point by far."""
    return min(max(0.55 + pips(position.mover) / 800, 0.6), 0.7) if is_race(variant, position) else with_contact


def before_roll(outlook: Array, stakes: Stakes, efficiency: float | Array) -> Array:
    """The values for a player who may double now."""
    held = without_doubling(outlook, stakes, efficiency)
    if not stakes.may_double:
        return held
    taken = without_doubling(outlook, stakes.doubled(), efficiency)
    best: Array = np.maximum(held, np.minimum(taken, stakes.value(stakes.cube)))
    return best


def after_play(outlook: Array, stakes: Stakes, efficiency: float | Array) -> Array:
    """The values for a player who has just moved, from chances on that player's side."""
    return -before_roll(outlook[..., stakes.table.opposites], stakes.flipped(), efficiency)


def without_doubling(outlook: Array, stakes: Stakes, efficiency: float | Array) -> Array:
    """The values for a player who rolls now with the cube as it is."""
    if outlook.ndim == 2:
        return _interpolated(outlook, stakes, efficiency)
    by_roll = after_play(outlook.reshape(-1, *outlook.shape[2:]), stakes, efficiency)
    values: Array = by_roll.reshape(len(outlook), -1) @ ROLL_CHANCES
    return values


def averaged(outlook: Array) -> Array:
    """One row of chances for each position, averaged over the rolls."""
    while outlook.ndim > 2:
        outlook = ROLL_CHANCES @ outlook
    return outlook


def _interpolated(chances: Array, stakes: Stakes, efficiency: float | Array) -> Array:
    """The values between those with a dead cube and a live one, for a row of chances each."""
    # At a lopsided score, the rounding in a network's sum would outweigh the whole game.
    chances = chances / chances.sum(axis=1, keepdims=True, dtype=float)
    dead: Array = chances @ stakes.payoff()
    theirs = stakes.flipped()
    if not (stakes.may_double or theirs.may_double):
        return dead
    wins, losses = np.hsplit(chances[:, 1:], 2)
    win = wins.sum(axis=1)
    wins, losses = _as_shares(wins), _as_shares(losses)
    best, high, at_high = _cash_point(stakes, wins, losses, _REDOUBLES)
    worst, low, at_low = (-figure for figure in _cash_point(theirs, losses, wins, _REDOUBLES))
    low += 1
    live = np.where(win < low, _line(0, worst, low, at_low, win), _line(low, at_low, high, at_high, win))
    live = np.where(win > high, _line(high, at_high, 1, best, win), live)
    # A double that risks nothing is made at once, and so never comes too late.
    return live if stakes.doubles_freely or theirs.doubles_freely else dead + efficiency * (live - dead)


def _cash_point(stakes: Stakes, wins: Array, losses: Array, redoubles: int) -> tuple[Array, Array, Array]:
    """The value of this side's average win; the chance at which it ends the game by a double; and the value there.

    `wins` and `losses` say how its wins and losses are shared between the game's values.
    """
    average = _average_win(stakes, wins)
    if not (stakes.may_double and redoubles):
        return average, np.ones_like(average), average
    doubled, cashed = stakes.doubled(), np.full_like(average, stakes.value(stakes.cube))
    _, their_point, their_value = _cash_point(doubled.flipped(), losses, wins, redoubles - 1)
    return average, _line(-their_value, 1 - their_point, _average_win(doubled, wins), 1, cashed), cashed


def _average_win(stakes: Stakes, wins: Array) -> Array:
    return wins @ stakes.payoff()[1 : 1 + wins.shape[1]]


def _as_shares(chances: Array) -> Array:
    """Each row scaled to sum to 1. An empty row counts as a plain result."""
    chances[:, 0] += 1e-9
    shares: Array = chances / chances.sum(axis=1, keepdims=True)
    return shares


def _line(x0: Array | int, y0: Array, x1: Array | int, y1: Array | int, x: Array) -> Array:
    """The height at `x` of the line through two points."""
    return y0 + (y1 - y0) * (x - x0) / np.maximum(x1 - x0, 1e-9)


def table_without_cube(win_values: tuple[int, ...], longest: int, shares: Array) -> MatchTable:
    """The match equity table of a cubeless game, in which `shares` says how often a win is at each of `win_values`."""
    points = np.arange(1, win_values[-1] + 1)
    # A network shares a result between the values on either side of it. This spreads it out again.
    spreads = np.array([np.interp(points, win_values, only) for only in np.eye(len(win_values))])
    chances = shares / shares.sum() / spreads.sum(axis=1) @ spreads / 2
    table = MatchTable.blank(win_values, longest).chances
    after = np.maximum(np.arange(longest + 1)[:, None] - points, 0)
    for mine in range(1, longest + 1):
        wins = chances @ table[after[mine]]
        for theirs in range(1, longest + 1):
            table[mine, theirs] = wins[theirs] + chances @ table[mine, after[theirs]]
    return MatchTable(win_values, table, table)


def table_with_cube(win_values: tuple[int, ...], longest: int, opening: Array, efficiency: float) -> MatchTable:
    """The match equity table of a game with a cube, from the starter's chances after each opening roll."""
    table = MatchTable.blank(win_values, longest)

    def fill(chances: Array, stakes: Stakes) -> None:
        mine, theirs = (after_play(opening, side, efficiency).mean() for side in (stakes, stakes.flipped()))
        chances[stakes.away, stakes.their_away] = 0.5 + (mine - theirs) / 4
        chances[stakes.their_away, stakes.away] = 0.5 - (mine - theirs) / 4

    for away in range(2, longest + 1):  # Each score is worked out from those that it leads to.
        fill(table.after_crawford, Stakes(table, away, 1))
        fill(table.chances, Stakes(table, away, 1, highest=1, crawford=True))
        for their_away in range(2, away):
            fill(table.chances, Stakes(table, away, their_away))
    return table
