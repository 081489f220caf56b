"""Positions and rules in the form that kernels take.

A packed position is 64 bytes: the mover's counts from index 0 and the opponent's from `OTHER`, each in its own
numbering, with 0 for off and 25 for the bar. A captive is always alone on its point, and is written as a count of -1.
A mask is a set of one side's points, with bit p for point p.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bot.computer.selfplay.jit import inner
from bot.computer.selfplay.lanes import bytes_at_least, highest_bit

Packed = NDArray[np.int8]

SIZE = 64
OTHER = 32
OFF = 0
HOME = 6
HEAD = 24
BAR = 25
CHECKERS = 15
CAPTIVE = -1
POINTS = (1 << BAR) - 2

# What meeting the enemy does.
BLOCK, HIT, PIN = range(3)
# What becomes of a roll that is only partly playable.
HIGHER_DIE, EITHER_DIE, TURN_LOST = range(3)
# What a win pays.
ONE_POINT, DOUBLE_IF_NONE_OFF, BY_QUADRANT, TRIPLE_IF_LEFT_BEHIND = range(4)


class Rules(NamedTuple):
    """A variant's rules as plain numbers, so that one compiled kernel serves every game."""

    same_direction: bool
    contact: int
    double_steps: int
    partial_roll: int
    head_rule: bool
    wall_rule: bool
    hit_and_run_rule: bool
    scoring: int


@inner
def across(rules: Rules, point: int) -> int:
    """The other side's number for `point`."""
    if rules.same_direction:
        return point - 12 if point > 12 else point + 12
    return 25 - point


@inner
def mirrored(rules: Rules, mask: int) -> int:
    """A mask of points in the other side's numbering."""
    mask &= POINTS
    if rules.same_direction:
        return (mask << 12 | mask >> 12) & POINTS
    mask = (mask & 0x55555555) << 1 | mask >> 1 & 0x55555555
    mask = (mask & 0x33333333) << 2 | mask >> 2 & 0x33333333
    mask = (mask & 0x0F0F0F0F) << 4 | mask >> 4 & 0x0F0F0F0F
    mask = (mask & 0x00FF00FF) << 8 | mask >> 8 & 0x00FF00FF
    return ((mask & 0xFFFF) << 16 | mask >> 16) >> 6


@inner
def holding(position: Packed, side: int, count: int) -> int:
    """The mask of where the side that starts at index `side` has at least `count` free checkers, off included."""
    mask: int = bytes_at_least(position, side, count)
    return mask


@inner
def captives_of(position: Packed, side: int) -> int:
    return ~holding(position, side, 0) & POINTS


@inner
def is_closed(rules: Rules, own: int, enemies: int) -> bool:
    """Whether a point with these counts refuses an arrival."""
    if rules.contact == BLOCK:
        return enemies > 0
    if rules.contact == HIT:
        return enemies > 1
    return (enemies == 2) | (own == CAPTIVE)


@inner
def rearmost(position: Packed, side: int) -> int:
    """The highest point, bar included, of a side; 0 once all are off."""
    point: int = highest_bit(holding(position, side, 1) | captives_of(position, side) | 1 << OFF)
    return point


@inner
def copy(source: Packed, target: Packed) -> None:
    for index in range(SIZE):
        target[index] = source[index]


@inner
def turn_over(source: Packed, target: Packed) -> None:
    """Write `source` as the other side sees it. The two may be the same array."""
    for index in range(OTHER):
        target[index], target[OTHER + index] = source[OTHER + index], source[index]


@inner
def points_lost(rules: Rules, position: Packed, side: int) -> int:
    """What `side` would pay if it lost as it stands."""
    if rules.scoring == BY_QUADRANT:
        points = 0
        for point in range(1, HEAD + 1):
            points += abs(position[side + point]) * ((point + 5) // 6)
        return points
    if rules.scoring == ONE_POINT or position[side + OFF] > 0:
        return 1
    return 3 if rules.scoring == TRIPLE_IF_LEFT_BEHIND and rearmost(position, side) > HEAD - HOME else 2
