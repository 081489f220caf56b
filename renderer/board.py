"""Draws a board as a list of stamps: its checkers, marks, numbers, dice, plates and banner."""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import product

from PIL import Image

from renderer import arrows, sprites
from renderer.emblem import EMBLEM_HEIGHT, emblem
from renderer.empty_board import empty_board
from renderer.jpeg import LARGEST, Stamp, encode, encode_stamps, paste_stamps, stamp
from renderer.layout import (
    HEIGHT,
    MIDDLE,
    SLAB,
    SLOTS,
    STRIP,
    TRAY_HEIGHT,
    WIDTH,
    Layout,
    Place,
    Stacks,
    free_slot,
    layout_of,
    stack_of,
    stacks_of,
)
from renderer.paint import Canvas, Sprite, stroke
from renderer.scene import BAR, OFF, Scene, ThemeName
from renderer.shaping import direction_mark
from renderer.text import Label, can_draw, name_or_icon, number_sprite
from renderer.themes import PALETTES, Colour, Theme

NUMBER_SIZE = 48
PLATE_LEFT, PLATE_WIDTH, PLATE_HEIGHT = 8, 716, 60
SCORE_WIDTH = 84
NAME_LEFT = 104
TITLE_RIGHT = WIDTH - 14
BANNER_WIDTH, BANNER_HEIGHT = 900, 124


def draw_board(scene: Scene) -> bytes:
    """Draw the scene as a JPEG."""
    jpeg = encode_stamps(empty_board(scene), _stamps(scene))
    return jpeg if len(jpeg) <= LARGEST else encode(compose(scene))


def paint_in_advance(theme: ThemeName) -> None:
    """Paint a theme's dice and arrows now, which would otherwise slow its first few hundred pictures."""
    for seat, value, used, spin in product((0, 1), sprites.PIPS, (False, True), sprites.SPINS):
        sprites.die(PALETTES[theme], seat, value, used, spin)
    arrows.paint_in_advance(PALETTES[theme])


def compose(scene: Scene) -> Image.Image:
    """Draw the scene as an image."""
    picture = Image.new("RGB", (WIDTH, HEIGHT), None)
    paste_stamps(picture, (*empty_board(scene), *_stamps(scene)))
    return picture


def _stamps(scene: Scene) -> list[Stamp]:
    """Everything on the board, from the bottom layer up. Numbers, counts and dice lie over any mark."""
    theme, layout = PALETTES[scene.theme], layout_of(scene)
    stacks = stacks_of(scene, layout)
    stamps = [*_plates(theme, scene), *_checkers(theme, scene, layout, stacks)]
    if scene.arrows:
        stamps += arrows.stamps(theme, scene, layout, stacks)
    if scene.turn is not None:
        stamps += _legal_marks(theme, scene, layout, stacks, scene.turn)
    stamps += _numbers(theme, scene, layout, stacks)
    stamps += _dice_and_cube(theme, scene, layout)
    if scene.banner:
        stamps += _banner(theme, scene)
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
    sprite = (sprites.captive if captive else sprites.checker)(theme, seat)
    return tuple(stamp(sprite, place.slot(slot)) for slot in range(first, first + shown)[:: place.way])


@lru_cache(maxsize=512)
def _tray(theme: Theme, tray: Place, seat: int, off: int) -> tuple[Stamp, ...]:
    """The checkers in a tray, or a small one to show whose it is."""
    spots = ((tray.x, tray.y + tray.way * (15 + SLAB * index)) for index in range(off))
    slabs = tuple(stamp(sprites.slab(theme, seat), spot) for spot in spots)
    return slabs or (stamp(sprites.checker(theme, seat, 13), tray.count_spot),)


