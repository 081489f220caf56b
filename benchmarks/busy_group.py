"""The real matches of ../shared in one Telegram group: its requests a turn, and the wait for a board that is needed.

python -m benchmarks.busy_group [--tables 2] [--pauses 1 2 3]

Time is simulated, so the figures depend on no machine. "Every step" is the same bot, never told that it is short.
"""

import argparse
import statistics
import tempfile
from contextlib import nullcontext
from pathlib import Path
from unittest import mock

from bot.formats import read_match
from bot.messaging.outbox import Outbox
from tests.messaging.busy_group import play_in_one_group
from tests.messaging.hurried import run_hurried

MATCHES = Path(__file__).resolve().parents[2] / "shared" / "matches"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=2)
    parser.add_argument("--pauses", type=float, nargs="+", default=[1, 2, 3], help="seconds for a tap")
    parser.add_argument("--matches", type=int, help="by default all")
    options = parser.parse_args()
    records = [read_match(file.read_bytes()) for file in sorted(MATCHES.glob("*.txt"))[: options.matches]]
    print("pause  draws       turns  requests a turn  wait: median  95%    longest  in all, a turn")
    for pause in options.pauses:
        for draws, patch in (
            ("as needed", nullcontext()),
            ("every step", mock.patch.object(Outbox, "is_short", return_value=False)),
        ):
            with (
                tempfile.TemporaryDirectory() as folder,
                patch,
                mock.patch("bot.features.match.screens.board.draw_board", _blank),
            ):
                traffic = run_hurried(play_in_one_group(Path(folder, "nardbot.db"), records, options.tables, pause))
            waits = traffic.waits or [0, 0]
            print(
                f"{pause:3g} s  {draws:10} {traffic.turns:6} {traffic.requests_a_turn:16.2f}"
                f" {statistics.median(waits):11.1f} s {statistics.quantiles(waits, n=20)[-1]:4.1f} s"
                f" {max(waits):6.1f} s {sum(waits) / traffic.turns:12.1f} s",
                flush=True,
            )


def _blank(scene):
    return b""


if __name__ == "__main__":
    main()
