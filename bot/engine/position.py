"""The board and the dice. A position is always seen from the side of the player to move."""

from typing import NamedTuple

CHECKERS = 15
OFF = 0
HOME = 6
HEAD = 24
BAR = 25

Side = tuple[int, ...]
"""26 counts in one player's own numbering: off, the points 1-24, and the bar."""

Dice = tuple[int, int]

ROLLS: tuple[Dice, ...] = tuple((high, low) for high in range(1, 7) for low in range(1, high + 1))
"""The 21 distinct rolls."""


class Position(NamedTuple):
    """Both sides' checkers. A captive is counted on its point, and that point is among its side's pins."""

    mover: Side
    opponent: Side
    mover_pins: frozenset[int] = frozenset()
    opponent_pins: frozenset[int] = frozenset()

    def flipped(self) -> "Position":
        """The same board with the other player to move."""
        return Position(self.opponent, self.mover, self.opponent_pins, self.mover_pins)


def side_of(counts: dict[int, int]) -> Side:
    """A side with these counts by point, and the rest of its checkers off."""
    return (CHECKERS - sum(counts.values()), *(counts.get(point, 0) for point in range(1, BAR + 1)))


def mirrored(counts: dict[int, int]) -> Position:
    """A position in which both sides have these counts."""
    return Position(side_of(counts), side_of(counts))


def occupied(side: Side) -> list[int]:
    """The points that hold checkers, the bar included, rearmost first."""
    return [point for point in range(BAR, OFF, -1) if side[point]]


def rearmost(side: Side) -> int:
    """The point of the checker with furthest to go, or OFF when none is left."""
    return next((point for point in range(BAR, OFF, -1) if side[point]), OFF)


def pips(side: Side) -> int:
    """How far all of a side's checkers still have to travel."""
    return sum(point * count for point, count in enumerate(side))


def point_name(point: int) -> str:
    """A point as notation writes it: a number, `bar` or `off`."""
    return {BAR: "bar", OFF: "off"}.get(point) or str(point)
