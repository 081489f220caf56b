"""kill -9 at random moments of live play on both platforms, a third each aimed at a computer's turn and a last move.

python -m benchmarks.crashes [--kills 200]
"""

import argparse
import tempfile
from itertools import cycle, islice
from pathlib import Path

from rich.progress import track

from tests.chatrig import DiscordRig, TelegramRig
from tests.live.crashing import MOMENTS, CrashTrial
from tests.live.installed import UNRATIONED, nardbot


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1, help="of the players and the moments; the dice are the bot's")
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        DiscordRig(calls_kept=10) as discord,
        TelegramRig(None, None, calls_kept=10) as telegram,
        nardbot(folder, discord, telegram, **UNRATIONED) as bot,
    ):
        trial = CrashTrial(bot, Path(folder, "nardbot.db"), options.seed)
        for moment in track(list(islice(cycle(MOMENTS), options.kills)), "Killing"):
            trial.kill_once(moment)
        trial.check_history()
        assert " ERROR " not in bot.log, bot.log
    for what, count in trial.found.items():
        print(f"{count:7} {what}")
    print("No tap was lost, no roll changed, no result counted twice, and every board caught up.")


if __name__ == "__main__":
    main()
