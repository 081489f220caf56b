"""Solves a short bear-off exactly, with the cube. Janowski's formula is far off when so few rolls are left.

Neither side can touch the other, so the homes that each can have at a turn are listed apart. A turn's values are then
one array for each state of the cube, with a row for each of the roller's homes and a column for each of the other's.

Beavers change no value: they answer only a double that was already worse than rolling on.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import zip_longest

import numpy as np

from bot.engine import CHECKERS, OFF, ROLLS, Position
from bot.engine.position import HOME, Side, pips, rearmost

from .score import ROLL_CHANCES, Array, Stakes

# For each side. With so few checkers left, no gammon is possible. These also bound the caches of plays.
_MOST_CHECKERS, _MOST_PIPS = 8, 23
# The cost at least doubles with each four pips more.
_MOST_PIPS_TOGETHER = 36

Home = tuple[int, ...]
"""The point of each checker that is left, lowest first."""


def is_short_bear_off(position: Position) -> bool:
    """Whether both sides are home, and within the limits."""
    sides = position.mover, position.opponent
    return sum(map(pips, sides)) <= _MOST_PIPS_TOGETHER and all(
        rearmost(side) <= HOME and 0 < CHECKERS - side[OFF] <= _MOST_CHECKERS and pips(side) <= _MOST_PIPS
        for side in sides
    )


class _Choices:
    """Many choices between homes, laid out so that all are made at once."""

    def __init__(self, choices: list[tuple[Home, ...]]) -> None:
        self.homes: list[Home] = sorted({()}.union(*choices))
        """Every home that can be chosen, after the empty one."""
        rows = {home: row for row, home in enumerate(self.homes)}
        # With the widest first, the choices that have an nth home are a slice. That is far faster than `reduceat`.
        distinct = {choice: place for place, choice in enumerate(sorted(set(choices), key=len, reverse=True))}
        self._places = np.array([distinct[choice] for choice in choices])
        self._nths = [np.array([rows[home] for home in nth if home is not None]) for nth in zip_longest(*distinct)]

    def best(self, values: Array) -> Array:
        """A row for each choice with the greatest of its homes' values, from a row for each of `homes`."""
        best: Array = values[self._nths[0]]
        for rows in self._nths[1:]:
            np.maximum(best[: len(rows)], values[rows], out=best[: len(rows)])
        return best.take(self._places, axis=0)


class Endgame:
    """The mover's values in one short bear-off, when both sides play and double perfectly."""

    def __init__(self, position: Position) -> None:
        self._homes = [[_home(position.mover)], [_home(position.opponent)]]
        """For each turn, the homes that its roller may have. The last list is empty."""
        self._plays: list[_Choices] = []
        self._known: dict[tuple[int, Stakes], Array] = {}
        while self._homes[-1]:
            choices = [results for home in self._homes[-2] for results in _results_by_roll(home)]
            self._plays.append(_Choices(choices))
            self._homes.append(self._plays[-1].homes[1:])

    def before_roll(self, stakes: Stakes) -> Array:
        """The value, in an array of one, when the mover may double now."""
        return self._before_roll(0, stakes).ravel()

    def without_doubling(self, stakes: Stakes) -> Array:
        """The value, in an array of one, of rolling with the cube as it is."""
        return self._without_doubling(0, stakes).ravel()

    def by_roll(self, stakes: Stakes) -> Array:
        """The value after the best play of each of `ROLLS`."""
        return self._by_roll(0, stakes).ravel()

    def after_plays(self, results: Sequence[Position], stakes: Stakes) -> Array:
        """The value after each of these plays."""
        homes = self._plays[0].homes
        return self._after_play(0, stakes)[[homes.index(_home(result.mover)) for result in results], 0]

    def chances(self, stakes: Stakes, results: Sequence[Position] = ()) -> Array:
        """The chance of each ending if the game is played out: after each of these plays, or else before the roll."""
        cubeless, endings = Stakes(stakes.table, highest=1), stakes.table.endings
        values = self.after_plays(results, cubeless) if results else self.before_roll(cubeless)
        chances = np.zeros((len(values), len(endings)))
        chances[:, endings.index(1)], chances[:, endings.index(-1)] = (1 + values) / 2, (1 - values) / 2
        return chances.round(12).clip(0, 1)

    def _before_roll(self, turn: int, stakes: Stakes) -> Array:
        held = self._without_doubling(turn, stakes)
        if not stakes.may_double:
            return held
        return np.maximum(held, np.minimum(self._without_doubling(turn, stakes.doubled()), stakes.value(stakes.cube)))

    def _without_doubling(self, turn: int, stakes: Stakes) -> Array:
        if (turn, stakes) not in self._known:
            self._known[turn, stakes] = ROLL_CHANCES @ self._by_roll(turn, stakes)
        return self._known[turn, stakes]

    def _by_roll(self, turn: int, stakes: Stakes) -> Array:
        best = self._plays[turn].best(self._after_play(turn, stakes))
        return best.reshape(len(self._homes[turn]), len(ROLLS), -1)

    def _after_play(self, turn: int, stakes: Stakes) -> Array:
        """The values with a first row for having borne off, and then one for each home that the roller may be left."""
        values = np.full((1 + len(self._homes[turn + 2]), len(self._homes[turn + 1])), float(stakes.value(stakes.cube)))
        if self._homes[turn + 2]:
            values[1:] = -self._before_roll(turn + 1, stakes.flipped()).T
        return values


@lru_cache(maxsize=2)
def endgame_of(position: Position) -> Endgame:
    """The position's solver. It is kept, because a review asks in turn about the cube, the roll and the play."""
    return Endgame(position)


def _home(side: Side) -> Home:
    return tuple(point for point in range(1, HOME + 1) for _ in range(side[point]))


@cache
def _results_by_roll(home: Home) -> list[tuple[Home, ...]]:
    """The homes that each of `ROLLS` can leave."""
    return [
        tuple(_results(home, *(high,) * 4) if high == low else _results(home, high, low) | _results(home, low, high))
        for high, low in ROLLS
    ]


def _results(home: Home, *dice: int) -> set[Home]:
    homes = {home}
    for die in dice:
        homes = {after for before in homes for after in _steps(before, die)}
    return homes


@cache
def _steps(home: Home, die: int) -> tuple[Home, ...]:
    """The homes that one die can leave."""
    if not home or die >= home[-1]:
        return (home[:-1],)
    moved = ((*home[:at], point - die, *home[at + 1 :]) for at, point in enumerate(home) if point >= die)
    return tuple({tuple(sorted(filter(None, points))) for points in moved})
