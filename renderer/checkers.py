"""The checkers: lying on a point, held captive, carrying a count, or standing in a tray."""

from functools import cache, lru_cache

import numpy as np

from renderer.layout import RADIUS, SLAB, TRAY_WIDTH
from renderer.lettering import numeral
from renderer.paint import Sheet, Sprite, stroke
from renderer.themes import BLACK, WHITE, Material, Theme

COUNT_RADIUS = 27


def _turned(material: Material, radius: int) -> Sheet:
    """A checker turned on a lathe, with a rounded rim and a dished centre, lit from the top left."""
    sheet = Sheet(2 * radius + 20, 2 * radius + 20)
    body = sheet.disc(radius)
    out = body / radius + 1
    facing = -(0.55 * sheet.x + 0.83 * sheet.y) / (body + radius)
    slope = np.interp(out, (0, 0.52, 0.63, 0.73, 0.8, 0.9, 1), (0, -0.24, -0.7, -0.1, 0.12, 0.6, 1.1))
    lit = (slope * facing).astype(np.float32)

    sheet.shadow(sheet.disc(radius + 1, 1.5, 3), 0.75, 9)
    sheet.fill(body, material.body, light=0.98 + 0.36 * np.minimum(lit, 0) - 0.04 * sheet.y / radius)
    sheen = np.exp(-((sheet.disc(0, -0.3 * radius, -0.45 * radius) / (0.8 * radius)) ** 2))
    sheet.fill(body, WHITE, np.clip(0.42 * np.maximum(lit, 0) + 0.07 * sheen, 0, 1))
    sheet.fill(stroke(body + 1, 2.2), material.rim, 0.9)
    return sheet


@cache
def checker(theme: Theme, seat: int, radius: int = RADIUS) -> Sprite:
    return _turned(theme.sides[seat], radius).sprite()


@cache
def captive(theme: Theme, seat: int) -> Sprite:
    """A checker under a padlock, in a ring of warning."""
    material = theme.sides[seat]
    sheet = _turned(material, RADIUS)
    sheet.fill(stroke(sheet.disc(RADIUS - 3), 6), theme.hit)
    sheet.fill(stroke(sheet.box(17, 26, 8.5, y=-4), 5), material.ink)
    sheet.fill(sheet.box(29, 21, 4, y=7), material.ink)
    sheet.fill(sheet.box(5, 11, 2.5, y=7), material.body)
    return sheet.sprite()


@lru_cache(maxsize=128)
def count(theme: Theme, seat: int, checkers: int) -> Sprite:
    """The centre of a stack's top checker. It is opaque and drawn last, so no mark can hide the number."""
    material = theme.sides[seat]
    sheet = Sheet(2 * COUNT_RADIUS + 4, 2 * COUNT_RADIUS + 4)
    sheet.fill(sheet.disc(COUNT_RADIUS + 0.5), material.body, blur=2)
    face = sheet.sprite()
    image = face.image.convert("RGBA")
    digits = numeral(checkers, 54 if checkers < 10 else 46, material.ink)
    image.alpha_composite(digits.image.convert("RGBA"), (digits.dx - face.dx, digits.dy - face.dy))
    return Sprite(image.convert("RGBa"), face.dx, face.dy)


@cache
def slab(theme: Theme, seat: int) -> Sprite:
    """A checker on its edge."""
    material = theme.sides[seat]
    sheet = Sheet(TRAY_WIDTH, SLAB + 3)
    body = sheet.box(TRAY_WIDTH - 2, SLAB - 2, 5)
    sheet.fill(body - 1, BLACK, 0.7)
    sheet.fill(body, material.body, light=1 - 0.3 * (2 * sheet.x / TRAY_WIDTH) ** 2)
    sheet.fill(body, WHITE, 0.22 * np.exp(-(((sheet.x + 8) / 14) ** 2)))
    sheet.fill(stroke(body + 0.8, 1.6), material.rim, 0.9)
    return sheet.sprite()
