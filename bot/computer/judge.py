"""Judges plays, cubes and rolls at each level, in any game and with any evaluator.

A judge's calls block, so they belong in a worker process, on one thread.
"""

from collections.abc import Callable
from functools import lru_cache
from random import Random

import numpy as np

from bot.engine import ROLLS, Match, Phase, Play
from bot.engine.position import HOME, pips, rearmost
from bot.engine.referee import with_game
from bot.engine.variant import LevelSettings

from .cube import averaged, before_roll, is_race, without_doubling
from .engines import Level
from .prospects import CubeAdvice, Prospects, RankedPlay
from .score import ROLL_CHANCES, Array, Stakes
from .search import Evaluator, Search, Situation

# The standard deviation of what the weaker levels add to the equity before a cube decision.
_CUBE_NOISE = {Level.MEDIUM: 0.05, Level.EASY: 0.12}
_SHOWN_IN_DEPTH = 3
_CLEAR_NO_DOUBLE = 0.15
_SHORT_RACE_PIPS = 40


class Judge:
    """Plays and judges one game."""

    def __init__(self, evaluator: Evaluator, settings: LevelSettings) -> None:
        self.evaluator, self.settings = evaluator, settings
        # A review asks about a double and then about its answer, and about each opening roll in turn.
        self._deep_cube = lru_cache(maxsize=8)(self._search_cube)
        self._rolls = lru_cache(maxsize=8)(self._equities_by_roll)

    def choose(self, match: Match, level: Level, rng: Random) -> Play:
        """The play that this level makes with the dice on the board. `rng` gives the weaker levels their noise."""
        plays, position = match.tree.plays, match.game.position
        if len(plays) == 1:
            return plays[0]
        search = Search(self._situation(match))
        if level is Level.HARD:
            search.deepen()
            return plays[search.best]
        if search.is_even or (rearmost(position.mover) <= HOME and is_race(match.variant, position)):
            return plays[search.best]
        error = self.settings.noise[level is Level.EASY] * search.result_deviation
        if (spread := float(np.ptp(search.equities))) < self.settings.full_spread:
            error *= spread / self.settings.full_spread
        return plays[int(np.argmax([rng.gauss(equity, error) for equity in search.equities.tolist()]))]

    def rank(self, match: Match, include: Play | None = None) -> list[RankedPlay]:
        """Every legal play, best first; the first is hard's choice.

        The play with the result of `include`, or without one the best few, are searched at full strength.
        """
        return self.search(match, include).ranked()

    def search(self, match: Match, include: Play | None = None) -> Search:
        """The search behind `rank`. Plays whose chances will be shown come from its `ranked`."""
        search = Search(self._situation(match))
        if include:
            search.deepen(wanted=[play.result for play in search.plays].index(include.result))
        else:
            search.deepen(_SHOWN_IN_DEPTH)
        return search

    def prospects(self, match: Match) -> Prospects:
        """The mover's prospects in the game's position before a roll, whatever dice are on the board."""
        situation = self._situation(match)
        stakes = situation.stakes
        if endgame := situation.endgame:
            equity = stakes.equities(endgame.before_roll(stakes))[0]
            return situation.prospects(float(equity), endgame.chances(stakes)[0])
        outlook = situation.outlook_before_roll(situation.full_depth)
        equity = stakes.equities(before_roll(outlook, stakes, situation.efficiency))[0]
        return situation.prospects(float(equity), averaged(outlook)[0])

    def at_equity(self, match: Match, prospects: Prospects, equity: float) -> Prospects:
        """The mover's prospects once a cube decision has settled the equity."""
        match_win = Stakes.of(match, self.evaluator.table).match_win(equity, prospects.chances.win)
        return Prospects(equity, prospects.chances, match_win)

    def luck(self, match: Match) -> float:
        """The equity that the dice on the board gained or lost the mover, against the average roll."""
        dice, equities = match.tree.dice, self._rolls(_before_rolling(match))
        return float(equities[ROLLS.index((max(dice), min(dice)))] - ROLL_CHANCES @ equities)

    def worth(self, match: Match, points: int) -> float:
        """The mover's equity if the game ended now with these points, after the cube: negative for a loss."""
        return Stakes.of(match, self.evaluator.table).worth(points)

    def cube(self, match: Match) -> CubeAdvice:
        """The mover's cube equities, beavers apart, at full strength wherever the decision is at all close."""
        situation = self._situation(match)
        return prefer_doubling(_clear_no_double(situation) or self._deep_cube(_before_rolling(match)), situation.stakes)

    def depth_before_roll(self, match: Match, *, of_cube: bool) -> int:
        """How many rolls ahead `cube` looks in this position, or else `prospects`."""
        situation = self._situation(match)
        return 0 if of_cube and _clear_no_double(situation) else situation.full_depth

    def is_exact(self, match: Match) -> bool:
        """Whether this position is solved to the end, instead of searched to a depth."""
        return self._situation(match).endgame is not None

    def cube_at(self, match: Match, level: Level, rng: Random) -> CubeAdvice:
        """The mover's cube equities as this level sees them."""
        if level is Level.HARD:
            return self.cube(match)
        situation = self._situation(match)
        held, taken, passed, _ = _cube_from(situation, situation.outlook_before_roll(0))
        # One misjudgement of the position moves both equities, and counts twice once the stake is doubled.
        # It never makes a plain win look too good to double.
        noise = rng.gauss(0, _CUBE_NOISE[level])
        seen = CubeAdvice(min(held + noise, max(held, 0.99)), taken + 2 * noise, passed)
        return prefer_doubling(seen, situation.stakes)

    def _situation(self, match: Match) -> Situation:
        return Situation(self.evaluator, self.settings, match)

    def _search_cube(self, match: Match) -> CubeAdvice:
        """The cube equities at full depth, by the evaluator's own search if it has one."""
        situation = self._situation(match)
        if endgame := situation.endgame:
            return _cube_by(endgame.without_doubling, situation.stakes)
        if found := self.evaluator.search_cube(situation.position, situation.stakes, situation.full_depth):
            held, taken = np.asarray_chkfinite(found).round(5).tolist()
            return CubeAdvice(held, taken, 1.0)
        return _cube_from(situation, situation.outlook_before_roll(situation.full_depth))

    def _equities_by_roll(self, match: Match) -> Array:
        situation = self._situation(match)
        if endgame := situation.endgame:
            return situation.stakes.equities(endgame.by_roll(situation.stakes))
        return situation.equities_after(self.evaluator.every_roll(situation.position, situation.stakes))


