"""Paints the emblem above the banner of a mars or a won match."""

from functools import cache
from math import cos, pi, sin

import numpy as np

from renderer.paint import Canvas, Field, Sprite, stroke
from renderer.themes import Theme

EMBLEM_HEIGHT = 132
_STAR_ROOM, _CUP_ROOM, _MARGIN = 96, 132, 24


@cache
def emblem(theme: Theme, stars: int, cup: bool) -> Sprite:
    """A plaque with a row of stars, and a cup in their middle."""
    rooms = [_STAR_ROOM] * stars
    rooms[(stars + 1) // 2 : (stars + 1) // 2] = [_CUP_ROOM] * cup
    width = sum(rooms) + 2 * _MARGIN
    canvas = Canvas(width + 24, EMBLEM_HEIGHT + 24)
    plaque = canvas.box(width, EMBLEM_HEIGHT, 40)
    canvas.shadow(plaque - 4, 0.6, 14)
    canvas.fill(plaque, theme.backdrop, light=1.3 - canvas.y / 150)
    canvas.fill(stroke(plaque + 2, 4), theme.accent)
    for place, room in enumerate(rooms):
        x = sum(rooms[:place]) + (room - sum(rooms)) / 2
        canvas.fill((_cup if room == _CUP_ROOM else _star)(canvas, x), theme.accent, light=1 - canvas.y / 300)
    return canvas.sprite()


def _star(canvas: Canvas, x: float) -> Field:
    def corner(tenths: int, radius: float) -> tuple[float, float]:
        return x + radius * sin(tenths * pi / 5), 2 - radius * cos(tenths * pi / 5)

    arms = [canvas.polygon([corner(tip, 44), corner(tip + 3, 18), corner(tip - 3, 18)]) for tip in range(0, 10, 2)]
    star: Field = np.minimum.reduce(arms)
    return star


def _cup(canvas: Canvas, x: float) -> Field:
    bowl = np.maximum(canvas.box(64, 110, 32, x, -40), -47 - canvas.y)
    handles = [stroke(canvas.disc(16, x + side * 33, -22), 7) for side in (-1, 1)]
    cup: Field = np.minimum.reduce([bowl, *handles, canvas.box(13, 34, 2, x, 24), canvas.box(52, 13, 4, x, 41)])
    return cup
