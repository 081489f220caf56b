from functools import partial

import pytest

from bot.computer import Chances, CubeAdvice, Hint, Prospects, RankedPlay
from bot.engine import Doubled, Phase, Played, Took
from tests.features.coach.conftest import jobs_in_this_process, me  # noqa: F401
from tests.world import SimpleComputer, World


class Ranker(SimpleComputer):
    """Ranks plays in the order that the rules list them, each 0.1 behind the last, and always doubles and takes."""

    async def hint(self, match, count=5, asker=""):
        if self.failure:
            raise self.failure
        game, even = match.game, partial(Prospects, chances=Chances(0.5), match_win=0.5)
        if game.phase is not Phase.MOVE:
            best = Doubled(game.to_act) if game.phase is Phase.ROLL else Took(game.to_act)
            return Hint(best, even(0.7), cube=CubeAdvice(0.5, 0.7, 1.0), depth=2)
        plays = [RankedPlay(play, even(-place / 10)) for place, play in enumerate(match.tree.plays[:count])]
        return Hint(Played(game.mover, plays[0].play.steps), plays[0].prospects, tuple(plays), depth=2)


@pytest.fixture
async def world(tmp_path, unpainted):
    async with World(tmp_path / "nardbot.db", Ranker()) as running:
        running.dice.script = [(3, 1), (6, 5)]
        yield running
