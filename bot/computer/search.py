"""Hard's search: every play at a glance, then the best few one roll ahead, and the best of those two rolls ahead.

Where a game's style asks for it, plays that are still close then go through rounds of short rollouts.
"""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from bot.engine import CHECKERS, OFF, ROLLS, Match, Position
from bot.engine.position import HOME
from bot.engine.variant import LevelSettings

from .cube import after_play, averaged, efficiency_of
from .evaluator import Evaluator
from .prospects import Chances, Prospects
from .score import Array, Stakes

# The work of looking one and two rolls ahead, for each play that a side has. The first step has the most overhead.
_COST = {1: 7, 2: len(ROLLS)}
# All the rollouts of a play cost about three searches of two rolls.
_ROLLOUT_COST, _MOST_ROLLED_OUT = 3, 4
# A sample's luck has this many times the variance of a true drift, so a few samples are only partly believed.
_DOUBT = 5
# That luck in an open game, and the least at which a rollout is worth its time.
_USUAL_LUCK, _LEAST_LUCK = 0.02, 0.007


class Situation:
    """One state of a match, as an evaluator sees it."""

    def __init__(self, evaluator: Evaluator, style: LevelSettings, match: Match) -> None:
        self.evaluator, self.style, self.match = evaluator, style, match
        self.position = match.game.position
        self.stakes = Stakes.of(match, evaluator.table)
        self.efficiency = efficiency_of(match.variant, self.position, style.cube_efficiency)

    def equities_after(self, outlook: Array) -> Array:
        """The mover's equities after plays with this outlook."""
        return self.stakes.equities(after_play(outlook, self.stakes, self.efficiency))

    def outlook_before_roll(self, depth: int) -> Array:
        theirs = self.evaluator.outlook([self.position.flipped()], self.stakes.flipped(), depth)
        return theirs[..., self.stakes.table.opposites]

    def affordable(self, depth: int) -> int:
        """How many positions may be followed this far. Scattered checkers multiply the plays, and so the cost."""
        return self.evaluator.budget // (self._breadth * _COST[depth])

    @property
    def full_depth(self) -> int:
        return sum(self.affordable(depth) > 1 for depth, _ in enumerate(self.style.filters, 1))

    @cached_property
    def _breadth(self) -> int:
        return max(map(self.evaluator.breadth, (self.position, self.position.flipped())))

    def prospects(self, equity: float, chances: Array) -> Prospects:
        draw, *results = chances.tolist()
        wins, losses = results[: len(results) // 2], results[len(results) // 2 :]
        win = min(sum(wins), 1.0)
        summary = Chances(win, draw=draw)
        if self.match.variant.scoring.gammon:
            summary = Chances(win, min(sum(wins[1:]), win), sum(wins[2:]), sum(losses[1:]), sum(losses[2:]), draw)
        return Prospects(equity, summary, self.stakes.match_win(equity, win))


class Search:
    """The plays of the dice on the board, with a row of `equities` and `chances` for each."""

    def __init__(self, situation: Situation) -> None:
        self._situation = situation
        self.plays = situation.match.tree.plays
        self.tolerance = situation.evaluator.tolerance(situation.position)
        self.equities, self.chances = self._weigh(range(len(self.plays)), 0)
        self._contenders = self._best_first(range(len(self.plays)))
        self.is_even = bool(np.ptp(self.equities) <= self.tolerance)
        """Whether nothing tells the plays apart."""

    @property
    def best(self) -> int:
        return self._contenders[0]

    @property
    def openness(self) -> float:
        """The standard deviation of the game's result after the best play."""
        stakes, chances = self._situation.stakes, self.chances[self.best]
        payoff = stakes.equities(stakes.payoff())
        return math.sqrt(chances @ (payoff - chances @ payoff) ** 2)

    def deepen(self, shown: int = 0, wanted: int | None = None) -> None:
        """Look ahead. The best `shown` rows and the `wanted` one are followed too, which never changes the choice."""
        equities = self.equities
        for depth, (count, margin) in enumerate(self._situation.style.filters, 1):
            near = [row for row in self._contenders if equities[row] >= equities[self.best] - margin]
            near = near[: 1 if self.is_even else count]
            extra = {*np.argsort(-equities, kind="stable")[:shown].tolist(), *([] if wanted is None else [wanted])}
            if len({*near, *extra}) == 1 and (depth > 1 or not extra):
                break
            if (affordable := self._situation.affordable(depth)) < 2:
                break
            near = near[:affordable]
            rows, before = sorted({*near, *extra}), equities[near].max()
            deeper, self.chances[rows] = self._weigh(rows, depth)
            # A play that has left the search keeps the distance from the best that it had then.
            equities += max(deeper[rows.index(row)] for row in near) - before
            equities[rows] = deeper
            self._contenders = self._best_first(near)
        else:
            self._roll_out()
        np.minimum(equities, equities[self.best], out=equities)

    def _roll_out(self) -> None:
        """Reorder the closest plays. The best equity stays as it was, so that it still agrees with the chances."""
        situation, equities = self._situation, self.equities
        near = self._contenders[: min(_MOST_ROLLED_OUT, situation.affordable(2) // _ROLLOUT_COST)]
        searched, samples = equities.copy(), {row: list[Array]() for row in near}
        for sample, margin in enumerate(situation.style.rollouts):
            near = [row for row in near if row == self.best or self._may_overtake(row, margin, samples)]
            if len(near) < 2:
                break
            for row in near:
                samples[row].append(situation.evaluator.drifts(self.plays[row].result, situation.stakes, sample))
            drifts = np.array([samples[row] for row in near]).mean(axis=2).sum(axis=1)
            further = searched[near] + drifts / (sample + 1 + _DOUBT)
            equities[near] = further - further.max() + equities[near].max()
            near = self._contenders = self._best_first(near)

    def _may_overtake(self, row: int, margin: float, samples: dict[int, list[Array]]) -> bool:
        """The more luck a sample has between two plays, the more they may truly differ."""
        luck = _USUAL_LUCK * self.openness
        if samples[row]:
            gains = np.subtract(samples[row], samples[self.best])
            luck = float(gains.std()) / gains.shape[1] ** 0.5
        behind = float(self.equities[self.best] - self.equities[row])
        return luck > max(_LEAST_LUCK, self.tolerance) and behind < margin * luck

    def _weigh(self, rows: Sequence[int], depth: int) -> tuple[Array, Array]:
        situation = self._situation
        results = [self.plays[row].result for row in rows]
        outlook = situation.evaluator.outlook(results, situation.stakes, depth)
        equities = situation.equities_after(outlook)
        for row, result in enumerate(results):
            if result.mover[OFF] == CHECKERS:  # The points are known, so they need not be shared between two values.
                points = situation.match.scoring.pays(result.flipped()) * situation.stakes.cube
                equities[row] = situation.stakes.worth(points)
        return equities, averaged(outlook).astype(float)

    def _best_first(self, rows: Iterable[int]) -> list[int]:
        """Among equals the tidiest comes first: in a decided game, an evaluator's own choice would look aimless."""
        ordered = sorted(rows, key=lambda row: -self.equities[row])
        equals = int((self.equities[ordered] >= self.equities[ordered[0]] - self.tolerance).sum())
        if equals > 1:
            ordered[:equals] = sorted(ordered[:equals], key=lambda row: self._untidiness(self.plays[row].result))
        return ordered

    def _untidiness(self, result: Position) -> tuple[bool, int, int, float]:
        """Orders plays as a person would finish a game: get one checker off, come home, need the fewest rolls."""
        outside = result.mover[HOME + 1 :]
        pips_to_home = sum(pips * count for pips, count in enumerate(outside, 1))
        return result.mover[OFF] == 0, pips_to_home, sum(outside), self._situation.evaluator.rolls_left(result)
