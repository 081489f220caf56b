"""What a live board needs in order to take gestures on a picture. All measures are the picture's pixels."""

from dataclasses import dataclass

from renderer.layout import BAR_SLOTS, HEIGHT, RADIUS, SLOTS, TRAY_HEIGHT, WIDTH, Box, Spot, layout_of
from renderer.scene import BAR, OFF, Scene
from renderer.stacks import free_slot, stack_of, stacks_of
from renderer.themes import PALETTES, Colour, Material


@dataclass(frozen=True, slots=True)
class PointGeometry:
    area: Box
    """Left, top, right and bottom of all that belongs to the point."""
    top: Spot
    """The centre of the seat's top checker there, or of the first slot if it has none."""
    landing: Spot
    """Where the next checker would come down."""


@dataclass(frozen=True, slots=True)
class Geometry:
    size: tuple[int, int]
    checker_radius: int
    points: tuple[PointGeometry, ...]
    """By point in the seat's numbering, from `OFF` to `BAR`. Their areas do not overlap."""
    dice: tuple[Spot, Spot]
    """The middle of each seat's dice."""
    materials: tuple[Material, Material]
    """The `body`, `rim` and `ink` colours of each seat's checkers and dice."""
    landing_colour: Colour


def geometry(scene: Scene, seat: int) -> Geometry:
    """Where `seat`'s points and checkers lie in the picture of this scene."""
    layout, theme = layout_of(scene), PALETTES[scene.theme]
    stacks = stacks_of(scene, layout)
    points = []
    for point, place in enumerate(layout.places[seat]):
        stack = stack_of(stacks, place, seat)
        landing = place.slot(min(free_slot(stacks, place), (BAR_SLOTS if point == BAR else SLOTS) - 1))
        if point == OFF:
            landing = place.x, place.y + place.way * TRAY_HEIGHT // 2
        points.append(PointGeometry(layout.area(seat, point), place.slot(stack.top if stack else 0), landing))
    dice = layout.dice_spot(0), layout.dice_spot(1)
    return Geometry((WIDTH, HEIGHT), RADIUS, tuple(points), dice, theme.sides, theme.landing)
