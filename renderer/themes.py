"""The colours of each theme."""

from dataclasses import dataclass

from renderer.scene import ArrowKind, ThemeName

Colour = tuple[int, int, int]

BLACK: Colour = (0, 0, 0)
WHITE: Colour = (255, 255, 255)


@dataclass(frozen=True, slots=True)
class Material:
    """The colours of one side's checkers and dice."""

    body: Colour
    rim: Colour
    ink: Colour


# Compared and hashed by identity, since a theme is a key of every cache.
@dataclass(frozen=True, slots=True, eq=False)
class Theme:
    """All the colours of one theme."""

    backdrop: Colour
    frame: Colour
    field: Colour
    points: tuple[Colour, Colour]
    point_edge: Colour
    tray: Colour
    metal: Colour
    grain: float
    """How strongly the wood shows, from 0 to 1."""
    sides: tuple[Material, Material]
    text: Colour
    quiet_text: Colour
    plate: Colour
    accent: Colour
    movable: Colour
    landing: Colour
    hit: Colour
    arrows: dict[ArrowKind, Colour]
    outline: Colour = (16, 12, 10)


PALETTES: dict[ThemeName, Theme] = {
    "wood": Theme(
        backdrop=(30, 21, 16),
        frame=(84, 48, 28),
        field=(196, 146, 90),
        points=((134, 52, 34), (232, 200, 146)),
        point_edge=(58, 32, 18),
        tray=(128, 88, 52),
        metal=(206, 164, 84),
        grain=1.0,
        sides=(
            Material(body=(252, 245, 228), rim=(104, 84, 60), ink=(30, 22, 18)),
            Material(body=(38, 34, 36), rim=(176, 160, 142), ink=(255, 252, 244)),
        ),
        text=(255, 243, 218),
        quiet_text=(204, 182, 150),
        plate=(58, 42, 32),
        accent=(244, 196, 92),
        movable=(40, 190, 255),
        landing=(104, 232, 110),
        hit=(255, 56, 48),
        arrows={"played": (255, 206, 48), "provisional": (150, 224, 255), "hint": (104, 232, 110)},
    ),
    "dark": Theme(
        backdrop=(13, 15, 20),
        frame=(35, 39, 48),
        field=(74, 84, 101),
        points=((48, 126, 138), (128, 138, 158)),
        point_edge=(26, 30, 38),
        tray=(70, 79, 96),
        metal=(128, 136, 150),
        grain=0.6,
        sides=(
            Material(body=(236, 238, 242), rim=(70, 76, 88), ink=(16, 18, 24)),
            Material(body=(22, 23, 29), rim=(200, 210, 226), ink=(250, 252, 255)),
        ),
        text=(234, 239, 247),
        quiet_text=(160, 171, 190),
        plate=(38, 43, 54),
        accent=(240, 192, 98),
        movable=(56, 196, 255),
        landing=(104, 232, 130),
        hit=(255, 72, 72),
        arrows={"played": (255, 200, 64), "provisional": (160, 226, 255), "hint": (104, 232, 130)},
    ),
    # Nothing here rests on red against green: the marks are blue, yellow and white, each outlined in black.
    "contrast": Theme(
        backdrop=(0, 0, 0),
        frame=(22, 22, 22),
        field=(142, 146, 152),
        points=((92, 96, 104), (190, 194, 200)),
        point_edge=(20, 20, 20),
        tray=(92, 96, 104),
        metal=(110, 110, 110),
        grain=0.0,
        sides=(
            Material(body=(255, 255, 255), rim=(0, 0, 0), ink=(0, 0, 0)),
            Material(body=(8, 8, 8), rim=(255, 255, 255), ink=(255, 255, 255)),
        ),
        text=(255, 255, 255),
        quiet_text=(214, 214, 214),
        plate=(48, 48, 48),
        accent=(255, 226, 40),
        movable=(30, 140, 255),
        landing=(255, 226, 40),
        hit=(255, 96, 0),
        arrows={"played": (255, 255, 255), "provisional": (130, 204, 255), "hint": (255, 226, 40)},
        outline=(0, 0, 0),
    ),
}
