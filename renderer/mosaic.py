"""A board's JPEG, joined from cells that were encoded before.

A JPEG is rows of 16-pixel blocks. After a restart marker its bytes depend on nothing before, so with a marker at each
cell's edge, a cell's bytes are the same in every picture that has the same stamps on it. Only new cells are painted and
encoded, and the result is the very file that encoding the whole picture would give.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from io import BytesIO
from itertools import chain

from PIL import Image

from renderer.layout import HEIGHT, WIDTH
from renderer.stamps import CELL_HEIGHT, CELL_WIDTH, COLUMNS, ROWS, Stamp, press

BLOCK = 16
LINES = CELL_HEIGHT // BLOCK
KEPT = 24576  # cells, of about 1.5 KB each

# How coarsely brightness and colour are stored. JPEG's usual steps are meant for photographs: these rise more evenly,
# which gives drawn shapes less error in fewer bytes, markers included.
STEPS = [[round(first + rise * (index // 8 + index % 8)) for index in range(64)] for first, rise in ((7, 2.1), (9, 3))]

_RESTART = re.compile(b"\xff[\xd0-\xd7]")
_START_OF_SCAN, _END = b"\xff\xda", b"\xff\xd9"

Cell = tuple[Stamp, ...]


def encode_whole(picture: Image.Image) -> bytes:
    file = BytesIO()
    picture.save(file, "JPEG", qtables=STEPS, restart_marker_blocks=CELL_WIDTH // BLOCK)
    return file.getvalue()


def encode_stamps(ground: tuple[Stamp, ...], stamps: Iterable[Stamp]) -> bytes:
    """The JPEG of `stamps` pressed on `ground`, which covers the picture."""
    cells = _stamped(_grounded(ground), stamps)
    encoded = list(map(_kept, range(len(cells)), cells))
    if new := [index for index, lines in enumerate(encoded) if not lines]:
        lines = _encode_cells(new, cells)
        for number, index in enumerate(new):
            encoded[index][:] = lines[number * LINES : (number + 1) * LINES]
    rows = (zip(*encoded[start : start + COLUMNS], strict=True) for start in range(0, len(cells), COLUMNS))
    parts = list(_frame())
    parts[1::2] = chain.from_iterable(chain.from_iterable(rows))
    return b"".join(parts)


def _stamped(cells: Sequence[Cell], stamps: Iterable[Stamp]) -> list[Cell]:
    cells = list(cells)
    for each in stamps:
        one = (each,)
        for index in each.cells:
            cells[index] += one
    return cells


@cache
def _grounded(ground: tuple[Stamp, ...]) -> list[Cell]:
    return _stamped([()] * (ROWS * COLUMNS), ground)


@lru_cache(maxsize=KEPT)
def _kept(index: int, cell: Cell) -> list[bytes]:
    """Where a cell's lines of blocks are kept. It is empty until they have been encoded."""
    return []


def _encode_cells(indexes: Sequence[int], cells: Sequence[Cell]) -> list[bytes]:
    """Encodes the cells all at once, one above another."""
    column = Image.new("RGB", (CELL_WIDTH, CELL_HEIGHT * len(indexes)), None)
    picture = Image.new("RGB", (CELL_WIDTH, CELL_HEIGHT), None)
    for number, index in enumerate(indexes):
        press(picture, cells[index], index % COLUMNS * CELL_WIDTH, index // COLUMNS * CELL_HEIGHT)
        column.im.paste(picture.im, (0, number * CELL_HEIGHT, CELL_WIDTH, (number + 1) * CELL_HEIGHT))
    return _RESTART.split(_split(encode_whole(column))[1])


def _split(jpeg: bytes) -> tuple[bytes, bytes]:
    """A JPEG's header, and its blocks."""
    length = jpeg.index(_START_OF_SCAN) + 2
    start = length + int.from_bytes(jpeg[length : length + 2])
    return jpeg[:start], jpeg[start : -len(_END)]


@cache
def _frame() -> list[bytes]:
    """The parts of any board's file, with a gap for each line of each cell."""
    header, blocks = _split(encode_whole(Image.new("RGB", (WIDTH, HEIGHT))))
    return [header, *(part for marker in (*_RESTART.findall(blocks), _END) for part in (b"", marker))]
