"""The memory of the main process and the workers over many taps, on both platforms and in all four games.

python -m benchmarks.memory [--taps 50000]
"""

import argparse
import sys
import tempfile

import psutil

from bot.engine import VARIANTS
from tests.chatrig import DiscordRig, TelegramRig
from tests.live.crowd import Crowd
from tests.live.installed import UNRATIONED, nardbot

MAIN_LIMIT, WORKER_LIMIT = 250, 500  # MB
READINGS = 10
GROWTH_LIMIT = 1.05
"""Over the second half of the run, by when the caches have filled."""


def megabytes(bot):
    """Resident memory: the main process, then its children in the order of their starts."""
    main = psutil.Process(bot.process.pid)
    return [process.memory_info().rss / 1e6 for process in (main, *sorted(main.children(), key=lambda p: p.pid))]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--taps", type=int, default=50_000)
    taps = parser.parse_args().taps
    with (
        tempfile.TemporaryDirectory() as folder,
        DiscordRig(calls_kept=10) as discord,
        TelegramRig(None, None, calls_kept=10) as telegram,
        nardbot(folder, discord, telegram, **UNRATIONED) as bot,
    ):
        crowds, readings = [Crowd(discord), Crowd(telegram)], []
        for crowd in crowds:
            for game in VARIANTS:
                crowd.rig.run(crowd.seat(8, game=game), None)
                crowd.rig.run(crowd.seat(1, game=game, level="hard"), None)
        print("   taps    main  workers (MB)")
        for reading in range(1, READINGS + 1):
            for crowd in crowds:
                crowd.rig.run(crowd.play(taps // READINGS // len(crowds), at_once=4), None)
                crowd.taps.clear()
            readings.append(megabytes(bot))
            print(f"{reading * taps // READINGS:7}", *(f"{size:7.1f}" for size in readings[-1]), flush=True)
        assert not discord.errors + telegram.errors, discord.errors + telegram.errors
    growth = [last / middle for middle, last in zip(readings[READINGS // 2 - 1], readings[-1], strict=True)]
    print("The second half multiplied them by", ", ".join(f"{ratio:.3f}" for ratio in growth))
    within = all(main < MAIN_LIMIT and sum(workers) < WORKER_LIMIT for main, *workers in readings)
    sys.exit(0 if within and max(growth) <= GROWTH_LIMIT else "Memory is over its limit, or still growing.")


if __name__ == "__main__":
    main()
