"""What /progress costs with many reviewed matches, against a tenth as many.

python -m benchmarks.progress [--matches 2000] [--rounds 200]

Every match falls within the weeks that are shown, which is the hardest case. Each is a copy of one that was played
here, and is counted as any review is, with made-up decisions of every kind.
"""

import argparse
import asyncio
import statistics
import tempfile
import time
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path
from random import Random

from bot.computer import Performance, Review
from bot.core.clocks import DAY
from bot.core.store import Transaction
from bot.engine import BACKGAMMON
from bot.features.coach.actions.progress import count_review
from bot.features.coach.model.kinds import KINDS
from bot.features.coach.model.progress import CUBE, PLAY, WEEKS, Decision
from storage import coach, matches
from tests.world import World, win

AIM = 1.5
_REVIEW = Review((Performance(), Performance()), (), (), has_pr=True, finished=True)


async def add_reviewed_match(random: Random, tx: Transaction) -> None:
    original = await matches.get(tx.session, 1)
    assert original
    ended_at = tx.now - random.randrange(WEEKS) * 7 * DAY
    copy = await matches.add(tx.session, original._replace(code=None, ended_at=ended_at))
    row = await coach.add_review(tx.session, coach.ReviewRow(0, copy.id, result=_REVIEW.to_json()))
    decisions = [
        Decision(event, event % 2, random.choice([*KINDS]), PLAY if event % 7 else CUBE, random.expovariate(50))
        for event in range(60)
    ]
    await count_review(row, BACKGAMMON, _REVIEW, decisions, tx)


async def measure(most: int, rounds: int) -> None:
    async with AsyncExitStack() as stack:
        folder, users = Path(stack.enter_context(tempfile.TemporaryDirectory())), {}
        for size in most // 10, most:
            world, random = await stack.enter_async_context(World(folder / f"{size}.db")), Random(size)
            users[size] = world.user("ann")
            await win(users[size], world.user("ben"))
            for _ in range(size):
                await world.app.store.run(None, partial(add_reviewed_match, random), durable=False)
        costs: dict[int, list[float]] = {size: [] for size in users}
        for _ in range(rounds + 1):
            for size, user in users.items():
                began = time.process_time()
                await user.say("/progress")
                costs[size].append(1000 * (time.process_time() - began))
                assert "costliest" in user.last.text
    few, many = (spent[1:] for spent in costs.values())  # The first round loads the fonts.
    for size, spent in zip(costs, (few, many), strict=True):
        print(f"{size:,} matches: {statistics.mean(spent):.1f} ms of CPU")
    ratios = [large / small for small, large in zip(few, many, strict=True)]
    error = statistics.stdev(ratios) / len(ratios) ** 0.5
    print(f"ratio {statistics.mean(ratios):.2f} ± {error:.2f} (aim: at most {AIM})")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=2000)
    parser.add_argument("--rounds", type=int, default=200)
    options = parser.parse_args()
    asyncio.run(measure(options.matches, options.rounds))
