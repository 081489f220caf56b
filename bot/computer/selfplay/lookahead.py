"""Looks ahead in the kernels: the best play of each roll, the same after each reply, and short rollouts."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bot import engine
from bot.computer.score import ROLL_CHANCES
from bot.computer.selfplay.chances import Workspace, equity_of, evaluate_one, is_drawn_by_deadlock, is_over, is_settled
from bot.computer.selfplay.jit import inlined, kernel
from bot.computer.selfplay.moves import MAX_POSITIONS, list_plays
from bot.computer.selfplay.network import reset
from bot.computer.selfplay.packed import Packed, copy, flip
from bot.computer.selfplay.simd import Floats

ROLLS = np.array(engine.ROLLS)
_SLOTS = 1 << 14
_FAR = 1e9
_TRIALS, _TURNS = 36, 6


@kernel
def best_play(space: Workspace, first: int, end: int, payoff: Floats, chances: Floats) -> int:
    """The row of the play list, in `first:end`, that is worth most by `payoff`. Its chances go into `chances`."""
    best, most = first, -1e9
    for row in range(first, end):
        evaluate_one(space, space.plays.positions[row], space.chances)
        equity = equity_of(space.chances, payoff)
        if equity > most:
            best, most = row, equity
            for ending in range(len(payoff)):
                chances[ending] = space.chances[ending]
    return best


@kernel
def play_every_roll(space: Workspace, position: Packed, payoff: Floats, results: Packed, chances: Floats) -> None:
    """Write, for each of `ROLLS`, the mover's best play and the chances after it. A finished game stays as it is."""
    reset(space.activations)
    for roll in range(len(ROLLS)):
        copy(position, results[roll])
        if is_over(position):
            evaluate_one(space, position, chances[roll])
            continue
        first, end = list_plays(space.rules, position, ROLLS[roll, 0], ROLLS[roll, 1], space.plays)
        copy(space.plays.positions[best_play(space, first, end, payoff, chances[roll])], results[roll])
        if first == 0:
            is_drawn_by_deadlock(space, results[roll], chances[roll])


@kernel
def count_plays(space: Workspace, position: Packed) -> int:
    """How many plays the mover has, over all of `ROLLS`."""
    count = 0
    for roll in range(len(ROLLS)):
        first, end = list_plays(space.rules, position, ROLLS[roll, 0], ROLLS[roll, 1], space.plays)
        count += end - first
    return count


class Shortlist(NamedTuple):
    """A hash table of how near each play has come to the best of its roll, on the second roll of a search.

    A play that is poor after one reply is poor after most, so it is judged only once, unless it loses its slot.
    """

    keys: NDArray[np.int64]
    gaps: Floats
    equities: Floats
    """The equities of the present roll's plays, by row of the play list."""


def new_shortlist() -> Shortlist:
    return Shortlist(np.zeros(_SLOTS, np.int64), np.zeros(_SLOTS, np.float32), np.zeros(MAX_POSITIONS, np.float32))


@inlined
def _gap(shortlist: Shortlist, key: int, unknown: float) -> float:
    """The least that this play has been behind the best, or `unknown`."""
    slot = key & (_SLOTS - 1)
    return float(shortlist.gaps[slot]) if shortlist.keys[slot] == key else unknown


@inlined
def _best_on_shortlist(
    space: Workspace, shortlist: Shortlist, margin: float, roll: int, rows: range, payoff: Floats, chances: Floats
) -> None:
    """Write the chances after the best of the plays that are new, or within `margin` of the likeliest one."""
    keys, nearest = space.plays.keys, _FAR
    for row in rows:
        nearest = min(nearest, _gap(shortlist, keys[row] + roll, _FAR))
    most = -_FAR
    for row in rows:
        shortlist.equities[row] = -_FAR
        if _gap(shortlist, keys[row] + roll, 0.0) > nearest + margin:
            continue
        evaluate_one(space, space.plays.positions[row], space.chances)
        equity = equity_of(space.chances, payoff)
        shortlist.equities[row] = equity
        if equity > most:
            most = equity
            for ending in range(len(payoff)):
                chances[ending] = space.chances[ending]
    for row in rows:
        key = keys[row] + roll
        gap = min(_gap(shortlist, key, _FAR), most - shortlist.equities[row])
        shortlist.keys[key & (_SLOTS - 1)], shortlist.gaps[key & (_SLOTS - 1)] = key, gap


@kernel
def answer_replies(
    space: Workspace, shortlist: Shortlist, margin: float, replies: Packed, payoff: Floats, chances: Floats
) -> None:
    """Write the mover's chances after the best play of each of `ROLLS`, in each of the replies to one play."""
    for slot in range(_SLOTS):
        shortlist.keys[slot] = -1
    for reply in range(len(replies)):
        position = replies[reply]
        reset(space.activations)
        for roll in range(len(ROLLS)):
            if is_over(position):
                evaluate_one(space, position, chances[reply, roll])
                continue
            first, end = list_plays(space.rules, position, ROLLS[roll, 0], ROLLS[roll, 1], space.plays)
            _best_on_shortlist(space, shortlist, margin, roll, range(first, end), payoff, chances[reply, roll])
            if first == 0:
                is_drawn_by_deadlock(space, position, chances[reply, roll])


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
    gains: Floats,
) -> None:
    """Write what a play's equity gains from the second turn of each trial to its last.

    `replies` are the opponent's best plays of each roll. `payoffs` has the opponent's row and then the player's.
    """
    position, chances = scratch
    for trial in range(len(trials)):
        rolls = trials[trial]
        reset(space.activations)
        copy(replies[rolls[0]], position)
        second = last = 0.0
        for turn in range(1, len(rolls)):
            if is_settled(position):
                break
            side, roll = turn % 2, rolls[turn]
            flip(position, position)
            first, end = list_plays(space.rules, position, ROLLS[roll, 0], ROLLS[roll, 1], space.plays)
            copy(space.plays.positions[best_play(space, first, end, payoffs[side], chances)], position)
            last = equity_of(chances, payoffs[side]) * (1 if side else -1)
            if turn == 1:
                second = last
        gains[trial] = last - second
