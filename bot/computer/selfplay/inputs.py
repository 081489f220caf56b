"""Encodes a position as the network's inputs. Trained weights depend on every number here.

The first inputs are planes of the position: one or more checkers on each point, two or more, and so on. The rest
describe each side's race, mobility, the walls ahead of it and the shots at it.
"""

from itertools import product

import numpy as np

from bot.computer.selfplay.jit import inlined, kernel
from bot.computer.selfplay.packed import (
    BLOCK,
    CAPTIVE,
    HIT,
    OTHER,
    POINTS,
    SIZE,
    Packed,
    Rules,
    captives_of,
    mirrored,
    points_with,
)
from bot.computer.selfplay.simd import Floats, bit_count, highest_bit, lowest_bit
from bot.engine import BAR, OFF
from bot.engine.position import HOME

_PLANES = 6
_PER_SIDE = 48
_SIDES = _PLANES * SIZE
FORMAT_1_INPUTS = _SIDES + 2 * _PER_SIDE
"""How many inputs the weights of format 1 know."""
_TIMING = 16
INPUTS = FORMAT_1_INPUTS + 2 * _TIMING
# Two places in the first plane that no point uses.
_BIAS, _LEAD = 26, 27


def _blocked_shares() -> Floats:
    """For each pattern of closed points on the 12 ahead (bit 12 - d is d pips on), the share of rolls it stops."""
    is_open = [np.arange(4096) >> (12 - pips) & 1 == 0 for pips in range(13)]
    passes = [is_open[one + two] & (is_open[one] | is_open[two]) for one, two in product(range(1, 7), repeat=2)]
    return np.asarray(1 - np.mean(passes, axis=0), np.float32)


_BLOCKED_SHARES = _blocked_shares()


@inlined
def _masks(position: Packed, side: int) -> tuple[int, int, int, int]:
    """Where a side has one or more free checkers, two or more, three or more, and captives."""
    one, two, three = points_with(position, side, 1), points_with(position, side, 2), points_with(position, side, 3)
    return one & ~1, two & ~1, three & ~1, captives_of(position, side)


