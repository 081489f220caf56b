"""How the checkers of a scene are stacked: which slots each side fills, and where a count is needed."""

from typing import NamedTuple

from renderer.layout import BAR_SLOTS, SLOTS, Layout, Place
from renderer.scene import BAR, Scene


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
    def counted(self) -> bool:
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
