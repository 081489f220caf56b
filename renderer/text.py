"""Renders a line of text in any script, fitted to a width."""

from bisect import bisect
from functools import lru_cache
from typing import Literal, NamedTuple

from PIL import Image

from renderer.layout import Box, Spot
from renderer.paint import Sprite
from renderer.shaping import ELLIPSIS, EM, GAP, INVISIBLE, drawable_graphemes, drawable_text, rasterize, shape
from renderer.themes import Colour

# As shares of the size of type.
CAPITAL_HEIGHT = 0.65
REACH = 0.68  # how far any line may extend above and below the middle of a capital

NAMELESS = "👤"

Align = Literal["left", "centre", "right"]


class Line(NamedTuple):
    """A line of text, ready to be written in any colour."""

    mask: Image.Image
    rise: int
    """The distance from the top of the mask to the middle of a capital letter."""

    def box(self, spot: Spot, align: Align) -> Box:
        width, height = self.mask.size
        x, y = spot[0] - {"left": 0, "centre": width // 2, "right": width}[align], spot[1] - self.rise
        return Box(x, y, x + width, y + height)

    def write(self, picture: Image.Image, spot: Spot, colour: Colour, align: Align = "centre") -> None:
        picture.paste(colour, self.box(spot, align), self.mask)


class Label(NamedTuple):
    """Text on a board. It holds no pixels, so that thousands can be remembered."""

    text: str
    colour: Colour
    align: Align
    size: int
    width: int = 2000
    smallest: int | None = None

    @property
    def line(self) -> Line:
        return _cached_line(self.text, self.size, self.width, self.smallest)

    def box(self, spot: Spot) -> Box:
        return self.line.box(spot, self.align)

    def paste(self, picture: Image.Image, spot: Spot) -> None:
        self.line.write(picture, spot, self.colour, self.align)


def render_line(text: str, size: int, width: int = 2000, smallest: int | None = None) -> Line:
    """Render text within `width`: in smaller type down to `smallest`, and then cut short with an ellipsis."""
    graphemes, reach = drawable_graphemes(text), round(size * REACH)
    glyphs, length = shape(graphemes)
    if length * size > width * EM:
        size = max(width * EM // length, smallest or size)
    if length * size > width * EM:
        ends = range(1, len(graphemes))
        fitting = bisect(ends, width * EM, key=lambda end: size * shape(_truncated(graphemes, end)).width)
        glyphs, _ = shape(_truncated(graphemes, fitting))
    mask, ascent = rasterize(glyphs, size)
    # Marks and tails may be taller than a plate. The type shrinks, and a pile of accents is cropped.
    if mask.height > 2 * reach:
        size = max(size * 2 * (reach - 1) // mask.height, size * 3 // 4)
        mask, ascent = rasterize(glyphs, size)
    if (excess := mask.height - 2 * reach) > 0:
        top = min(max(ascent - size, 0), excess)
        mask, ascent = mask.crop((0, top, mask.width, top + 2 * reach)), ascent - top
    return Line(mask, min(max(ascent - round(size * CAPITAL_HEIGHT / 2), mask.height - reach), reach))


def _truncated(graphemes: list[str], end: int) -> list[str]:
    while end and graphemes[end - 1] in (" ", ELLIPSIS):
        end -= 1
    return [*graphemes[:end], ELLIPSIS]


# Room for the names, titles and pip counts of some hundreds of live matches, at about 6 KB each.
_cached_line = lru_cache(maxsize=2048)(render_line)


@lru_cache(maxsize=512)
def number_sprite(value: int, size: int, colour: Colour) -> Sprite:
    """A number as a sprite, to be pasted by its centre."""
    mask, rise = render_line(str(value), size)
    image = Image.new("RGBA", mask.size, colour)
    image.putalpha(mask)
    return Sprite(image.convert("RGBa"), -(mask.width // 2), -rise)


@lru_cache(maxsize=2048)
def can_draw(name: str) -> bool:
    """Whether a picture would show every letter of a name, and not leave it blank."""
    return GAP not in drawable_text(name) and _has_glyphs(name)


@lru_cache(maxsize=2048)
def name_or_icon(name: str) -> str:
    """The name, or a silhouette if none of it can be drawn."""
    return name if not name or _has_glyphs(name) else NAMELESS


def _has_glyphs(text: str) -> bool:
    return bool(INVISIBLE.sub("", drawable_text(text)).strip(f" {GAP}"))
