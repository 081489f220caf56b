"""The empty board. It is kept as tiles, so that all layouts of a theme share the same wood."""

from functools import cache
from threading import Lock

import numpy as np
from PIL import Image

from renderer.layout import (
    FIELD_BOTTOM,
    FIELD_HEIGHT,
    FIELD_TOP,
    HALF,
    PITCH,
    RAIL,
    STRIP,
    TRAY_HEIGHT,
    TRAY_WIDTH,
    WIDTH,
    Layout,
    lay_out,
)
from renderer.paint import Field, Sheet, Sprite, coverage, mix, stroke
from renderer.scene import OFF, Scene
from renderer.stamps import Stamp, press, stamp
from renderer.themes import BLACK, PALETTES, WHITE, Theme

POINT_LENGTH = 356

# Painting a theme's wood takes a moment and much memory, so threads wait for one painter.
_painting = Lock()


def draw_empty_board(picture: Image.Image, scene: Scene) -> None:
    press(picture, empty_board(scene))


def empty_board(scene: Scene) -> tuple[Stamp, ...]:
    """Covers the whole picture with the board, which has no numbers, plates or checkers yet."""
    with _painting:
        return _tiles(PALETTES[scene.theme], lay_out(scene.same_way, scene.home_left, 0), scene.has_bar)


@cache
def _tiles(theme: Theme, layout: Layout, has_bar: bool) -> tuple[Stamp, ...]:
    left, right = layout.halves
    tiles = [
        (_rail(theme, 1), (0, 0)),
        (_rail(theme, -1), (0, FIELD_BOTTOM)),
        (_half(theme, 0), (left, FIELD_TOP)),
        (_half(theme, 1), (right, FIELD_TOP)),
        (_bar(theme, right - left - HALF, has_bar), (left + HALF, FIELD_TOP)),
    ]
    for start, end in (0, left), (right + HALF, WIDTH):
        trays = tuple(sorted(side[OFF].way for side in layout.places if start < side[OFF].x < end))
        tiles.append((_post(theme, end - start, trays), (start, FIELD_TOP)))
    return tuple(stamp(*tile) for tile in tiles)


def _grain(width: int, height: int, seed: int, strength: float) -> Field:
    """The light and dark of a plank whose fibres run down the picture, around 1."""
    random = np.random.default_rng(seed)

    def noise(across: float, along: float) -> Field:
        knots = random.standard_normal((int(height / along) + 2, int(width / across) + 2), np.float32)
        return np.asarray(Image.fromarray(knots).resize((width, height), Image.Resampling.BICUBIC))

    # Growth rings darken slowly and end sharply; the saw cuts them into wandering stripes.
    rings = np.arange(width, dtype=np.float32) / 19 + 1.1 * noise(130, 520) + 0.12 * noise(26, 130)
    rings -= np.floor(rings)
    late_wood = rings * rings * np.minimum((1 - rings) * 7, 1)
    figure: Field = 0.03 - 0.13 * late_wood + 0.028 * noise(60, 420) + 0.022 * noise(3.2, 90)
    return 1 + strength * figure


@cache
def _half(theme: Theme, index: int) -> Sprite:
    sheet = Sheet(HALF, FIELD_HEIGHT)
    sheet.wash(1.0, theme.field, _grain(HALF, FIELD_HEIGHT, 11 + index, theme.grain))

    column = (sheet.x + HALF / 2) // PITCH
    across = np.abs((sheet.x + HALF / 2) % PITCH - PITCH / 2)
    along = (FIELD_HEIGHT / 2 - np.abs(sheet.y)) / POINT_LENGTH
    points = np.maximum(across - (PITCH / 2 - 3) * (1 - along), (along - 1) * POINT_LENGTH)
    veneer = _grain(HALF, FIELD_HEIGHT, 21 + index, theme.grain * 0.8)
    for parity, colour in enumerate(theme.points):
        sheet.fill(points, colour, ((column + (sheet.y > 0)) % 2 == parity).astype(np.float32), veneer)
    sheet.fill(stroke(points, 2), theme.inlay, 0.7)

    # The field lies below the frame, which shades it from the top left.
    wall = np.minimum(
        np.minimum(HALF / 2 + sheet.x, (HALF / 2 - sheet.x) * 2.5),
        np.minimum(FIELD_HEIGHT / 2 + sheet.y, (FIELD_HEIGHT / 2 - sheet.y) * 2.5),
    )
    sheet.wash(0.5 * np.exp(-wall / 7) + 0.14 * theme.grain * np.exp(-wall / 90), BLACK)
    return Sprite(sheet.tile())


