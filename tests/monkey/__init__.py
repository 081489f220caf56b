"""A seeded monkey for the web pages. `runner.py` says how to give it another kind of page."""

from random import Random
from unittest import mock

from tests.adapters.web.site import Site

from .boards import HastyCoach, match_scenes
from .runner import Monkey


async def let_loose(browser, folder, seed, steps, scene_steps=140, scenes=match_scenes):
    """Returns a count of all that was done, or raises AssertionError with the way to each fault."""
    site = Site(folder / "nardbot.db")
    site.computer = HastyCoach()
    with (
        mock.patch("bot.adapters.web.boards.BURST", 10**9),  # The monkey is faster than any player may be.
        mock.patch("bot.features.match.screens.board.draw_board", return_value=b""),
    ):
        async with site:
            return await Monkey(browser, site, seed).run(scenes(Random(seed)), steps, scene_steps)
