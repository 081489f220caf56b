"""The `Judge` of a self-play network. The readable engine lists the plays, and the kernels weigh them."""

from pathlib import Path
from random import Random

import numpy as np
from numpy.typing import NDArray

from bot.computer.judge import Chances, Judge, Level, Prospects, RankedPlay
from bot.computer.selfplay.bearoff import home_index
from bot.computer.selfplay.board import BY_QUADRANT, DOUBLE_IF_NONE_OFF
from bot.computer.selfplay.bridge import boards_of, rules_of
from bot.computer.selfplay.evaluation import DRAW, ROLL_CHANCES, evaluate, new_evaluator, play_every_roll
from bot.computer.selfplay.files import SHIPPED, load_network, weights_path
from bot.computer.selfplay.lanes import Floats
from bot.computer.selfplay.levels import NOISE, SEARCH_WIDTH, SEARCH_WINDOW
from bot.computer.selfplay.network import Network
from bot.computer.selfplay.score import TYPICAL_QUADRANT_WIN, Standing, match_table
from bot.engine import CHECKERS, OFF, ROLLS, Match, Play, Position, Variant
from bot.engine.position import HOME, rearmost

# Plays this close count as equal, and the tidiest is made: in a decided game the network's choice would look aimless.
_TIE_WHEN_SETTLED = 1e-6
_TIE = 3e-4
# When one side bears off undisturbed, the table knows better than the network.
_TIE_IN_A_FREE_BEAR_OFF = 0.03


def load_judge(variant: Variant, folder: Path = SHIPPED) -> Judge:
    """The judge for a game without a cube, with every kernel compiled. Raises UnusableFile for bad weights."""
    return NetworkJudge(variant, load_network(weights_path(variant, folder), variant))


