"""`nardbot moves`."""

from typing import Annotated

import typer

from bot.engine import VARIANTS, format_play, format_position

from .batch import read_arguments, require_dice, serve

Game = Annotated[
    str | None, typer.Argument(help=f"One of {', '.join(VARIANTS)}. An ID needs none.", show_default=False)
]
Position = Annotated[
    str | None,
    typer.Argument(help="Such as “24:2 13:5 8:3 6:5 / 24:2 13:5 8:3 6:5”, an XGID or a GNU ID.", show_default=False),
]
Dice = Annotated[str | None, typer.Argument(help="Such as 31. An ID may hold them already.", show_default=False)]
More = Annotated[list[str] | None, typer.Argument(hidden=True, metavar="words")]
"""The rest of a position that was pasted without quotes."""
Batch = Annotated[bool, typer.Option("--batch", help="Answer one JSON request a line from standard input.")]


def moves(
    game: Game = None, position: Position = None, dice: Dice = None, more: More = None, batch: Batch = False
) -> None:
    """List the legal plays, each with the position that it leaves."""
    if batch:
        serve(lambda match, _: {"results": [format_position(play.result) for play in match.tree.plays]})
        return
    plays = require_dice(read_arguments(game, position, dice, more)).tree.plays
    rows = [(format_play(play.steps) or "no move", format_position(play.result)) for play in plays]
    width = max(len(words) for words, _ in rows)
    for words, result in rows:
        print(f"{words:<{width}}   {result}")
