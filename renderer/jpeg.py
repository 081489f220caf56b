"""Encodes a picture small enough for any chat."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from typing import BinaryIO

from PIL import Image

LARGEST = 200_000  # bytes
QUALITIES = (76, 65, 50)  # the first keeps all but a freak picture within LARGEST


# A new file's pages have to be cleared, which costs a twentieth of a picture. There is one for each drawing thread.
_spare_files: list[BinaryIO] = []
if sys.platform == "linux":
    os.register_at_fork(after_in_child=_spare_files.clear)


def encode(picture: Image.Image) -> bytes:
    for quality in QUALITIES:
        with _scratch_file() as file:
            picture.save(file, "JPEG", quality=quality)
            size = file.tell()
            file.seek(0)
            jpeg = file.read(size)
        if size <= LARGEST:
            break
    return jpeg


@contextmanager
def _scratch_file() -> Iterator[BinaryIO]:
    try:
        file = _spare_files.pop()
    except IndexError:
        file = _new_file()
    file.seek(0)
    yield file
    _spare_files.append(file)


def _new_file() -> BinaryIO:
    # Pillow lets other threads run only while it encodes into a real file. Linux can keep one in memory.
    if sys.platform == "linux":
        with suppress(OSError, AttributeError):
            return os.fdopen(os.memfd_create("picture"), "w+b", buffering=0)
    return BytesIO()
