"""Trains a backgammon network on bgsage's chances, in its own games and in backgames made from them."""

import bgsage
import numpy as np
from numpy.typing import NDArray

from bot.computer.sage import as_endings
from bot.computer.selfplay.learning import new_samples
from bot.computer.selfplay.packed import OTHER, Packed
from bot.computer.selfplay.simd import Floats
from bot.computer.selfplay.training import LAST_RATE, ROUND, Recipe, Trainer
from bot.engine import BACKGAMMON, BAR, CHECKERS
from bot.engine.position import HEAD, HOME

TAUGHT_ROUND = 10_000
_BACKGAMES_PER_GAME = 2
# A backgame is made from the position after one of these turns of an ordinary game.
_EARLY_TURNS = slice(4, 24)
_ANCHORS = range(20, HEAD + 1)
_THIRD_ANCHOR = 0.15
# The chances that 0, 1, 2... checkers are back beside those that make the anchors.
_SPARES = (0.35, 0.3, 0.17, 0.1, 0.05, 0.03)
# The rearmost checkers are the ones sent back, give or take this many pips.
_PIPS_OF_NOISE = 4
# How many times a position is learned on average, and the weight among them of a backgame and of a race.
_PASSES, _BACKGAME_WEIGHT, _RACE_WEIGHT = 4, 2.5, 0.5
_BATCH, _FIRST_RATE, _WARM_UP_STEPS = 2048, 5e-3, 50


def as_backgame(position: Packed, rng: np.random.Generator) -> Packed:
    """`position` with the mover's checkers sent back to hold two or three points, and with either side to play.

    It holds fewer if the opponent's home board has no room for them.
    """
    free = [point for point in _ANCHORS if not position[OTHER + BAR - point]]
    anchors = rng.permutation(free)[: 2 + (rng.random() < _THIRD_ANCHOR)].tolist()
    places = [*anchors, *anchors, *rng.choice([*anchors, BAR], rng.choice(len(_SPARES), p=_SPARES))]
    checkers = np.repeat(np.arange(OTHER), position[:OTHER])
    rearmost_first = np.argsort(rng.normal(-checkers, _PIPS_OF_NOISE, CHECKERS))
    checkers[rearmost_first[: len(places)]] = places
    sides = np.array([np.bincount(checkers, minlength=OTHER), position[OTHER:]], np.int8)
    return rng.permutation(sides).ravel()


def weights_of(positions: Packed) -> NDArray[np.float64]:
    """Each position's share of the learning: most where a side has two anchors, and least in a race."""
    sides = positions.reshape(-1, 2, OTHER)
    backgames = ((sides[..., BAR - HOME : BAR] > 1).sum(axis=2) > 1).any(axis=1)
    races = ((sides > 0) * np.arange(OTHER, dtype=np.int8)).max(axis=2).sum(axis=1) < BAR
    weights = np.select([backgames, races], [_BACKGAME_WEIGHT, _RACE_WEIGHT], 1)
    return np.asarray(weights / weights.sum())


class TaughtTrainer(Trainer):
    """A trainer whose targets are bgsage's chances without looking ahead. The games only supply the positions."""

    checkpoint_suffix = ".taught.npz"

    def __init__(self, recipe: Recipe) -> None:
        if recipe.variant is not BACKGAMMON:
            raise ValueError(f"bgsage plays only backgammon, so it cannot teach {recipe.variant.name}.")
        super().__init__(recipe)
        self._analyzer = bgsage.BgBotAnalyzer(eval_level="1ply", parallel_threads=1)

    def train_round(self) -> None:
        """Play the next games, and learn bgsage's chances for their positions several times over."""
        rng = np.random.default_rng([self.recipe.seed, self.games_played, 2])
        games = min(TAUGHT_ROUND, self.recipe.games - self.games_played)
        positions = self._positions(games, rng)
        samples = new_samples(len(positions) + 1, len(self._payoff))  # The luck layer reads one row further.
        samples.positions[:-1] = positions
        samples.targets[:-1] = np.concatenate([*map(self.teachers_chances, np.array_split(positions, games))])

        rows = rng.choice(len(positions), _PASSES * len(positions), p=weights_of(positions))
        batches = np.array_split(rows, 1 + len(rows) // _BATCH)
        for step, batch in enumerate(batches):
            progress = (self.games_played + games * step / len(batches)) / self.recipe.games
            warm_up = 1 if self.games_played else min((step + 1) / _WARM_UP_STEPS, 1)
            self._learn(samples, batch, LAST_RATE + _FIRST_RATE * warm_up * (1 - progress))
        self.games_played += games

    def teachers_chances(self, positions: Packed) -> Floats:
        """bgsage's chance of each ending, for the side that has just played."""
        points = positions[:, 1:BAR] - positions[:, OTHER + HEAD : OTHER : -1]
        boards = np.column_stack([positions[:, OTHER + BAR], points, positions[:, BAR]]).tolist()
        chances = as_endings([self._analyzer.post_move_analytics(board).probs.to_list() for board in boards])
        return np.asarray(chances / chances.sum(axis=1, keepdims=True), np.float32)

    def _positions(self, games: int, rng: np.random.Generator) -> Packed:
        """The positions of this many games, of which some begin from the start and the rest as backgames."""
        found = []
        for played in range(0, games, ROUND):
            count = min(ROUND, games - played)
            backgames = count * _BACKGAMES_PER_GAME // (_BACKGAMES_PER_GAME + 1)
            ordinary = self._play([self._start] * (count - backgames), 0, rng)
            found.append(self._samples.positions[np.concatenate(ordinary)])
            early = self._samples.positions[[row for rows in ordinary for row in rows[_EARLY_TURNS]]]
            starts = [as_backgame(position, rng) for position in rng.choice(early, backgames)]
            found += [self._samples.positions[rows] for rows in self._play(starts, 0, rng)]
        return np.concatenate(found)
