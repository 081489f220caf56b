"""The second roll of a search. A play that is poor after one reply is poor after most, so it is judged only once."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bot.computer.selfplay.evaluation import ROLLS, Workspace, equity_of, evaluate_one, is_drawn_by_deadlock, is_over
from bot.computer.selfplay.jit import inner, kernel
from bot.computer.selfplay.lanes import Floats
from bot.computer.selfplay.moves import MAX_POSITIONS, list_plays
from bot.computer.selfplay.network import forget
from bot.computer.selfplay.packed import Packed

_SLOTS = 1 << 14
_FAR = 1e9


class Shortlist(NamedTuple):
    """How near each play has come to the best of its roll. One that loses its slot to another is judged afresh."""

    keys: NDArray[np.int64]
    gaps: Floats
    equities: Floats
    """Of the roll in hand, by row of the play list."""


def new_shortlist() -> Shortlist:
    return Shortlist(np.zeros(_SLOTS, np.int64), np.zeros(_SLOTS, np.float32), np.zeros(MAX_POSITIONS, np.float32))


@inner
def _gap(shortlist: Shortlist, key: int, unknown: float) -> float:
    slot = key & (_SLOTS - 1)
    return float(shortlist.gaps[slot]) if shortlist.keys[slot] == key else unknown


@inner
def _judge(
    space: Workspace, shortlist: Shortlist, margin: float, roll: int, rows: range, payoff: Floats, chances: Floats
) -> None:
    """The chances after the best of the plays that are new, or within `margin` of the likeliest one."""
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
    """The mover's chances after the best play of each of `ROLLS`, in each position that a reply to one play leaves."""
    for slot in range(_SLOTS):
        shortlist.keys[slot] = -1
    for reply in range(len(replies)):
        position = replies[reply]
        forget(space.activity)
        for roll in range(len(ROLLS)):
            if is_over(position):
                evaluate_one(space, position, chances[reply, roll])
                continue
            first, end = list_plays(space.rules, position, ROLLS[roll, 0], ROLLS[roll, 1], space.plays)
            _judge(space, shortlist, margin, roll, range(first, end), payoff, chances[reply, roll])
            if first == 0:
                is_drawn_by_deadlock(space, position, chances[reply, roll])
