"""What a bracket and standings have in common: a heading, panels, words and a footer, in either direction."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cache, lru_cache

from PIL import Image

from renderer.direction import RIGHT_TO_LEFT
from renderer.jpeg import encode
from renderer.layout import WIDTH, Box, Spot
from renderer.lettering import Align, set_line
from renderer.paint import Sheet, Sprite, mix, stroke
from renderer.scene import ThemeName
from renderer.themes import PALETTES, Colour, Theme

MARGIN = 16
HEADING, FOOTER = 88, 64
TROPHY = "🏆"


@dataclass(frozen=True, slots=True)
class Entrant:
    """A player of a tournament."""

    id: Hashable
    """Anything that tells players apart, as names need not."""
    name: str
    seed: int | None = None


@dataclass(frozen=True, slots=True)
class Captions:
    """The words round a tournament's picture, already translated."""

    title: str
    note: str = ""
    """In the footer, about 35 letters: "Round 2 of 5 · matches to 7"."""
    playing: str = "playing"
    """Explains the mark of a match in progress."""
    right_to_left: bool = False
    """The language is, so the picture is mirrored."""


class Poster:
    """A picture with `height` pixels between its heading and footer. Its x runs in the direction of reading."""

    def __init__(self, captions: Captions, theme: ThemeName, height: int) -> None:
        self.theme, self._captions = PALETTES[theme], captions
        self._mark = RIGHT_TO_LEFT if captions.right_to_left else ""
        self.faint = mix(self.theme.backdrop, self.theme.quiet_text, 0.4)
        self._picture = Image.new("RGB", (WIDTH, HEADING + height + FOOTER), self.theme.backdrop)

    def write(self, text: str, spot: Spot, size: int, colour: Colour, room: int = WIDTH, align: Align = "left") -> int:
        """Writes within `room`, in type a little smaller if need be, and gives the width taken."""
        if not text:
            return 0
        line = set_line(text, size, room, max(size - 6, 28))
        if self._captions.right_to_left and align != "centre":
            align = "right" if align == "left" else "left"
        line.write(self._picture, (self._across(spot[0]), spot[1]), colour, align)
        return line.mask.width

    def rule(self, box: Box, colour: Colour) -> None:
        left, right = sorted((self._across(box.left), self._across(box.right)))
        self._picture.paste(colour, (left, box.top, right, box.bottom))

    def panel(self, box: Box, colour: Colour | None, edge: Colour | None = None) -> None:
        middle = self._across((box.left + box.right) // 2), (box.top + box.bottom) // 2
        _panel(box.right - box.left, box.bottom - box.top, colour, edge).put(self._picture, middle)

    def playing_mark(self, spot: Spot) -> None:
        _dot(self.theme).put(self._picture, (self._across(spot[0]), spot[1]))

    def finish(self, page: int, pages: int, playing: bool) -> bytes:
        """Adds the heading and the footer, which explains the mark if any match is `playing`."""
        theme, captions, right = self.theme, self._captions, WIDTH - MARGIN - 8
        count = f"{page + 1}/{pages}" if pages > 1 else ""
        taken = self.write(count, (right, HEADING // 2 + 4), 42, theme.quiet_text, align="right")
        self.write(captions.title, (MARGIN + 8, HEADING // 2 + 4), 52, theme.text, right - MARGIN - taken - 40)
        y = self._picture.height - FOOTER // 2
        if playing:
            right -= self.write(captions.playing, (right, y), 36, theme.quiet_text, 300, "right") + 24
            self.playing_mark((right, y))
        self.write(self._mark + captions.note, (MARGIN + 8, y), 38, theme.accent, right - MARGIN - 48)
        return encode(self._picture)

    def _across(self, x: int) -> int:
        return WIDTH - x if self._captions.right_to_left else x


@lru_cache(maxsize=24)
def _panel(width: int, height: int, colour: Colour | None, edge: Colour | None) -> Sprite:
    sheet = Sheet(width, height)
    shape = sheet.box(width, height, 12)
    if colour:
        sheet.fill(shape, colour)
    if edge:
        sheet.fill(stroke(shape + 2, 4), edge)
    return sheet.sprite()


@cache
def _dot(theme: Theme) -> Sprite:
    sheet = Sheet(32, 32)
    sheet.fill(sheet.disc(14), theme.outline)
    sheet.fill(sheet.disc(11), theme.movable)
    return sheet.sprite()
