"""From the chances of each ending to a value with the cube, for money and at any score.

The model is Rick Janowski's ("Take-Points in Money Games"). A dead cube is never turned again. A live one is turned
exactly at the opponent's take point, which makes the value a straight line between the two sides' take points. A real
cube lies between the two, by its efficiency.

An outlook is an array of chances for the side that is about to roll. Its first axis is positions, and it has an axis
of the 21 rolls for each turn that was looked ahead. Those turns' cube decisions are weighed one by one.
"""

import numpy as np

from bot.engine import Position, Variant
from bot.engine.position import pips, rearmost

from .score import ROLL_CHANCES, Array, Stakes

# Each further redouble moves a take point about a quarter as much as the one before.
_REDOUBLES = 4


def is_race(variant: Variant, position: Position) -> bool:
    """Whether no enemy is on, or still has to pass, a point that the mover may yet use."""
    enemy_rear = rearmost(position.opponent)
    return all(variant.facing[point] > enemy_rear for point in range(1, rearmost(position.mover) + 1))


def efficiency_of(variant: Variant, position: Position, with_contact: float) -> float:
    """The shorter a race, the more one roll swings it, and the further a double overshoots the take point."""
    return min(max(0.55 + pips(position.mover) / 800, 0.6), 0.7) if is_race(variant, position) else with_contact


def before_roll(outlook: Array, stakes: Stakes, efficiency: float) -> Array:
    """The values for a player who may double now."""
    held = without_doubling(outlook, stakes, efficiency)
    if not stakes.may_double:
        return held
    taken = without_doubling(outlook, stakes.doubled(), efficiency)
    best: Array = np.maximum(held, np.minimum(taken, stakes.value(stakes.cube)))
    return best


def after_play(outlook: Array, stakes: Stakes, efficiency: float) -> Array:
    """The values for a player who has just moved, from chances on that player's side."""
    return -before_roll(outlook[..., stakes.table.opposites], stakes.flipped(), efficiency)


def without_doubling(outlook: Array, stakes: Stakes, efficiency: float) -> Array:
    """The values for a player who rolls now with the cube as it is."""
    if outlook.ndim == 2:
        return _interpolated(outlook, stakes, efficiency)
    by_roll = after_play(outlook.reshape(-1, *outlook.shape[2:]), stakes, efficiency)
    values: Array = by_roll.reshape(len(outlook), -1) @ ROLL_CHANCES
    return values


def averaged(outlook: Array) -> Array:
    """A row of chances for each position."""
    while outlook.ndim > 2:
        outlook = ROLL_CHANCES @ outlook
    return outlook


def _interpolated(chances: Array, stakes: Stakes, efficiency: float) -> Array:
    dead, theirs = chances @ stakes.payoff(), stakes.flipped()
    if not (stakes.may_double or theirs.may_double):
        return dead
    wins, losses = np.hsplit(chances[:, 1:].astype(float), 2)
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
    chances[:, 0] += 1e-9
    shares: Array = chances / chances.sum(axis=1, keepdims=True)
    return shares


def _line(x0: Array | int, y0: Array, x1: Array | int, y1: Array | int, x: Array) -> Array:
    return y0 + (y1 - y0) * (x - x0) / np.maximum(x1 - x0, 1e-9)
