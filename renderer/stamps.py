"""A board as a list of stamps, each a ready-made sprite in its place, and the grid of cells that they fall on."""

from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Protocol

from PIL import Image

from renderer.layout import HEIGHT, WIDTH, Box, Spot

# Smaller cells take longer to find and join, and larger ones are new more often.
CELL_WIDTH, CELL_HEIGHT = 96, 64
COLUMNS, ROWS = WIDTH // CELL_WIDTH, HEIGHT // CELL_HEIGHT


class Figure(Protocol):
    def box(self, spot: Spot) -> Box: ...

    def put(self, picture: Image.Image, spot: Spot) -> None: ...


class Stamp:
    """Compared by identity, so whoever makes one caches it. One made anew is right, and only costs a repainting."""

    __slots__ = "cells", "figure", "x", "y"

    def __init__(self, figure: Figure, spot: Spot) -> None:
        self.figure, (self.x, self.y) = figure, spot
        left, top, right, bottom = figure.box(spot)
        self.cells = _cells(left // CELL_WIDTH, top // CELL_HEIGHT, -(-right // CELL_WIDTH), -(-bottom // CELL_HEIGHT))


# Room for every checker, mark, number and die in every look.
stamp = lru_cache(maxsize=16384)(Stamp)


def press(picture: Image.Image, stamps: Iterable[Stamp], left: int = 0, top: int = 0) -> None:
    """Paints the stamps in order, on the part of the board that begins at `left` and `top`."""
    for each in stamps:
        each.figure.put(picture, (each.x - left, each.y - top))


@cache
def _cells(left: int, top: int, right: int, bottom: int) -> tuple[int, ...]:
    columns, rows = range(max(left, 0), min(right, COLUMNS)), range(max(top, 0), min(bottom, ROWS))
    return tuple(row * COLUMNS + column for row in rows for column in columns)
