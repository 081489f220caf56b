"""Positions and rules in the form that kernels take, and how the engine's values become them.

A packed position is 64 bytes: the mover's counts from index 0 and the opponent's from `OTHER`, each in its own
numbering, with 0 for off and 25 for the bar. A captive is always alone on its point, and is written as a count of -1.
A mask is a set of one side's points, with bit p for point p.
"""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from bot.computer.selfplay.jit import inlined
from bot.computer.selfplay.simd import bytes_at_least, highest_bit
from bot.engine import BAR, CHECKERS, OFF, VARIANTS, Position, Variant
from bot.engine.position import HEAD, HOME
from bot.engine.variant import OPPOSITE_WAYS, SAME_WAY, Contact, DiceUse, Scoring
from bot.engine.variants.long_nardy import head_rule, wall_rule
from bot.engine.variants.nard import deadlock_rule
from bot.engine.variants.tavla import hit_and_run_rule

Packed = NDArray[np.int8]
Meaning = TypeVar("Meaning")

SIZE = 64
OTHER = 32
CAPTIVE = -1
POINTS = (1 << BAR) - 2

# What meeting the enemy does.
BLOCK, HIT, PIN = range(3)
# What becomes of a roll that is only partly playable.
HIGHER_DIE, EITHER_DIE, TURN_LOST = range(3)
# What a win pays.
ONE_POINT, DOUBLE_IF_NONE_OFF, BY_QUADRANT, TRIPLE_IF_LEFT_BEHIND = range(4)

_SAME_DIRECTION = {OPPOSITE_WAYS: False, SAME_WAY: True}
# In the kernels, the way of meeting the enemy also decides what closes a point and how else a game can end.
_CONTACT = {
    (Contact.BLOCK, range(1, CHECKERS + 1), None): BLOCK,
    (Contact.HIT, range(2, CHECKERS + 1), None): HIT,
    (Contact.PIN, range(2, 3), deadlock_rule): PIN,
}
_DOUBLE_STEPS = {2: 2, 4: 4}
_PARTIAL_ROLL = {
    DiceUse.MOST_THEN_HIGHER: HIGHER_DIE,
    DiceUse.MOST: EITHER_DIE,
    DiceUse.ALL_OR_NOTHING: TURN_LOST,
}
_LIMITS = (head_rule, wall_rule, hit_and_run_rule)
_SCORING = {
    (): ONE_POINT,
    ("gammon",): DOUBLE_IF_NONE_OFF,
    ("gammon", "backgammon"): TRIPLE_IF_LEFT_BEHIND,
    ("by_quadrant",): BY_QUADRANT,
}
_READ = {
    *("facing", "contact", "closed_by", "special_end"),
    *("double_steps", "dice_use", "limits", "scoring", "match_scoring"),
}
_NOT_FOR_KERNELS = {
    *("name", "title", "summary", "pages", "levels", "aliases", "start", "plays_opening_dice"),
    *("has_cube", "has_money_play", "lengths", "usual_lengths"),
}
_PADDING = bytes(OTHER - BAR - 1)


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


def rules_of(variant: Variant) -> Rules:
    """The variant's rules for the kernels. Raises ValueError for any rule that they do not know."""

    def known(rule: str, meanings: Mapping[Any, Meaning], value: object) -> Meaning:
        if value not in meanings:
            raise ValueError(f"The networks cannot play {variant.name}: they do not know its {rule}.")
        return meanings[value]

    for field in fields(variant):
        known(field.name, dict.fromkeys(_READ | _NOT_FOR_KERNELS), field.name)
    for limit in variant.limits:
        known(getattr(limit, "__name__", "limits"), dict.fromkeys(_LIMITS), limit)
    known("own ending", dict.fromkeys((None, deadlock_rule)), variant.special_end)
    scoring = known("scoring", _SCORING, _flags(variant.match_scoring or variant.scoring))
    if variant.match_scoring:  # The network learns the scoring of a match, and a single game pays 1 for any of it.
        known("scoring", {(): None}, _flags(variant.scoring))
    return Rules(
        same_direction=known("route", _SAME_DIRECTION, variant.facing),
        contact=known("way of meeting the enemy", _CONTACT, (variant.contact, variant.closed_by, variant.special_end)),
        double_steps=known("doubles", _DOUBLE_STEPS, variant.double_steps),
        partial_roll=known("use of the dice", _PARTIAL_ROLL, variant.dice_use),
        head_rule=head_rule in variant.limits,
        wall_rule=wall_rule in variant.limits,
        hit_and_run_rule=hit_and_run_rule in variant.limits,
        scoring=scoring,
    )


def _flags(scoring: Scoring) -> tuple[str, ...]:
    """The names of the scoring rules that are on."""
    return tuple(field.name for field in fields(scoring) if field.name != "names" and getattr(scoring, field.name))


def network_owner(variant: Variant) -> Variant:
    """The game whose network plays this one. Games that differ only in their cube and opening share the first's."""
    alike = (other for other in VARIANTS.values() if other.start == variant.start and other.limits == variant.limits)
    return next((other for other in alike if rules_of(other) == rules_of(variant)), variant)


def pack(*positions: Position) -> Packed:
    """These positions, packed in a row each."""
    counts = bytearray().join(bytes(side) + _PADDING for position in positions for side in position[:2])
    packed = np.frombuffer(counts, np.int8).reshape(-1, SIZE)
    for row, position in enumerate(positions):
        for point in position.mover_pins:
            packed[row, point] = CAPTIVE
        for point in position.opponent_pins:
            packed[row, OTHER + point] = CAPTIVE
    return packed


@inlined
def facing(rules: Rules, point: int) -> int:
    """The other side's number for `point`."""
    if rules.same_direction:
        return point - 12 if point > 12 else point + 12
    return 25 - point


@inlined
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


@inlined
def points_with(position: Packed, side: int, count: int) -> int:
    """The mask of where the side that starts at index `side` has at least `count` free checkers, off included."""
    mask: int = bytes_at_least(position, side, count)
    return mask


@inlined
def captives_of(position: Packed, side: int) -> int:
    """The mask of a side's pinned checkers."""
    return ~points_with(position, side, 0) & POINTS


@inlined
def is_closed(rules: Rules, own: int, enemies: int) -> bool:
    """Whether a point with these counts refuses an arrival."""
    if rules.contact == BLOCK:
        return enemies > 0
    if rules.contact == HIT:
        return enemies > 1
    return (enemies == 2) | (own == CAPTIVE)


@inlined
def rearmost(position: Packed, side: int) -> int:
    """The highest point, bar included, of a side; 0 once all are off."""
    point: int = highest_bit(points_with(position, side, 1) | captives_of(position, side) | 1 << OFF)
    return point


@inlined
def copy(source: Packed, target: Packed) -> None:
    for index in range(SIZE):
        target[index] = source[index]


@inlined
def flip(source: Packed, target: Packed) -> None:
    """Write `source` as the other side sees it. The two may be the same array."""
    for index in range(OTHER):
        target[index], target[OTHER + index] = source[OTHER + index], source[index]


@inlined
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