class NetworkJudge:
    """See `Judge`. For one thread at a time."""

    def __init__(self, variant: Variant, network: Network) -> None:
        self._variant = variant
        rules = rules_of(variant)
        self._evaluator = new_evaluator(rules, network)
        stakes = [int(stake) for stake in self._evaluator.stakes]
        self._endings = [0, *stakes, *(-stake for stake in stakes)]
        self._opposites = [self._endings.index(-points) for points in self._endings]
        self._plain_win = TYPICAL_QUADRANT_WIN if rules.scoring == BY_QUADRANT else 1

        # Judging the opening calls every kernel, so none is left to compile during a turn.
        self._glance([variant.start])
        self._untidiness(variant.start)
        opening = ROLL_CHANCES @ self._every_roll(variant.start, np.array(self._endings, np.float32))
        shares = (opening + opening[self._opposites])[1 : 1 + len(stakes)]
        self._table = match_table(self._evaluator.stakes, shares, variant.lengths[-1])

    def choose(self, match: Match, level: Level, rng: Random) -> Play:
        plays = match.tree.plays
        if len(plays) == 1:
            return plays[0]
        payoff = self._payoff(match)
        chances, settled = self._glance([play.result for play in plays])
        if level is Level.HARD:
            return plays[self._search(match, payoff, chances, settled)]
        equities = chances @ payoff
        best = int(equities.argmax())
        if self._bears_off_freely(match.game.position) or np.ptp(equities) < _TIE:
            return plays[self._tidiest(match, equities, settled, np.ones_like(settled))]
        error = NOISE[self._variant][level] * float(chances[best] @ (payoff - equities[best]) ** 2) ** 0.5
        return plays[int(np.argmax([rng.gauss(equity, error) for equity in equities.tolist()]))]

    def rank(self, match: Match, include: Play | None = None) -> list[RankedPlay]:
        plays = match.tree.plays
        results = [play.result for play in plays]
        chances, settled = self._glance(results)
        wanted = results.index(include.result) if include else None
        best = self._search(match, self._payoff(match), chances, settled, wanted)
        ranked = list(map(RankedPlay, plays, self._prospects(match, results, chances)))
        first = ranked.pop(best)
        return [first, *sorted(ranked, key=lambda other: -other.prospects.equity)]

    def prospects(self, match: Match) -> Prospects:
        position = match.game.position
        chances, settled = self._glance([position.flipped()])
        if settled[0]:
            chances = chances[:, self._opposites]
        else:
            chances[0] = ROLL_CHANCES @ self._every_roll(position, self._payoff(match))
        return self._prospects(match, [position], chances)[0]

    def luck(self, match: Match) -> float:
        dice, payoff = match.tree.dice, self._payoff(match)
        equities = self._every_roll(match.game.position, payoff) @ payoff
        return float(equities[ROLLS.index((max(dice), min(dice)))] - ROLL_CHANCES @ equities)

    def worth(self, match: Match, points: int) -> float:
        return self._standing(match).equity(points)

    def _standing(self, match: Match) -> Standing:
        return Standing(match, self._table, self._plain_win)

    def _payoff(self, match: Match) -> Floats:
        return np.array(list(map(self._standing(match).equity, self._endings)), np.float32)

    def _glance(self, results: list[Position]) -> tuple[Floats, NDArray[np.bool_]]:
        """The chances of each result without looking ahead, and whether they are final."""
        chances, settled = np.empty((len(results), len(self._endings)), np.float32), np.empty(len(results), np.bool_)
        evaluate(self._evaluator, boards_of(*results), chances, settled)
        return chances, settled

    def _every_roll(self, position: Position, payoff: Floats) -> Floats:
        chances = np.empty((len(ROLLS), len(self._endings)), np.float32)
        play_every_roll(self._evaluator, boards_of(position)[0], payoff, chances)
        return chances

    def _search(
        self, match: Match, payoff: Floats, chances: Floats, settled: NDArray[np.bool_], wanted: int | None = None
    ) -> int:
        """Deepen the best few rows of `chances` and the `wanted` one, in place. Returns the best play's row."""
        plays, their_payoff = match.tree.plays, -payoff[self._opposites]
        searched = settled.copy()
        equities = chances @ payoff
        likely = np.argsort(-equities, kind="stable")[:SEARCH_WIDTH]
        rows = [row for row in likely if equities[row] >= equities[likely[0]] - SEARCH_WINDOW]
        rows += [] if wanted is None else [wanted]
        while rows:
            row = rows.pop()
            if not searched[row]:
                replies = self._every_roll(plays[row].result.flipped(), their_payoff)
                chances[row] = (ROLL_CHANCES @ replies)[self._opposites]
                equities[row] = chances[row] @ payoff
                searched[row] = True
            # A play never comes first just because it was spared the closer look.
            if not rows and not searched[equities.argmax()]:
                rows.append(equities.argmax())
        best = self._tidiest(match, equities, settled, searched)
        chances[best] = chances[equities.argmax()]
        return best

    def _tidiest(self, match: Match, equities: Floats, settled: NDArray[np.bool_], among: NDArray[np.bool_]) -> int:
        """The row of the tidiest play that is as good as the best."""
        if settled.all():
            tie = _TIE_WHEN_SETTLED
        elif self._bears_off_freely(match.game.position):
            tie, among = _TIE_IN_A_FREE_BEAR_OFF, np.ones_like(among)
        else:
            tie = _TIE
        plays = match.tree.plays
        equals: list[int] = np.flatnonzero(among & (equities >= equities.max() - tie)).tolist()
        if len(equals) == 1:
            return equals[0]
        return min(equals, key=lambda row: (self._untidiness(plays[row].result), -equities[row]))

    def _untidiness(self, result: Position) -> tuple[bool, int, int, float]:
        """Orders plays as a person would finish a game: come home, get one checker off, need the fewest rolls."""
        side = result.mover
        outside = side[HOME + 1 :]
        rolls = self._evaluator.tables.unfinished[home_index(np.array(side, np.int8), 0)].sum()
        pips_to_home = sum(pips * count for pips, count in enumerate(outside, 1))
        return side[OFF] == 0, pips_to_home, sum(outside), float(rolls)

    def _bears_off_freely(self, position: Position) -> bool:
        """Whether the mover is all at home, with no enemy on or still to pass a point that it may use."""
        rear, enemy_rear = rearmost(position.mover), rearmost(position.opponent)
        return rear <= HOME and all(self._variant.facing[point] > enemy_rear for point in range(1, rear + 1))

    def _prospects(self, match: Match, positions: list[Position], chances: Floats) -> list[Prospects]:
        standing = self._standing(match)
        equities = chances @ self._payoff(match)
        match_wins = chances @ np.array(list(map(standing.match_win, self._endings)))
        wins = len(self._endings) // 2
        has_doubles = self._evaluator.rules.scoring == DOUBLE_IF_NONE_OFF
        found = []
        for position, row, equity, match_win in zip(positions, chances.tolist(), equities, match_wins, strict=True):
            if position.mover[OFF] == CHECKERS:  # The points are known, so they need not be shared between stakes.
                points = match.scoring.pays(position.flipped())
                equity, match_win = standing.equity(points), standing.match_win(points)
            summary = Chances(
                win=min(sum(row[1 : 1 + wins]), 1.0),
                win_double=row[wins] if has_doubles else 0.0,
                lose_double=row[-1] if has_doubles else 0.0,
                draw=row[DRAW],
            )
            found.append(Prospects(float(equity), summary, min(float(match_win), 1.0)))
        return found
