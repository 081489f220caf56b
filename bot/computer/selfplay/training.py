"""Training by self-play, in rounds: play some games, shuffle their positions, and learn from each once."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bot.computer.selfplay.board import BY_QUADRANT, SIZE
from bot.computer.selfplay.bridge import boards_of, rules_of
from bot.computer.selfplay.evaluation import new_evaluator
from bot.computer.selfplay.files import UnusableFile, read_arrays, write_arrays
from bot.computer.selfplay.lanes import aligned_zeros
from bot.computer.selfplay.learning import BATCH, MAX_TURNS, adam_step, add_batch, play_game
from bot.computer.selfplay.network import BLOCK, as_network, weight_count
from bot.computer.selfplay.score import TYPICAL_QUADRANT_WIN
from bot.engine import Variant

ROUND = 200
_FIRST_RATE, _LAST_RATE = 1e-3, 1e-5
_FIRST_TRACE_DECAY, _LAST_TRACE_DECAY = 0.7, 0.3
# In one game of eight, one side picks a fifth of its plays at random, so that people's odd positions are known too.
_WHIMSICAL_GAMES, _WHIMSICAL_PLAYS = 1 / 8, 1 / 5


@dataclass(frozen=True)
class Recipe:
    """All that decides a run. The same recipe gives the same weights on the same kind of processor."""

    variant: Variant
    games: int
    hidden: int
    seed: int

    def __post_init__(self) -> None:
        if self.hidden <= 0 or self.hidden % BLOCK:
            raise ValueError(f"The number of hidden units must be a multiple of {BLOCK}, not {self.hidden}.")


class Trainer:
    """A network on its way through a recipe."""

    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe
        self.games_played = 0
        rules = rules_of(recipe.variant)
        self._weights, self._slopes, self._means, self._squares = (
            aligned_zeros(weight_count(recipe.hidden)) for _ in range(4)
        )
        self.network = as_network(self._weights, recipe.hidden)
        rng = np.random.default_rng(recipe.seed)
        for layer, spread in zip(self.network, (0.05, recipe.hidden**-0.5, 0.05), strict=True):
            layer[:] = rng.normal(0, spread, layer.shape)
        self._evaluator = new_evaluator(rules, self.network)

        wins = self._evaluator.stakes.astype(float)
        if rules.scoring == BY_QUADRANT:  # Halfway between a single game, which pays 1, and a long series.
            wins = (1 + wins / TYPICAL_QUADRANT_WIN) / 2
        self._payoff = np.array([0, *wins, *-wins], np.float32)
        self._start = boards_of(recipe.variant.start)[0]
        self._boards = np.zeros((ROUND * MAX_TURNS, SIZE), np.int8)
        self._targets = np.zeros((ROUND * MAX_TURNS, len(self._payoff)), np.float32)

    @property
    def finished(self) -> bool:
        return self.games_played >= self.recipe.games

    def train_round(self) -> None:
        """Play the next games and learn from them. Their dice depend only on the seed and the games so far."""
        rng = np.random.default_rng([self.recipe.seed, self.games_played, 1])
        progress = self.games_played / self.recipe.games
        games = min(ROUND, self.recipe.games - self.games_played)
        lessons = self._play(games, _FIRST_TRACE_DECAY + (_LAST_TRACE_DECAY - _FIRST_TRACE_DECAY) * progress, rng)

        rate = _LAST_RATE + (_FIRST_RATE - _LAST_RATE) * (1 - progress) ** 2
        rate *= min((self.games_played + ROUND) / (10 * ROUND), 1)  # Adam's averages start from nothing.
        slopes = as_network(self._slopes, self.recipe.hidden)
        order = rng.permutation(lessons)
        for start in range(0, lessons, BATCH):
            add_batch(self._evaluator, self._boards, self._targets, order[start : start + BATCH], slopes)
            adam_step(self._weights, self._slopes, self._means, self._squares, rate)
        self.games_played += games

    def _play(self, games: int, trace_decay: float, rng: np.random.Generator) -> int:
        dice = rng.integers(1, 7, (games, MAX_TURNS, 2))
        whims = np.ones((games, MAX_TURNS), np.float32)
        lessons = 0
        for game in range(games):
            if rng.random() < _WHIMSICAL_GAMES:
                whims[game, rng.integers(2) :: 2] = rng.random(MAX_TURNS // 2) / _WHIMSICAL_PLAYS
            room = self._boards[lessons:], self._targets[lessons:]
            lessons += play_game(
                self._evaluator, self._start, self._payoff, dice[game], whims[game], trace_decay, *room
            )
        return lessons

    def save_checkpoint(self, path: Path) -> None:
        state = np.stack([self._weights, self._means, self._squares])
        recipe = self.recipe
        write_arrays(
            path,
            recipe.variant,
            {"seed": recipe.seed, "hidden": recipe.hidden, "games": self.games_played, "state": state},
        )

    def resume(self, path: Path) -> None:
        """Go on from a checkpoint of the same game, size and seed. The number of games to reach may differ."""
        seed, hidden, games, state = read_arrays(path, self.recipe.variant, "seed", "hidden", "games", "state")
        if seed != self.recipe.seed or hidden != self.recipe.hidden:
            raise UnusableFile(f"{path} belongs to a run with seed {seed} and {hidden} hidden units.")
        self._weights[:], self._means[:], self._squares[:] = state
        self.games_played = int(games)
