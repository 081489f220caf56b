"""Composes a scene from stamps. Numbers, counts and dice go on last, over any mark."""

from collections.abc import Iterator
from functools import cache, lru_cache

from PIL import Image

from renderer import checkers, dice, marks
from renderer.arrows import arrows
from renderer.empty_board import empty_board
from renderer.jpeg import LARGEST, encode
from renderer.layout import HEIGHT, SLAB, SLOTS, TRAY_HEIGHT, WIDTH, Layout, Place, layout_of
from renderer.lettering import numeral
from renderer.mosaic import encode_stamps
from renderer.plates import banner, plates
from renderer.scene import BAR, OFF, Scene
from renderer.stacks import Stacks, free_slot, stack_of, stacks_of
from renderer.stamps import Stamp, press, stamp
from renderer.themes import PALETTES, Colour, Theme

NUMBER_SIZE = 48


def draw_board(scene: Scene) -> bytes:
    """The scene as a JPEG."""
    jpeg = encode_stamps(empty_board(scene), _stamps(scene))
    return jpeg if len(jpeg) <= LARGEST else encode(compose(scene))


def compose(scene: Scene) -> Image.Image:
    picture = Image.new("RGB", (WIDTH, HEIGHT), None)
    press(picture, (*empty_board(scene), *_stamps(scene)))
    return picture


def _stamps(scene: Scene) -> list[Stamp]:
    theme, layout = PALETTES[scene.theme], layout_of(scene)
    stacks = stacks_of(scene, layout)
    stamps = [*plates(theme, scene), *_checkers(theme, scene, layout, stacks)]
    if scene.arrows:
        stamps += arrows(theme, scene, layout, stacks)
    if scene.turn is not None:
        stamps += _choices(theme, scene, layout, stacks, scene.turn)
    stamps += _numbers(theme, scene, layout, stacks)
    stamps += _dice_and_cube(theme, scene, layout)
    if scene.banner:
        stamps += banner(theme, scene)
    return stamps


def _checkers(theme: Theme, scene: Scene, layout: Layout, stacks: Stacks) -> Iterator[Stamp]:
    for place, here in stacks.items():
        # From the top of the picture down, so that no shadow falls on a neighbour.
        for stack in here[:: place.way]:
            yield from _stack(theme, place, stack.seat, stack.captive, stack.first, stack.shown)
    for seat, side in enumerate(scene.sides):
        yield from _tray(theme, layout.places[seat][OFF], seat, side.counts[OFF])


@lru_cache(maxsize=4096)
def _stack(theme: Theme, place: Place, seat: int, captive: bool, first: int, shown: int) -> tuple[Stamp, ...]:
    sprite = (checkers.captive if captive else checkers.checker)(theme, seat)
    return tuple(stamp(sprite, place.slot(slot)) for slot in range(first, first + shown)[:: place.way])


@lru_cache(maxsize=512)
def _tray(theme: Theme, tray: Place, seat: int, off: int) -> tuple[Stamp, ...]:
    spots = ((tray.x, tray.y + tray.way * (15 + SLAB * index)) for index in range(off))
    slabs = tuple(stamp(checkers.slab(theme, seat), spot) for spot in spots)
    return slabs or (stamp(checkers.checker(theme, seat, 13), tray.tally),)


def _choices(theme: Theme, scene: Scene, layout: Layout, stacks: Stacks, seat: int) -> Iterator[Stamp]:
    places = layout.places[seat]
    for point in scene.movable:
        if stack := stack_of(stacks, places[point], seat):
            yield stamp(marks.movable(theme), places[point].slot(stack.top))
    for point in scene.landings:
        place = places[point]
        if point == OFF:
            yield stamp(marks.landing_tray(theme), (place.x, place.y + place.way * (TRAY_HEIGHT // 2 + 2)))
            continue
        yield stamp(marks.landing_tab(theme, place.way), place.number)
        if (slot := free_slot(stacks, place)) < SLOTS:
            yield stamp(marks.landing_spot(theme), place.slot(slot))


def _numbers(theme: Theme, scene: Scene, layout: Layout, stacks: Stacks) -> Iterator[Stamp]:
    tabs = () if scene.turn is None else {layout.places[scene.turn][point] for point in scene.landings}
    for place, plain, on_tab in _point_numbers(theme, layout, scene.numbering):
        yield on_tab if place in tabs else plain
    for place, here in stacks.items():
        for stack in here:
            if stack.counted:
                yield stamp(checkers.count(theme, stack.seat, stack.checkers), place.slot(stack.top))
    for seat, side in enumerate(scene.sides):
        if side.counts[OFF]:
            yield stamp(numeral(side.counts[OFF], NUMBER_SIZE, theme.text), layout.places[seat][OFF].tally)


@cache
def _point_numbers(theme: Theme, layout: Layout, seat: int) -> list[tuple[Place, Stamp, Stamp]]:
    """Each point with its number on the rail, and on a tab."""

    def number(point: int, colour: Colour) -> Stamp:
        return stamp(numeral(point, NUMBER_SIZE, colour), places[point].number)

    places = layout.places[seat]
    return [(places[point], number(point, theme.text), number(point, theme.outline)) for point in range(1, BAR)]


def _dice_and_cube(theme: Theme, scene: Scene, layout: Layout) -> Iterator[Stamp]:
    for seat in 0, 1:
        thrown = [die for die in scene.dice if die.seat == seat]
        x, y = layout.dice_spot(seat)
        for index, die in enumerate(thrown):
            shift = dice.DIE_PITCH * (2 * index + 1 - len(thrown)) // 2
            yield stamp(dice.die(theme, seat, die.value, die.used, index % 2), (x + shift, y))
    if cube := scene.cube:
        spot = layout.cube_spot(cube.owner) if cube.offered_to is None else layout.dice_spot(cube.offered_to)
        yield stamp(dice.cube(theme, cube.value, cube.offered_to is not None), spot)
