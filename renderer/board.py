"""Composes a scene from ready-made tiles and sprites. Numbers, counts and dice go on last, over any mark."""

from collections import deque

from PIL import Image

from renderer import checkers, dice, marks
from renderer.arrows import draw_arrows
from renderer.empty_board import draw_empty_board
from renderer.jpeg import encode
from renderer.layout import HEIGHT, SLAB, SLOTS, TRAY_HEIGHT, WIDTH, Layout, layout_of
from renderer.lettering import numeral
from renderer.plates import draw_banner, draw_plates
from renderer.scene import BAR, OFF, Scene
from renderer.stacks import Stacks, free_slot, stack_of, stacks_of
from renderer.themes import PALETTES, Theme

NUMBER_SIZE = 48

# A new canvas has to be cleared, which costs a tenth of a picture.
_spare_canvases: deque[Image.Image] = deque(maxlen=2)


def draw_board(scene: Scene) -> bytes:
    """The scene as a JPEG."""
    try:
        canvas = _spare_canvases.pop()
    except IndexError:
        canvas = None
    picture = compose(scene, canvas)
    jpeg = encode(picture)
    _spare_canvases.append(picture)
    return jpeg


def compose(scene: Scene, canvas: Image.Image | None = None) -> Image.Image:
    theme, layout = PALETTES[scene.theme], layout_of(scene)
    stacks = stacks_of(scene, layout)
    picture = canvas or Image.new("RGB", (WIDTH, HEIGHT))
    draw_empty_board(picture, scene)
    draw_plates(picture, theme, scene)
    _draw_checkers(picture, theme, scene, layout, stacks)
    if scene.arrows:
        draw_arrows(picture, theme, scene, layout, stacks)
    if scene.turn is not None:
        _draw_choices(picture, theme, scene, layout, stacks, scene.turn)
    _draw_numbers(picture, theme, scene, layout, stacks)
    _draw_dice_and_cube(picture, theme, scene, layout)
    if scene.banner:
        draw_banner(picture, theme, scene)
    return picture


def _draw_checkers(picture: Image.Image, theme: Theme, scene: Scene, layout: Layout, stacks: Stacks) -> None:
    for place, here in stacks.items():
        # From the top of the picture down, so that no shadow falls on a neighbour.
        for stack in here[:: place.way]:
            sprite = (checkers.captive if stack.captive else checkers.checker)(theme, stack.seat)
            for slot in range(stack.first, stack.top + 1)[:: place.way]:
                sprite.put(picture, place.slot(slot))
    for seat, side in enumerate(scene.sides):
        tray = layout.places[seat][OFF]
        for index in range(side.counts[OFF]):
            checkers.slab(theme, seat).put(picture, (tray.x, tray.y + tray.way * (15 + SLAB * index)))
        if not side.counts[OFF]:
            checkers.checker(theme, seat, 13).put(picture, tray.tally)


def _draw_choices(picture: Image.Image, theme: Theme, scene: Scene, layout: Layout, stacks: Stacks, seat: int) -> None:
    places = layout.places[seat]
    for point in scene.movable:
        if stack := stack_of(stacks, places[point], seat):
            marks.movable(theme).put(picture, places[point].slot(stack.top))
    for point in scene.landings:
        place = places[point]
        if point == OFF:
            marks.landing_tray(theme).put(picture, (place.x, place.y + place.way * (TRAY_HEIGHT // 2 + 2)))
            continue
        marks.landing_tab(theme, place.way).put(picture, place.number)
        if (slot := free_slot(stacks, place)) < SLOTS:
            marks.landing_spot(theme).put(picture, place.slot(slot))


def _draw_numbers(picture: Image.Image, theme: Theme, scene: Scene, layout: Layout, stacks: Stacks) -> None:
    tabs = () if scene.turn is None else {layout.places[scene.turn][point] for point in scene.landings}
    for point, place in enumerate(layout.places[scene.numbering][1:BAR], 1):
        numeral(point, NUMBER_SIZE, theme.outline if place in tabs else theme.text).put(picture, place.number)
    for place, here in stacks.items():
        for stack in here:
            if stack.counted:
                checkers.count(theme, stack.seat, stack.checkers).put(picture, place.slot(stack.top))
    for seat, side in enumerate(scene.sides):
        if side.counts[OFF]:
            numeral(side.counts[OFF], NUMBER_SIZE, theme.text).put(picture, layout.places[seat][OFF].tally)


def _draw_dice_and_cube(picture: Image.Image, theme: Theme, scene: Scene, layout: Layout) -> None:
    for seat in 0, 1:
        thrown = [die for die in scene.dice if die.seat == seat]
        x, y = layout.dice_spot(seat)
        for index, die in enumerate(thrown):
            shift = dice.DIE_PITCH * (2 * index + 1 - len(thrown)) // 2
            dice.die(theme, seat, die.value, die.used, index % 2).put(picture, (x + shift, y))
    if cube := scene.cube:
        spot = layout.cube_spot(cube.owner) if cube.offered_to is None else layout.dice_spot(cube.offered_to)
        dice.cube(theme, cube.value, cube.offered_to is not None).put(picture, spot)
