"""From text to glyphs to pixels, with HarfBuzz.

Pillow can shape text only where the system has FriBiDi, and never in more than one font.
"""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import regex
import uharfbuzz
from PIL import Image

from renderer.direction import CONTROL, from_the_left, levels_of, with_figures_kept
from renderer.fonts import EM, UNSEEN, font_for

LONGEST = 240  # characters; no line of a picture has room for more
LONGEST_GRAPHEME = 12
ELLIPSIS = "…"
GAP = "\ufffc"  # stands for a letter or a digit that no font has

_GRAPHEME = regex.compile(r"\X(?:(?=\p{M})(?<!\p{gcb=Control})\X)*")  # Unicode lets some Burmese vowels stand alone
_LETTER = regex.compile(r"[\p{L}\p{Nd}]")
_ORNAMENTAL = regex.compile(r"[\p{dt=Font}\p{dt=Wide}]")
_BASELESS = regex.compile(r"[\p{M}\p{Cc}\p{Cs}\p{Co}\ufffc\ufffd]")


class Glyph(NamedTuple):
    font: uharfbuzz.Font
    id: int
    x: int
    y: int


class Shape(NamedTuple):
    """A line's glyphs from left to right, in thousandths of the size of type."""

    glyphs: list[Glyph]
    width: int


def spelling(text: str) -> str:
    """The text as it can be drawn: on one line, without signs that no font has, and with a `GAP` for such letters."""
    graphemes = _GRAPHEME.findall(unicodedata.normalize("NFC", text[:LONGEST]))
    return " ".join("".join(map(_spelled, graphemes)).split())[:LONGEST]


@lru_cache(maxsize=4096)
def _spelled(grapheme: str) -> str:
    if grapheme[0].isspace():
        return " "
    if CONTROL.match(grapheme):
        return grapheme
    if _BASELESS.match(grapheme) or UNSEEN.match(grapheme):
        return ""
    # Ornamental letters, such as 𝐀 and Ａ, have plain ones. Failing all else, a letter goes without its marks.
    grapheme = grapheme[:LONGEST_GRAPHEME]
    plain = unicodedata.normalize("NFKC", grapheme)
    for form in plain if _ORNAMENTAL.match(grapheme) else grapheme, plain, plain[0]:
        if all(map(font_for, _GRAPHEME.findall(form))):
            return form
    return GAP if _LETTER.match(plain) else ""


def graphemes_of(text: str) -> list[str]:
    """What there is to draw, in the order of reading. An ellipsis stands for what cannot be."""
    spelled = regex.sub(f"{GAP}( ?{GAP})*", ELLIPSIS, spelling(text))
    graphemes: list[str] = _GRAPHEME.findall(with_figures_kept(spelled))
    return graphemes


def shape(graphemes: Sequence[str]) -> Shape:
    marked = zip(graphemes, levels_of(graphemes), map(font_for, graphemes), strict=False)
    runs = [
        (level, font, "".join(grapheme for grapheme, _, _ in run))
        for (level, font), run in groupby(marked, lambda each: each[1:])
        if font
    ]
    glyphs, x = [], 0
    for index in from_the_left([level for level, _, _ in runs]):
        level, font, text = runs[index]
        buffer = uharfbuzz.Buffer()
        buffer.add_str(text)
        buffer.direction, buffer.language = "rtl" if level % 2 else "ltr", "und"
        buffer.flags = uharfbuzz.BufferFlags.REMOVE_DEFAULT_IGNORABLES
        buffer.guess_segment_properties()
        uharfbuzz.shape(font, buffer)
        for info, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
            glyphs.append(Glyph(font, info.codepoint, x + place.x_offset, place.y_offset))
            x += place.x_advance
    return Shape(glyphs, x)


def ink(glyphs: Sequence[Glyph], size: float) -> tuple[Image.Image, int]:
    """The glyphs as a mask, and how far its top is above their baseline."""
    pen, scale = uharfbuzz.RasterDraw(), size / EM
    for font, glyph, x, y in glyphs:
        pen.transform = scale, 0, 0, scale, x * scale, y * scale
        pen.draw_glyph(font, glyph)
    drawn = pen.render()
    _, bottom, width, height, stride = drawn.extents
    if not width or not height:
        return Image.new("L", (1, 1)), 0
    return Image.frombytes("L", (width, height), drawn.buffer, "raw", "L", stride, -1), bottom + height
