"""The memory of the main process and the workers over many taps: on both platforms and on web boards, in every game.

python -m benchmarks.memory [--taps 50000] [--pairs 8]

Between two readings the web boards get about as many actions as the chats get taps.
"""

import argparse
import asyncio
import sys
import tempfile

import aiohttp
import psutil

from bot.engine import VARIANTS
from tests.chatrig import DiscordRig, TelegramRig
from tests.live.crowd import Crowd
from tests.live.installed import UNRATIONED, nardbot
from tests.ports import free_port

from .web_load import Hall

MAIN_LIMIT, WORKER_LIMIT = 250, 500  # MB
READINGS = 10
GROWTH_LIMIT = 1.05
"""Over the second half of the run, by when the caches have filled."""
ACTIONS_A_SECOND = 5
"""In each match on the web, which keeps its players under the flood limit."""
ADDRESS = "https://nard.example"
"""Telegram takes only HTTPS. The pages go straight to the bot, as a proxy would send them."""


def megabytes(bot):
    """Resident memory: the main process, then its children in the order of their starts."""
    main = psutil.Process(bot.process.pid)
    return [process.memory_info().rss / 1e6 for process in (main, *sorted(main.children(), key=lambda p: p.pid))]


async def measure(options, bot, port):
    async with aiohttp.ClientSession(
        f"http://127.0.0.1:{port}", headers={"Origin": ADDRESS}, connector=aiohttp.TCPConnector(limit=0)
    ) as client:
        crowds, hall, readings = [Crowd(rig) for rig in bot.rigs], Hall(bot.rigs[0], client, "web"), []
        for crowd in crowds:
            for game in VARIANTS:
                crowd.rig.run(crowd.seat(options.pairs, game=game), None)
                crowd.rig.run(crowd.seat(1, game=game, level="hard"), None)
        await hall.seat(options.pairs * len(VARIANTS))
        print(f"{sum(len(crowd.pairs) for crowd in crowds)} matches in chats, and {len(hall.tables)} on web boards")
        print("   taps    main  workers (MB)")
        taps, rate = options.taps // READINGS, ACTIONS_A_SECOND * len(hall.tables)
        for reading in range(1, READINGS + 1):
            for crowd in crowds:
                await asyncio.to_thread(crowd.rig.run, crowd.play(taps // len(crowds), at_once=4), None)
                crowd.taps.clear()
            await hall.play_at(rate, taps / rate)
            await hall.settle()
            readings.append(megabytes(bot))
            print(f"{reading * taps:7}", *(f"{size:7.1f}" for size in readings[-1]), flush=True)
        hall.leave()
    return readings


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--taps", type=int, default=50_000)
    parser.add_argument("--pairs", type=int, default=8, help="for each game, on each platform and on the web")
    options, port = parser.parse_args(), free_port()
    web = {"NARDBOT_WEB_URL": ADDRESS, "NARDBOT_WEB_LISTEN": f"127.0.0.1:{port}"}
    with (
        tempfile.TemporaryDirectory() as folder,
        DiscordRig(calls_kept=10) as discord,
        TelegramRig(None, None, calls_kept=10) as telegram,
        nardbot(folder, discord, telegram, **UNRATIONED, **web) as bot,
    ):
        readings = asyncio.run(measure(options, bot, port))
        assert not discord.errors + telegram.errors, discord.errors + telegram.errors
        assert " ERROR " not in bot.log, bot.log
    growth = [last / middle for middle, last in zip(readings[READINGS // 2 - 1], readings[-1], strict=True)]
    print("The second half multiplied them by", ", ".join(f"{ratio:.3f}" for ratio in growth))
    within = all(main < MAIN_LIMIT and sum(workers) < WORKER_LIMIT for main, *workers in readings)
    sys.exit(0 if within and max(growth) <= GROWTH_LIMIT else "Memory is over its limit, or still growing.")


if __name__ == "__main__":
    main()
