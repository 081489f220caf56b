"""Hard's search: it weighs every play, follows the best few one roll ahead, and the best of those two.

Where a game's settings ask for it, plays that are still close then go through rounds of short rollouts.
"""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Protocol

import numpy as np

from bot.engine import CHECKERS, OFF, ROLLS, Match, Position
from bot.engine.position import HOME
from bot.engine.variant import LevelSettings

from .cube import after_play, averaged, efficiency_of
from .endgame import Endgame, endgame_of, is_short_bear_off
from .prospects import Chances, Prospects, RankedPlay
from .score import Array, MatchTable, Stakes

# The work of looking one and two rolls ahead, for each play that a side has. The first step has the most overhead.
_COST = {1: 7, 2: len(ROLLS)}
# All the rollouts of a play cost about three searches of two rolls.
_ROLLOUT_COST, _MOST_ROLLED_OUT = 3, 4
# A round's luck has this many times the variance of a true gain, so the mean of a few rounds is shrunk toward zero.
_SHRINKAGE = 5
# That luck in an open game, and the least at which a rollout is worth its time.
_USUAL_LUCK, _LEAST_LUCK = 0.02, 0.007


class Evaluator(Protocol):
    """Gives the chances of one game's positions, laid out as `score` and `cube` describe. Its calls block.

    It is bgsage or one of our networks, and is handed positions, never the dice seed.
    """

    table: MatchTable
    budget: int
    """The work that a search may spend on one step of a decision, in positions: about a second's worth at most."""

    def outlook(self, results: Sequence[Position], stakes: Stakes, depth: int) -> Array:
        """The chances of the side that has just played, `depth` rolls ahead. It may keep those rolls apart."""

    def every_roll(self, position: Position, stakes: Stakes) -> Array:
        """The mover's chances after the best play of each of `ROLLS`."""

    def rollout_gains(self, result: Position, stakes: Stakes, sample: int) -> Array:
        """What a play's equity gains beyond two rolls ahead, in each trial of this sample of dice, or else 0."""

    def search_cube(self, position: Position, stakes: Stakes, depth: int) -> tuple[float, float] | None:
        """The mover's equity without a double and after a take, if it has a better way than its outlook."""

    def count_plays(self, position: Position) -> int:
        """How many plays the mover has, over all of `ROLLS`."""

    def tolerance(self, position: Position) -> float:
        """Plays from this position whose equities are this close cannot be told apart."""

    def rolls_left(self, position: Position) -> float:
        """About how long the checkers in the mover's home will take to bear off."""


