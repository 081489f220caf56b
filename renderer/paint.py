"""Paints smooth shapes. A shape is its signed distance from each pixel: negative inside, and zero on the edge."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from renderer.layout import Box, Spot
from renderer.themes import BLACK, Colour

Field = NDArray[np.floating]


class Sprite:
    """A small image, and the offset of its top left corner from the spot where it is pasted.

    It is opaque, or has premultiplied alpha, which Pillow pastes twice as fast as straight alpha.
    """

    __slots__ = "_height", "_mask", "_width", "dx", "dy", "image"

    def __init__(self, image: Image.Image, dx: int = 0, dy: int = 0) -> None:
        self.image, self.dx, self.dy = image, dx, dy
        self._width, self._height = image.size
        self._mask = image if image.mode == "RGBa" else None

    def box(self, spot: Spot) -> Box:
        x, y = spot[0] + self.dx, spot[1] + self.dy
        return Box(x, y, x + self._width, y + self._height)

    def paste(self, picture: Image.Image, spot: Spot) -> None:
        x, y = spot[0] + self.dx, spot[1] + self.dy
        picture.paste(self.image, (x, y, x + self._width, y + self._height), self._mask)


class Canvas:
    """A transparent surface to paint on. `x` and `y` give each pixel's distance from its centre."""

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

    def blend(self, cover: Field | float, colour: Colour, light: Field | float = 1.0) -> None:
        """Blend in a colour, brightened or darkened by `light`, in proportion to `cover`."""
        for plane, level in zip(self._planes, colour, strict=False):
            plane += (np.minimum(level * light, 255) - plane) * cover
        self._planes[3] += (255 - self._planes[3]) * cover

    def fill(
        self, shape: Field, colour: Colour, opacity: Field | float = 1.0, light: Field | float = 1.0, blur: float = 1.0
    ) -> None:
        """Paint a shape, with its edge spread over `blur` pixels."""
        self.blend(coverage(shape, blur) * opacity, colour, light)

    def shadow(self, shape: Field, opacity: float, blur: float) -> None:
        self.blend(coverage(shape, blur) ** 2 * opacity, BLACK)

    def sprite(self) -> Sprite:
        """The painting without its nearly empty margins, to be pasted by its centre."""
        bands = self._bands()
        box = Image.fromarray(np.asarray(bands[3]) > 8).getbbox() or (0, 0, 1, 1)
        return Sprite(Image.merge("RGBa", bands).crop(box), box[0] - self.width // 2, box[1] - self.height // 2)

    def image(self) -> Image.Image:
        """The painting as an opaque image."""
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
    """The colour that lies `share` of the way from one to the other."""
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(one, other, strict=True))
    return red, green, blue
