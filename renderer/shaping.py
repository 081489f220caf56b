"""Turns text into glyphs and pixels: chooses fonts, orders mixed directions, and shapes with HarfBuzz.

Pillow can shape text only where the system has FriBiDi, and never in more than one font.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from importlib.util import find_spec
from itertools import accumulate, groupby
from typing import NamedTuple

import bidi
import regex
import uharfbuzz
from PIL import Image
from uharfbuzz import Blob, Face, Font

EM = 1000  # the units in which every font is measured
BOLD = 700
SCRIPTS = (
    *("Armenian", "Georgian", "Arabic", "Hebrew", "Thai", "Lao", "Khmer", "Myanmar", "Ethiopic", "Devanagari"),
    *("Bengali", "Gurmukhi", "Gujarati", "Oriya", "Tamil", "Telugu", "Kannada", "Malayalam", "Sinhala"),
)
MAIN = "renderer", "fonts/SourceSansPro-Bold.ttf"
NOTO = [("renderer", f"fonts/NotoSans{script}.ttf") for script in ("", *SCRIPTS, "Symbols")]
EMOJI = "renderer", "fonts/NotoEmoji.ttf"
CJK = "noto_cjk_sans_jp_bold", "NotoSansCJKjp-Bold.otf"

# Joiners, variation selectors and the like guide the shaping, and need no glyph.
INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")
_EMOJI_STYLE = regex.compile(r"[\p{Emoji_Presentation}\ufe0f\u20e3]")


@lru_cache(maxsize=4096)
def font_for(grapheme: str) -> Font | None:
    """The first font that has all of a grapheme, whose parts can only be fitted together in one font."""
    needed = [ord(character) for character in INVISIBLE.sub("", grapheme)]
    if needed:
        for font in _fonts(emoji_first=bool(_EMOJI_STYLE.search(grapheme))):
            if all(map(font.get_nominal_glyph, needed)):
                return font
    return None


def _fonts(emoji_first: bool) -> Iterator[Font]:
    for package, path in *[EMOJI] * emoji_first, MAIN, *NOTO, EMOJI, CJK:
        if font := _open(package, path):
            yield font


@cache
def _open(package: str, path: str) -> Font | None:
    if (package, path) == CJK and not find_spec(package):
        return None
    # The file is mapped, so only the glyphs in use take memory.
    font = Font(Face(Blob.from_file_path(str(files(package) / path))))
    font.scale = EM, EM
    font.set_variations({"wght": BOLD})
    return font


LEFT_TO_RIGHT, RIGHT_TO_LEFT = "\u200e", "\u200f"
CONTROL = regex.compile(r"[\u061c\u200e\u200f\u202a-\u202c\u2066-\u2069]")
"""The direction controls that are obeyed. Overrides, which would spell a name backward, are not."""

_RTL = r"\p{bc=R}\p{bc=AL}\p{bc=AN}\u202b\u2067"
_MOVE = r"(?:\d+|[a-z]+)(?:\*?/(?:\d+|[a-z]+))+\*?(?:\(\d\))?"
_SCORE = r"\d+(?: ?[:–-] ?\d+)+"
_SIGNED = r"(?<!\w)[+−-]\d+(?:[.,]\d+)?%?"
# Figures that follow a word written from the left already run with it, so they are skipped.
_FIGURES = regex.compile(
    rf"(?:{_SCORE}:? )?{_MOVE}(?:,? {_MOVE})*|{_SCORE}|{_SIGNED}|\p{{bc=L}}[^{_RTL}\u2069]*(*SKIP)(*FAIL)"
)
_HAS_RTL = regex.compile(f"[{_RTL}]")


def direction_mark(text: str) -> str:
    """The mark that, put first, gives any text the direction of this one."""
    return RIGHT_TO_LEFT if text and bidi.get_base_level(text) else LEFT_TO_RIGHT


def isolate_figures(text: str) -> str:
    """Keep moves, scores and signed numbers left to right, where right-to-left text would reverse them."""
    return _FIGURES.sub("\u2066\u202d\\g<0>\u202c\u2069", text) if _HAS_RTL.search(text) else text


def bidi_levels(graphemes: Sequence[str]) -> list[int]:
    """Each grapheme's level in Unicode's bidirectional algorithm: even runs left to right, and odd right to left."""
    text = "".join(graphemes)
    if not _HAS_RTL.search(text):
        return [0] * len(graphemes)
    # The library gives levels only in this report, one for each byte of UTF-8.
    levels = regex.findall(r"Level\(\s*(\d+)", bidi.get_display(text, debug=True).rpartition("levels:")[2])
    starts = accumulate((len(grapheme.encode()) for grapheme in graphemes[:-1]), initial=0)
    return [int(levels[start]) for start in starts]


def visual_order(levels: Sequence[int]) -> list[int]:
    """The indexes of runs with these levels, from left to right."""
    order = list(range(len(levels)))
    for level in range(max(levels, default=0), 0, -1):
        stretches = groupby(order, [each >= level for each in levels].__getitem__)
        order = [index for reverse, stretch in stretches for index in list(stretch)[:: -1 if reverse else 1]]
    return order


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


def drawable_text(text: str) -> str:
    """The text as it can be drawn: on one line, without signs that no font has, and with a `GAP` for such letters."""
    graphemes = _GRAPHEME.findall(unicodedata.normalize("NFC", text[:LONGEST]))
    return " ".join("".join(map(_drawable_form, graphemes)).split())[:LONGEST]


@lru_cache(maxsize=4096)
def _drawable_form(grapheme: str) -> str:
    """The nearest form of a grapheme that a font has."""
    if grapheme[0].isspace():
        return " "
    if CONTROL.match(grapheme):
        return grapheme
    if _BASELESS.match(grapheme) or INVISIBLE.match(grapheme):
        return ""
    # Ornamental letters, such as 𝐀 and Ａ, have plain ones. Failing all else, a letter goes without its marks.
    grapheme = grapheme[:LONGEST_GRAPHEME]
    plain = unicodedata.normalize("NFKC", grapheme)
    for form in plain if _ORNAMENTAL.match(grapheme) else grapheme, plain, plain[0]:
        if all(map(font_for, _GRAPHEME.findall(form))):
            return form
    return GAP if _LETTER.match(plain) else ""


def drawable_graphemes(text: str) -> list[str]:
    """The graphemes to draw, in the order of reading, with an ellipsis for letters that no font has."""
    drawable = regex.sub(f"{GAP}( ?{GAP})*", ELLIPSIS, drawable_text(text))
    graphemes: list[str] = _GRAPHEME.findall(isolate_figures(drawable))
    return graphemes


def shape(graphemes: Sequence[str]) -> Shape:
    """Choose and place the glyphs of a line, in runs of one font and one direction."""
    marked = zip(graphemes, bidi_levels(graphemes), map(font_for, graphemes), strict=False)
    runs = [
        (level, font, "".join(grapheme for grapheme, _, _ in run))
        for (level, font), run in groupby(marked, lambda each: each[1:])
        if font
    ]
    glyphs, x = [], 0
    for index in visual_order([level for level, _, _ in runs]):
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


def rasterize(glyphs: Sequence[Glyph], size: float) -> tuple[Image.Image, int]:
    """Draw the glyphs as a mask, and return it with the height of its top above their baseline."""
    pen, scale = uharfbuzz.RasterDraw(), size / EM
    for font, glyph, x, y in glyphs:
        pen.transform = scale, 0, 0, scale, x * scale, y * scale
        pen.draw_glyph(font, glyph)
    drawn = pen.render()
    _, bottom, width, height, stride = drawn.extents
    if not width or not height:
        return Image.new("L", (1, 1)), 0
    return Image.frombytes("L", (width, height), drawn.buffer, "raw", "L", stride, -1), bottom + height
