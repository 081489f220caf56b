"""500 live matches under a steady load, with five hard computer games and a review, and then under heavier ones.

python -m benchmarks.load [--seconds 60] [--rates 40 80 120] [--auto-review] [--beside OTHER/bin/nardbot]

Three quarters of the matches and taps are on Discord. Telegram's groups keep their limit of 20 requests a minute.
The bot holds if no tap is lost, 99% are acknowledged in time, and some board is always up to date.

`--beside` finds the highest rate at which another installation holds. This one must then hold three times at 1.3 times
that rate, and at twice that rate may fall behind with its boards, but not with its acknowledgements.
"""

import argparse
import asyncio
import itertools
import random
import sqlite3
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from bot.engine import VARIANTS, Match, Opened, Phase, Played, Record, Rolled, apply
from bot.formats import write_match
from tests.chatrig import BotProcess, DiscordRig, TelegramRig
from tests.live.crowd import Crowd
from tests.live.installed import nardbot
from tests.postgres import secret_file, was_seen

DEADLINE = 3 / 6
GAIN, RUNS, OVERLOAD = 1.3, 3, 2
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


def stored_events(database):
    """Return a function that says whether an event is stored. Schema 8 had no secret to key events with."""
    if Path(secret_file(database)).exists():
        return was_seen(database)
    stored = set(query(database, "SELECT event FROM seen"))
    return lambda event: event in stored


def percentile(values, share):
    return sorted(values)[min(len(values) - 1, int(share * len(values)))]


@dataclass
class Hall:
    """A running bot with its crowds: on Discord, on Telegram, and against the computer."""

    bot: BotProcess
    database: Path
    crowds: list[Crowd]

    def run_at(self, rate, seconds, overload=False):
        """Print what one load did, and return whether the bot held.

        In an `overload` boards may fall behind. Players then tap on them all the same, and may be refused.
        """
        rates, boards = (rate * DISCORD_SHARE, rate * (1 - DISCORD_SHARE), COMPUTER_TAPS), Counter()
        for crowd in self.crowds:
            crowd.taps, crowd.on_board = [], lambda _, crowd=crowd: boards.update([crowd])
        process = psutil.Process(self.bot.process.pid)
        cpu, began = sum(process.cpu_times()[:2]), time.monotonic()
        plays = [
            crowd.rig.start(crowd.play_at(each, seconds, impatient=overload and crowd is not self.crowds[2]))
            for crowd, each in zip(self.crowds, rates, strict=True)
        ]
        behind = sum([play.result() for play in plays][:2])
        busy = (sum(process.cpu_times()[:2]) - cpu) / (time.monotonic() - began)
        drawn = boards.copy()
        for crowd in self.crowds:
            with suppress(TimeoutError):
                crowd.rig.run(crowd.settle(30), None)
        memory = process.memory_info().rss / 1e6
        print(f"{rate:g} taps a second: the main process took {busy:.0%} of a core, {memory:.0f} MB")
        seen = stored_events(self.database)
        held = [
            report(name, crowd, seen, drawn[crowd], overload)
            for name, crowd in zip(("Discord", "Telegram", "computer"), self.crowds, strict=True)
        ]
        if behind:
            print(f"  {behind} taps found every board behind")
        return all(held) and (overload or not behind)

    def highest_rate(self, rates, seconds):
        """Return the last of these rates before the first at which the bot does not hold, or 0."""
        return max(itertools.takewhile(lambda rate: self.run_at(rate, seconds), rates), default=0)


def report(name, crowd, seen, drawn, may_refuse):
    """Print how a crowd's taps fared. Returns whether none was lost, and 99% were acknowledged in time."""
    taps = crowd.taps
    lost = sum(not (seen(f"{crowd.rig.name}:{tap.result.event}") or (may_refuse and tap.result.toast)) for tap in taps)
    acks = [tap.result.ack_seconds or float("inf") for tap in taps]
    boards = [tap.board_seconds or float("inf") for tap in taps]
    in_time = sum(seconds <= DEADLINE for seconds in acks) / len(acks)
    print(
        f"  {name:9}{len(taps):6} taps, {lost} lost, {in_time:.2%} acknowledged in time;"
        f" ack in {1000 * percentile(acks, 0.5):.0f} ms (median), {1000 * percentile(acks, 0.99):.0f} (99%);"
        f" board in {1000 * percentile(boards, 0.5):.0f} ms, {1000 * percentile(boards, 0.99):.0f};"
        f" {drawn / len(taps):.2f} boards a tap",
        flush=True,
    )
    return not lost and in_time >= 0.99


@contextmanager
def seated(matches, program=None, *, auto_review=False):
    """Start a bot, by default this installation's, with this many matches and with reviews to do."""
    files = [match_file(random.Random(seed)) for seed in range(3)]
    with (
        tempfile.TemporaryDirectory() as folder,
        DiscordRig(calls_kept=10) as discord,
        TelegramRig(calls_kept=10) as telegram,
    ):
        bot = nardbot(folder, discord, telegram, NARDBOT_AUTO_REVIEW=auto_review)
        database = Path(folder, "nardbot.db")
        bot.argv = [program] if program else bot.argv
        with bot:
            on_discord = round(matches * DISCORD_SHARE)
            crowds = [Crowd(discord), Crowd(telegram), Crowd(discord, name="solo")]
            for game in COMPUTER_GAMES:
                discord.run(crowds[2].seat(1, game=game, level="hard"), None)
            for crowd, share in zip(crowds, (on_discord, matches - on_discord), strict=False):
                for index, game in enumerate(VARIANTS):
                    crowd.rig.run(crowd.seat(len(range(index, share, len(VARIANTS))), game=game), None)
            live = count(database, "matches WHERE status = 'live'")
            print(f"{program or 'nardbot'}: {live} live matches; in time is within {DEADLINE} s")
            reviewing = discord.start(keep_reviewing(discord, database, files))
            yield Hall(bot, database, crowds)
            assert not reviewing.done(), reviewing.exception()
            reviewing.cancel()
            print(f"{count(database, 'reviews WHERE result IS NOT NULL')} reviews finished meanwhile")
            print(f"{len(discord.errors) + len(telegram.errors)} requests were refused")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--matches", type=int, default=500)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--rates", type=int, nargs="+", default=range(40, 401, 10), help="taps a second, in all")
    parser.add_argument("--beside", metavar="PROGRAM")
    parser.add_argument("--auto-review", action="store_true", help="also review each match that ends")
    options = parser.parse_args()
    with seated(options.matches, options.beside, auto_review=options.auto_review) as hall:
        highest = hall.highest_rate(options.rates, options.seconds)
    print(f"It held at {highest} taps a second." if highest else "It did not hold.")
    if not (highest and options.beside):
        sys.exit(not highest)
    with seated(options.matches, auto_review=options.auto_review) as hall:
        held = sum(hall.run_at(GAIN * highest, options.seconds) for _ in range(RUNS))
        coped = hall.run_at(OVERLOAD * highest, options.seconds, overload=True)
    print(f"At {GAIN} times that rate nardbot held in {held} runs of {RUNS}.")
    print(f"At {OVERLOAD} times that rate it {'acknowledged' if coped else 'did not acknowledge'} 99% of taps in time.")
    sys.exit(held < RUNS or not coped)


if __name__ == "__main__":
    main()