class Situation:
    """One state of a match, as an evaluator sees it."""

    def __init__(self, evaluator: Evaluator, settings: LevelSettings, match: Match) -> None:
        self.evaluator, self.settings, self.match = evaluator, settings, match
        self.position = match.game.position
        self.stakes = Stakes.of(match, evaluator.table)
        self.efficiency = efficiency_of(match.variant, self.position, settings.cube_efficiency)

    @cached_property
    def endgame(self) -> Endgame | None:
        """The exact values, if this is a short bear-off in a game with a cube."""
        return endgame_of(self.position) if self.match.cube_in_play and is_short_bear_off(self.position) else None

    def equities_after(self, outlook: Array) -> Array:
        """The mover's equities after plays with this outlook."""
        return self.stakes.equities(after_play(outlook, self.stakes, self.efficiency))

    def outlook_before_roll(self, depth: int) -> Array:
        """The mover's outlook before rolling, `depth` rolls ahead."""
        theirs = self.evaluator.outlook([self.position.flipped()], self.stakes.flipped(), depth)
        return theirs[..., self.stakes.table.opposites]

    def affordable(self, depth: int) -> int:
        """How many positions may be followed this far. Scattered checkers multiply the plays, and so the cost."""
        return self.evaluator.budget // (self._play_count * _COST[depth])

    @property
    def full_depth(self) -> int:
        """How many rolls ahead the settings and the budget allow."""
        return sum(self.affordable(depth) > 1 for depth, _ in enumerate(self.settings.filters, 1))

    @cached_property
    def _play_count(self) -> int:
        return max(map(self.evaluator.count_plays, (self.position, self.position.flipped())))

    def prospects(self, equity: float, chances: Array) -> Prospects:
        """The mover's prospects, from an equity and the chance of each ending."""
        draw, *results = chances.tolist()
        wins, losses = results[: len(results) // 2], results[len(results) // 2 :]
        win = min(sum(wins), 1.0)
        summary = Chances(win, draw=draw)
        if self.match.variant.scoring.gammon:
            summary = Chances(win, min(sum(wins[1:]), win), sum(wins[2:]), sum(losses[1:]), sum(losses[2:]), draw)
        return Prospects(equity, summary, self.stakes.match_win(equity, win))


class Search:
    """Weighs the plays of the dice on the board. There is a row of `equities` and `chances` for each."""

    def __init__(self, situation: Situation) -> None:
        self._situation = situation
        self.plays = situation.match.tree.plays
        self.tolerance = situation.evaluator.tolerance(situation.position)
        self.equities, self.chances = self._weigh(range(len(self.plays)), 0)
        self._contenders = self._best_first(range(len(self.plays)))
        self.is_even = bool(np.ptp(self.equities) <= self.tolerance)
        """Whether nothing tells the plays apart."""
        self.depth = 0
        """How many rolls ahead the best play has been followed."""
        self.has_rolled_out = False
        self._followed = set(range(len(self.plays)))
        """The rows that were weighed at `depth`. The others are estimates."""
        self._drift = np.zeros_like(self.chances)
        """How far the best play's chances have moved since each row was weighed."""

    @property
    def best(self) -> int:
        """The row of the best play so far."""
        return self._contenders[0]

    @property
    def result_deviation(self) -> float:
        """The standard deviation of the game's result after the best play."""
        stakes, chances = self._situation.stakes, self.chances[self.best]
        payoff = stakes.equities(stakes.payoff())
        return math.sqrt(chances @ (payoff - chances @ payoff) ** 2)

    def deepen(self, shown: int = 0, wanted: int | None = None) -> None:
        """Look ahead. The best `shown` rows and the `wanted` one are followed too, which never changes the choice."""
        if endgame := self._situation.endgame:
            self._solve(endgame)
            return
        equities = self.equities
        for depth, (count, margin) in enumerate(self._situation.settings.filters, 1):
            near = [row for row in self._contenders if equities[row] >= equities[self.best] - margin]
            near = near[: 1 if self.is_even else count]
            extra = {*np.argsort(-equities, kind="stable")[:shown].tolist(), *([] if wanted is None else [wanted])}
            if len({*near, *extra}) == 1 and (depth > 1 or not extra):
                break
            if (affordable := self._situation.affordable(depth)) < 2:
                break
            near = near[:affordable]
            rows, before = sorted({*near, *extra}), equities[near].max()
            chances_before = self.chances[max(near, key=equities.__getitem__)].copy()
            deeper, self.chances[rows] = self._weigh(rows, depth)
            # A play that has left the search keeps the distance from the best that it had then.
            equities += max(deeper[rows.index(row)] for row in near) - before
            equities[rows] = deeper
            self._drift += self.chances[max(near, key=equities.__getitem__)] - chances_before
            self._drift[rows] = 0
            self._contenders, self.depth, self._followed = self._best_first(near), depth, set(rows)
        else:
            self._roll_out()
        np.minimum(equities, equities[self.best], out=equities)

    def ranked(self, shown: int = 0) -> list[RankedPlay]:
        """Every play, best first. The first `shown` are all followed to `depth`."""
        equities, leading = self.equities, self._order()[:shown]
        if rows := [row for row in leading if row not in self._followed]:
            deeper, self.chances[rows] = self._weigh(rows, self.depth)
            equities[rows] = np.minimum(deeper, equities[self.best])
            self._followed.update(rows)
            # The rest stay behind these, or each that rose in their place would need a search too.
            rest = [row for row in range(len(self.plays)) if row not in self._followed]
            equities[rest] = np.minimum(equities[rest], equities[leading].min())
        return [RankedPlay(self.plays[row], self._prospects(row)) for row in self._order()]

    def _prospects(self, row: int) -> Prospects:
        """Those of a play that left the search have moved with the best play's: the chances as well as the equity."""
        chances = self.chances[row]
        if row not in self._followed:
            chances = np.where(chances > 0, np.maximum(chances + self._drift[row], np.finfo(float).tiny), 0)
            chances /= chances.sum()
        return self._situation.prospects(float(self.equities[row]), chances)

    def _order(self) -> list[int]:
        equities = self.equities.tolist()
        return sorted(
            range(len(equities)), key=lambda row: (row != self.best, -equities[row], row not in self._followed)
        )

    def _solve(self, endgame: Endgame) -> None:
        """Give every play its exact figures. Of plays that the cube makes equal, the best wins most often."""
        stakes, results = self._situation.stakes, [play.result for play in self.plays]
        self.equities = stakes.equities(endgame.after_plays(results, stakes)).round(9)
        self.chances = endgame.chances(stakes, results)
        cubeless = self.chances @ stakes.table.endings
        self._contenders.sort(key=lambda row: (-self.equities[row], -cubeless[row], self._tie_break(results[row])))

    def _roll_out(self) -> None:
        """Reorder the closest plays. The best equity stays as it was, so that it still agrees with the chances."""
        situation, equities = self._situation, self.equities
        near = self._contenders[: min(_MOST_ROLLED_OUT, situation.affordable(2) // _ROLLOUT_COST)]
        searched, samples = equities.copy(), {row: list[Array]() for row in near}
        for sample, margin in enumerate(situation.settings.rollouts):
            near = [row for row in near if row == self.best or self._may_overtake(row, margin, samples)]
            if len(near) < 2:
                break
            for row in near:
                samples[row].append(situation.evaluator.rollout_gains(self.plays[row].result, situation.stakes, sample))
            gains = np.array([samples[row] for row in near]).mean(axis=2).sum(axis=1)
            further = searched[near] + gains / (sample + 1 + _SHRINKAGE)
            equities[near] = further - further.max() + equities[near].max()
            near = self._contenders = self._best_first(near)
            self.has_rolled_out = True

    def _may_overtake(self, row: int, margin: float, samples: dict[int, list[Array]]) -> bool:
        """Whether a play is near enough to the best for another round, given the luck seen between the two."""
        luck = _USUAL_LUCK * self.result_deviation
        if samples[row]:
            gains = np.subtract(samples[row], samples[self.best])
            luck = float(gains.std()) / gains.shape[1] ** 0.5
        behind = float(self.equities[self.best] - self.equities[row])
        return luck > max(_LEAST_LUCK, self.tolerance) and behind < margin * luck

    def _weigh(self, rows: Sequence[int], depth: int) -> tuple[Array, Array]:
        """The equities and chances of these plays, `depth` rolls ahead."""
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
        """These rows by equity. A tie is broken, because in a decided game an evaluator's choice looks aimless."""
        ordered = sorted(rows, key=lambda row: -self.equities[row])
        equals = int((self.equities[ordered] >= self.equities[ordered[0]] - self.tolerance).sum())
        if equals > 1:
            ordered[:equals] = sorted(ordered[:equals], key=lambda row: self._tie_break(self.plays[row].result))
        return ordered

    def _tie_break(self, result: Position) -> tuple[bool, int, int, float]:
        """A key that orders plays as a person would finish: get one checker off, come home, need the fewest rolls."""
        outside = result.mover[HOME + 1 :]
        pips_to_home = sum(pips * count for pips, count in enumerate(outside, 1))
        return result.mover[OFF] == 0, pips_to_home, sum(outside), self._situation.evaluator.rolls_left(result)
