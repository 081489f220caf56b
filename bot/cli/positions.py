"""The commands `moves`, `render` and `puzzles`, and how every command reads a position and words advice."""

import asyncio
import json
import logging
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import aclosing
from io import BytesIO
from itertools import zip_longest
from pathlib import Path
from random import Random
from typing import Annotated, Any

import typer

from bot.computer import Computer, CubeAdvice, Prospects
from bot.config import load_engine_settings
from bot.engine import (
    VARIANTS,
    Beavered,
    Doubled,
    Event,
    Match,
    Passed,
    Played,
    Refusal,
    Took,
    Unreadable,
    Variant,
    format_play,
    format_position,
    parse_dice,
)
from bot.engine.errors import excerpt
from bot.features.puzzle.model import find_puzzles
from bot.formats import read_position, read_position_file
from bot.formats.files import MAX_PACKED_BYTES
from bot.formats.positions import is_position
from bot.i18n.words import parse_variant

Request = dict[str, Any]

Game = Annotated[
    str | None,
    typer.Argument(help=f"One of {', '.join(VARIANTS)}. Or an ID, or an .xgp file.", show_default=False),
]
Position = Annotated[
    str | None,
    typer.Argument(help="Such as “24:2 13:5 8:3 6:5 / 24:2 13:5 8:3 6:5”, an XGID or a GNU ID.", show_default=False),
]
Dice = Annotated[str | None, typer.Argument(help="Such as 31. An ID may hold them already.", show_default=False)]
More = Annotated[list[str] | None, typer.Argument(hidden=True, metavar="words")]
"""The rest of a position that was pasted without quotes."""
Batch = Annotated[bool, typer.Option("--batch", help="Answer one JSON request a line from standard input.")]

_PICTURE_FORMATS = {".jpg": "JPEG", ".jpeg": "JPEG", ".png": "PNG", ".webp": "WEBP"}


def read_arguments(game: str | None, position: str | None, dice: str | None, more: list[str] | None = None) -> Match:
    """The match that a command line's GAME POSITION DICE describe, or else a file or a paste, in quotes or not."""
    if game is not None and position is None and _names_file(game):
        return read_position_file(read_file(Path(game)))
    whole = " ".join(word for word in (game, position, dice, *(more or ())) if word is not None)
    if game is not None and (more or is_position(game)):
        return read_position(None, whole)
    if game is None or position is None:
        raise Unreadable("Give a game, a position and the dice, or an XGID.")
    return read_position(parse_variant(game), position, None if dice is None else parse_dice(dice))


def _names_file(word: str) -> bool:
    return word.lower().endswith((".xgp", ".xg", ".txt")) and not is_position(word)


def read_file(file: Path) -> bytes:
    """Read a file, stopping one byte past the largest limit so that a larger one is refused."""
    with file.open("rb") as stream:
        return stream.read(MAX_PACKED_BYTES + 1)


def require_dice(match: Match) -> Match:
    if match.game.dice is None:
        raise Unreadable("Give the dice too, such as 31.")
    return match


def serve_batch(answer: Callable[[Match, Request], dict[str, object]]) -> None:
    """Answer every line of standard input. A bad one gets an error line, and the next is still served."""
    for line in sys.stdin.buffer:
        try:
            request = _request(line)
            match = read_position(parse_variant(request["game"]), request["position"], _dice(request.get("dice")))
            reply = answer(match, request)
        except Refusal as refusal:
            reply = {"error": str(refusal)}
        print(json.dumps(reply), flush=True)


def _request(line: bytes) -> Request:
    try:
        request = json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        raise Unreadable("That line is not JSON.") from None
    if not isinstance(request, dict) or not all(isinstance(request.get(key), str) for key in ("game", "position")):
        raise Unreadable("A request is an object with the texts “game” and “position”, and “dice”.")
    return request


