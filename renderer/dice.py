"""The dice and the doubling cube: one rounded solid, traced once for each way that it lies."""

from functools import cache, lru_cache
from math import cos, radians, sin
from typing import NamedTuple

import numpy as np
from PIL import Image

from renderer.lettering import set_line
from renderer.paint import Field, Sheet, Sprite, coverage
from renderer.themes import WHITE, Colour, Material, Theme

DIE_SIZE = 80
DIE_PITCH = 108
ROUNDING = 0.26
PIPS = {
    1: ((0, 0),),
    2: ((-1, 1), (1, -1)),
    3: ((-1, 1), (0, 0), (1, -1)),
    4: ((-1, -1), (-1, 1), (1, -1), (1, 1)),
    5: ((-1, -1), (-1, 1), (0, 0), (1, -1), (1, 1)),
    6: ((-1, -1), (-1, 0), (-1, 1), (1, -1), (1, 0), (1, 1)),
}
SPINS = (-7, 6)  # degrees; dice that lie side by side take these in turn


class Solid(NamedTuple):
    """What each pixel sees of a rounded cube that spans -1 to 1, with its top face at z = 1."""

    outline: Field
    x: Field
    y: Field
    z: Field
    light: Field
    gloss: Field


def _sheet(size: int) -> Sheet:
    return Sheet(size * 8 // 5, size * 8 // 5)


@cache
def _solid(size: int, spin: int) -> Solid:
    sheet = _sheet(size)
    turn = np.eye(3)
    for degrees, (a, b) in (spin, (0, 1)), (17, (1, 2)), (11, (0, 2)):
        c, s = cos(radians(degrees)), sin(radians(degrees))
        step = np.eye(3)
        step[[a, a, b, b], [a, b, a, b]] = c, s, -s, c
        turn = step @ turn
    right, down, toward = turn.T.astype(np.float32)[:, :, None, None]

    # March each pixel's ray up to the surface. How near it comes gives the outline a smooth edge.
    ray = (right * sheet.x + down * sheet.y) / (size / 2) + toward * 1.6
    nearest = np.full(ray.shape[1:], np.inf, np.float32)
    for _ in range(24):
        beyond = np.sign(ray) * np.maximum(np.abs(ray) - (1 - ROUNDING), 0)
        reach = np.sqrt((beyond * beyond).sum(axis=0))
        nearest = np.minimum(nearest, reach - ROUNDING)
        ray = ray - toward * np.minimum(reach - ROUNDING, 0.12)
    normal = beyond / reach
    lamp = (normal * (-0.36 * right - 0.5 * down + 0.79 * toward)).sum(axis=0)
    gloss = np.clip((normal * (-0.42 * right - 0.62 * down + 0.66 * toward)).sum(axis=0), 0, 1) ** 14
    return Solid(nearest * size / 2 - 0.6, ray[0], ray[1], ray[2], 0.64 + 0.39 * np.clip(lamp, -0.1, 1), gloss)


def _block(size: int, spin: int, material: Material, glow: Colour | None = None) -> tuple[Sheet, Solid]:
    sheet, solid = _sheet(size), _solid(size, spin)
    if glow:
        sheet.fill(solid.outline - 9, glow, blur=9)
    else:
        sheet.shadow(np.roll(solid.outline, (5, 4), (0, 1)) - 5, 0.6, 12)
    sheet.fill(solid.outline - 1.2, material.rim, 0.8)
    sheet.fill(solid.outline, material.body, light=solid.light)
    sheet.fill(solid.outline, WHITE, 0.4 * solid.gloss + 0.16 * np.maximum(solid.light - 0.66, 0))
    return sheet, solid


def _pips(value: int, across: Field, down: Field) -> Field:
    radius = 0.28 if value == 1 else 0.205
    shape: Field = np.min([np.hypot(across - 0.48 * x, down - 0.48 * y) for x, y in PIPS[value]], axis=0)
    return (shape - radius) * DIE_SIZE / 2


@cache
def die(theme: Theme, seat: int, value: int, used: bool, lie: int) -> Sprite:
    """A die that has been used is smaller and faded. `lie` picks one of `SPINS`."""
    if used:
        fresh = die(theme, seat, value, False, lie)
        faded = fresh.image.resize((fresh.image.width * 3 // 4, fresh.image.height * 3 // 4), Image.Resampling.BICUBIC)
        bands = [band.point(lambda level: level * 0.55) for band in faded.split()]
        return Sprite(Image.merge("RGBa", bands), fresh.dx * 3 // 4, fresh.dy * 3 // 4)

    material = theme.sides[seat]
    sheet, solid = _block(DIE_SIZE, SPINS[lie], material)
    inside = coverage(solid.outline)
    sheet.fill(_pips(value, solid.x, solid.y), material.ink, inside * (solid.z > 0.9))
    # The side faces show their pips faintly, so that only the top one is read.
    front = next(face for face in (2, 3) if face not in (value, 7 - value))
    flank = next(face for face in (1, 2, 3) if face not in (value, 7 - value, front))
    for face, depth, across in (front, solid.y, solid.x), (flank, solid.x, solid.y):
        sheet.fill(_pips(face, across, solid.z), material.ink, 0.35 * inside * (np.abs(depth) > 0.9), blur=4)
    return sheet.sprite()


@lru_cache(maxsize=64)
def cube(theme: Theme, value: int, offered: bool) -> Sprite:
    """The cube on the bar, or larger and glowing while it is on offer."""
    size = 92 if offered else 66
    material = Material(theme.accent, theme.outline, theme.outline)
    sheet, solid = _block(size, -5 if offered else 0, material, WHITE if offered else None)

    side = 128
    face = Image.new("L", (side, side))
    digits = set_line(str(value), 128, 98, smallest=40)
    face.paste(digits.mask, ((side - digits.mask.width) // 2, side // 2 - digits.rise))
    smooth = np.asarray(face.resize((side // 2, side // 2), Image.Resampling.BOX).resize(face.size), np.float32) / 255
    column, row = (np.clip((axis + 1) * side / 2, 0, side - 1).astype(int) for axis in (solid.x, solid.y))
    sheet.fill(solid.outline, material.ink, smooth[row, column] * (solid.z > 0.9))
    return sheet.sprite()
