"""Random games through the whole conversation: all must finish, with every screen within both platforms' limits."""

import argparse
import asyncio
import tempfile
from pathlib import Path
from unittest import mock

from bot.engine import VARIANTS
from tests.features.match.test_whole_matches import play_at_random
from tests.world import World


async def main(games, names):
    with (
        tempfile.TemporaryDirectory() as folder,
        mock.patch("bot.features.match.screens.board.draw_board", lambda scene: b""),
    ):
        async with World(Path(folder) / "nardbot.db") as world:
            for name in names:
                taps = sum([await play_at_random(world, VARIANTS[name], seed) for seed in range(games)])
                print(f"{name}: {games} games finished in {taps} taps", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("variants", nargs="*", default=list(VARIANTS))
    arguments = parser.parse_args()
    asyncio.run(main(arguments.games, arguments.variants))
