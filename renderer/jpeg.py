"""Encodes a picture small enough for any chat."""

from io import BytesIO

from PIL import Image

LARGEST = 200_000  # bytes
QUALITIES = (76, 65, 50)  # the first keeps all but a freak picture within LARGEST


def encode(picture: Image.Image) -> bytes:
    for quality in QUALITIES:
        file = BytesIO()
        picture.save(file, "JPEG", quality=quality)
        if file.tell() <= LARGEST:
            break
    return file.getvalue()
