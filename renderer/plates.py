"""The words of the picture: each player's plate, the title and the banner."""

from collections.abc import Iterator
from functools import cache

from renderer.checkers import checker
from renderer.direction import mark_of
from renderer.layout import HEIGHT, MIDDLE, STRIP, WIDTH
from renderer.lettering import Writing, can_draw, legible, numeral
from renderer.paint import Sheet, Sprite, stroke
from renderer.scene import Scene
from renderer.stamps import Stamp, stamp
from renderer.themes import Theme

PLATE_LEFT, PLATE_WIDTH, PLATE_HEIGHT = 8, 716, 60
SCORE_WIDTH = 84
NAME_LEFT = 104
TITLE_RIGHT = WIDTH - 14
BANNER_WIDTH, BANNER_HEIGHT = 900, 124


def plates(theme: Theme, scene: Scene) -> Iterator[Stamp]:
    for seat, side in enumerate(scene.sides):
        near, lit = seat == scene.bottom, seat == scene.turn
        y = HEIGHT - STRIP // 2 if near else STRIP // 2
        ink, quiet = (theme.outline, theme.outline) if lit else (theme.text, theme.quiet_text)
        yield stamp(_plate(theme, seat, lit, side.score is not None), (PLATE_LEFT, y - PLATE_HEIGHT // 2))

        right = PLATE_LEFT + PLATE_WIDTH
        if side.score is not None:
            yield stamp(numeral(side.score, 50 if side.score < 100 else 44, theme.text), (right - 45, y))
            right -= SCORE_WIDTH
        right -= 20
        if side.pips is not None:
            yield stamp(Writing(str(side.pips), ink, "left", 42), (right - 62, y))
            label = Writing(scene.pips_label, quiet, "right", 30, 100, 24)
            yield stamp(label, (right - 74, y + 4))
            right -= 88 + label.line.mask.width
        if name := legible(side.name):
            yield stamp(Writing(name, ink, "left", 42, right - NAME_LEFT, 34), (NAME_LEFT, y))

        if text := scene.note if near else scene.title:
            room = TITLE_RIGHT - PLATE_LEFT - PLATE_WIDTH - 16
            yield stamp(Writing(text, theme.accent if near else theme.text, "right", 38, room, 26), (TITLE_RIGHT, y))


@cache
def _plate(theme: Theme, seat: int, lit: bool, scored: bool) -> Sprite:
    """The plate of the player who must act is bright, and carries a pointer."""
    sheet = Sheet(PLATE_WIDTH, PLATE_HEIGHT)
    left = -PLATE_WIDTH / 2
    sheet.wash(1.0, theme.backdrop)
    sheet.fill(sheet.box(PLATE_WIDTH, PLATE_HEIGHT, 16), theme.accent if lit else theme.plate, light=1 - sheet.y / 400)
    if lit:
        sheet.fill(sheet.polygon([(left + 10, -13), (left + 29, 0), (left + 10, 13)]), theme.outline)
    if scored:
        window = sheet.box(SCORE_WIDTH - 4, PLATE_HEIGHT - 10, 12, x=PLATE_WIDTH / 2 - 45)
        sheet.fill(window, theme.backdrop)
    tile = sheet.tile()
    checker(theme, seat, 24).put(tile, (58, PLATE_HEIGHT // 2))
    return Sprite(tile)


def banner(theme: Theme, scene: Scene) -> Iterator[Stamp]:
    text = scene.banner if can_draw(scene.banner) else scene.plain_banner or scene.banner
    headline, _, detail = text.partition("\n")
    if scene.plain_banner:
        # A sentence runs the way of its language, and not that of a name with which it begins.
        headline = mark_of(scene.plain_banner) + headline
    x, room = WIDTH // 2, BANNER_WIDTH - 60
    yield stamp(_panel(theme), (x, MIDDLE))
    size, y = (56, MIDDLE - 25) if detail else (68, MIDDLE)
    yield stamp(Writing(headline, theme.accent, "centre", size, room, 40), (x, y))
    if detail:
        yield stamp(Writing(detail, theme.text, "centre", 40, room, 30), (x, MIDDLE + 31))


@cache
def _panel(theme: Theme) -> Sprite:
    sheet = Sheet(BANNER_WIDTH + 24, BANNER_HEIGHT + 24)
    panel = sheet.box(BANNER_WIDTH, BANNER_HEIGHT, 22)
    sheet.shadow(panel - 4, 0.6, 14)
    sheet.fill(panel, theme.backdrop, light=1.2 - sheet.y / 150)
    sheet.fill(stroke(panel + 2, 4), theme.accent)
    return sheet.sprite()