def _dice(value: object) -> tuple[int, int] | None:
    match value:
        case None:
            return None
        case str():
            return parse_dice(value)
        case [first, second] if type(first) is type(second) is int:
            return first, second
    raise Unreadable("The dice are two whole numbers, such as [3, 1].")


def moves(
    game: Game = None, position: Position = None, dice: Dice = None, more: More = None, batch: Batch = False
) -> None:
    """List the legal plays, each with the position that it leaves."""
    if batch:
        serve_batch(
            lambda match, _: {"results": [format_position(play.result) for play in require_dice(match).tree.plays]}
        )
        return
    plays = require_dice(read_arguments(game, position, dice, more)).tree.plays
    rows = [(format_play(play.steps) or "no move", format_position(play.result)) for play in plays]
    width = max(len(words) for words, _ in rows)
    for words, result in rows:
        print(f"{words:<{width}}   {result}")


def quiet_computer() -> Computer:
    """A computer that logs no retries, so that a command which fails says so in one line."""
    logging.getLogger("bot.computer").setLevel(logging.ERROR)
    return Computer(backgammon_engine=load_engine_settings().backgammon_engine)


def describe(action: Event | None) -> str:
    """A play or a cube action in a few words."""
    match action:
        case Played():
            return format_play(action.steps) or "no move"
        case Doubled():
            return "double"
        case Beavered():
            return "beaver"
        case Took():
            return "take"
        case Passed():
            return "pass"
    return "no double"


def equity_words(equity: float, error: float | None = None) -> str:
    """An equity, with its standard error if it is a rollout's."""
    return f"{equity:+.3f}" + ("" if error is None else f" ± {error:.3f}")


def cube_lines(cube: CubeAdvice, errors: Sequence[float] = ()) -> Iterator[str]:
    """The doubler's three equities, and what both players should do. `errors` are a rollout's."""
    take = "beaver" if cube.beaver else "take"
    equities = {"No double": cube.no_double, f"Double, {take}": cube.double_take, "Double, pass": cube.double_pass}
    width = max(map(len, equities))
    for (action, equity), error in zip_longest(equities.items(), (*errors, 0.0) if errors else ()):
        yield f"{action:<{width}}  {equity_words(equity, error)}"
    action = "double" if cube.should_double else "too good to double" if cube.too_good else "no double"
    yield f"Best: {action}, {take if cube.should_take else 'pass'}"


def chances_words(prospects: Prospects) -> str:
    chances = prospects.chances
    words = f"wins {chances.win:6.1%}"
    if chances.win_double or chances.lose_double:
        words += f"  wins double {chances.win_double:5.1%}  loses double {chances.lose_double:5.1%}"
    return words + (f"  draws {chances.draw:5.1%}" if chances.draw >= 0.0005 else "")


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
    if not (kind := _PICTURE_FORMATS.get(output.suffix.lower())):
        raise Unreadable("A picture's name ends in .jpg, .png or .webp, unlike “{name}”.", name=excerpt(output.name))
    match = read_arguments(game, position, dice, more)
    scene = position_scene(match, Appearance.stored(theme.lower(), home_left), viewer=match.game.mover)
    jpeg = draw_board(with_marks(scene, match))
    if kind == "JPEG":
        output.write_bytes(jpeg)
    else:
        Image.open(BytesIO(jpeg)).save(output, kind)


def puzzles(
    game: Annotated[str, typer.Argument(help="Which game.")],
    count: Annotated[int, typer.Option(min=1, help="How many to find.")] = 60,
    seed: Annotated[int, typer.Option(help="For the dice.")] = 1,
) -> None:
    """Find positions with a clear best play in the computer's own games, and print a line for each."""
    asyncio.run(_print_puzzles(parse_variant(game), count, Random(seed)))


async def _print_puzzles(variant: Variant, count: int, random: Random) -> None:
    computer = quiet_computer()
    try:
        async with aclosing(find_puzzles(computer, variant, random)) as found:
            for _ in range(count):
                print(await anext(found), flush=True)
    finally:
        await computer.close()
