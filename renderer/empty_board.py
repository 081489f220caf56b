"""Paints the empty board. It is kept as tiles, so that all layouts of a theme share the same wood."""

from functools import cache
from threading import Lock

import numpy as np
from PIL import Image

from renderer.jpeg import Stamp, stamp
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
from renderer.paint import Canvas, Field, Sprite, coverage, mix, stroke
from renderer.scene import OFF, Scene
from renderer.themes import BLACK, PALETTES, WHITE, Theme

POINT_LENGTH = 356

# Painting a theme's wood takes a moment and much memory, so threads wait for one painter.
_painting = Lock()
_painted: dict[tuple[object, ...], tuple[Stamp, ...]] = {}


def empty_board(scene: Scene) -> tuple[Stamp, ...]:
    """Tiles that cover the whole picture with the board, without numbers, plates or checkers."""
    if (look := _look(scene)) not in _painted:
        with _painting:
            if look not in _painted:
                _painted[look] = _tiles(
                    PALETTES[scene.theme], lay_out(scene.same_way, scene.home_left, 0), scene.has_bar
                )
    return _painted[look]


def is_painted(scene: Scene) -> bool:
    """Whether the scene's empty board is ready. Painting it takes a hundred times as long as a picture does."""
    return _look(scene) in _painted


def _look(scene: Scene) -> tuple[object, ...]:
    return scene.theme, scene.same_way, scene.home_left, scene.has_bar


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
        tiles.append((_side(theme, end - start, trays), (start, FIELD_TOP)))
    return tuple(stamp(*tile) for tile in tiles)


def _grain(width: int, height: int, seed: int, strength: float) -> Field:
    """The brightness, around 1, of wood whose fibres run down the picture."""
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
    """One half of the field, with its twelve points."""
    canvas = Canvas(HALF, FIELD_HEIGHT)
    canvas.blend(1.0, theme.field, _grain(HALF, FIELD_HEIGHT, 11 + index, theme.grain))

    column = (canvas.x + HALF / 2) // PITCH
    across = np.abs((canvas.x + HALF / 2) % PITCH - PITCH / 2)
    along = (FIELD_HEIGHT / 2 - np.abs(canvas.y)) / POINT_LENGTH
    points = np.maximum(across - (PITCH / 2 - 3) * (1 - along), (along - 1) * POINT_LENGTH)
    veneer = _grain(HALF, FIELD_HEIGHT, 21 + index, theme.grain * 0.8)
    for parity, colour in enumerate(theme.points):
        canvas.fill(points, colour, ((column + (canvas.y > 0)) % 2 == parity).astype(np.float32), veneer)
    canvas.fill(stroke(points, 2), theme.point_edge, 0.7)

    # The field lies below the frame, which shades it from the top left.
    wall = np.minimum(
        np.minimum(HALF / 2 + canvas.x, (HALF / 2 - canvas.x) * 2.5),
        np.minimum(FIELD_HEIGHT / 2 + canvas.y, (FIELD_HEIGHT / 2 - canvas.y) * 2.5),
    )
    canvas.blend(0.5 * np.exp(-wall / 7) + 0.14 * theme.grain * np.exp(-wall / 90), BLACK)
    return Sprite(canvas.image())


@cache
def _rail(theme: Theme, way: int) -> Sprite:
    """The frame's top (1) or bottom (-1), with the strip beyond it."""
    canvas = Canvas(WIDTH, FIELD_TOP)
    canvas.blend(1.0, theme.backdrop)
    frame = canvas.box(WIDTH, 4 * RAIL, 16, y=way * (STRIP + 2 * RAIL - FIELD_TOP / 2))
    canvas.fill(frame, theme.frame, light=_grain(FIELD_TOP, WIDTH, 32 + way, theme.grain * 1.5).T)
    canvas.fill(stroke(frame + 1.5, 3), WHITE, 0.13)
    canvas.fill(stroke(way * canvas.y - FIELD_TOP / 2, 4), mix(theme.frame, theme.accent, 0.4))
    return Sprite(canvas.image())


def _plank(theme: Theme, width: int) -> Canvas:
    canvas = Canvas(width, FIELD_HEIGHT)
    canvas.blend(1.0, theme.frame, _grain(width, FIELD_HEIGHT, width, theme.grain * 1.5))
    canvas.fill(stroke(np.abs(canvas.x) - width / 2, 4), mix(theme.frame, theme.accent, 0.4))
    return canvas


def _paint_hollow(canvas: Canvas, theme: Theme, width: int, height: int, corner: int, y: float) -> None:
    """Paint a hollow in the frame."""
    well = canvas.box(width, height, corner, y=y)
    canvas.fill(stroke(well, 3), WHITE, 0.16)
    canvas.fill(well, theme.tray, light=_grain(canvas.width, canvas.height, 5, theme.grain))
    lit = coverage(canvas.box(width - 4, height - 4, corner, x=4, y=y + 5), 14)
    canvas.fill(well, BLACK, 0.65 * (1 - lit))


@cache
def _side(theme: Theme, width: int, trays: tuple[int, ...]) -> Sprite:
    """One side of the frame, with a tray at its top (1), its bottom (-1), both or neither."""
    canvas = _plank(theme, width)
    for way in trays:
        _paint_hollow(canvas, theme, TRAY_WIDTH + 4, TRAY_HEIGHT - 2, 8, way * (TRAY_HEIGHT + 4 - FIELD_HEIGHT) / 2)
    return Sprite(canvas.image())


@cache
def _bar(theme: Theme, width: int, in_use: bool) -> Sprite:
    """The bar, with its hinges. One in use has a groove for each side's hit checkers, so that dark ones stand out."""
    canvas = _plank(theme, width)
    canvas.blend(0.25 * (2 * canvas.x / width) ** 2, BLACK)
    canvas.fill(stroke(canvas.x, 2), BLACK, 0.55)
    leaf_width, leaf_height = min(width - 6, 46), 30 if in_use else 60
    for way in -1, 1:
        if in_use:
            _paint_hollow(canvas, theme, width - 12, 226, width // 2 - 6, way * 172)
        y = way * (310 if in_use else 250)
        leaf = canvas.box(leaf_width, leaf_height, 4, y=y)
        canvas.shadow(leaf - 2, 0.6, 5)
        canvas.fill(leaf, theme.metal, light=0.72 - (canvas.y - y) / 260)
        pin = canvas.box(8, leaf_height + 6, 4, y=y)
        canvas.fill(pin, theme.metal, light=np.maximum(1.1 - np.abs(canvas.x + 1) / 7, 0))
        screws = np.hypot(np.abs(canvas.x) - 14, np.abs(canvas.y - y) - leaf_height / 4) - 2.2
        canvas.fill(np.maximum(screws, leaf), BLACK, 0.55)
    return Sprite(canvas.image())
