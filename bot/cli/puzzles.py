"""`nardbot puzzles`."""

import asyncio
from contextlib import aclosing
from random import Random
from typing import Annotated

import typer

from bot.engine import Variant
from bot.features.puzzle.model import find_puzzles
from bot.i18n.words import parse_variant

from .hint import quiet_computer


def puzzles(
    game: Annotated[str, typer.Argument(help="Which game.")],
    count: Annotated[int, typer.Option(min=1, help="How many to find.")] = 60,
    seed: Annotated[int, typer.Option(help="For the dice.")] = 1,
) -> None:
    """Find positions with a clear best play in the computer's own games, and print a line for each."""
    asyncio.run(_print(parse_variant(game), count, Random(seed)))


async def _print(variant: Variant, count: int, random: Random) -> None:
    computer = quiet_computer()
    try:
        async with aclosing(find_puzzles(computer, variant, random)) as found:
            for _ in range(count):
                print(await anext(found), flush=True)
    finally:
        await computer.close()
