"""The words of the picture: each player's plate, the title and the banner."""

from functools import cache

from PIL import Image

from renderer.checkers import checker
from renderer.direction import mark_of
from renderer.layout import HEIGHT, MIDDLE, STRIP, WIDTH
from renderer.lettering import can_draw, legible, line, numeral, set_line
from renderer.paint import Sheet, Sprite, stroke
from renderer.scene import Scene
from renderer.themes import Theme

PLATE_LEFT, PLATE_WIDTH, PLATE_HEIGHT = 8, 716, 60
SCORE_WIDTH = 84
NAME_LEFT = 104
TITLE_RIGHT = WIDTH - 14
BANNER_WIDTH, BANNER_HEIGHT = 900, 132


def draw_plates(picture: Image.Image, theme: Theme, scene: Scene) -> None:
    for seat, side in enumerate(scene.sides):
        near, lit = seat == scene.bottom, seat == scene.turn
        y = HEIGHT - STRIP // 2 if near else STRIP // 2
        ink, quiet = (theme.outline, theme.outline) if lit else (theme.text, theme.quiet_text)
        picture.paste(_plate(theme, seat, lit, side.score is not None), (PLATE_LEFT, y - PLATE_HEIGHT // 2))

        right = PLATE_LEFT + PLATE_WIDTH
        if side.score is not None:
            numeral(side.score, 50 if side.score < 100 else 44, theme.text).put(picture, (right - 45, y))
            right -= SCORE_WIDTH
        right -= 20
        if side.pips is not None:
            line(str(side.pips), 42).write(picture, (right - 62, y), ink, "left")
            label = line(scene.pips_label, 30, 100, 24)
            label.write(picture, (right - 74, y + 4), quiet, "right")
            right -= 88 + label.mask.width
        if name := legible(side.name):
            line(name, 42, right - NAME_LEFT, 34).write(picture, (NAME_LEFT, y), ink, "left")

        if text := scene.note if near else scene.title:
            room = TITLE_RIGHT - PLATE_LEFT - PLATE_WIDTH - 16
            line(text, 38, room, 26).write(picture, (TITLE_RIGHT, y), theme.accent if near else theme.text, "right")


@cache
def _plate(theme: Theme, seat: int, lit: bool, scored: bool) -> Image.Image:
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
    return tile


def draw_banner(picture: Image.Image, theme: Theme, scene: Scene) -> None:
    text = scene.banner if can_draw(scene.banner) else scene.plain_banner or scene.banner
    headline, _, detail = text.partition("\n")
    if scene.plain_banner:
        # A sentence runs the way of its language, and not that of a name with which it begins.
        headline = mark_of(scene.plain_banner) + headline
    x, room = WIDTH // 2, BANNER_WIDTH - 60
    _banner(theme).put(picture, (x, MIDDLE))
    set_line(headline, 56 if detail else 68, room, 40).write(picture, (x, MIDDLE - 26 * bool(detail)), theme.accent)
    if detail:
        set_line(detail, 40, room, 30).write(picture, (x, MIDDLE + 33), theme.text)


@cache
def _banner(theme: Theme) -> Sprite:
    sheet = Sheet(BANNER_WIDTH + 24, BANNER_HEIGHT + 24)
    panel = sheet.box(BANNER_WIDTH, BANNER_HEIGHT, 22)
    sheet.shadow(panel - 4, 0.6, 14)
    sheet.fill(panel, theme.backdrop, light=1.2 - sheet.y / 150)
    sheet.fill(stroke(panel + 2, 4), theme.accent)
    return sheet.sprite()
