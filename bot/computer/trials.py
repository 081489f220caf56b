"""Plays a rollout's trials to the end with one of our networks, many games side by side.

Every turn finds the best play of all 21 rolls at a glance. That gives the play to make, a cube decision one roll
ahead, and the roll's luck: how much more it is worth than the average roll. Luck averages zero whatever the network
gets wrong, so taking it out of a game's result removes most of the variance and adds no bias.
"""

import math
import pickle
import time
from dataclasses import dataclass
from typing import cast

import numpy as np
from numpy.typing import NDArray

from bot.engine import BAR, CHECKERS, OFF, Match, Phase, Played, Position

from .advice import Hint, cube_decision, cube_is_live
from .cube import after_play, efficiency_of
from .judge import Judge, prefer_doubling
from .prospects import CubeAdvice, RankedPlay
from .rollouts import Batch, Plan, Rollout
from .score import ROLL_CHANCES, Array, MatchTable, Owner, Stakes
from .search import Situation
from .selfplay.chances import DRAW
from .selfplay.evaluator import NetworkEvaluator, payoff_for_plays
from .selfplay.packed import OTHER, Packed, pack

Rows = NDArray[np.intp]

BATCH_SECONDS = 0.1
# A round's trials are played side by side, because weighing the cube costs about as much for many games as for one.
_ROUND_GAMES, _FEWEST_IN_A_ROUND = 144, 36
_MOST_TURNS = 1000
"""A game that lasts longer counts as the network then judges it."""
_ROLL_OF_THROW = np.repeat(np.arange(len(ROLL_CHANCES)), np.rint(ROLL_CHANCES * 36).astype(int))


@dataclass
class _Games:
    """The games of a round: a row for each candidate of its first trial, then of its second, and so on."""

    positions: Packed
    """This and the next three are as the side to roll sees them."""
    is_opponent: NDArray[np.bool_]
    cubes: NDArray[np.int64]
    owners: NDArray[np.int64]
    turns: NDArray[np.int64]
    live: NDArray[np.bool_]
    results: Array
    """The first mover's value and then chance of each ending, less the luck so far. A live game has only that part."""


@dataclass
class _Sums:
    """The totals of the rounds that are over, with a row for each candidate."""

    results: Array
    products: Array
    """Of each two candidates' values in the same trial."""


