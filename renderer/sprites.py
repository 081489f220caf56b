"""The sprites of the checkers, the dice, the cube and the marks. Each is painted on first use, and cached."""

from functools import cache, lru_cache
from math import cos, radians, sin
from typing import NamedTuple

import numpy as np
from PIL import Image

from renderer.layout import PITCH, RADIUS, RAIL, SLAB, TRAY_HEIGHT, TRAY_WIDTH
from renderer.paint import Canvas, Field, Sprite, coverage, stroke
from renderer.text import number_sprite, render_line
from renderer.themes import BLACK, WHITE, Colour, Material, Theme

COUNT_RADIUS = 27


def _paint_checker(material: Material, radius: int) -> Canvas:
    """Paint a checker with a rounded rim and a dished centre, lit from the top left."""
    canvas = Canvas(2 * radius + 20, 2 * radius + 20)
    body = canvas.disc(radius)
    out = body / radius + 1
    facing = -(0.55 * canvas.x + 0.83 * canvas.y) / (body + radius)
    slope = np.interp(out, (0, 0.52, 0.63, 0.73, 0.8, 0.9, 1), (0, -0.24, -0.7, -0.1, 0.12, 0.6, 1.1))
    lit = (slope * facing).astype(np.float32)

    canvas.shadow(canvas.disc(radius + 1, 1.5, 3), 0.75, 9)
    canvas.fill(body, material.body, light=0.98 + 0.36 * np.minimum(lit, 0) - 0.04 * canvas.y / radius)
    sheen = np.exp(-((canvas.disc(0, -0.3 * radius, -0.45 * radius) / (0.8 * radius)) ** 2))
    canvas.fill(body, WHITE, np.clip(0.42 * np.maximum(lit, 0) + 0.07 * sheen, 0, 1))
    canvas.fill(stroke(body + 1, 2.2), material.rim, 0.9)
    return canvas


@cache
def checker(theme: Theme, seat: int, radius: int = RADIUS) -> Sprite:
    return _paint_checker(theme.sides[seat], radius).sprite()


@cache
def captive(theme: Theme, seat: int) -> Sprite:
    """A pinned checker, which has a padlock and a ring."""
    material = theme.sides[seat]
    canvas = _paint_checker(material, RADIUS)
    canvas.fill(stroke(canvas.disc(RADIUS - 3), 6), theme.hit)
    canvas.fill(stroke(canvas.box(17, 26, 8.5, y=-4), 5), material.ink)
    canvas.fill(canvas.box(29, 21, 4, y=7), material.ink)
    canvas.fill(canvas.box(5, 11, 2.5, y=7), material.body)
    return canvas.sprite()


@lru_cache(maxsize=128)
def count_badge(theme: Theme, seat: int, checkers: int) -> Sprite:
    """The count on a stack's top checker. It is opaque and drawn last, so no mark can hide it."""
    material = theme.sides[seat]
    canvas = Canvas(2 * COUNT_RADIUS + 4, 2 * COUNT_RADIUS + 4)
    canvas.fill(canvas.disc(COUNT_RADIUS + 0.5), material.body, blur=2)
    face = canvas.sprite()
    image = face.image.convert("RGBA")
    digits = number_sprite(checkers, 54 if checkers < 10 else 46, material.ink)
    image.alpha_composite(digits.image.convert("RGBA"), (digits.dx - face.dx, digits.dy - face.dy))
    return Sprite(image.convert("RGBa"), face.dx, face.dy)


@cache
def slab(theme: Theme, seat: int) -> Sprite:
    """A checker that stands on its edge in a tray."""
    material = theme.sides[seat]
    canvas = Canvas(TRAY_WIDTH, SLAB + 3)
    body = canvas.box(TRAY_WIDTH - 2, SLAB - 2, 5)
    canvas.fill(body - 1, BLACK, 0.7)
    canvas.fill(body, material.body, light=1 - 0.3 * (2 * canvas.x / TRAY_WIDTH) ** 2)
    canvas.fill(body, WHITE, 0.22 * np.exp(-(((canvas.x + 8) / 14) ** 2)))
    canvas.fill(stroke(body + 0.8, 1.6), material.rim, 0.9)
    return canvas.sprite()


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
    """A rounded cube's outline, surface point and lighting at each pixel. It spans -1 to 1, with its top at z = 1."""

    outline: Field
    x: Field
    y: Field
    z: Field
    light: Field
    gloss: Field


