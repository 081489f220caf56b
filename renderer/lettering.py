"""Text, in Source Sans Pro Bold (SIL Open Font License), which has Latin, Greek and Cyrillic."""

import unicodedata
from functools import cache, lru_cache
from importlib.resources import files
from typing import Literal, NamedTuple

from PIL import Image, ImageDraw, ImageFont

from renderer.layout import Spot
from renderer.paint import Sprite
from renderer.themes import Colour

LONGEST = 120  # letters; no line of a picture has room for more
CAPITAL_HEIGHT = 0.65  # of the font's size

Align = Literal["left", "centre", "right"]


class Line(NamedTuple):
    """A line of text, ready to be written in any colour."""

    mask: Image.Image
    rise: int
    """From the top of the mask to the middle of a capital letter."""

    def write(self, picture: Image.Image, spot: Spot, colour: Colour, align: Align = "centre") -> None:
        shift = {"left": 0, "centre": self.mask.width // 2, "right": self.mask.width}[align]
        x, y, (width, height) = spot[0] - shift, spot[1] - self.rise, self.mask.size
        # Pillow pastes an image through a mask three times as fast as it pastes a colour. See also `Sprite.put`.
        ink = Image.new("RGB", (width, height), colour)
        picture.im.paste(ink.im, (x, y, x + width, y + height), self.mask.im)


@cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    path = files("font_source_sans_pro") / "files" / "SourceSansPro-Bold.ttf"
    # The basic layout gives the same pixels with or without libraqm.
    return ImageFont.truetype(str(path), size, layout_engine=ImageFont.Layout.BASIC)


def set_line(text: str, size: int, width: int = 2000, smallest: int | None = None) -> Line:
    """Sets text within `width`: in smaller type down to `smallest`, and then cut short with an ellipsis."""
    text = " ".join(text.split())[:LONGEST]
    length = _font(size).getlength(text)
    if length > width:
        size = max(int(size * width / length), smallest or size)
    font = _font(size)
    while len(text) > 1 and (length := font.getlength(text)) > width:
        text = text[: min(len(text) - 2, int(len(text) * width / length))].rstrip() + "…"
    left, top, right, bottom = (int(edge) for edge in font.getbbox(text, anchor="ls"))
    mask = Image.new("L", (max(right - left, 1), max(bottom - top, 1)))
    ImageDraw.Draw(mask).text((-left, -top), text, 255, font, anchor="ls")
    return Line(mask, -top - round(size * CAPITAL_HEIGHT / 2))


# Room for the names, titles and pip counts of some hundreds of live matches, at about 6 KB each.
line = lru_cache(maxsize=1536)(set_line)


@lru_cache(maxsize=512)
def numeral(value: int, size: int, colour: Colour) -> Sprite:
    """A number that is drawn often, to be put down by its centre."""
    mask, rise = set_line(str(value), size)
    image = Image.new("RGBA", mask.size, colour)
    image.putalpha(mask)
    return Sprite(image.convert("RGBa"), -(mask.width // 2), -rise)


@lru_cache(maxsize=2048)
def writable(text: str) -> str:
    """The text without any emoji and other signs that the font lacks, or "" if it lacks a letter or a digit."""
    kept = []
    for character in unicodedata.normalize("NFKC", text[:LONGEST]):
        kind = unicodedata.category(character)[0]
        if character.isspace() or (kind not in "CM" and _has_glyph(character)):
            kept.append(character)
        elif kind in "LN":
            return ""
    return "".join(kept).strip()


@lru_cache(maxsize=2048)
def _has_glyph(character: str) -> bool:
    # A font draws the same box for every character that it lacks, such as this one that Unicode never assigns.
    return set_line(character, 20).mask.tobytes() != set_line("\uffff", 20).mask.tobytes()