@cache
def _rail(theme: Theme, way: int) -> Sprite:
    """The frame's top (1) or bottom (-1), with the strip beyond it."""
    sheet = Sheet(WIDTH, FIELD_TOP)
    sheet.wash(1.0, theme.backdrop)
    frame = sheet.box(WIDTH, 4 * RAIL, 16, y=way * (STRIP + 2 * RAIL - FIELD_TOP / 2))
    sheet.fill(frame, theme.frame, light=_grain(FIELD_TOP, WIDTH, 32 + way, theme.grain * 1.5).T)
    sheet.fill(stroke(frame + 1.5, 3), WHITE, 0.13)
    sheet.fill(stroke(way * sheet.y - FIELD_TOP / 2, 4), mix(theme.frame, theme.accent, 0.4))
    return Sprite(sheet.tile())


def _plank(theme: Theme, width: int) -> Sheet:
    sheet = Sheet(width, FIELD_HEIGHT)
    sheet.wash(1.0, theme.frame, _grain(width, FIELD_HEIGHT, width, theme.grain * 1.5))
    sheet.fill(stroke(np.abs(sheet.x) - width / 2, 4), mix(theme.frame, theme.accent, 0.4))
    return sheet


def _carve(sheet: Sheet, theme: Theme, width: int, height: int, corner: int, y: float) -> None:
    well = sheet.box(width, height, corner, y=y)
    sheet.fill(stroke(well, 3), WHITE, 0.16)
    sheet.fill(well, theme.well, light=_grain(sheet.width, sheet.height, 5, theme.grain))
    lit = coverage(sheet.box(width - 4, height - 4, corner, x=4, y=y + 5), 14)
    sheet.fill(well, BLACK, 0.65 * (1 - lit))


@cache
def _post(theme: Theme, width: int, trays: tuple[int, ...]) -> Sprite:
    """One end of the frame, with a tray at its top (1), its bottom (-1), both or neither."""
    sheet = _plank(theme, width)
    for way in trays:
        _carve(sheet, theme, TRAY_WIDTH + 4, TRAY_HEIGHT - 2, 8, way * (TRAY_HEIGHT + 4 - FIELD_HEIGHT) / 2)
    return Sprite(sheet.tile())


@cache
def _bar(theme: Theme, width: int, in_use: bool) -> Sprite:
    """A bar in use has a groove for each side's hit checkers, against which dark ones stand out."""
    sheet = _plank(theme, width)
    sheet.wash(0.25 * (2 * sheet.x / width) ** 2, BLACK)
    sheet.fill(stroke(sheet.x, 2), BLACK, 0.55)
    leaf_width, leaf_height = min(width - 6, 46), 30 if in_use else 60
    for way in -1, 1:
        if in_use:
            _carve(sheet, theme, width - 12, 226, width // 2 - 6, way * 172)
        y = way * (310 if in_use else 250)
        leaf = sheet.box(leaf_width, leaf_height, 4, y=y)
        sheet.shadow(leaf - 2, 0.6, 5)
        sheet.fill(leaf, theme.metal, light=0.72 - (sheet.y - y) / 260)
        pin = sheet.box(8, leaf_height + 6, 4, y=y)
        sheet.fill(pin, theme.metal, light=np.maximum(1.1 - np.abs(sheet.x + 1) / 7, 0))
        screws = np.hypot(np.abs(sheet.x) - 14, np.abs(sheet.y - y) - leaf_height / 4) - 2.2
        sheet.fill(np.maximum(screws, leaf), BLACK, 0.55)
    return Sprite(sheet.tile())