def _die_canvas(size: int) -> Canvas:
    return Canvas(size * 8 // 5, size * 8 // 5)


@cache
def _trace_solid(size: int, spin: int) -> Solid:
    """Ray-trace a rounded cube that is turned by `spin` degrees."""
    canvas = _die_canvas(size)
    turn = np.eye(3)
    for degrees, (a, b) in (spin, (0, 1)), (17, (1, 2)), (11, (0, 2)):
        c, s = cos(radians(degrees)), sin(radians(degrees))
        step = np.eye(3)
        step[[a, a, b, b], [a, b, a, b]] = c, s, -s, c
        turn = step @ turn
    right, down, toward = turn.T.astype(np.float32)[:, :, None, None]

    # March each pixel's ray up to the surface. How near it comes gives the outline a smooth edge.
    ray = (right * canvas.x + down * canvas.y) / (size / 2) + toward * 1.6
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


def _paint_blank_die(size: int, spin: int, material: Material, glow: Colour | None = None) -> tuple[Canvas, Solid]:
    canvas, solid = _die_canvas(size), _trace_solid(size, spin)
    if glow:
        canvas.fill(solid.outline - 9, glow, blur=9)
    else:
        canvas.shadow(np.roll(solid.outline, (5, 4), (0, 1)) - 5, 0.6, 12)
    canvas.fill(solid.outline - 1.2, material.rim, 0.8)
    canvas.fill(solid.outline, material.body, light=solid.light)
    canvas.fill(solid.outline, WHITE, 0.4 * solid.gloss + 0.16 * np.maximum(solid.light - 0.66, 0))
    return canvas, solid


def _pips(value: int, across: Field, down: Field) -> Field:
    radius = 0.28 if value == 1 else 0.205
    shape: Field = np.min([np.hypot(across - 0.48 * x, down - 0.48 * y) for x, y in PIPS[value]], axis=0)
    return (shape - radius) * DIE_SIZE / 2


@cache
def die(theme: Theme, seat: int, value: int, used: bool, spin: int) -> Sprite:
    """A die, which is smaller and faded once used. `spin` is one of `SPINS`."""
    if used:
        fresh = die(theme, seat, value, False, spin)
        faded = fresh.image.resize((fresh.image.width * 3 // 4, fresh.image.height * 3 // 4), Image.Resampling.BICUBIC)
        bands = [band.point(lambda level: level * 0.55) for band in faded.split()]
        return Sprite(Image.merge("RGBa", bands), fresh.dx * 3 // 4, fresh.dy * 3 // 4)

    material = theme.sides[seat]
    canvas, solid = _paint_blank_die(DIE_SIZE, spin, material)
    inside = coverage(solid.outline)
    canvas.fill(_pips(value, solid.x, solid.y), material.ink, inside * (solid.z > 0.9))
    # The side faces show their pips faintly, so that only the top one is read.
    front = next(face for face in (2, 3) if face not in (value, 7 - value))
    flank = next(face for face in (1, 2, 3) if face not in (value, 7 - value, front))
    for face, depth, across in (front, solid.y, solid.x), (flank, solid.x, solid.y):
        canvas.fill(_pips(face, across, solid.z), material.ink, 0.35 * inside * (np.abs(depth) > 0.9), blur=4)
    return canvas.sprite()


@lru_cache(maxsize=64)
def cube(theme: Theme, value: int, offered: bool) -> Sprite:
    """The doubling cube, which is larger and glows while it is on offer."""
    size = 92 if offered else 66
    material = Material(theme.accent, theme.outline, theme.outline)
    canvas, solid = _paint_blank_die(size, -5 if offered else 0, material, WHITE if offered else None)

    side = 128
    face = Image.new("L", (side, side))
    digits = render_line(str(value), 128, 98, smallest=40)
    face.paste(digits.mask, ((side - digits.mask.width) // 2, side // 2 - digits.rise))
    smooth = np.asarray(face.resize((side // 2, side // 2), Image.Resampling.BOX).resize(face.size), np.float32) / 255
    column, row = (np.clip((axis + 1) * side / 2, 0, side - 1).astype(int) for axis in (solid.x, solid.y))
    canvas.fill(solid.outline, material.ink, smooth[row, column] * (solid.z > 0.9))
    return canvas.sprite()


def _outlined(canvas: Canvas, shape: Field, colour: Colour, theme: Theme) -> Sprite:
    """Paint a mark with a dark outline. Each mark also has its own shape, so that none rests on colour alone."""
    canvas.fill(shape - 2, theme.outline, 0.85)
    canvas.fill(shape, colour)
    return canvas.sprite()


@cache
def movable_ring(theme: Theme) -> Sprite:
    """A ring round a checker that may move."""
    canvas = Canvas(100, 100)
    return _outlined(canvas, stroke(canvas.disc(RADIUS - 3.5), 9), theme.movable, theme)


@cache
def landing_tab(theme: Theme, way: int) -> Sprite:
    """A tab behind the number of a point where a checker may land, pointing at it."""
    canvas = Canvas(PITCH, RAIL + 32)
    tip = canvas.polygon([(0, way * 36), (-way * 16, way * 19), (way * 16, way * 19)])
    return _outlined(canvas, np.minimum(canvas.box(PITCH - 12, RAIL - 8, 11), tip), theme.landing, theme)


@cache
def landing_spot(theme: Theme) -> Sprite:
    """A diamond where the checker would lie."""
    canvas = Canvas(56, 56)
    return _outlined(canvas, canvas.polygon([(0, -20), (20, 0), (0, 20), (-20, 0)]), theme.landing, theme)


@cache
def landing_tray(theme: Theme) -> Sprite:
    """A frame round a tray that may take a checker."""
    canvas = Canvas(TRAY_WIDTH + 24, TRAY_HEIGHT + 24)
    return _outlined(canvas, stroke(canvas.box(TRAY_WIDTH + 12, TRAY_HEIGHT + 6, 12), 8), theme.landing, theme)


@cache
def dashed_checker(theme: Theme, seat: int, colour: Colour) -> Sprite:
    """A dashed outline where a checker was, or would be."""
    canvas = Canvas(2 * RADIUS, 2 * RADIUS)
    edge = canvas.disc(RADIUS - 7)
    canvas.fill(edge, theme.sides[seat].body, 0.28)
    gaps = np.cos(10 * np.arctan2(canvas.y, canvas.x)) * 3 - 1.4
    canvas.fill(stroke(edge, 7), theme.outline, 0.45)
    canvas.fill(np.maximum(stroke(edge, 4), gaps), colour)
    return canvas.sprite()


@cache
def hit_mark(theme: Theme) -> Sprite:
    """Spikes round the place of a hit."""
    canvas = Canvas(124, 124)
    spikes = np.abs(np.arctan2(canvas.y, canvas.x) * 6 / np.pi % 1 - 0.5) * 34
    star = np.maximum((canvas.disc(RADIUS + 2) - spikes) * 0.55, -canvas.disc(RADIUS - 3))
    return _outlined(canvas, star, theme.hit, theme)
