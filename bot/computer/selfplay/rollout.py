"""Short rollouts, which tell apart plays that a search two rolls ahead leaves close."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from bot.computer.score import ROLL_CHANCES
from bot.computer.selfplay.evaluation import ROLLS, Workspace, choose, equity_of, is_settled
from bot.computer.selfplay.jit import kernel
from bot.computer.selfplay.lanes import Floats
from bot.computer.selfplay.moves import list_plays
from bot.computer.selfplay.network import forget
from bot.computer.selfplay.packed import Packed, copy, turn_over

_TRIALS, _TURNS = 36, 6


@cache
def trial_rolls(sample: int) -> NDArray[np.int64]:
    """A row of indexes of `ROLLS` for each trial. Every play meets the same, and none comes from a match's dice.

    Each turn has every roll in its true share, so that little luck is left.
    """
    rolls = np.repeat(np.arange(len(ROLLS)), np.rint(ROLL_CHANCES * _TRIALS).astype(int))
    return np.random.default_rng(sample).permuted(np.tile(rolls[:, None], _TURNS), axis=0)


@kernel
def roll_out(
    space: Workspace,
    replies: Packed,
    payoffs: Floats,
    trials: NDArray[np.int64],
    scratch: tuple[Packed, Floats],
    drifts: Floats,
) -> None:
    """Write what a play's equity gains from the second turn of each trial to its last.

    `replies` are the opponent's best plays of each roll. `payoffs` has the opponent's row and then the player's.
    """
    position, chances = scratch
    for trial in range(len(trials)):
        rolls = trials[trial]
        forget(space.activity)
        copy(replies[rolls[0]], position)
        second = last = 0.0
        for turn in range(1, len(rolls)):
            if is_settled(position):
                break
            side, roll = turn % 2, rolls[turn]
            turn_over(position, position)
            first, end = list_plays(space.rules, position, ROLLS[roll, 0], ROLLS[roll, 1], space.plays)
            copy(space.plays.positions[choose(space, first, end, payoffs[side], chances)], position)
            last = equity_of(chances, payoffs[side]) * (1 if side else -1)
            if turn == 1:
                second = last
        drifts[trial] = last - second
