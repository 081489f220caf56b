"""The empty board. It is kept as tiles, so that all layouts of a theme share the same wood."""

from functools import cache

import numpy as np
from PIL import Image

from renderer.layout import (
    FIELD_BOTTOM,
    FIELD_HEIGHT,
    FIELD_TOP,
    HALF,
    HEIGHT,
    PITCH,
    RAIL,
    STRIP,
    TRAY_HEIGHT,
    TRAY_WIDTH,
    WIDTH,
    Layout,
    Spot,
)
from renderer.paint import Field, Sheet, coverage, mix, stroke
from renderer.scene import OFF
from renderer.themes import BLACK, WHITE, Theme

POINT_LENGTH = 356
BRASS = (206, 164, 84)


def empty_board(theme: Theme, layout: Layout, has_bar: bool) -> Image.Image:
    """A new picture of the board, with no numbers, plates or checkers."""
    picture = Image.new("RGB", (WIDTH, HEIGHT), None)
    for tile, spot in _tiles(theme, layout, has_bar):
        picture.paste(tile, spot)
    return picture


@cache
def _tiles(theme: Theme, layout: Layout, has_bar: bool) -> list[tuple[Image.Image, Spot]]:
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
    return tiles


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
def _half(theme: Theme, index: int) -> Image.Image:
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
    return sheet.tile()


@cache
def _rail(theme: Theme, way: int) -> Image.Image:
    """The frame's top (1) or bottom (-1), with the strip beyond it."""
    sheet = Sheet(WIDTH, FIELD_TOP)
    sheet.wash(1.0, theme.backdrop)
    frame = sheet.box(WIDTH, 4 * RAIL, 16, y=way * (STRIP + 2 * RAIL - FIELD_TOP / 2))
    sheet.fill(frame, theme.frame, light=_grain(FIELD_TOP, WIDTH, 32 + way, theme.grain * 1.5).T)
    sheet.fill(stroke(frame + 1.5, 3), WHITE, 0.13)
    sheet.fill(stroke(way * sheet.y - FIELD_TOP / 2, 4), mix(theme.frame, theme.accent, 0.4))
    return sheet.tile()


def _plank(theme: Theme, width: int) -> Sheet:
    sheet = Sheet(width, FIELD_HEIGHT)
    sheet.wash(1.0, theme.frame, _grain(width, FIELD_HEIGHT, width, theme.grain * 1.5))
    sheet.fill(stroke(np.abs(sheet.x) - width / 2, 4), mix(theme.frame, theme.accent, 0.4))
    return sheet


@cache
def _post(theme: Theme, width: int, trays: tuple[int, ...]) -> Image.Image:
    """One end of the frame, with a tray at its top (1), its bottom (-1), both or neither."""
    sheet = _plank(theme, width)
    for way in trays:
        y = way * (TRAY_HEIGHT + 4 - FIELD_HEIGHT) / 2
        well = sheet.box(TRAY_WIDTH + 4, TRAY_HEIGHT - 2, 8, y=y)
        sheet.fill(stroke(well, 3), WHITE, 0.16)
        sheet.fill(well, theme.well)
        lit = coverage(sheet.box(TRAY_WIDTH, TRAY_HEIGHT - 6, 8, x=4, y=y + 5), 12)
        sheet.fill(well, BLACK, 0.6 * (1 - lit))
    return sheet.tile()


@cache
def _bar(theme: Theme, width: int, in_use: bool) -> Image.Image:
    sheet = _plank(theme, width)
    sheet.wash(0.25 * (2 * sheet.x / width) ** 2, BLACK)
    sheet.fill(stroke(sheet.x, 2), BLACK, 0.55)
    # A bar in use keeps its hinges small and near the ends, clear of the checkers.
    metal = BRASS if theme.grain == 1 else mix(theme.frame, WHITE, 0.35)
    leaf_width = min(width - 6, 30 if in_use else 46)
    for y in (-320, 320) if in_use else (-250, 250):
        leaf = sheet.box(leaf_width, 60, 4, y=y)
        sheet.shadow(leaf - 2, 0.6, 5)
        sheet.fill(leaf, metal, light=0.72 - (sheet.y - y) / 260)
        sheet.fill(sheet.box(8, 66, 4, y=y), metal, light=np.maximum(1.1 - np.abs(sheet.x + 1) / 7, 0))
        if leaf_width > 24:
            screws = np.hypot(np.abs(sheet.x) - leaf_width / 4 - 2, np.abs(sheet.y - y) - 18) - 2.2
            sheet.fill(screws, BLACK, 0.55)
    return sheet.tile()
