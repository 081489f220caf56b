"""Paints smooth shapes. A shape is its signed distance from each pixel: negative inside, and zero on the edge."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from renderer.layout import Box, Spot
from renderer.themes import BLACK, Colour

Field = NDArray[np.floating]


@dataclass(frozen=True, slots=True, eq=False)
class Sprite:
    """An opaque image, or one with premultiplied alpha, which Pillow pastes twice as fast as straight alpha."""

    image: Image.Image
    dx: int = 0
    dy: int = 0

    def box(self, spot: Spot) -> Box:
        x, y, (width, height) = spot[0] + self.dx, spot[1] + self.dy, self.image.size
        return Box(x, y, x + width, y + height)

    def put(self, picture: Image.Image, spot: Spot) -> None:
        # Image.paste's checks cost as much as the paste itself, and a board has a hundred sprites.
        pixels, x, y = self.image.im, spot[0] + self.dx, spot[1] + self.dy
        width, height = pixels.size
        if pixels.bands == 4:
            picture.im.paste(pixels, (x, y, x + width, y + height), pixels)
        else:
            picture.im.paste(pixels, (x, y, x + width, y + height))


class Sheet:
    """A transparent sheet to paint on. `x` and `y` give each pixel's distance from its centre."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self.x: Field = (np.arange(width, dtype=np.float32) + 0.5 - width // 2)[None, :]
        self.y: Field = (np.arange(height, dtype=np.float32) + 0.5 - height // 2)[:, None]
        self._planes = np.zeros((4, height, width), np.float32)

    def disc(self, radius: float, x: float = 0, y: float = 0) -> Field:
        shape: Field = np.hypot(self.x - x, self.y - y) - radius
        return shape

    def box(self, width: float, height: float, corner: float, x: float = 0, y: float = 0) -> Field:
        across = np.abs(self.x - x) - width / 2 + corner
        down = np.abs(self.y - y) - height / 2 + corner
        outside = np.hypot(np.maximum(across, 0), np.maximum(down, 0))
        shape: Field = outside + np.minimum(np.maximum(across, down), 0) - corner
        return shape

    def polygon(self, corners: Sequence[tuple[float, float]]) -> Field:
        """A convex polygon, its corners given clockwise."""
        shape: Field = np.full((self.height, self.width), -np.inf, np.float32)
        for (x0, y0), (x1, y1) in zip(corners, [*corners[1:], corners[0]], strict=True):
            length = abs(complex(x1 - x0, y1 - y0))
            shape = np.maximum(shape, ((self.x - x0) * (y1 - y0) - (self.y - y0) * (x1 - x0)) / length)
        return shape

    def wash(self, cover: Field | float, colour: Colour, light: Field | float = 1.0) -> None:
        """Lays a colour, brightened or darkened by `light`, over everything in proportion to `cover`."""
        for plane, level in zip(self._planes, colour, strict=False):
            plane += (np.minimum(level * light, 255) - plane) * cover
        self._planes[3] += (255 - self._planes[3]) * cover

    def fill(
        self, shape: Field, colour: Colour, opacity: Field | float = 1.0, light: Field | float = 1.0, blur: float = 1.0
    ) -> None:
        self.wash(coverage(shape, blur) * opacity, colour, light)

    def shadow(self, shape: Field, opacity: float, blur: float) -> None:
        self.wash(coverage(shape, blur) ** 2 * opacity, BLACK)

    def sprite(self) -> Sprite:
        """The sheet without its all but empty margins, to be put down by its centre."""
        bands = self._bands()
        left, top, right, bottom = bands[3].point(lambda alpha: alpha * (alpha > 8)).getbbox() or (0, 0, 1, 1)
        image = Image.merge("RGBa", bands).crop((left, top, right, bottom))
        return Sprite(image, left - self.width // 2, top - self.height // 2)

    def tile(self) -> Image.Image:
        """The sheet as an opaque image."""
        return Image.merge("RGB", self._bands()[:3])

    def _bands(self) -> list[Image.Image]:
        return [Image.fromarray((plane + 0.5).astype(np.uint8)) for plane in self._planes]


def coverage(shape: Field, blur: float = 1.0) -> Field:
    """How much of each pixel a shape covers, its edge spread over `blur` pixels."""
    return np.clip(0.5 - shape / blur, 0, 1)


def stroke(shape: Field, width: float) -> Field:
    """A line along a shape's edge."""
    edge: Field = np.abs(shape)
    return edge - width / 2


def mix(one: Colour, other: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(one, other, strict=True))
    return red, green, blue
