"""Lists the legal plays of a turn, step by step, into preallocated arrays."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bot.computer.selfplay.jit import inlined, kernel
from bot.computer.selfplay.packed import (
    BLOCK,
    CAPTIVE,
    HIGHER_DIE,
    HIT,
    OTHER,
    PIN,
    SIZE,
    TURN_LOST,
    Packed,
    Rules,
    copy,
    facing,
    flip,
    is_closed,
    mirrored,
    points_with,
    rearmost,
)
from bot.computer.selfplay.simd import lowest_bit
from bot.engine import BAR, CHECKERS, OFF
from bot.engine.position import HEAD, HOME

# Four equal steps among 15 checkers pass through at most C(19, 4) = 3,876 positions, the start included.
MAX_POSITIONS = 4096
_SLOTS = 2 * MAX_POSITIONS
# A position's key is the sum of its counts times these, so a step changes it by a few additions.
_KEYS = np.random.default_rng(0).integers(-(2**56), 2**56, SIZE)


class PlayList(NamedTuple):
    """Room for the positions of one turn, with a hash table that finds repeats and never needs clearing."""

    positions: Packed
    keys: NDArray[np.int64]
    slot_of_row: NDArray[np.int16]
    row_in_slot: NDArray[np.int16]


def new_play_list() -> PlayList:
    return PlayList(
        np.zeros((MAX_POSITIONS, SIZE), np.int8),
        np.zeros(MAX_POSITIONS, np.int64),
        np.zeros(MAX_POSITIONS, np.int16),
        np.zeros(_SLOTS, np.int16),
    )


@inlined
def _walls_in(rules: Rules, position: Packed, ahead_of_all: int) -> bool:
    """Whether the mover holds six points in a row within `ahead_of_all`, a mask in the enemy's numbering."""
    row = mirrored(rules, points_with(position, 0, 1)) & ahead_of_all
    row &= row >> 1
    return row & row >> 2 & row >> 4 != 0


@inlined
def _ran_after_hitting(rules: Rules, start: Packed, after: Packed) -> bool:
    """Whether a point of the mover's home that held an enemy at the start of the turn is now empty."""
    cleared = mirrored(rules, points_with(start, OTHER, 1) & ~points_with(after, OTHER, 1))
    return cleared & ~points_with(after, 0, 1) & (2 << HOME) - 1 != 0


@inlined
def _step(rules: Rules, position: Packed, source: int, target: int) -> int:
    """Move one checker, hitting, pinning or releasing as the rules say. Returns the change in the position's key."""
    position[source] -= 1
    position[target] += 1
    change: int = _KEYS[target] - _KEYS[source]
    if rules.contact == PIN and position[source] == 0:
        enemy = OTHER + facing(rules, source)
        if position[enemy] == CAPTIVE:
            position[enemy] = 1
            change += 2 * _KEYS[enemy]
    if rules.contact != BLOCK and target != OFF:
        enemy = OTHER + facing(rules, target)
        if position[enemy] == 1 and rules.contact == HIT:
            position[enemy] = 0
            position[OTHER + BAR] += 1
            change += _KEYS[OTHER + BAR] - _KEYS[enemy]
        elif position[enemy] == 1:
            position[enemy] = CAPTIVE
            change -= 2 * _KEYS[enemy]
    return change


@inlined
def _keep_if_new(plays: PlayList, first: int, row: int, key: int) -> int:
    """Keep `row` unless it repeats one of the rows from `first` on. Returns the next free row."""
    slot = key & (_SLOTS - 1)
    while True:
        held = plays.row_in_slot[slot]
        if not (first <= held < row and plays.slot_of_row[held] == slot):
            break
        if plays.keys[held] == key:
            return row
        slot = (slot + 1) & (_SLOTS - 1)
    plays.row_in_slot[slot] = row
    plays.slot_of_row[row] = slot
    plays.keys[row] = key
    return row + 1


@kernel
def _play_die(rules: Rules, plays: PlayList, rows: tuple[int, int], die: int, head: int, first: int, end: int) -> int:
    """Add to the rows `first:end` all that `die` makes of `rows`, leaving at least `head` checkers on the head."""
    # Off is point 0, so once an enemy checker is off no point is ahead of them all.
    ahead_of_all = (1 << lowest_bit(points_with(plays.positions[0], OTHER, 1))) - 1
    for row in range(rows[0], rows[1]):
        position = plays.positions[row]
        if position[OFF] == CHECKERS:  # The game is over, whatever dice remain.
            copy(position, plays.positions[end])
            end = _keep_if_new(plays, first, end, plays.keys[row])
            continue
        sources = points_with(position, 0, 1)
        sources &= 1 << BAR if position[BAR] > 0 else ~(1 << OFF)
        if position[HEAD] <= head:
            sources &= ~(1 << HEAD)
        rear = rearmost(position, 0)
        while sources:
            source = lowest_bit(sources)
            sources &= sources - 1
            target = max(source - die, OFF)
            if target == OFF:
                if rear > HOME or (source != die and source != rear):
                    continue
            elif is_closed(rules, position[target], position[OTHER + facing(rules, target)]):
                continue
            after = plays.positions[end]
            copy(position, after)
            key = plays.keys[row] + _step(rules, after, source, target)
            if rules.wall_rule and _walls_in(rules, after, ahead_of_all):
                continue
            if not (rules.hit_and_run_rule and _ran_after_hitting(rules, plays.positions[0], after)):
                end = _keep_if_new(plays, first, end, key)
    return end


@kernel
def list_plays(rules: Rules, position: Packed, high: int, low: int, plays: PlayList) -> tuple[int, int]:
    """Put each distinct result of the roll in `plays.positions[first:end]`, and return `first, end`.

    Results stay in the mover's view. A lost turn gives the rows 0:1, which hold the unchanged position.
    """
    copy(position, plays.positions[0])
    plays.keys[0] = 0
    head = 0
    if rules.head_rule:
        two_leave = position[HEAD] == CHECKERS and high == low and (high == 3 or high == 4 or high == 6)
        head = position[HEAD] - (2 if two_leave else 1)
    first, end = np.int64(0).item(), np.int64(1).item()  # Not literals, for which Numba would compile a copy.

    if high == low:
        for _ in range(rules.double_steps):
            further = _play_die(rules, plays, (first, end), high, head, end, end)
            if further == end:
                return (0, 1) if rules.partial_roll == TURN_LOST else (first, end)
            first, end = end, further
        return first, end

    after_high = _play_die(rules, plays, (first, end), high, head, end, end)
    after_low = _play_die(rules, plays, (first, end), low, head, after_high, after_high)
    both = _play_die(rules, plays, (end, after_high), low, head, after_low, after_low)
    both = _play_die(rules, plays, (after_high, after_low), high, head, after_low, both)
    if both > after_low:
        return after_low, both
    if after_low == end or rules.partial_roll == TURN_LOST:
        return 0, 1
    if rules.partial_roll == HIGHER_DIE and after_high > end:
        return end, after_high
    return end, after_low


@inlined
def heads_are_pinned(position: Packed) -> bool:
    """Whether the game is drawn because each side has a captive on its own 24."""
    return bool(position[HEAD] == CAPTIVE and position[OTHER + HEAD] == CAPTIVE)


@kernel
def is_deadlocked(rules: Rules, position: Packed, plays: PlayList) -> bool:
    """Whether the game is drawn because neither side could play any roll. Overwrites `plays`."""
    stuck = True
    for _ in range(2):
        for high in range(1, 7):
            for low in range(1, high + 1):
                stuck = stuck and list_plays(rules, position, high, low, plays)[0] == 0
        flip(position, position)
    return stuck
