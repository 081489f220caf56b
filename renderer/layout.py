"""Where everything lies in the picture, in pixels, and which slots the checkers fill."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from renderer.scene import BAR, Scene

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
TRAY_SIDE, PLAIN_SIDE = 84, 28  # the width of one side of the frame, with trays and without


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

    @property
    def number_spot(self) -> Spot:
        """The centre of a point's number."""
        return self.x, self.y - self.way * RAIL // 2

    @property
    def count_spot(self) -> Spot:
        """The centre of a tray's count."""
        return self.x, self.y + self.way * (TRAY_HEIGHT - 32)


@dataclass(frozen=True, slots=True, eq=False)
class Layout:
    """Where the points, bar and trays are for one viewer."""

    halves: tuple[int, int]
    """The left edge of each half of the field."""
    bottom: int
    places: tuple[tuple[Place, ...], ...]
    """By seat, then by point in that seat's numbering, with `OFF` and `BAR`."""

    @property
    def bar_x(self) -> int:
        return (self.halves[0] + HALF + self.halves[1]) // 2

    def dice_spot(self, seat: int) -> Spot:
        """The centre of a seat's dice, which lie in the half at its right hand."""
        return self.halves[seat == self.bottom] + HALF // 2, MIDDLE

    def cube_spot(self, owner: int | None) -> Spot:
        if owner is None:
            return self.bar_x, MIDDLE
        return self.bar_x, FIELD_BOTTOM - 48 if owner == self.bottom else FIELD_TOP + 48


def layout_of(scene: Scene) -> Layout:
    return lay_out(scene.same_way, scene.home_left, scene.bottom)


@cache
def lay_out(same_way: bool, home_left: bool, bottom: int) -> Layout:
    """Place every point, bar and tray for a viewer whose seat is `bottom`."""
    # Laid out with the home on the right, then mirrored. Trays at both ends take their room from the bar.
    left = TRAY_SIDE if same_way else PLAIN_SIDE
    right = WIDTH - TRAY_SIDE - HALF
    columns = [half + PITCH * index + PITCH // 2 for half in (left, right) for index in range(6)]
    near = [Place(x, FIELD_BOTTOM, -1) for x in reversed(columns)] + [Place(x, FIELD_TOP, 1) for x in columns]
    far = near[12:] + near[:12] if same_way else near[::-1]

    bar_x, tray_x = (left + HALF + right) // 2, WIDTH - TRAY_SIDE // 2
    # A hit checker waits on the half of the bar that is next to where it enters.
    near = [Place(tray_x, FIELD_BOTTOM, -1), *near, Place(bar_x, MIDDLE - 58, -1)]
    far = [Place(WIDTH - tray_x if same_way else tray_x, FIELD_TOP, 1), *far, Place(bar_x, MIDDLE + 58, 1)]

    if home_left:
        left, right = WIDTH - right - HALF, WIDTH - left - HALF
        near, far = ([place._replace(x=WIDTH - place.x) for place in side] for side in (near, far))
    return Layout((left, right), bottom, (tuple(far), tuple(near)) if bottom else (tuple(near), tuple(far)))


class Stack(NamedTuple):
    """One side's checkers on a point or on the bar."""

    seat: int
    point: int
    checkers: int
    first: int
    """The slot nearest the rail."""
    shown: int
    captive: bool = False

    @property
    def top(self) -> int:
        return self.first + self.shown - 1

    @property
    def shows_count(self) -> bool:
        """Whether the top checker carries the count."""
        return self.checkers > (1 if self.point == BAR else self.shown)


Stacks = dict[Place, tuple[Stack, ...]]


def stacks_of(scene: Scene, layout: Layout) -> Stacks:
    """The stacks on each occupied place, from the rail inward. Trays are left out."""
    stacks: Stacks = {}
    for seat, side in enumerate(scene.sides):
        for point, checkers in enumerate(side.counts):
            if point and checkers:
                place = layout.places[seat][point]
                shown = min(checkers, BAR_SLOTS if point == BAR else SLOTS)
                stack = Stack(seat, point, checkers, 0, shown, point in side.captives)
                stacks[place] = _share(stacks[place][0], stack) if place in stacks else (stack,)
    return stacks


def _share(one: Stack, other: Stack) -> tuple[Stack, Stack]:
    """Divide a point's slots between both sides' stacks."""
    # By the rail lies a captive, or else the side with further to go, so the order holds as checkers come and go.
    inner, outer = sorted((one, other), key=lambda stack: (stack.captive, stack.point))
    shown = min(outer.checkers, SLOTS - min(inner.checkers, 2))
    return outer._replace(shown=shown), inner._replace(first=shown, shown=min(inner.checkers, SLOTS - shown))


def stack_of(stacks: Stacks, place: Place, seat: int) -> Stack | None:
    for stack in stacks.get(place, ()):
        if stack.seat == seat:
            return stack
    return None


def free_slot(stacks: Stacks, place: Place) -> int:
    """The first empty slot, which is `SLOTS` on a full point."""
    return stacks[place][-1].top + 1 if place in stacks else 0
