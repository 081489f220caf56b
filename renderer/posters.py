"""Draws what a bracket and standings have in common: a heading, panels, text and a footer, in either direction."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cache, lru_cache

from PIL import Image

from renderer.jpeg import encode
from renderer.layout import WIDTH, Box, Spot
from renderer.paint import Canvas, Sprite, mix, stroke
from renderer.scene import ThemeName
from renderer.shaping import RIGHT_TO_LEFT
from renderer.text import Align, render_line
from renderer.themes import PALETTES, Colour, Theme

MARGIN = 16
HEADING, FOOTER = 88, 64
TROPHY = "🏆"


@dataclass(frozen=True, slots=True)
class Entrant:
    """A player of a tournament."""

    id: Hashable
    """Any value that tells players apart, since names may repeat."""
    name: str
    seed: int | None = None


@dataclass(frozen=True, slots=True)
class Captions:
    """The words round a tournament's picture, already translated."""

    title: str
    note: str = ""
    """The text in the footer, about 35 letters: "Round 2 of 5 · matches to 7"."""
    playing: str = "playing"
    """The word that explains the mark of a match in progress."""
    right_to_left: bool = False
    """Whether the language runs from right to left, which mirrors the picture."""


class Poster:
    """A picture with `height` pixels between its heading and footer. Its x runs in the direction of reading."""

    def __init__(self, captions: Captions, theme: ThemeName, height: int) -> None:
        self.theme, self._captions = PALETTES[theme], captions
        self._mark = RIGHT_TO_LEFT if captions.right_to_left else ""
        self.faint = mix(self.theme.backdrop, self.theme.quiet_text, 0.4)
        self._picture = Image.new("RGB", (WIDTH, HEADING + height + FOOTER), self.theme.backdrop)

    def write(self, text: str, spot: Spot, size: int, colour: Colour, room: int = WIDTH, align: Align = "left") -> int:
        """Write within `room`, in type a little smaller if need be, and return the width taken."""
        if not text:
            return 0
        line = render_line(text, size, room, max(size - 6, 28))
        if self._captions.right_to_left and align != "centre":
            align = "right" if align == "left" else "left"
        line.write(self._picture, (self._mirrored(spot[0]), spot[1]), colour, align)
        return line.mask.width

    def rule(self, box: Box, colour: Colour) -> None:
        left, right = sorted((self._mirrored(box.left), self._mirrored(box.right)))
        self._picture.paste(colour, (left, box.top, right, box.bottom))

    def panel(self, box: Box, colour: Colour | None, edge: Colour | None = None) -> None:
        middle = self._mirrored((box.left + box.right) // 2), (box.top + box.bottom) // 2
        _panel(box.right - box.left, box.bottom - box.top, colour, edge).paste(self._picture, middle)

    def playing_mark(self, spot: Spot) -> None:
        _playing_dot(self.theme).paste(self._picture, (self._mirrored(spot[0]), spot[1]))

    def finish(self, page: int, pages: int, playing: bool) -> bytes:
        """Add the heading and the footer, and return the JPEG. If any match is `playing`, its mark is explained."""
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

    def _mirrored(self, x: int) -> int:
        return WIDTH - x if self._captions.right_to_left else x


@lru_cache(maxsize=24)
def _panel(width: int, height: int, colour: Colour | None, edge: Colour | None) -> Sprite:
    canvas = Canvas(width, height)
    shape = canvas.box(width, height, 12)
    if colour:
        canvas.fill(shape, colour)
    if edge:
        canvas.fill(stroke(shape + 2, 4), edge)
    return canvas.sprite()


@cache
def _playing_dot(theme: Theme) -> Sprite:
    canvas = Canvas(32, 32)
    canvas.fill(canvas.disc(14), theme.outline)
    canvas.fill(canvas.disc(11), theme.movable)
    return canvas.sprite()
