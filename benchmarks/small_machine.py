"""What the whole bot needs of a small machine: its memory idle and in a game against hard, and its first reply.

python -m benchmarks.small_machine [--games backgammon long-nardy] [--taps 300] [--wait-for-idle]

Both platforms and the web board are on. Memory is proportional set size over all the bot's processes, so this needs
Linux. The first reply is timed from Done to the board after the computer's turn, in a bot that has just restarted and
so holds no engine. Run `nardbot compile` first.
"""

import argparse
import asyncio
import sys
import tempfile
import time
from contextlib import suppress

import psutil

from bot.computer.kernel_cache import kernels_are_compiled
from bot.computer.supervisor import IDLE_SECONDS
from bot.engine import VARIANTS
from tests.chatrig import DiscordRig, TelegramRig
from tests.live.crowd import Crowd
from tests.live.installed import UNRATIONED, nardbot

IDLE_LIMIT, GAME_LIMIT = 200, 450  # MB
REPLY_LIMIT = 3  # seconds
WEB = {"NARDBOT_WEB_URL": "https://nard.example", "NARDBOT_WEB_LISTEN": "127.0.0.1:0"}


def processes(bot):
    main = psutil.Process(bot.process.pid)
    return [main, *main.children(recursive=True)]


def megabytes(bot):
    total = 0
    for process in processes(bot):
        with suppress(psutil.Error):
            total += process.memory_full_info().pss
    return total / 1e6


def cpu_seconds(bot):
    return sum(sum(process.cpu_times()[:2]) for process in processes(bot))


async def peak_while(bot, work):
    playing, peak = asyncio.create_task(work), 0
    while not (await asyncio.wait([playing], timeout=0.2))[0]:
        peak = max(peak, await asyncio.to_thread(megabytes, bot))
    await playing
    return max(peak, megabytes(bot))


async def play_until_done_is_next(crowd, game):
    await crowd.seat(1, game=game, level="hard")
    (pair,) = crowd.pairs.values()
    while "press Done" not in pair.board.text:
        await crowd.play(1)


def measure(game, options):
    """Print a game's row, and return whether it is within the limits."""
    with (
        tempfile.TemporaryDirectory() as folder,
        DiscordRig(calls_kept=10) as discord,
        TelegramRig(None, None, calls_kept=10) as telegram,
        nardbot(folder, discord, telegram, **UNRATIONED, **WEB) as bot,
    ):
        idle, crowd = [megabytes(bot)], Crowd(telegram)
        loading = telegram.run(peak_while(bot, play_until_done_is_next(crowd, game)), None)

        bot.stop()
        bot.start()
        assert len(processes(bot)) == 1
        began, cpu_before = time.monotonic(), cpu_seconds(bot)
        telegram.run(crowd.play(1), None)
        reply, cpu = time.monotonic() - began, cpu_seconds(bot) - cpu_before
        assert len(processes(bot)) == 2, "the computer has not replied"

        playing = max(loading, telegram.run(peak_while(bot, crowd.play(options.taps)), None))
        if options.wait_for_idle:
            time.sleep(IDLE_SECONDS + 30)
            idle.append(megabytes(bot))
        assert " ERROR " not in bot.log, bot.log
    print(f"{game:12} {idle[0]:8.0f} {playing:8.0f} {reply:9.1f} {cpu:7.1f}", *(f"{size:11.0f}" for size in idle[1:]))
    return max(idle) <= IDLE_LIMIT and playing <= GAME_LIMIT and reply <= REPLY_LIMIT


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--games", nargs="+", choices=VARIANTS, default=list(VARIANTS))
    parser.add_argument("--taps", type=int, default=300)
    parser.add_argument("--wait-for-idle", action="store_true", help="also measure once the engine has left")
    options = parser.parse_args()
    if not kernels_are_compiled():
        sys.exit("Run `nardbot compile` first.")
    print("game          idle MB  game MB  reply, s  CPU, s" + "  idle again" * options.wait_for_idle)
    within = [measure(game, options) for game in options.games]
    sys.exit(0 if all(within) else "A figure is over its limit.")


if __name__ == "__main__":
    main()
