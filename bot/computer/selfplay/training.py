"""Trains a network by self-play, in rounds: play some games, shuffle their positions, and learn from each once."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bot.computer.score import ROLL_CHANCES, TYPICAL_QUADRANT_WIN
from bot.computer.selfplay.chances import endings_of, new_workspace
from bot.computer.selfplay.inputs import FORMAT_1_INPUTS
from bot.computer.selfplay.learning import (
    MAX_TURNS,
    Optimizer,
    Samples,
    gradients_of,
    new_samples,
    play_game,
    set_targets,
)
from bot.computer.selfplay.network import (
    UNIT_BLOCK,
    Network,
    UnusableFile,
    as_network,
    network_of,
    read_arrays,
    weight_count,
    write_arrays,
)
from bot.computer.selfplay.packed import BY_QUADRANT, Packed, network_owner, pack, rules_of
from bot.computer.selfplay.simd import WIDTH, aligned_zeros
from bot.engine import Variant

ROUND = 200
# A short run needs small batches, to take enough steps.
_SMALLEST_BATCH, _LARGEST_BATCH, _GAMES_PER_BATCH_ROW = 256, 2048, 32
_FIRST_RATE, LAST_RATE = 1.5e-3, 1e-5
# The rate of each layer, and of the luck layer, as a multiple of the run's.
_LAYER_RATES = (1, 1, 1, 3)
_FIRST_TRACE_DECAY, _LAST_TRACE_DECAY = 0.6, 0.4
# In one game of eight, one side picks a fifth of its plays at random, so that people's odd positions are known too.
_EXPLORING_GAMES, _RANDOM_PLAYS = 1 / 8, 1 / 5
# This share of all turns see only half of their plays, so that the near misses are known as well as the best.
_HALVED_TURNS = 1 / 8


@dataclass(frozen=True)
class Recipe:
    """The settings of a run. The same recipe gives the same weights on the same kind of processor."""

    variant: Variant
    games: int
    hidden: int
    seed: int

    def __post_init__(self) -> None:
        if self.hidden <= 0 or self.hidden % UNIT_BLOCK:
            raise ValueError(f"The number of hidden units must be a multiple of {UNIT_BLOCK}, not {self.hidden}.")
        if (owner := network_owner(self.variant)) is not self.variant:
            raise ValueError(f"{self.variant.title} is played by the network of {owner.name}. Train that one.")


class Trainer:
    """Trains one network by a recipe, a round at a time."""

    checkpoint_suffix = ".checkpoint.npz"

    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe
        self.games_played = 0
        rules = rules_of(recipe.variant)
        self.network = as_network(aligned_zeros(weight_count(recipe.hidden)), recipe.hidden)
        rng = np.random.default_rng(recipe.seed)
        for layer, spread in zip(self.network, (0.05, recipe.hidden**-0.5, 0.05), strict=True):
            layer[:] = rng.normal(0, spread, layer.shape)
        self._luck_layer = aligned_zeros((recipe.hidden + 1) * WIDTH).reshape(-1, WIDTH)
        layers = {**self.network._asdict(), "luck": self._luck_layer}
        self._optimizers = [Optimizer(layer) for layer in layers.values()]
        self._state = layers | {
            f"{layer}_{name}": array
            for layer, optimizer in zip(layers, self._optimizers, strict=True)
            for name, array in optimizer.state.items()
        }
        self._space = new_workspace(rules, self.network)

        wins = self._space.values.astype(float)
        if rules.scoring == BY_QUADRANT:  # Halfway between a single game, which pays 1, and a long series.
            wins = (1 + wins / TYPICAL_QUADRANT_WIN) / 2
        self._payoff = np.array([0, *wins, *-wins], np.float32)
        self._start = pack(recipe.variant.start)[0]
        self._samples = new_samples(ROUND * MAX_TURNS, len(self._payoff))

    @property
    def finished(self) -> bool:
        return self.games_played >= self.recipe.games

    def start_from(self, network: Network, variant: Variant) -> None:
        """Begin with what a network of any game knows. If it is narrower, the new units start with no effect."""
        hidden = network.first.shape[1]
        if hidden > self.recipe.hidden:
            raise ValueError(f"Those weights have {hidden} hidden units, so the new network needs at least as many.")
        first, second, third = self.network
        first[:, :hidden] = network.first
        known = endings_of(rules_of(variant))
        for column, ending in enumerate(endings_of(self._space.rules)):
            if ending in known:
                third[:, column] = network.third[:, known.index(ending)]
        second[:hidden], second[hidden:-1], second[-1] = network.second[:-1], 0, network.second[-1]

    def train_round(self) -> None:
        """Play the next games and learn from them. Their dice depend only on the seed and the games so far."""
        rng = np.random.default_rng([self.recipe.seed, self.games_played, 1])
        progress = self.games_played / self.recipe.games
        games = min(ROUND, self.recipe.games - self.games_played)
        trace_decay = _FIRST_TRACE_DECAY + (_LAST_TRACE_DECAY - _FIRST_TRACE_DECAY) * progress
        rows = np.concatenate(self._play([self._start] * games, trace_decay, rng))

        rate = LAST_RATE + (_FIRST_RATE - LAST_RATE) * (1 - progress) ** 2
        rate *= min((self.games_played + ROUND) / (10 * ROUND), 1)  # The optimizers' averages start from nothing.
        size = min(max(self.recipe.games // _GAMES_PER_BATCH_ROW, _SMALLEST_BATCH), _LARGEST_BATCH)
        for batch in np.array_split(rng.permutation(rows), max(round(len(rows) / size), 1)):
            self._learn(self._samples, batch, rate)
        self.games_played += games

    def _learn(self, samples: Samples, rows: NDArray[np.int64], rate: float) -> None:
        """Take one step toward these rows' targets."""
        gradients = gradients_of(self._space.rules, self.network, self._luck_layer, samples, rows)
        for optimizer, layer_gradients, multiple in zip(self._optimizers, gradients, _LAYER_RATES, strict=True):
            optimizer.step(layer_gradients, multiple * rate)

    def _play(self, starts: Sequence[Packed], trace_decay: float, rng: np.random.Generator) -> list[NDArray[np.int64]]:
        """Play a game from each of at most `ROUND` starts. Returns, for each, the rows that hold its samples."""
        self._samples.rolls[:] = rng.choice(len(ROLL_CHANCES), len(self._samples.rolls), p=ROLL_CHANCES)
        scratch = np.zeros((2, len(self._payoff)), np.float32)
        rows, begin = [], 0
        for start in starts:
            room = Samples._make(column[begin:] for column in self._samples)
            last = play_game(self._space, self._luck_layer, start, self._payoff, _exploration_spans(rng), room)
            set_targets(room, last, self._payoff, trace_decay, scratch)
            rows.append(np.arange(begin, begin + last))
            begin += last + 1
        return rows

    def save_checkpoint(self, path: Path) -> None:
        """Write all that `resume` needs."""
        recipe = self.recipe
        run = {"seed": recipe.seed, "hidden": recipe.hidden, "games": self.games_played}
        write_arrays(path, recipe.variant, {**run, **self._state})

    def resume(self, path: Path) -> None:
        """Go on from a checkpoint of the same game, size and seed. The number of games to reach may differ."""
        variant = self.recipe.variant
        version, seed, hidden, games = read_arrays(path, variant, "format", "seed", "hidden", "games")
        if seed != self.recipe.seed or hidden != self.recipe.hidden:
            raise UnusableFile(f"{path} belongs to a run with seed {seed} and {hidden} hidden units.")
        if version == 1:  # Its first row is the weights. The others are Adam's averages, which are of no use here.
            first, rest = np.split(read_arrays(path, variant, "state")[0][0], [FORMAT_1_INPUTS * hidden])
            layers = [first.reshape(-1, hidden), *np.split(rest.reshape(-1, WIDTH), [hidden + 1])]
            self.start_from(network_of(layers, path), variant)
        else:
            for array, stored in zip(self._state.values(), read_arrays(path, variant, *self._state), strict=True):
                array[...] = stored
        self.games_played = int(games)


def _exploration_spans(rng: np.random.Generator) -> NDArray[np.float32]:
    """For each turn of a game, the stretch of its list of plays that it chooses from."""
    spans = np.where(rng.random(MAX_TURNS) < _HALVED_TURNS, 0.5, 1.0)
    if rng.random() < _EXPLORING_GAMES:
        spans[rng.integers(2) :: 2][rng.random(MAX_TURNS // 2) < _RANDOM_PLAYS] = 0
    starts = rng.random(MAX_TURNS) * (1 - spans) * 0.999
    return np.stack([starts, starts + spans], axis=1, dtype=np.float32)
