"""Encodes a picture small enough for any chat."""

import os
import sys
from contextlib import suppress
from io import BytesIO
from typing import BinaryIO

from PIL import Image

LARGEST = 200_000  # bytes
QUALITIES = (76, 65, 50)  # the first keeps all but a freak picture within LARGEST


def encode(picture: Image.Image) -> bytes:
    for quality in QUALITIES:
        with _scratch_file() as file:
            picture.save(file, "JPEG", quality=quality)
            file.seek(0)
            jpeg = file.read()
        if len(jpeg) <= LARGEST:
            break
    return jpeg


def _scratch_file() -> BinaryIO:
    # Pillow lets other threads run only while it encodes into a real file. Linux can keep one in memory.
    if sys.platform == "linux":
        with suppress(OSError, AttributeError):
            return os.fdopen(os.memfd_create("picture"), "w+b", buffering=0)
    return BytesIO()
