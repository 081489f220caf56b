"""Encodes JPEGs, and joins a board's from cells that were encoded before.

A JPEG is rows of 16-pixel blocks. After a restart marker its bytes depend on nothing before, so with a marker at each
cell's edge, a cell's bytes are the same in every picture that has the same stamps on it. Only new cells are painted and
encoded, and the result is the very file that encoding the whole picture would give.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from io import BytesIO
from operator import add
from typing import Protocol

from PIL import Image

from renderer.layout import HEIGHT, WIDTH, Box, Spot

LARGEST = 200_000  # bytes
QUALITIES = (76, 65, 50)  # the first keeps nearly every picture within LARGEST

# Smaller cells take longer to find and join, and larger ones are new more often.
CELL_WIDTH, CELL_HEIGHT = 96, 64
COLUMNS, ROWS = WIDTH // CELL_WIDTH, HEIGHT // CELL_HEIGHT
BLOCK = 16
LINES = CELL_HEIGHT // BLOCK
MOST_CACHED = 24576  # cells, of about 1.5 KB each

# How coarsely brightness and colour are stored. JPEG's usual steps are meant for photographs: these rise more evenly,
# which gives drawn shapes less error in fewer bytes, markers included.
STEPS = [[round(first + rise * (index // 8 + index % 8)) for index in range(64)] for first, rise in ((7, 2.1), (9, 3))]

_RESTART = re.compile(b"\xff[\xd0-\xd7]")
_START_OF_SCAN, _END = b"\xff\xda", b"\xff\xd9"


class Drawable(Protocol):
    def box(self, spot: Spot) -> Box: ...

    def paste(self, picture: Image.Image, spot: Spot) -> None: ...


class Stamp:
    """A sprite or a label in its place on the board, with the indexes of the cells that it touches.

    Stamps are compared by identity, so whoever makes one caches it. One made anew only costs a repainting.
    """

    __slots__ = "cells", "drawable", "x", "y"

    def __init__(self, drawable: Drawable, spot: Spot) -> None:
        self.drawable, (self.x, self.y) = drawable, spot
        left, top, right, bottom = drawable.box(spot)
        self.cells = _cells(left // CELL_WIDTH, top // CELL_HEIGHT, -(-right // CELL_WIDTH), -(-bottom // CELL_HEIGHT))


# Room for every checker, mark, number and die in every theme and layout.
stamp = lru_cache(maxsize=16384)(Stamp)

Cell = tuple[Stamp, ...]


def paste_stamps(picture: Image.Image, stamps: Iterable[Stamp], left: int = 0, top: int = 0) -> None:
    """Paste the stamps in order, on a picture of the part of the board that begins at `left` and `top`."""
    for each in stamps:
        each.drawable.paste(picture, (each.x - left, each.y - top))


def encode(picture: Image.Image) -> bytes:
    """Encode any picture as a JPEG that is small enough for any chat."""
    for quality in QUALITIES:
        file = BytesIO()
        picture.save(file, "JPEG", quality=quality)
        if file.tell() <= LARGEST:
            break
    return file.getvalue()


def encode_with_markers(picture: Image.Image) -> bytes:
    """Encode a picture with a restart marker at each cell's edge."""
    file = BytesIO()
    picture.save(file, "JPEG", qtables=STEPS, restart_marker_blocks=CELL_WIDTH // BLOCK)
    return file.getvalue()


def encode_stamps(background: tuple[Stamp, ...], stamps: Sequence[Stamp]) -> bytes:
    """Encode `stamps` over `background`, which covers the picture, using the cells that are cached."""
    cells = _add_stamps(_background_cells(background), stamps)
    encoded = list(map(cached_lines, range(len(cells)), cells))
    if new := [index for index, lines in enumerate(encoded) if not lines]:
        lines = _encode_cells(new, cells)
        for number, index in enumerate(new):
            encoded[index][:] = list(map(add, lines[number * LINES : (number + 1) * LINES], _markers(index)))
    parts = [_header()]
    for start in range(0, len(cells), COLUMNS):
        for line in zip(*encoded[start : start + COLUMNS], strict=True):
            parts += line
    return b"".join(parts)


@lru_cache(maxsize=MOST_CACHED)
def cached_lines(index: int, cell: Cell) -> list[bytes]:
    """The list that keeps a cell's lines of blocks, each with its marker. It is empty until they are encoded."""
    return []


@cache
def _cells(left: int, top: int, right: int, bottom: int) -> tuple[int, ...]:
    columns, rows = range(max(left, 0), min(right, COLUMNS)), range(max(top, 0), min(bottom, ROWS))
    return tuple(row * COLUMNS + column for row in rows for column in columns)


def _add_stamps(cells: Sequence[Cell], stamps: Iterable[Stamp]) -> list[Cell]:
    cells = list(cells)
    for each in stamps:
        one = (each,)
        for index in each.cells:
            cells[index] += one
    return cells


@cache
def _background_cells(background: tuple[Stamp, ...]) -> list[Cell]:
    return _add_stamps([()] * (ROWS * COLUMNS), background)


def _encode_cells(indexes: Sequence[int], cells: Sequence[Cell]) -> list[bytes]:
    """Paint these cells one above another, encode them at once, and return all their lines."""
    column = Image.new("RGB", (CELL_WIDTH, CELL_HEIGHT * len(indexes)), None)
    picture = Image.new("RGB", (CELL_WIDTH, CELL_HEIGHT), None)
    for number, index in enumerate(indexes):
        paste_stamps(picture, cells[index], index % COLUMNS * CELL_WIDTH, index // COLUMNS * CELL_HEIGHT)
        column.paste(picture, (0, number * CELL_HEIGHT))
    return _RESTART.split(_split(encode_with_markers(column))[1])


def _split(jpeg: bytes) -> tuple[bytes, bytes]:
    """A JPEG's header, and its blocks."""
    length = jpeg.index(_START_OF_SCAN) + 2
    start = length + int.from_bytes(jpeg[length : length + 2])
    return jpeg[:start], jpeg[start : -len(_END)]


@cache
def _header() -> bytes:
    return _split(encode_with_markers(Image.new("RGB", (WIDTH, HEIGHT))))[0]


@cache
def _markers(index: int) -> tuple[bytes, ...]:
    """The marker that follows each line of a cell. They count round from 0 to 7, and the last ends the file."""
    places = ((index // COLUMNS * LINES + line) * COLUMNS + index % COLUMNS for line in range(LINES))
    return tuple(_END if place == ROWS * LINES * COLUMNS - 1 else bytes((0xFF, 0xD0 + place % 8)) for place in places)
