"""What the tests of the coach share."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from bot.computer import advice
from bot.computer.analysis import ReviewBuilder, examine
from bot.computer.engines import engines_for, load_judge
from bot.features.match.screens.buttons import play_label
from bot.features.match.screens.phrases import step_label
from bot.messaging.platform import Upload
from tests.world import SimpleComputer

MATCH = b"""1 point match

 Game 1
 Ann : 0                        Ben : 0
  1) 31: 6/2                    42: 8/4 6/4
  2) 65: 24/13                  %d1: 24/23 24/%d
"""

_THINKER = ThreadPoolExecutor(1)


@cache
def judge_of(variant):
    """The real judge. Its engine remembers each search, since many tests ask about the same few positions."""
    judge = load_judge(variant)
    evaluator = judge.evaluator
    outlook, every_roll, gains = map(cache, (evaluator.outlook, evaluator.every_roll, evaluator.rollout_gains))
    evaluator.outlook = lambda results, *how: outlook(tuple(results), *how).copy()
    evaluator.every_roll = lambda *question: every_roll(*question).copy()
    evaluator.rollout_gains = lambda *question: gains(*question).copy()
    evaluator.search_cube = cache(evaluator.search_cube)
    return judge


def _aside(think):
    """Loading an engine takes long enough for the bot to lose its leases, if it held up the loop."""
    return asyncio.get_running_loop().run_in_executor(_THINKER, think)


class Coach(SimpleComputer):
    """Plays at random, but hints and reviews with the real engines, which are loaded once, in this process."""

    def __init__(self):
        super().__init__()
        self.askers = []

    async def hint(self, match, count=advice.HINTED_PLAYS, asker=""):
        if self.failure:
            raise self.failure
        self.askers.append(asker)
        return await _aside(lambda: advice.hint(judge_of(match.variant), match, count))

    async def review(self, record, progress):
        variant = record.start.variant
        builder = ReviewBuilder(record, engines_for(variant)[0])
        for index, event in enumerate(record.events):
            builder.add(index, await _aside(lambda event=event: examine(judge_of(variant), builder.match, event)))
        return builder.review()


def upload(data, size=None):
    async def read():
        assert size is None, "an oversized file must not be downloaded"
        return data

    return Upload("match.mat", size or len(data), read)


async def reviewed(user):
    await user.world.until(lambda: "Review: " in user.last.text)
    return user.last


@cache
def ranked_for(match):
    return judge_of(match.variant).rank(match)


async def play_by_buttons(user, match, steps):
    """On the newest message, whether its buttons are whole plays, steps, or checkers to choose first."""
    whole = play_label(match, steps)
    for label in [whole] if whole in user.last.labels else map(step_label, steps):
        if label not in user.last.labels:
            await user.press(f"{label.partition('→')[0]} …", user.last)
        await user.press(label, user.last)
    await user.press("Done", user.last)
