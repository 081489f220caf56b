"""500 live matches under a steady load, with five hard computer games and a review, and then under heavier ones.

python -m benchmarks.load [--seconds 60] [--rates 40 80 120]

Three quarters of the matches and taps are on Discord. Telegram's groups keep their allowance of 20 requests a minute.
"""

import argparse
import asyncio
import itertools
import random
import sqlite3
import sys
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path

import psutil

from bot.engine import VARIANTS, Match, Opened, Phase, Played, Record, Rolled, apply
from bot.formats import write_match
from tests.chatrig import DiscordRig, TelegramRig
from tests.live.crowd import Crowd
from tests.live.installed import nardbot
from tests.postgres import was_seen

DEADLINE = 3 / 6
DISCORD_SHARE = 0.75
COMPUTER_GAMES = ("backgammon", "backgammon", "long-nardy", "nard", "nardshir")
COMPUTER_TAPS = 3
"""A second, over the five games and on top of the stated rate."""


def match_file(chance):
    """A random seven-point match, which takes a review as long as a real one does."""
    start = match = Match.new(VARIANTS["backgammon"], 7)
    events = []
    while not match.is_over:
        game, dice = match.game, (chance.randint(1, 6), chance.randint(1, 6))
        if game.phase is Phase.MOVE:
            events.append(Played(game.mover, chance.choice(match.tree.plays).steps))
        else:
            events.append(Rolled(game.mover, dice) if game.phase is Phase.ROLL else Opened(dice))
        match = apply(match, events[-1])
    suffix, text = write_match(Record(("Ann", "Bob"), start, tuple(events)))
    return f"match{suffix}", text.encode()


async def keep_reviewing(discord, database, files):
    """Have a review running, and one more waiting, at every moment."""
    for number, file in enumerate(itertools.cycle(files)):
        while count(database, "reviews WHERE result IS NULL") >= 2:
            await asyncio.sleep(0.5)
        discord.command(f"student{number}", f"dm:student{number}", "review", wait=False, file=file)
        await asyncio.sleep(0.5)


def query(database, sql):
    with closing(sqlite3.connect(f"{database.as_uri()}?mode=ro", uri=True)) as connection:
        return [value for (value,) in connection.execute(sql)]


def count(database, rows):
    return query(database, f"SELECT count(*) FROM {rows}")[0]


def percentile(values, share):
    return sorted(values)[min(len(values) - 1, int(share * len(values)))]


def run_at(rate, seconds, crowds, bot, database):
    """Print what one load did. Returns whether the bot held."""
    rates = (rate * DISCORD_SHARE, rate * (1 - DISCORD_SHARE), COMPUTER_TAPS)
    for crowd in crowds:
        crowd.taps = []
    process = psutil.Process(bot.process.pid)
    cpu, began = sum(process.cpu_times()[:2]), time.monotonic()
    plays = [crowd.rig.start(crowd.play_at(each, seconds)) for crowd, each in zip(crowds, rates, strict=True)]
    unmade = sum([play.result() for play in plays][:2])
    busy = (sum(process.cpu_times()[:2]) - cpu) / (time.monotonic() - began)
    for crowd in crowds:
        with suppress(TimeoutError):
            crowd.rig.run(crowd.settle(30), None)
    seen = was_seen(database)
    print(f"{rate} taps a second: the main process took {busy:.0%} of a core, {process.memory_info().rss / 1e6:.0f} MB")
    held = not unmade
    for name, crowd in zip(("Discord", "Telegram", "computer"), crowds, strict=True):
        taps = crowd.taps
        lost = sum(not seen(f"{crowd.rig.name}:{tap.result.event}") for tap in taps)
        acks = [tap.result.ack_seconds or float("inf") for tap in taps]
        boards = [tap.board_seconds or float("inf") for tap in taps]
        in_time = sum(seconds <= DEADLINE for seconds in acks) / len(acks)
        print(
            f"  {name:9}{len(taps):6} taps, {lost} lost, {in_time:.2%} acknowledged in time;"
            f" ack in {1000 * percentile(acks, 0.5):.0f} ms (median), {1000 * percentile(acks, 0.99):.0f} (99%);"
            f" board in {1000 * percentile(boards, 0.5):.0f} ms, {1000 * percentile(boards, 0.99):.0f}",
            flush=True,
        )
        held = held and not lost and in_time >= 0.99
    if unmade:
        print(f"  {unmade} taps could not be made, because every board was behind")
    return held


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--matches", type=int, default=500)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--rates", type=int, nargs="+", default=range(40, 401, 20), help="taps a second, in all")
    options = parser.parse_args()
    files, held = [match_file(random.Random(seed)) for seed in range(3)], []
    with (
        tempfile.TemporaryDirectory() as folder,
        DiscordRig(calls_kept=10) as discord,
        TelegramRig(calls_kept=10) as telegram,
        nardbot(folder, discord, telegram) as bot,
    ):
        database, on_discord = Path(folder, "nardbot.db"), round(options.matches * DISCORD_SHARE)
        crowds = [Crowd(discord), Crowd(telegram), Crowd(discord, name="solo")]
        for game in COMPUTER_GAMES:
            discord.run(crowds[2].seat(1, game=game, level="hard"), None)
        for crowd, matches in zip(crowds, (on_discord, options.matches - on_discord), strict=False):
            for index, game in enumerate(VARIANTS):
                crowd.rig.run(crowd.seat(len(range(index, matches, len(VARIANTS))), game=game), None)
        live = count(database, "matches WHERE status = 'live'")
        print(f"{live} live matches; in time is within {DEADLINE} s")
        reviewing = discord.start(keep_reviewing(discord, database, files))
        for rate in options.rates:
            if not run_at(rate, options.seconds, crowds, bot, database):
                break
            held.append(rate)
        assert not reviewing.done(), reviewing.exception()
        reviewing.cancel()
        print(f"{count(database, 'reviews WHERE result IS NOT NULL')} reviews finished meanwhile")
        print(f"{len(discord.errors) + len(telegram.errors)} requests were refused")
    print(f"It held at {held[-1]} taps a second." if held else "It did not hold.")
    sys.exit(not held)


if __name__ == "__main__":
    main()
