"""Provides the board's images, measures and colours to a page that draws the board itself.

Measures are the picture's pixels, counted from the top left of the frame: the plates' strips are left out.
"""

import io
from collections.abc import Callable
from functools import cache, partial
from itertools import product

from PIL import Image

from renderer import sprites
from renderer.empty_board import empty_board
from renderer.jpeg import paste_stamps
from renderer.layout import (
    FIELD_HEIGHT,
    HALF,
    HEIGHT,
    PITCH,
    RADIUS,
    RAIL,
    SLAB,
    STEP,
    STRIP,
    TRAY_HEIGHT,
    TRAY_WIDTH,
    WIDTH,
    lay_out,
)
from renderer.paint import Sprite
from renderer.scene import BAR, THEMES, Scene, Side, ThemeName
from renderer.themes import PALETTES, Colour

_COLOURS = "backdrop", "frame", "text", "plate", "accent", "outline", "hit", "movable", "landing"
_SHARP_RADIUS = 56
"""The radius of the page's checker, which is seen more closely than a picture's."""


@cache
def artwork(theme: ThemeName, same_way: bool, has_bar: bool, home_left: bool) -> dict[str, object]:
    """Where everything lies, the theme's colours, and the names of its images, as JSON values."""
    palette, layout = PALETTES[theme], lay_out(same_way, home_left, bottom=0)
    colours: dict[str, Colour] = {name: getattr(palette, name) for name in _COLOURS}
    colours.update(palette.arrows.items(), quiet=palette.quiet_text)
    images = {"wood": _wood_name(theme, same_way, has_bar, home_left)}
    for seat, material in enumerate(palette.sides):
        colours |= {f"body{seat}": material.body, f"rim{seat}": material.rim, f"ink{seat}": material.ink}
        images |= {f"{piece}{seat}": f"{theme}-{piece}{seat}.webp" for piece in _PIECES}
    return {
        "width": WIDTH,
        "rail": RAIL,
        "field": FIELD_HEIGHT,
        "halves": [(left, left + HALF) for left in layout.halves],
        "pitch": PITCH,
        "radius": RADIUS,
        "step": STEP,
        "tray": {"width": TRAY_WIDTH, "height": TRAY_HEIGHT, "slab": SLAB},
        "places": [[(x, y - STRIP, way) for x, y, way in side] for side in layout.places],
        "colours": {name: _css(colour) for name, colour in colours.items()},
        "images": images,
    }


@cache
def paint(name: str) -> bytes:
    """Paint one of `IMAGES` as WebP. The first of a theme takes a moment."""
    file = io.BytesIO()
    IMAGES[name]().save(file, "WEBP", quality=90)
    return file.getvalue()


def _css(colour: Colour) -> str:
    return "#" + bytes(colour).hex()


def _wood_name(theme: ThemeName, same_way: bool, has_bar: bool, home_left: bool) -> str:
    return f"{theme}-board-{same_way:d}{has_bar:d}{home_left:d}.webp"


def _wood(theme: ThemeName, same_way: bool, has_bar: bool, home_left: bool) -> Image.Image:
    nobody, picture = Side((0,) * (BAR + 1)), Image.new("RGB", (WIDTH, HEIGHT))
    paste_stamps(picture, empty_board(Scene((nobody, nobody), same_way, has_bar, theme=theme, home_left=home_left)))
    return picture.crop((0, STRIP, WIDTH, HEIGHT - STRIP))


def _without_shadow(sprite: Sprite, width: int, height: int) -> Image.Image:
    """Crop a piece to its own size. The page casts the shadow itself, as the piece is lifted."""
    left, top = -sprite.dx - width // 2, -sprite.dy - height // 2
    return sprite.image.convert("RGBA").crop((left, top, left + width, top + height))


_PIECES: dict[str, Callable[[ThemeName, int], Image.Image]] = {
    "checker": lambda theme, seat: _without_shadow(
        sprites.checker(PALETTES[theme], seat, _SHARP_RADIUS), 2 * _SHARP_RADIUS, 2 * _SHARP_RADIUS
    ),
    "captive": lambda theme, seat: _without_shadow(sprites.captive(PALETTES[theme], seat), 2 * RADIUS, 2 * RADIUS),
    "slab": lambda theme, seat: _without_shadow(sprites.slab(PALETTES[theme], seat), TRAY_WIDTH, SLAB),
}

_EITHER = False, True
IMAGES: dict[str, Callable[[], Image.Image]] = {
    **{_wood_name(*look): partial(_wood, *look) for look in product(THEMES, _EITHER, _EITHER, _EITHER)},
    **{
        f"{theme}-{piece}{seat}.webp": partial(_PIECES[piece], theme, seat)
        for theme, piece, seat in product(THEMES, _PIECES, (0, 1))
    },
}
"""The function that paints each image that `artwork` may name."""
