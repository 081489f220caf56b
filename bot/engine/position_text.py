"""Position text, such as `24:2 13:5 8:3 6:5 / bar:1 12:pinned 6:5`: the mover, a slash, the opponent."""

import re

from .errors import Illegal, Unreadable, excerpt
from .position import BAR, CHECKERS, HEAD, OFF, Position, Side, occupied, point_name, side_of
from .typed import plain
from .variant import Contact, Variant

_STACK = re.compile(r"(bar|[0-9]{1,2}):([0-9]{1,3}|pinned)")


def format_position(position: Position) -> str:
    """The text that `parse_position` reads."""
    mover, opponent, mover_pins, opponent_pins = position
    return f"{_format_side(mover, mover_pins)} / {_format_side(opponent, opponent_pins)}"


def _format_side(side: Side, pins: frozenset[int]) -> str:
    return " ".join(f"{point_name(p)}:{'pinned' if p in pins else side[p]}" for p in occupied(side)) or "-"


def parse_position(variant: Variant, text: str) -> Position:
    """Read a position that is possible in this variant. Checkers that are not listed are off."""
    halves = plain(text).lower().split("/")
    if len(halves) != 2 or not all(half.strip() for half in halves):
        raise Unreadable("A position is two sides with a slash between them, such as 24:2 13:5 / 6:5 bar:1.")
    (mover, mover_pins), (opponent, opponent_pins) = map(_parse_side, halves)
    position = Position(mover, opponent, mover_pins, opponent_pins)
    check_position(variant, position)
    return position


def _parse_side(text: str) -> tuple[Side, frozenset[int]]:
    counts: dict[int, int] = {}
    pins = set()
    for word in [] if text.strip() == "-" else text.replace(",", " ").split():
        stack = _STACK.fullmatch(word)
        if not stack:
            raise Unreadable("I cannot read “{text}” in the position. Write point:count.", text=excerpt(word))
        point = BAR if stack[1] == "bar" else int(stack[1])
        if stack[1] != "bar" and not OFF < point <= HEAD:
            raise Unreadable("There is no point {point}.", point=point)
        if point in counts:
            raise Unreadable("Point {point} is listed twice for one side.", point=point_name(point))
        if stack[2] == "pinned":
            pins.add(point)
        counts[point] = 1 if point in pins else int(stack[2])
    return side_of(counts), frozenset(pins)


def check_position(variant: Variant, position: Position) -> None:
    """Raise Illegal if the checkers cannot stand like this in the variant."""
    if position.mover[OFF] == position.opponent[OFF] == CHECKERS:
        raise Illegal("Both sides cannot have borne off every checker.")
    for side, other, pins, other_pins in (position, position.flipped()):
        if (count := sum(side[1:])) > CHECKERS:
            raise Illegal("A side has 15 checkers, not {count}.", count=count)
        if side[BAR] and variant.contact is not Contact.HIT:
            raise Illegal("Nothing is hit in this game, so it has no bar.")
        if pins and variant.contact is not Contact.PIN:
            raise Illegal("Nothing is pinned in this game.")
        for point in range(1, BAR):
            enemies = other[variant.facing[point]]
            if side[point] and enemies and variant.contact is not Contact.PIN:
                raise Illegal("Both colours stand on point {point}, which this game does not allow.", point=point)
            if point in pins and (not enemies or variant.facing[point] in other_pins):
                raise Illegal("The captive on {point} has no captor.", point=point)