class Trials:
    """One rollout. Trials are independent of each other, and within one every candidate meets the same dice."""

    def __init__(self, judge: Judge, match: Match, plan: Plan) -> None:
        self._judge, self._match, self._plan = judge, match, plan
        self._evaluator = cast(NetworkEvaluator, judge.evaluator)
        self._situation = Situation(judge.evaluator, judge.settings, match)
        table = MatchTable(judge.evaluator.table.win_values, *map(np.array, plan.table))
        self._stakes = self._situation.stakes = stakes = Stakes.of(match, table)
        self._endings = np.array(stakes.table.endings)
        if plan.plays:
            self._starts = [(play.result.flipped(), stakes.flipped()) for play in plan.plays]
        else:
            may_be_taken = match.game.phase is Phase.DOUBLED or cube_is_live(match)
            self._starts = [(match.game.position, at) for at in (stakes, stakes.doubled())[: 1 + may_be_taken]]

    def play_batch(self, last: Batch) -> Batch:
        """Play for about BATCH_SECONDS of CPU, or until a round ends, which renews the figures."""
        began, rollout, count = time.process_time(), last.rollout, len(self._starts)
        empty = _Sums(np.zeros((count, 1 + len(self._endings))), np.zeros((count, count)))
        games, sums = pickle.loads(last.games) if last.games else (None, empty)
        trials = min(max(_ROUND_GAMES // count, _FEWEST_IN_A_ROUND), self._plan.trials - rollout.trials)
        games = games or self._new_games(trials)
        throws = np.random.default_rng([self._plan.seed, rollout.trials]).integers(36, size=(_MOST_TURNS, trials))
        while games.live.any():
            self._play_turn(games, throws, began + BATCH_SECONDS)
            if time.process_time() >= began + BATCH_SECONDS:
                break
        if not games.live.any():
            results = games.results.reshape(trials, count, -1)
            sums = _Sums(sums.results + results.sum(axis=0), sums.products + results[..., 0].T @ results[..., 0])
            games, rollout = None, self._figures(sums, rollout.trials + trials)
        return Batch(rollout, last.seconds + time.process_time() - began, pickle.dumps((games, sums)))

    def _new_games(self, trials: int) -> _Games:
        positions, stakes = zip(*self._starts, strict=True)
        count = trials * len(positions)
        return _Games(
            np.tile(pack(*positions), (trials, 1)),
            np.full(count, bool(self._plan.plays)),
            np.tile([at.cube for at in stakes], trials),
            np.tile([int(at.owner) for at in stakes], trials),
            np.zeros(count, np.int64),
            np.ones(count, bool),
            np.zeros((count, 1 + len(self._endings))),
        )

    def _play_turn(self, games: _Games, throws: NDArray[np.int64], deadline: float) -> None:
        """Play a turn of the games that are furthest behind, as far as there is time."""
        behind = np.flatnonzero(games.live & (games.turns == games.turns[games.live].min()))
        alike: dict[tuple[bool, int, int], list[int]] = {}
        for row in behind.tolist():
            alike.setdefault((games.is_opponent[row], games.cubes[row], games.owners[row]), []).append(row)
        for (is_opponent, cube, owner), rows in alike.items():
            stakes = self._stakes.flipped() if is_opponent else self._stakes
            plain = stakes.plain_until_doubled and cube == stakes.cube
            stakes = stakes._replace(cube=int(cube), owner=Owner(owner), plain_until_doubled=plain)
            payoff, found = payoff_for_plays(stakes), []
            for row in rows:
                found.append(self._evaluator.play_every_roll(games.positions[row], payoff))
                if time.process_time() >= deadline:
                    break
            done = np.array(rows[: len(found)])
            rolls = _ROLL_OF_THROW[throws[games.turns[done], done // len(self._starts)]]
            plays, chances = map(np.array, zip(*found, strict=True))
            self._act(games, done, stakes, rolls, plays, chances)
            if time.process_time() >= deadline:
                return

    def _act(self, games: _Games, rows: Rows, stakes: Stakes, rolls: Rows, plays: Packed, chances: Array) -> None:
        """Double or roll in games with the same stakes, given the best play of each roll and the chances after it."""
        is_over = (plays[..., OFF] == CHECKERS) | (plays[..., OTHER + OFF] == CHECKERS) | (chances[..., DRAW] == 1)
        efficiency = self._efficiency(games.positions[rows]) if stakes.highest > 1 else np.zeros(len(rows))
        values = self._values(chances, is_over, stakes, efficiency)
        outcomes = np.dstack([values, chances])
        average, each = ROLL_CHANCES @ outcomes, np.arange(len(rows))

        doubles = passes = np.zeros(len(rows), bool)
        # Before the roll, the first cube action is the candidate itself.
        if stakes.may_double and (self._plan.plays or games.turns[rows[0]]):
            taken = self._values(chances, is_over, stakes.doubled(), efficiency) @ ROLL_CHANCES
            cashed = stakes.value(stakes.cube)
            doubles = np.minimum(taken, cashed) > average[:, 0] - 1e-9
            passes = doubles & (taken >= cashed)
            average[passes, 0] = cashed
        ends = passes | ~doubles & (is_over[each, rolls] | (games.turns[rows] == _MOST_TURNS - 1))
        moves, takes = ~doubles & ~ends, doubles & ~passes

        # A last roll's result less its luck is the average.
        gained = average - outcomes[each, rolls] * moves[:, None]
        if games.is_opponent[rows[0]]:
            gained = np.column_stack([-gained[:, 0], gained[:, 1:][:, stakes.table.opposites]])
        games.results[rows[~takes]] += gained[~takes]
        games.live[rows[ends]] = False
        # After a take the turn is played afresh, because the new stakes may call for other plays.
        games.cubes[rows[takes]] *= 2
        games.owners[rows[takes]] = Owner.THEIRS
        moved = rows[moves]
        games.positions[moved] = np.roll(plays[each, rolls][moves], OTHER, axis=1)
        games.is_opponent[moved] ^= True
        games.owners[moved] *= -1
        games.turns[moved] += 1

    def _values(self, chances: Array, is_over: NDArray[np.bool_], stakes: Stakes, efficiency: Array) -> Array:
        """The mover's value after each roll of each game. Where that ends the game, its points are known exactly."""
        by_roll = np.repeat(efficiency, len(ROLL_CHANCES))
        values = after_play(chances.reshape(len(by_roll), -1), stakes, by_roll).reshape(is_over.shape)
        points = np.rint(chances[is_over] @ self._endings).astype(int)
        paid = (np.sign(points) if stakes.plain_until_doubled else points) * stakes.cube
        values[is_over] = [stakes.value(each) for each in paid.tolist()]
        return values

    def _efficiency(self, positions: Packed) -> Array:
        variant, with_contact = self._match.variant, self._judge.settings.cube_efficiency
        unpacked = (Position(row[: BAR + 1], row[OTHER : OTHER + BAR + 1]) for row in np.abs(positions).tolist())
        return np.array([efficiency_of(variant, position, with_contact) for position in unpacked])

    def _figures(self, sums: _Sums, trials: int) -> Rollout:
        """The rollout after so many trials."""
        means, (_, unit) = sums.results / trials, self._stakes.scale()
        covariance = (sums.products / trials - np.outer(means[:, 0], means[:, 0])) / (trials - 1) / unit**2
        chances = np.maximum(means[:, 1:], 0)  # Taking the luck out can leave a rare ending just below zero.
        chances /= chances.sum(axis=1, keepdims=True)
        equities = self._stakes.equities(means[:, 0]).round(5).tolist()
        advise = self._ranked_plays if self._plan.plays else self._cube_action
        hint, weights, best = advise(equities, chances)

        def error_of(weight: Array) -> float:
            return round(math.sqrt(max(float(weight @ covariance @ weight), 0.0)), 5)

        errors, gaps = tuple(map(error_of, weights)), tuple(map(error_of, weights - weights[0]))
        return Rollout(self._plan.trials, trials, trials == self._plan.trials, hint, error_of(best), errors, gaps)

    def _ranked_plays(self, equities: list[float], chances: Array) -> tuple[Hint, Array, Array]:
        """The advice; how each equity that it lists is made of the candidates'; and the same for its best."""
        order = sorted(range(len(equities)), key=lambda row: -equities[row])
        plays = tuple(
            RankedPlay(self._plan.plays[row], self._situation.prospects(equities[row], chances[row])) for row in order
        )
        weights = np.eye(len(order))[order]
        return Hint(Played(self._match.game.mover, plays[0].play.steps), plays[0].prospects, plays), weights, weights[0]

    def _cube_action(self, equities: list[float], chances: Array) -> tuple[Hint, Array, Array]:
        """Return the cube advice, with the same weights as `_ranked_plays` returns."""
        match, phase = self._match, self._match.game.phase
        weights = np.eye(len(equities))
        if phase is Phase.ROLL and len(equities) == 1:
            return Hint(None, self._situation.prospects(equities[0], chances[0])), weights, weights[0]
        decision = cube_decision(match, prefer_doubling(CubeAdvice(equities[0], equities[-1], 1.0), self._stakes))
        cube, equity = decision.advice, decision.equities[decision.best]
        taken = weights[-1] * (2 if cube.beaver or phase is Phase.BEAVERED else 1)
        best = weights[0] if decision.best is None else taken * (abs(equity) == abs(cube.double_take))
        doubled = phase is Phase.DOUBLED
        prospects = self._situation.prospects(-equity if doubled else equity, chances[0])
        hint = Hint(decision.best, prospects.flipped() if doubled else prospects, cube=cube)
        return hint, np.array([weights[0], taken]), best