def _before_rolling(match: Match) -> Match:
    return with_game(match, phase=Phase.ROLL, dice=None)


def _clear_no_double(situation: Situation) -> CubeAdvice | None:
    """The cube equities without looking ahead, if they leave no doubt that the mover should not double."""
    if situation.match.game.phase is not Phase.ROLL or situation.endgame:
        return None
    outlook = situation.outlook_before_roll(0)
    quick, win = _cube_from(situation, outlook), situation.prospects(0, outlook[0]).chances.win
    # Without looking ahead, the last rolls of a race are misjudged, and there a small lead is a double.
    calm = win < (0.45 if pips(situation.position.mover) < _SHORT_RACE_PIPS else 0.62)
    return quick if calm and quick.no_double - quick.doubled > _CLEAR_NO_DOUBLE else None


def _cube_from(situation: Situation, outlook: Array) -> CubeAdvice:
    """The cube equities that follow from the mover's outlook before the roll."""
    return _cube_by(lambda stakes: without_doubling(outlook, stakes, situation.efficiency), situation.stakes)


def _cube_by(rolling_on: Callable[[Stakes], Array], stakes: Stakes) -> CubeAdvice:
    """The cube equities, given the value of rolling at any stakes."""
    values = np.concatenate([rolling_on(at) for at in (stakes, stakes.doubled())])
    held, taken = stakes.equities(values).round(5).tolist()
    return CubeAdvice(held, taken, 1.0)


def prefer_doubling(cube: CubeAdvice, stakes: Stakes) -> CubeAdvice:
    """The equities with a tie settled for the double, where waiting cannot be better."""
    if stakes.doubles_freely:
        return cube._replace(double_take=max(cube.double_take, cube.no_double + 1e-6))
    if not cube.should_take and (cube.no_double == 1 or stakes.plain_until_doubled):  # No gammon to play on for.
        return cube._replace(no_double=min(cube.no_double, 1 - 1e-6))
    return cube
