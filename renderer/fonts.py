"""Which font has each letter. All are under the SIL Open Font License, and open on first use."""

from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files
from importlib.util import find_spec

import regex
from uharfbuzz import Blob, Face, Font

EM = 1000  # every font is measured in these units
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
UNSEEN = regex.compile(r"\p{Default_Ignorable_Code_Point}")
_PICTURED = regex.compile(r"[\p{Emoji_Presentation}\ufe0f\u20e3]")


@lru_cache(maxsize=4096)
def font_for(grapheme: str) -> Font | None:
    """The first font that has all of a grapheme, since its parts can only be fitted together in one."""
    needed = [ord(character) for character in UNSEEN.sub("", grapheme)]
    if needed:
        for font in _fonts(emoji_first=bool(_PICTURED.search(grapheme))):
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