@inlined
def _describe_race(position: Packed, side: int, held: int, closed: int, inputs: Floats, at: int) -> int:
    """Write 11 inputs: how far the side has to go, and how hemmed in its checkers are. Returns its pip count."""
    pips = outside = pips_to_home = crossings = rear = stuck_rear = 0
    blocked = worst = rear_blocked = np.float32(0)
    while held:
        rear = lowest_bit(held)
        held &= held - 1
        count = abs(position[side + rear])
        pips += count * rear
        outside += count * (rear > HOME)
        pips_to_home += count * max(rear - HOME, 0)
        crossings += count * ((rear - 1) // 6)
        stuck_rear = rear if position[side + rear] == CAPTIVE else stuck_rear
        rear_blocked = _BLOCKED_SHARES[(closed << 12 >> rear) & 4095]
        blocked += np.float32(count) * rear_blocked
        worst = max(worst, rear_blocked)
    inputs[at] = pips / 180 - 1
    inputs[at + 1] = position[side + OFF] / 8
    inputs[at + 2] = outside / 8 - 1
    inputs[at + 3] = pips_to_home / 135 - 1
    inputs[at + 4] = min(crossings, 16) / 8 - 2
    inputs[at + 5] = rear / 12 - 2
    inputs[at + 6] = stuck_rear / 12
    inputs[at + 7] = blocked / 4
    inputs[at + 8] = worst
    inputs[at + 9] = rear_blocked
    inputs[at + 10] = outside == 0
    return pips


@inlined
def _describe_mobility(free: int, spares: int, closed: int, inputs: Floats, at: int) -> None:
    """Write 24 inputs: for each die, how many points can play it, and whether one can without being given up."""
    landings = POINTS & ~closed
    for die in range(1, 7):
        movers = bit_count(free >> die & landings)
        inputs[at + die - 1] = movers == 0
        inputs[at + die + 5] = movers == 1
        inputs[at + die + 11] = movers == 2
        inputs[at + die + 17] = spares >> die & landings == 0


@inlined
def _describe_walls(held: int, closed: int, inputs: Floats, at: int) -> None:
    """Write 9 inputs: rows of three to six closed points ahead of the side, and whether it waits right behind them."""
    behind = held
    for shift in (1, 2, 4, 8, 16):
        behind |= behind >> shift
    ahead = closed & behind
    rows = ahead & ahead << 1
    for length in range(3, 7):
        rows &= ahead << (length - 1)
        inputs[at + length - 3] = rows != 0
        inputs[at + length + 1] = rows << 1 & held != 0
    inputs[at + 8] = bit_count(ahead) / 8


@inlined
def _describe_shots(rules: Rules, free: int, closed: int, blots: int, inputs: Floats, at: int) -> None:
    """Write 4 inputs: rolls that hit a blot, the pips that it loses, rolls that reach two, and rolls with no move."""
    landings = POINTS & ~closed
    entering = free & 1 << BAR
    starters = entering if entering else free
    shots = reach = double_shots = stopped = 0
    for high in range(1, 7):
        for low in range(1, high + 1):
            by_high, by_low = starters >> high & landings, starters >> low & landings
            reached = by_high | by_low
            if by_high:
                reached |= (free | by_high) >> low & landings
            if by_low:
                reached |= (free | by_low) >> high & landings
            if high == low:
                for _ in range(rules.double_steps - 2):
                    reached |= reached >> high & landings
            ways = 1 if high == low else 2
            struck = reached & blots
            shots += ways * (struck != 0)
            double_shots += ways * (struck & (struck - 1) != 0)
            reach += ways * max(BAR - lowest_bit(struck), 0)
            stopped += ways * (reached == 0)
    inputs[at] = shots / 18
    inputs[at + 1] = reach / 360
    inputs[at + 2] = double_shots / 18
    inputs[at + 3] = stopped / 36


@inlined
def _describe_timing(position: Packed, side: int, free: int, closed: int, inputs: Floats, at: int) -> None:
    """Write 16 inputs: how long the side can play without giving up a point, and what its worst barrier holds back.

    They move in coarse steps, so that two plays of one roll seldom differ in them.
    """
    landings = POINTS & ~closed
    spares, extras = points_with(position, side, 2) & POINTS, points_with(position, side, 3) & POINTS
    for die in range(1, 7):
        steps, one, two = 0, spares, extras
        for _ in range(3):
            one, two = one >> die & landings, two >> die & landings
            steps += bit_count(one) + bit_count(two)
        inputs[at + die - 1] = min(steps, 5) / 4 - 1
        inputs[at + die + 5] = bit_count(free >> die & closed) / 4
    barrier, worst = 0, np.float32(0)
    for point in range(1, highest_bit(free) + 1):
        share = _BLOCKED_SHARES[(closed << 12 >> point) & 4095]
        barrier, worst = (point, share) if share > worst else (barrier, worst)
    held_back = pips_behind = pips_beyond = 0
    while free and barrier:
        point = lowest_bit(free)
        free &= free - 1
        count = position[side + point]
        held_back += count * (point >= barrier)
        pips_behind += (count - 1) * max(point - barrier, 0)
        pips_beyond += count * max(point - 3, 0) * (point < barrier)
    inputs[at + 12] = worst
    inputs[at + 13] = worst * min(held_back, 6) / 3
    inputs[at + 14] = worst * min(pips_behind // 4, 16) / 8
    inputs[at + 15] = worst * min(pips_beyond // 4, 24) / 8


@kernel
def encode(rules: Rules, position: Packed, inputs: Floats) -> None:
    """Fill `inputs`, which must have started as zeros, for a position whose mover has just played."""
    for index in range(SIZE):
        count = np.float32(position[index])
        inputs[index] = count != 0
        inputs[SIZE + index] = count > 1
        inputs[2 * SIZE + index] = count > 2
        inputs[3 * SIZE + index] = count > 3
        inputs[4 * SIZE + index] = max(count - np.float32(4), np.float32(0)) * np.float32(0.25)
        # The last plane marks captives, or tall stacks where there can be none.
        inputs[5 * SIZE + index] = count > 6 if rules.contact == BLOCK else count < 0

    sides = _masks(position, 0), _masks(position, OTHER)
    lead = 0
    for side in range(2):
        free, spares, _, captives = sides[side]
        one, two, three, _ = sides[1 - side]
        if rules.contact == BLOCK:
            closed = mirrored(rules, one)
        elif rules.contact == HIT:
            closed = mirrored(rules, two)
        else:
            closed = mirrored(rules, two & ~three) | captives
        at = _SIDES + side * _PER_SIDE
        lead = _describe_race(position, side * OTHER, free | captives, closed, inputs, at) - lead
        _describe_mobility(free, spares, closed, inputs, at + 11)
        _describe_walls(free | captives, closed, inputs, at + 35)
        _describe_timing(position, side * OTHER, free, closed, inputs, FORMAT_1_INPUTS + side * _TIMING)
        if rules.contact != BLOCK:
            _describe_shots(rules, free, closed, mirrored(rules, one & ~two) & ~captives, inputs, at + 44)
    inputs[_BIAS] = 1
    inputs[_LEAD] = 2 * lead / (abs(lead) + 30)
