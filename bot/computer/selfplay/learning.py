"""The steps of training: play a game, set its positions' targets, find the gradients, and move the weights.

Most of what a turn adds to a result is the luck of its roll. A spare layer learns to guess that luck, and its guess,
which averages zero over the rolls however poor it is, is taken out of the targets.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bot.computer.score import ROLL_CHANCES
from bot.computer.selfplay.chances import Workspace, evaluate_one, is_drawn_by_deadlock, is_settled, opposite
from bot.computer.selfplay.inputs import INPUTS, encode
from bot.computer.selfplay.jit import inlined, kernel
from bot.computer.selfplay.lookahead import ROLLS, best_play
from bot.computer.selfplay.moves import list_plays
from bot.computer.selfplay.network import Network, apply_layer, reset
from bot.computer.selfplay.packed import SIZE, Packed, Rules, copy, flip
from bot.computer.selfplay.simd import Floats

# An untrained network can make a game very long. It is cut off here, and the last estimate stands for the result.
MAX_TURNS = 400
_LEAST_VARIANCE = 0.01
_MOMENTUM, _MEMORY = 0.9, 0.99
# The optimizer's steps between two looks at the correlations, and between two choices of axes. Both are costly.
_SAMPLE_EVERY, _NEW_AXES_EVERY = 4, 40
_CORRELATION_MEMORY = 0.97


class Samples(NamedTuple):
    """Training data, with a row for each turn: the position that it left, and what came of it."""

    positions: Packed
    estimates: Floats
    """The network's chances for the position."""
    targets: Floats
    rolls: NDArray[np.int64]
    """The turn's own roll, as an index of `ROLLS`."""
    lucks: Floats
    """What the next roll did to the equity, in standard deviations of the result. Until the game ends, the guess."""


def new_samples(rows: int, endings: int) -> Samples:
    estimates, targets = np.zeros((2, rows, endings), np.float32)
    return Samples(
        np.zeros((rows, SIZE), np.int8), estimates, targets, np.zeros(rows, np.int64), np.zeros(rows, np.float32)
    )


@kernel
def play_game(
    space: Workspace, luck_layer: Floats, start: Packed, payoff: Floats, spans: Floats, samples: Samples
) -> int:
    """Play `samples.rolls` until the result is settled. Returns the last turn, whose position teaches nothing.

    Turn t takes the best play in the stretch of the list between the fractions `spans[t]`. Its target is left holding
    the chances after the best play of all.
    """
    rules, plays, guesses = space.rules, space.plays, space.activations.outputs
    reset(space.activations)
    for turn in range(MAX_TURNS):
        position, roll = samples.positions[turn], samples.rolls[turn]
        flip(samples.positions[turn - 1] if turn else start, position)
        first, end = list_plays(rules, position, ROLLS[roll, 0], ROLLS[roll, 1], plays)
        row = best_play(space, first, end, payoff, samples.targets[turn])
        low, high = first + int(spans[turn, 0] * (end - first)), first + int(spans[turn, 1] * (end - first))
        if not low <= row <= high:
            row = best_play(space, low, min(high + 1, end), payoff, samples.estimates[turn])
        copy(plays.positions[row], position)
        evaluate_one(space, position, samples.estimates[turn])
        if first == 0 and is_drawn_by_deadlock(space, position, samples.targets[turn]):
            break
        if is_settled(position) or turn == MAX_TURNS - 1:
            break
        apply_layer(luck_layer, space.activations.sums, guesses)
        samples.lucks[turn] = guesses[samples.rolls[turn + 1]]
        for roll in range(len(ROLLS)):
            samples.lucks[turn] -= ROLL_CHANCES[roll] * guesses[roll]
    return turn


@inlined
def _mean_and_spread(chances: Floats, payoff: Floats) -> tuple[float, float]:
    """The mean and the standard deviation of the game's result."""
    mean = square = 0.0
    for ending in range(len(payoff)):
        mean += chances[ending] * payoff[ending]
        square += chances[ending] * payoff[ending] ** 2
    return mean, (square - mean**2 + _LEAST_VARIANCE) ** 0.5


