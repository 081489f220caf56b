"""A self-play network as an `Evaluator`. The readable engine lists a turn's plays, and the kernels look beyond them."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from bot.computer.cube import is_race, table_with_cube, table_without_cube
from bot.computer.judge import Judge
from bot.computer.score import ROLL_CHANCES, Array, MatchTable, Stakes
from bot.computer.selfplay.bearoff import home_index
from bot.computer.selfplay.chances import WIN_VALUES, evaluate, new_workspace
from bot.computer.selfplay.lookahead import (
    answer_replies,
    count_plays,
    new_shortlist,
    play_every_roll,
    roll_out,
    trial_rolls,
)
from bot.computer.selfplay.network import SHIPPED, Network, load_network, weights_path
from bot.computer.selfplay.packed import OTHER, SIZE, Packed, network_owner, pack, rules_of
from bot.computer.selfplay.simd import Floats
from bot.engine import ROLLS, Position, Variant
from bot.engine.position import HOME, rearmost
from bot.engine.variant import EVERY_PLAY, LevelSettings

# Plays whose equities are this close count as equal.
_TIE = 3e-4
_TIE_BY_THE_TABLES = 1e-6
# When one side bears off undisturbed, the table knows better than the network.
_TIE_IN_A_FREE_BEAR_OFF = 0.03
_FLIPPED = np.roll(np.arange(SIZE), OTHER)
_NOT_DOUBLES = [high != low for high, low in ROLLS]


def load_judge(variant: Variant, folder: Path = SHIPPED) -> Judge:
    """Load the game's judge, with every kernel compiled. Raises UnusableFile for bad weights."""
    owner = network_owner(variant)
    return network_judge(variant, load_network(weights_path(owner, folder), owner))


def network_judge(variant: Variant, network: Network) -> Judge:
    """The game's judge with these weights."""
    return Judge(NetworkEvaluator(variant, network, variant.levels), variant.levels)


class NetworkEvaluator:
    """The `Evaluator` for one of our networks. It is for one thread at a time."""

    budget = 400_000

    def __init__(self, variant: Variant, network: Network, settings: LevelSettings) -> None:
        self._variant = variant
        self._space = new_workspace(rules_of(variant), network)
        self._shortlist, self._margin = new_shortlist(), settings.shortlist
        values, longest = WIN_VALUES[self._space.rules.scoring], variant.lengths[-1]
        self.table = MatchTable.blank(values, longest)

        # Judging the opening calls every kernel, so none is left to compile during a turn.
        start, for_points = variant.start, Stakes(self.table)
        self.outlook([start], for_points, 0), self.outlook([start], for_points, 2)
        self.count_plays(start), self.rolls_left(start), self.rollout_gains(start, for_points, 0)
        opening = self.every_roll(start, for_points)
        if variant.has_cube:
            self.table = table_with_cube(values, longest, opening[_NOT_DOUBLES], settings.cube_efficiency)
        else:
            shares = ROLL_CHANCES @ (opening + opening[:, self.table.opposites])
            self.table = table_without_cube(values, longest, shares[1 : 1 + len(values)])

    def outlook(self, results: Sequence[Position], stakes: Stakes, depth: int) -> Array:
        positions = pack(*results)
        if depth:
            # What a shortlist misses mostly cancels between two plays. A cube decision has nothing to cancel it.
            payoff, margin = payoff_for_plays(stakes), self._margin if len(results) > 1 else EVERY_PLAY
            return np.array([self._replies(position, payoff, depth, margin) for position in positions])
        chances = np.empty((len(results), len(self.table.endings)), np.float32)
        evaluate(self._space, positions, chances)
        return chances

    def every_roll(self, position: Position, stakes: Stakes) -> Array:
        return self.play_every_roll(pack(position)[0], payoff_for_plays(stakes))[1]

    def play_every_roll(self, position: Packed, payoff: Floats) -> tuple[Packed, Floats]:
        """The mover's best play of each roll, and the chances after it."""
        results, chances = np.empty((len(ROLLS), SIZE), np.int8), np.empty((len(ROLLS), len(payoff)), np.float32)
        play_every_roll(self._space, position, payoff, results, chances)
        return results, chances

    def rollout_gains(self, result: Position, stakes: Stakes, sample: int) -> Array:
        position, payoff = pack(result)[0][_FLIPPED], payoff_for_plays(stakes)
        payoffs = np.array([-payoff[self.table.opposites], payoff])
        replies, chances = self.play_every_roll(position, payoffs[0])
        gains = np.empty(len(trials := trial_rolls(sample)), np.float32)
        roll_out(self._space, replies, payoffs, trials, (position, chances[0]), gains)
        return gains

    def search_cube(self, position: Position, stakes: Stakes, depth: int) -> None:
        return None

    def count_plays(self, position: Position) -> int:
        return count_plays(self._space, pack(position)[0])

    def tolerance(self, position: Position) -> float:
        if rearmost(position.mover) > HOME:
            return _TIE
        if rearmost(position.opponent) <= HOME:
            return _TIE_BY_THE_TABLES
        return _TIE_IN_A_FREE_BEAR_OFF if is_race(self._variant, position) else _TIE

    def rolls_left(self, position: Position) -> float:
        return float(self._space.tables.unfinished[home_index(np.array(position.mover, np.int8), 0)].sum())

    def _replies(self, result: Packed, payoff: Floats, depth: int, margin: float) -> Floats:
        """The chances of the side that played `result`, after every roll, or with a `depth` of 2 every two."""
        opposites = self.table.opposites
        replies, chances = self.play_every_roll(result[_FLIPPED], -payoff[opposites])
        if depth > 1:
            distinct = {reply.tobytes(): reply[_FLIPPED] for reply in replies}
            answers = np.empty((len(distinct), *chances.shape), np.float32)
            answer_replies(self._space, self._shortlist, margin, np.array([*distinct.values()]), payoff, answers)
            found = dict(zip(distinct, answers, strict=True))
            return np.array([found[reply.tobytes()] for reply in replies])
        return chances[..., opposites]


def payoff_for_plays(stakes: Stakes) -> Floats:
    """The equity of each ending, to choose plays within a search. Under the Jacoby rule, gammons will soon count."""
    if stakes.highest > 1:
        stakes = stakes._replace(plain_until_doubled=False)
    return stakes.equities(stakes.payoff()).astype(np.float32)
