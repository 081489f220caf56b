"""Tournaments from outside: pairing a Swiss of 256 under taps elsewhere, or whole tournaments through kill -9.

python -m benchmarks.tournaments pairing [--rate 20]
python -m benchmarks.tournaments kills [--kills 12]
python -m benchmarks.tournaments seasons [--players 30] [--divisions 3] [--kills 12] [--only discord]

`seasons` lifts the limits of the Telegram stand-in, whose 20 messages a minute would stretch it to hours.
"""

import argparse
import random
import sys
import tempfile
import time
from pathlib import Path

import psutil

from tests.chatrig import DiscordRig, TelegramRig
from tests.live.crowd import Crowd
from tests.live.installed import UNRATIONED, nardbot
from tests.live.tournament_trial import CHAT, TournamentTrial

from .load import DEADLINE, count, percentile
from .seasons import SeasonsTrial

PLAYERS = 256
MATCHES = PLAYERS // 2


def pairing(options, bot, database):
    discord = bot.rigs[0]
    crowd, players = Crowd(discord), [f"p{number}" for number in range(PLAYERS)]
    discord.run(crowd.seat(40), None)
    discord.command(players[0], CHAT, "tournament", format="swiss")
    sign_up = discord.see(CHAT, "Join")
    for player in players:
        discord.press(player, sign_up, "Join")

    process = psutil.Process(bot.process.pid)

    def measured(what, act, is_done):
        crowd.taps, began, cpu = [], time.monotonic(), sum(process.cpu_times()[:2])
        playing = discord.start(crowd.play_at(options.rate, 600))
        act()
        discord.wait_for(lambda: time.sleep(0.1) or is_done(), 300)
        playing.cancel()
        took, cpu = time.monotonic() - began, sum(process.cpu_times()[:2]) - cpu
        discord.run(crowd.settle(), None)
        acks = [tap.result.ack_seconds or float("inf") for tap in crowd.taps]
        in_time = sum(seconds <= DEADLINE for seconds in acks) / len(acks)
        print(
            f"{what:32}{took:5.1f} s, {cpu / took:4.0%} of a core,{len(acks):5} taps,"
            f" {in_time:7.2%} acknowledged within {DEADLINE} s;"
            f" median {1000 * percentile(acks, 0.5):.0f} ms, slowest {1000 * max(acks):.0f} ms",
            flush=True,
        )
        return in_time >= 0.99

    def boards_out(number):
        live = "SELECT id FROM tournament_matches JOIN matches USING (id) WHERE status = 'live'"
        return count(database, f"views WHERE message IS NOT NULL AND match_id IN ({live})") == number

    def concede(thread):
        player = thread.title.split(" – ")[options.chance.randrange(2)]
        discord.command(player, thread.name, "resign")
        discord.press(player, discord.see(thread.name, "Concede", as_user=player), "Concede")

    def measured_round(number, act):
        earlier = (number - 1) * MATCHES
        return [
            measured(f"Round {number}: pairing", act, lambda: count(database, "tournament_matches") > earlier),
            measured(f"Round {number}: starting its matches", lambda: None, lambda: boards_out(MATCHES)),
        ]

    held = [measured("With no tournament", lambda: time.sleep(10), lambda: True)]
    held += measured_round(1, lambda: discord.press(players[0], sign_up, "Start"))
    *others, last = discord.threads(CHAT)
    for thread in others:
        concede(thread)
    discord.wait_for(lambda: boards_out(1))
    held += measured_round(2, lambda: concede(last))
    print(f"{len(discord.errors)} requests were refused")
    return all(held) and not discord.errors


def kills(options, bot, database):
    trial = TournamentTrial(bot, database, options.seed, turns=None)
    between_rounds = (8, 16, 24)
    within = options.chance.choices([number for number in range(32) if number % 8], k=max(options.kills - 3, 0))
    trial.run((*between_rounds, *within), seconds=3600)
    for what, number in trial.found.items():
        print(f"{number:7} {what}")
    print("Both ended with a champion. Nobody was paired twice, and no other request was refused.")
    return True


def seasons(options, bot, database):
    trial = SeasonsTrial(bot, database, options.players, options.divisions, options.kills, options.chance, options.only)
    trial.run()
    for what, number in trial.found.items():
        print(f"{number:7} {what}")
    print("Every table equals a recount, and every rating the sum of its results. Nobody met twice in a season.")
    return True


TRIALS = {"pairing": pairing, "kills": kills, "seasons": seasons}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("trial", choices=TRIALS)
    parser.add_argument("--rate", type=int, default=20, help="taps a second in other matches")
    parser.add_argument("--kills", type=int, default=12)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--players", type=int, default=30, help="of the league")
    parser.add_argument("--divisions", type=int, default=3)
    parser.add_argument("--only", choices=("discord", "telegram"), help="hold the league on one platform, not on both")
    options = parser.parse_args()
    options.chance = random.Random(options.seed)
    is_unrationed = options.trial == "seasons"
    limits = {"group_limit": None, "private_limit": None} if is_unrationed else {}
    with (
        tempfile.TemporaryDirectory() as folder,
        DiscordRig(calls_kept=10) as discord,
        TelegramRig(calls_kept=10, **limits) as telegram,
        nardbot(folder, discord, telegram, **(UNRATIONED if is_unrationed else {})) as bot,
    ):
        held = TRIALS[options.trial](options, bot, Path(folder, "nardbot.db"))
    sys.exit(not held)


if __name__ == "__main__":
    main()