@kernel
def set_targets(samples: Samples, last: int, payoff: Floats, trace_decay: float, later: Floats) -> None:
    """Turn a played game's targets into TD(λ) returns, with λ = `trace_decay`. `later` is two rows of scratch.

    Only the surprise after a play is carried back, so an exploring play is never blamed on the turns before it.
    """
    endings = len(payoff)
    best, carried = later[0], later[1]
    for ending in range(endings):
        best[ending], carried[ending] = samples.targets[last, opposite(ending, endings)], 0
    for turn in range(last - 1, -1, -1):
        estimate, target = samples.estimates[turn], samples.targets[turn]
        equity, spread = _mean_and_spread(estimate, payoff)
        guess = samples.lucks[turn]
        samples.lucks[turn] = (_mean_and_spread(best, payoff)[0] - equity) / spread
        for ending in range(endings):
            luck = guess * estimate[ending] * (payoff[ending] - equity) / spread
            best[ending], target[ending] = target[ending], best[ending] - luck + trace_decay * carried[ending]
            carried[ending] = target[ending] - estimate[ending]
        for win in range(1, 1 + endings // 2):
            loss = opposite(win, endings)
            best[win], best[loss], carried[win], carried[loss] = best[loss], best[win], carried[loss], carried[win]


@kernel
def _encode_all(rules: Rules, positions: Packed, inputs: Floats) -> None:
    for row in range(len(positions)):
        encode(rules, positions[row], inputs[row])


def gradients_of(
    rules: Rules, network: Network, luck_layer: Floats, samples: Samples, rows: NDArray[np.int64]
) -> list[Floats]:
    """The gradients, for these rows, of the network's cross-entropy and then of the luck layer's squared error."""
    inputs = np.zeros((len(rows), INPUTS), np.float32)
    _encode_all(rules, samples.positions[rows], inputs)
    wide = inputs @ network.first
    np.maximum(wide, 0, out=wide)
    narrow = np.maximum(_outputs(network.second, wide), 0)
    errors = _outputs(network.third, narrow)
    chances, unused = np.hsplit(errors, [samples.targets.shape[1]])
    np.exp(np.maximum(chances - chances.max(axis=1, keepdims=True), -30), out=chances)
    chances /= chances.sum(axis=1, keepdims=True)
    chances -= samples.targets[rows]
    unused[:] = 0
    narrow_errors = (errors @ network.third[:-1].T) * (narrow > 0)
    wide_errors = narrow_errors @ network.second[:-1].T
    wide_errors *= wide > 0

    rolled = np.arange(len(rows)), samples.rolls[rows + 1]
    luck_errors = np.zeros_like(errors)
    luck_errors[rolled] = _outputs(luck_layer, wide)[rolled] - samples.lucks[rows]
    return [
        inputs.T @ wide_errors,
        _layer_gradients(wide, narrow_errors),
        _layer_gradients(narrow, errors),
        _layer_gradients(wide, luck_errors),
    ]


def _outputs(layer: Floats, values: Floats) -> Floats:
    """The outputs of a layer that ends in a row of biases."""
    outputs: Floats = values @ layer[:-1] + layer[-1]
    return outputs


def _layer_gradients(values: Floats, errors: Floats) -> Floats:
    """The gradient of such a layer, from its inputs and the errors of its outputs."""
    return np.vstack([values.T @ errors, errors.sum(axis=0)])


class Optimizer:
    """Moves one matrix of weights in place, by SOAP (Vyas and others, 2024).

    That is Adam along the axes on which the gradients are uncorrelated. Neighbouring points and related features move
    together, which makes plain Adam slow along most directions.
    """

    def __init__(self, weights: Floats) -> None:
        self._weights = weights
        rows, columns = weights.shape
        self.state: dict[str, Floats] = {
            "steps": np.zeros((), np.float32),
            "means": np.zeros_like(weights),
            "squares": np.zeros_like(weights),
            "row_correlations": np.zeros((rows, rows), np.float32),
            "column_correlations": np.zeros((columns, columns), np.float32),
            "row_axes": np.eye(rows, dtype=np.float32),
            "column_axes": np.eye(columns, dtype=np.float32),
        }
        """All that a checkpoint needs. The arrays are changed in place."""

    def step(self, gradients: Floats, rate: float) -> None:
        """Move the weights one step against these gradients."""
        counter, means, squares, by_row, by_column, row_axes, column_axes = self.state.values()
        steps = int(counter)
        counter += 1
        if steps % _SAMPLE_EVERY == 0:
            by_row += (1 - _CORRELATION_MEMORY) * (gradients @ gradients.T - by_row)
            by_column += (1 - _CORRELATION_MEMORY) * (gradients.T @ gradients - by_column)
        if steps % _NEW_AXES_EVERY == 0:
            rows, columns = _update_axes(row_axes, by_row), _update_axes(column_axes, by_column)
            means[:] = rows @ means @ columns.T
            squares[:] = rows**2 @ squares @ (columns**2).T
        # The tiny addition keeps the averages of unused inputs out of the slow subnormal range.
        rotated = row_axes.T @ gradients @ column_axes + np.float32(1e-12)
        means += (1 - _MOMENTUM) * (rotated - means)
        squares += max(1 - _MEMORY, 1 / (steps + 1)) * (rotated * rotated - squares)
        self._weights -= row_axes @ (rate * means / (np.sqrt(squares) + np.float32(1e-3))) @ column_axes.T


def _update_axes(axes: Floats, correlations: Floats) -> Floats:
    """Replace `axes` by those of `correlations`. Returns the rotation from the old to the new."""
    new = np.linalg.eigh(correlations)[1]
    new[abs(new) < 1e-8] = 0  # Their products would be subnormal.
    rotation: Floats = new.T @ axes
    rotation[abs(rotation) < 1e-6] = 0
    axes[:] = new
    return rotation
