"""`nardbot render`."""

from io import BytesIO
from pathlib import Path
from typing import Annotated

import typer

from bot.engine import Unreadable
from bot.engine.errors import excerpt

from .batch import read_arguments
from .moves import Dice, Game, More, Position

FORMATS = {".jpg": "JPEG", ".jpeg": "JPEG", ".png": "PNG", ".webp": "WEBP"}


def render(
    output: Annotated[Path, typer.Option("--output", "-o", help="The .jpg, .png or .webp file to write.")],
    game: Game = None,
    position: Position = None,
    dice: Dice = None,
    more: More = None,
    theme: Annotated[str, typer.Option(help="wood, dark or contrast.")] = "wood",
    home_left: Annotated[bool, typer.Option("--home-left", help="Put the home on the left.")] = False,
) -> None:
    """Draw the board from the side to move. With dice, the legal moves are marked."""
    from PIL import Image

    from bot.features.match.screens.scenes import position_scene, with_marks
    from bot.messaging.appearance import Appearance
    from renderer import THEMES, draw_board

    if theme.lower() not in THEMES:
        raise Unreadable("The themes are wood, dark and contrast, not “{word}”.", word=excerpt(theme))
    if not (kind := FORMATS.get(output.suffix.lower())):
        raise Unreadable("A picture's name ends in .jpg, .png or .webp, unlike “{name}”.", name=excerpt(output.name))
    match = read_arguments(game, position, dice, more)
    scene = position_scene(match, Appearance.stored(theme.lower(), home_left), viewer=match.game.mover)
    jpeg = draw_board(with_marks(scene, match))
    if kind == "JPEG":
        output.write_bytes(jpeg)
    else:
        Image.open(BytesIO(jpeg)).save(output, kind)