def _legal_marks(theme: Theme, scene: Scene, layout: Layout, stacks: Stacks, seat: int) -> Iterator[Stamp]:
    """The marks on the checkers that may move, and on the points where they may land."""
    places = layout.places[seat]
    for point in scene.movable:
        if stack := stack_of(stacks, places[point], seat):
            yield stamp(sprites.movable_ring(theme), places[point].slot(stack.top))
    for point in scene.landings:
        place = places[point]
        if point == OFF:
            yield stamp(sprites.landing_tray(theme), (place.x, place.y + place.way * (TRAY_HEIGHT // 2 + 2)))
            continue
        yield stamp(sprites.landing_tab(theme, place.way), place.number_spot)
        if (slot := free_slot(stacks, place)) < SLOTS:
            yield stamp(sprites.landing_spot(theme), place.slot(slot))


def _numbers(theme: Theme, scene: Scene, layout: Layout, stacks: Stacks) -> Iterator[Stamp]:
    tabs = () if scene.turn is None else {layout.places[scene.turn][point] for point in scene.landings}
    for place, plain, on_tab in _point_numbers(theme, layout, scene.numbering):
        yield on_tab if place in tabs else plain
    for place, here in stacks.items():
        for stack in here:
            if stack.shows_count:
                yield stamp(sprites.count_badge(theme, stack.seat, stack.checkers), place.slot(stack.top))
    for seat, side in enumerate(scene.sides):
        if side.counts[OFF]:
            yield stamp(number_sprite(side.counts[OFF], NUMBER_SIZE, theme.text), layout.places[seat][OFF].count_spot)


@cache
def _point_numbers(theme: Theme, layout: Layout, seat: int) -> list[tuple[Place, Stamp, Stamp]]:
    """Each point with its number on the rail, and on a tab."""

    def number(point: int, colour: Colour) -> Stamp:
        return stamp(number_sprite(point, NUMBER_SIZE, colour), places[point].number_spot)

    places = layout.places[seat]
    return [(places[point], number(point, theme.text), number(point, theme.outline)) for point in range(1, BAR)]


def _dice_and_cube(theme: Theme, scene: Scene, layout: Layout) -> Iterator[Stamp]:
    for seat in 0, 1:
        thrown = [die for die in scene.dice if die.seat == seat]
        x, y = layout.dice_spot(seat)
        for index, die in enumerate(thrown):
            shift = sprites.DIE_PITCH * (2 * index + 1 - len(thrown)) // 2
            yield stamp(sprites.die(theme, seat, die.value, die.used, sprites.SPINS[index % 2]), (x + shift, y))
    if cube := scene.cube:
        spot = layout.cube_spot(cube.owner) if cube.offered_to is None else layout.dice_spot(cube.offered_to)
        yield stamp(sprites.cube(theme, cube.value, cube.offered_to is not None), spot)


def _plates(theme: Theme, scene: Scene) -> Iterator[Stamp]:
    """Each player's plate, and the title or note beside it."""
    for seat, side in enumerate(scene.sides):
        near, lit = seat == scene.bottom, seat == scene.turn
        y = HEIGHT - STRIP // 2 if near else STRIP // 2
        yield from _plate_with_text(theme, seat, lit, y, side.name, side.score, side.pips, scene.pips_label)
        if text := scene.note if near else scene.title:
            room = TITLE_RIGHT - PLATE_LEFT - PLATE_WIDTH - 16
            yield stamp(Label(text, theme.accent if near else theme.text, "right", 38, room, 26), (TITLE_RIGHT, y))


def _plate_with_text(
    theme: Theme, seat: int, lit: bool, y: int, name: str, score: int | None, pips: int | None, pips_label: str
) -> list[Stamp]:
    ink, quiet = (theme.outline, theme.outline) if lit else (theme.text, theme.quiet_text)
    stamps = [stamp(_plate(theme, seat, lit, score is not None), (PLATE_LEFT, y - PLATE_HEIGHT // 2))]
    right = PLATE_LEFT + PLATE_WIDTH
    if score is not None:
        stamps.append(stamp(number_sprite(score, 50 if score < 100 else 44, theme.text), (right - 45, y)))
        right -= SCORE_WIDTH
    right -= 20
    if pips is not None:
        label = Label(pips_label, quiet, "right", 30, 100, 24)
        stamps += stamp(Label(str(pips), ink, "left", 42), (right - 62, y)), stamp(label, (right - 74, y + 4))
        right -= 88 + label.line.mask.width
    if name := name_or_icon(name):
        stamps.append(stamp(Label(name, ink, "left", 42, right - NAME_LEFT, 34), (NAME_LEFT, y)))
    return stamps


@cache
def _plate(theme: Theme, seat: int, lit: bool, scored: bool) -> Sprite:
    """A plate without its text. That of the player who must act is lit, and has a pointer."""
    canvas = Canvas(PLATE_WIDTH, PLATE_HEIGHT)
    left = -PLATE_WIDTH / 2
    canvas.blend(1.0, theme.backdrop)
    canvas.fill(
        canvas.box(PLATE_WIDTH, PLATE_HEIGHT, 16), theme.accent if lit else theme.plate, light=1 - canvas.y / 400
    )
    if lit:
        canvas.fill(canvas.polygon([(left + 10, -13), (left + 29, 0), (left + 10, 13)]), theme.outline)
    if scored:
        window = canvas.box(SCORE_WIDTH - 4, PLATE_HEIGHT - 10, 12, x=PLATE_WIDTH / 2 - 45)
        canvas.fill(window, theme.backdrop)
    tile = canvas.image()
    sprites.checker(theme, seat, 24).paste(tile, (58, PLATE_HEIGHT // 2))
    return Sprite(tile)


def _banner(theme: Theme, scene: Scene) -> Iterator[Stamp]:
    text = scene.banner if can_draw(scene.banner) else scene.plain_banner or scene.banner
    headline, _, detail = text.partition("\n")
    if scene.plain_banner:
        # A sentence runs the way of its language, and not that of a name with which it begins.
        headline = direction_mark(scene.plain_banner) + headline
    x, room = WIDTH // 2, BANNER_WIDTH - 60
    if scene.stars or scene.cup:
        yield stamp(emblem(theme, scene.stars, scene.cup), (x, MIDDLE - (BANNER_HEIGHT + EMBLEM_HEIGHT) // 2 - 10))
    yield stamp(_banner_panel(theme), (x, MIDDLE))
    size, y = (56, MIDDLE - 25) if detail else (68, MIDDLE)
    yield stamp(Label(headline, theme.accent, "centre", size, room, 40), (x, y))
    if detail:
        yield stamp(Label(detail, theme.text, "centre", 40, room, 30), (x, MIDDLE + 31))


@cache
def _banner_panel(theme: Theme) -> Sprite:
    canvas = Canvas(BANNER_WIDTH + 24, BANNER_HEIGHT + 24)
    panel = canvas.box(BANNER_WIDTH, BANNER_HEIGHT, 22)
    canvas.shadow(panel - 4, 0.6, 14)
    canvas.fill(panel, theme.backdrop, light=1.2 - canvas.y / 150)
    canvas.fill(stroke(panel + 2, 4), theme.accent)
    return canvas.sprite()
