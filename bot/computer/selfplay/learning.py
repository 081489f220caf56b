"""The two kernels of training: play games against oneself, and learn from their positions."""

import math

import numpy as np
from numpy.typing import NDArray

from bot.computer.selfplay.board import Board, copy, turn_over
from bot.computer.selfplay.evaluation import Evaluator, choose, is_drawn_by_deadlock, is_settled, opposite
from bot.computer.selfplay.inputs import encode
from bot.computer.selfplay.jit import kernel
from bot.computer.selfplay.lanes import Floats
from bot.computer.selfplay.moves import list_plays
from bot.computer.selfplay.network import Network, add_slopes, forget

# An untrained network can make a game very long. It is cut off here, and the last estimate stands for the result.
MAX_TURNS = 400
BATCH = 256


@kernel
def play_game(
    evaluator: Evaluator,
    start: Board,
    payoff: Floats,
    dice: NDArray[np.int64],
    whims: Floats,
    trace_decay: float,
    boards: Board,
    targets: Floats,
) -> int:
    """Play until the result is settled. Returns how many rows of `boards` and `targets` now hold a lesson.

    Turn t rolls `dice[t]`. It takes the best play unless `whims[t]` is below 1, when that fraction picks one from
    the list. A target is the TD(λ) return with λ = `trace_decay`, which is never carried back across a whim.
    """
    rules, plays, endings = evaluator.rules, evaluator.plays, len(payoff)
    forget(evaluator.activity)
    turn = 0
    while True:
        board = boards[turn]
        turn_over(boards[turn - 1] if turn else start, board)
        one, two = dice[turn, 0], dice[turn, 1]
        first, end = list_plays(rules, board, max(one, two), min(one, two), plays)
        row = choose(evaluator, first, end, payoff, targets[turn])
        if whims[turn] < 1:
            row = first + int(whims[turn] * (end - first))
        copy(plays.boards[row], board)
        if first == 0 and is_drawn_by_deadlock(evaluator, board, targets[turn]):
            break
        if is_settled(board) or turn == MAX_TURNS - 1:
            break
        turn += 1

    # So far row t holds the estimate of turn t's best play. What it should have been follows from turn t + 1.
    later = evaluator.chances
    for ending in range(endings):
        later[ending] = targets[turn, opposite(ending, endings)]
    for earlier in range(turn - 1, -1, -1):
        carried = 0.0 if whims[earlier] < 1 else trace_decay
        estimates = evaluator.activity.outputs
        for ending in range(endings):
            estimates[ending] = carried * later[ending] + (1 - carried) * targets[earlier, ending]
            targets[earlier, ending] = later[ending]
        for ending in range(endings):
            later[ending] = estimates[opposite(ending, endings)]
    return turn


@kernel
def add_batch(evaluator: Evaluator, boards: Board, targets: Floats, rows: NDArray[np.int64], slopes: Network) -> None:
    """Add the gradient of the given rows to `slopes`."""
    for row in rows:
        encode(evaluator.rules, boards[row], evaluator.inputs)
        add_slopes(evaluator.network, evaluator.inputs, targets[row], evaluator.activity, evaluator.chances, slopes)


@kernel
def adam_step(weights: Floats, slopes: Floats, means: Floats, squares: Floats, rate: float) -> None:
    """Move the weights down their slopes by Adam, and clear the slopes."""
    for index in range(len(weights)):
        # The tiny addition keeps the averages of unused inputs out of the slow subnormal range.
        slope = slopes[index] + np.float32(1e-12)
        slopes[index] = 0
        means[index] += np.float32(0.1) * (slope - means[index])
        squares[index] += np.float32(0.001) * (slope * slope - squares[index])
        weights[index] -= np.float32(rate) * means[index] / (math.sqrt(squares[index]) + np.float32(1e-4))
