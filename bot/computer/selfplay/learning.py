"""The two halves of training: play games against oneself, and find the slopes of what their positions teach.

Most of what a turn adds to a result is the luck of its roll. A spare layer learns to guess that luck, and its guess,
which averages zero over the rolls however poor it is, is taken out of the targets.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bot.computer.score import ROLL_CHANCES
from bot.computer.selfplay.evaluation import (
    ROLLS,
    Workspace,
    choose,
    evaluate_one,
    is_drawn_by_deadlock,
    is_settled,
    opposite,
)
from bot.computer.selfplay.inputs import INPUTS, encode
from bot.computer.selfplay.jit import inner, kernel
from bot.computer.selfplay.lanes import Floats
from bot.computer.selfplay.moves import list_plays
from bot.computer.selfplay.network import Network, apply_layer, forget
from bot.computer.selfplay.packed import SIZE, Packed, Rules, copy, turn_over

# An untrained network can make a game very long. It is cut off here, and the last estimate stands for the result.
MAX_TURNS = 400
_LEAST_VARIANCE = 0.01


class Lessons(NamedTuple):
    """A row for each turn: the position that it left, and what came of it."""

    positions: Packed
    estimates: Floats
    """The network's chances for the position."""
    targets: Floats
    rolls: NDArray[np.int64]
    """The turn's own roll, as an index of `ROLLS`."""
    lucks: Floats
    """What the next roll did to the equity, in standard deviations of the result. Until the game ends, the guess."""


def new_lessons(rows: int, endings: int) -> Lessons:
    estimates, targets = np.zeros((2, rows, endings), np.float32)
    return Lessons(
        np.zeros((rows, SIZE), np.int8), estimates, targets, np.zeros(rows, np.int64), np.zeros(rows, np.float32)
    )


@kernel
def play_game(
    space: Workspace, luck_layer: Floats, start: Packed, payoff: Floats, whims: Floats, lessons: Lessons
) -> int:
    """Play `lessons.rolls` until the result is settled. Returns the last turn, whose position teaches nothing.

    Turn t takes the best play in the stretch of the list between the fractions `whims[t]`. Its target is left holding
    the chances after the best play of all.
    """
    rules, plays, guesses = space.rules, space.plays, space.activity.outputs
    forget(space.activity)
    for turn in range(MAX_TURNS):
        position, roll = lessons.positions[turn], lessons.rolls[turn]
        turn_over(lessons.positions[turn - 1] if turn else start, position)
        first, end = list_plays(rules, position, ROLLS[roll, 0], ROLLS[roll, 1], plays)
        row = choose(space, first, end, payoff, lessons.targets[turn])
        low, high = first + int(whims[turn, 0] * (end - first)), first + int(whims[turn, 1] * (end - first))
        if not low <= row <= high:
            row = choose(space, low, min(high + 1, end), payoff, lessons.estimates[turn])
        copy(plays.positions[row], position)
        evaluate_one(space, position, lessons.estimates[turn])
        if first == 0 and is_drawn_by_deadlock(space, position, lessons.targets[turn]):
            break
        if is_settled(position) or turn == MAX_TURNS - 1:
            break
        apply_layer(luck_layer, space.activity.sums, guesses)
        lessons.lucks[turn] = guesses[lessons.rolls[turn + 1]]
        for roll in range(len(ROLLS)):
            lessons.lucks[turn] -= ROLL_CHANCES[roll] * guesses[roll]
    return turn


@inner
def _mean_and_spread(chances: Floats, payoff: Floats) -> tuple[float, float]:
    mean = square = 0.0
    for ending in range(len(payoff)):
        mean += chances[ending] * payoff[ending]
        square += chances[ending] * payoff[ending] ** 2
    return mean, (square - mean**2 + _LEAST_VARIANCE) ** 0.5


@kernel
def look_back(lessons: Lessons, last: int, payoff: Floats, trace_decay: float, later: Floats) -> None:
    """Turn a played game's targets into TD(λ) returns, with λ = `trace_decay`. `later` is two rows of scratch.

    Only the surprise after a play is carried back, so a whim is never blamed on the turns before it.
    """
    endings = len(payoff)
    best, carried = later[0], later[1]
    for ending in range(endings):
        best[ending], carried[ending] = lessons.targets[last, opposite(ending, endings)], 0
    for turn in range(last - 1, -1, -1):
        estimate, target = lessons.estimates[turn], lessons.targets[turn]
        equity, spread = _mean_and_spread(estimate, payoff)
        guess = lessons.lucks[turn]
        lessons.lucks[turn] = (_mean_and_spread(best, payoff)[0] - equity) / spread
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


def slopes_of(
    rules: Rules, network: Network, luck_layer: Floats, lessons: Lessons, rows: NDArray[np.int64]
) -> list[Floats]:
    """The gradients, for these rows, of the network's cross-entropy and then of the luck layer's squared error."""
    inputs = np.zeros((len(rows), INPUTS), np.float32)
    _encode_all(rules, lessons.positions[rows], inputs)
    wide = inputs @ network.first
    np.maximum(wide, 0, out=wide)
    narrow = np.maximum(_through(network.second, wide), 0)
    errors = _through(network.third, narrow)
    chances, unused = np.hsplit(errors, [lessons.targets.shape[1]])
    np.exp(np.maximum(chances - chances.max(axis=1, keepdims=True), -30), out=chances)
    chances /= chances.sum(axis=1, keepdims=True)
    chances -= lessons.targets[rows]
    unused[:] = 0
    narrow_errors = (errors @ network.third[:-1].T) * (narrow > 0)
    wide_errors = narrow_errors @ network.second[:-1].T
    wide_errors *= wide > 0

    rolled = np.arange(len(rows)), lessons.rolls[rows + 1]
    luck_errors = np.zeros_like(errors)
    luck_errors[rolled] = _through(luck_layer, wide)[rolled] - lessons.lucks[rows]
    return [inputs.T @ wide_errors, _slopes(wide, narrow_errors), _slopes(narrow, errors), _slopes(wide, luck_errors)]


def _through(layer: Floats, values: Floats) -> Floats:
    outputs: Floats = values @ layer[:-1] + layer[-1]
    return outputs


def _slopes(values: Floats, errors: Floats) -> Floats:
    return np.vstack([values.T @ errors, errors.sum(axis=0)])
