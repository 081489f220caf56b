"""Where everything lies in the picture, in pixels."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from renderer.scene import Scene

Spot = tuple[int, int]

# Multiples of 16, the size of a JPEG block.
WIDTH, HEIGHT = 1152, 1088
STRIP = 72  # the band that holds a plate
RAIL = 52  # the band that holds the point numbers
FIELD_TOP = STRIP + RAIL
FIELD_BOTTOM = HEIGHT - FIELD_TOP
FIELD_HEIGHT = FIELD_BOTTOM - FIELD_TOP
MIDDLE = HEIGHT // 2

PITCH = 80  # the width of a point
HALF = 6 * PITCH
RADIUS = 38  # of a checker
STEP = 74  # from one checker of a stack to the next
SLOTS = 5  # a taller stack shows its count
BAR_SLOTS = 3

TRAY_WIDTH, TRAY_HEIGHT = 60, 384
SLAB = 21  # the thickness of a checker that stands in a tray
TRAY_POST, PLAIN_POST = 84, 28


class Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int


class Place(NamedTuple):
    """A point, one half of the bar, or a tray: a column that fills from one end."""

    x: int
    y: int
    """The end that fills first."""
    way: int
    """1 if it fills down the picture, -1 if up."""

    def slot(self, index: int) -> Spot:
        """The centre of a stack's checker, counting from 0."""
        return self.x, self.y + self.way * (RADIUS + 2 + STEP * index)

    def box(self, width: int, length: int) -> Box:
        top, bottom = sorted((self.y, self.y + self.way * length))
        return Box(self.x - width // 2, top, self.x + width // 2, bottom)

    @property
    def number(self) -> Spot:
        """The centre of a point's number."""
        return self.x, self.y - self.way * RAIL // 2

    @property
    def tally(self) -> Spot:
        """The centre of a tray's count."""
        return self.x, self.y + self.way * (TRAY_HEIGHT - 32)


@dataclass(frozen=True, slots=True, eq=False)
class Layout:
    """The board as one viewer sees it."""

    halves: tuple[int, int]
    """The left edge of each half of the field."""
    bottom: int
    places: tuple[tuple[Place, ...], ...]
    """By seat, then by point in that seat's numbering, with `OFF` and `BAR`."""

    @property
    def bar_x(self) -> int:
        return (self.halves[0] + HALF + self.halves[1]) // 2

    def dice_spot(self, seat: int) -> Spot:
        """A player throws into the half at their right hand."""
        return self.halves[seat == self.bottom] + HALF // 2, MIDDLE

    def cube_spot(self, owner: int | None) -> Spot:
        if owner is None:
            return self.bar_x, MIDDLE
        return self.bar_x, FIELD_BOTTOM - 48 if owner == self.bottom else FIELD_TOP + 48


def layout_of(scene: Scene) -> Layout:
    return lay_out(scene.same_way, scene.home_left, scene.bottom)


@cache
def lay_out(same_way: bool, home_left: bool, bottom: int) -> Layout:
    # Laid out with the home on the right, then mirrored. Trays at both ends take their room from the bar.
    left = TRAY_POST if same_way else PLAIN_POST
    right = WIDTH - TRAY_POST - HALF
    columns = [half + PITCH * index + PITCH // 2 for half in (left, right) for index in range(6)]
    near = [Place(x, FIELD_BOTTOM, -1) for x in reversed(columns)] + [Place(x, FIELD_TOP, 1) for x in columns]
    far = near[12:] + near[:12] if same_way else near[::-1]

    bar_x, tray_x = (left + HALF + right) // 2, WIDTH - TRAY_POST // 2
    # A hit checker waits on the half of the bar that is next to where it enters.
    near = [Place(tray_x, FIELD_BOTTOM, -1), *near, Place(bar_x, MIDDLE - 58, -1)]
    far = [Place(WIDTH - tray_x if same_way else tray_x, FIELD_TOP, 1), *far, Place(bar_x, MIDDLE + 58, 1)]

    if home_left:
        left, right = WIDTH - right - HALF, WIDTH - left - HALF
        near, far = ([place._replace(x=WIDTH - place.x) for place in side] for side in (near, far))
    return Layout((left, right), bottom, (tuple(far), tuple(near)) if bottom else (tuple(near), tuple(far)))
