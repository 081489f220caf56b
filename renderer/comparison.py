"""Two boards in one picture."""

from PIL import Image, ImageDraw

from renderer.board import compose
from renderer.jpeg import encode
from renderer.layout import HEIGHT, STRIP, WIDTH
from renderer.lettering import set_line
from renderer.scene import Scene
from renderer.themes import PALETTES

BOARD_WIDTH, BOARD_HEIGHT = 696, 570
CAPTION = 70


def draw_comparison(played: tuple[Scene, str], best: tuple[Scene, str]) -> bytes:
    """The play that was made above the best one, each under its caption of about 30 letters.

    On a phone, boards side by side would be too small to read. The plates are left out to save room.
    """
    theme = PALETTES[played[0].theme]
    picture = Image.new("RGB", (BOARD_WIDTH, 2 * (CAPTION + BOARD_HEIGHT)), theme.backdrop)
    for index, ((scene, caption), colour) in enumerate(((played, theme.hit), (best, theme.landing))):
        top = index * (CAPTION + BOARD_HEIGHT)
        middle = top + CAPTION // 2 + 2
        ImageDraw.Draw(picture).rectangle((8, middle - 22, 19, middle + 22), colour)
        set_line(caption, 44, BOARD_WIDTH - 44, 28).write(picture, (32, middle), theme.text, "left")
        board = compose(scene).resize(
            (BOARD_WIDTH, BOARD_HEIGHT), Image.Resampling.BICUBIC, (0, STRIP, WIDTH, HEIGHT - STRIP)
        )
        picture.paste(board, (0, top + CAPTION))
    return encode(picture)
