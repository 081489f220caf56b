"""Draws a turn's steps as curved arrows.

Painting a whole smooth arrow would cost more than all the rest of the picture. So its shaft is laid from short
ready-made pieces, one for each direction.
"""

from collections.abc import Iterator
from functools import lru_cache
from math import atan, atan2, ceil, copysign, cos, hypot, sin, tau
from typing import NamedTuple

import numpy as np

from renderer import sprites
from renderer.jpeg import Stamp, stamp
from renderer.layout import BAR_SLOTS, MIDDLE, RADIUS, SLAB, SLOTS, Layout, Spot, Stacks, free_slot, stack_of
from renderer.paint import Canvas, Sprite, coverage
from renderer.scene import BAR, OFF, Arrow, Scene
from renderer.themes import Colour, Theme

DIRECTIONS = 120
ANGLE_STEP = tau / DIRECTIONS
SHAFT = 11  # its width
PIECE, HEAD = 20, 34  # their lengths


class End(NamedTuple):
    """One end of an arrow."""

    spot: Spot
    empty: bool
    """Whether no checker lies here in the picture."""


def paint_in_advance(theme: Theme) -> None:
    """Paint the shafts and heads that ordinary play needs, in every direction."""
    for colour in theme.arrows["played"], theme.arrows["provisional"]:
        for direction in range(DIRECTIONS):
            _piece(colour, theme.outline, direction % (DIRECTIONS // 2))
            _head(colour, theme.outline, direction)


def stamps(theme: Theme, scene: Scene, layout: Layout, stacks: Stacks) -> Iterator[Stamp]:
    """The scene's arrows, with the outlines of absent checkers and the marks of hits."""
    steps = list(_with_ends(scene, layout, stacks))
    for arrow, start, end in steps:
        for spot, empty in start, end:
            if empty:
                yield stamp(sprites.dashed_checker(theme, arrow.seat, theme.arrows[arrow.kind]), spot)
        if arrow.hit:
            yield stamp(sprites.hit_mark(theme), end.spot)
    # Two checkers that make the same step may share both ends, and then share the arrow.
    for kind, start, end in dict.fromkeys((arrow.kind, start, end) for arrow, start, end in steps):
        yield from _arrow(theme.arrows[kind], theme.outline, start.spot, end.spot, start.empty)


@lru_cache(maxsize=2048)
def _arrow(colour: Colour, outline: Colour, start: Spot, end: Spot, from_empty: bool) -> tuple[Stamp, ...]:
    *shaft, (tip, heading) = _path(start, end, from_empty)
    pieces = (Stamp(_piece(colour, outline, direction % (DIRECTIONS // 2)), spot) for spot, direction in shaft)
    return *pieces, Stamp(_head(colour, outline, heading % DIRECTIONS), tip)


def _with_ends(scene: Scene, layout: Layout, stacks: Stacks) -> Iterator[tuple[Arrow, End, End]]:
    """Each arrow with the slots that its checker leaves and reaches."""

    def end(seat: int, point: int, height: int) -> End:
        place = layout.places[seat][point]
        if point == OFF:
            return End((place.x, place.y + place.way * max(SLAB * height - SLAB // 2, RADIUS)), False)
        stack = stack_of(stacks, place, seat)
        above = max(height, 1) - (stack.checkers if stack else 0)
        if stack and above <= 0:
            return End(place.slot(min(stack.first + max(height, 1) - 1, stack.top)), False)
        free = free_slot(stacks, place)
        slot = min(free + above - 1, (BAR_SLOTS if point == BAR else SLOTS) - 1)
        return End(place.slot(slot), slot >= free)

    # Take back the steps that have been made, then play all of them forward.
    counts = [list(side.counts) for side in scene.sides]
    for arrow in scene.arrows:
        if arrow.kind != "hint":
            counts[arrow.seat][arrow.source] += 1
            counts[arrow.seat][arrow.target] -= 1
    for arrow in scene.arrows:
        own = counts[arrow.seat]
        start = end(arrow.seat, arrow.source, own[arrow.source])
        own[arrow.source] -= 1
        own[arrow.target] += 1
        place = layout.places[arrow.seat][arrow.target]
        if arrow.hit and arrow.kind == "hint":
            yield arrow, start, End(place.slot(0), False)
        else:
            yield arrow, start, end(arrow.seat, arrow.target, own[arrow.target])


def _path(start: Spot, end: Spot, from_empty: bool) -> list[tuple[Spot, int]]:
    """The place and direction of each piece of a shaft along an arc of a circle, and last those of the head."""
    (x, y), (end_x, end_y) = start, end
    chord, heading = max(hypot(end_x - x, end_y - y), 1), atan2(end_y - y, end_x - x)
    # The arc bows toward the middle of the board, where it covers least. A short hop bows most.
    bow = 2 * atan(0.12 + 5200 / max(chord, 80) ** 2)
    bow = copysign(bow, (end_x - x) * (2 * MIDDLE - y - end_y))
    radius = chord / (2 * sin(bow))
    centre_x, centre_y = x + radius * sin(heading + bow), y - radius * cos(heading + bow)

    tip = 2 * radius * bow - (RADIUS - 16)
    neck = tip - HEAD + 6
    tail = min(0 if from_empty else RADIUS - 12, neck - PIECE)
    pieces = ceil((neck - tail) / PIECE)
    stops = [tail + (neck - tail) * (index + 0.5) / pieces for index in range(pieces)] + [(neck + tip) / 2]
    return [
        ((round(centre_x - radius * sin(angle)), round(centre_y + radius * cos(angle))), round(angle / ANGLE_STEP))
        for angle in [heading + bow - stop / radius for stop in stops]
    ]


def _rotated_canvas(size: int, direction: int) -> Canvas:
    """A canvas whose x runs in the given direction."""
    canvas = Canvas(size, size)
    across, down = cos(direction * ANGLE_STEP), sin(direction * ANGLE_STEP)
    canvas.x, canvas.y = canvas.x * across + canvas.y * down, canvas.y * across - canvas.x * down
    return canvas


@lru_cache(maxsize=600)
def _piece(colour: Colour, outline: Colour, direction: int) -> Sprite:
    canvas = _rotated_canvas(40, direction)
    # The outline fades out before the colour does, so that the next piece joins without a seam.
    canvas.fill(np.abs(canvas.y) - SHAFT / 2 - 2.5, outline, coverage(np.abs(canvas.x) - PIECE / 2 - 1.5, 3))
    canvas.fill(np.abs(canvas.y) - SHAFT / 2, colour, coverage(np.abs(canvas.x) - PIECE / 2 - 4.5, 3), blur=1.4)
    return canvas.sprite()


@lru_cache(maxsize=600)
def _head(colour: Colour, outline: Colour, direction: int) -> Sprite:
    canvas = _rotated_canvas(72, direction)
    head = canvas.polygon([(HEAD / 2, 0), (-HEAD / 2, 18), (-HEAD / 2, -18)])
    canvas.fill(head - 2.5, outline)
    canvas.fill(np.minimum(head, canvas.box(12, SHAFT, 0, x=-HEAD / 2)), colour)
    return canvas.sprite()
