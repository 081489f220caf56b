"""The monkey of tests/live/monkey.py, for long.

python -m benchmarks.monkey [--seeds 8] [--first 1] [--steps 1500]

Odd seeds add mishaps, every third has Telegram's real limits, and half have the web board's buttons.
"""

import argparse
import sys
import tempfile
from collections import Counter
from pathlib import Path

from bot.messaging.registry import BUTTON_TYPES
from tests.live.monkey import let_loose


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=8)
    parser.add_argument("--first", type=int, default=1)
    parser.add_argument("--steps", type=int, default=1500, help="for each seed")
    options = parser.parse_args()
    done, failed = Counter(), 0
    for seed in range(options.first, options.first + options.seeds):
        with tempfile.TemporaryDirectory() as folder:
            try:
                how = {"mishaps": seed % 2 == 1, "rationed": seed % 3 == 0, "web": seed % 4 > 1}
                done += let_loose(Path(folder), seed, options.steps, **how)
                print(f"Seed {seed} found nothing.", flush=True)
            except AssertionError as error:
                failed += 1
                print(f"Seed {seed} failed after:\n{error}\n", flush=True)
    totals = Counter()
    for what, count in done.items():
        totals[{"/": "commands", "[": "presses"}.get(what[0], what)] += count
    print(", ".join(f"{count} {what}" for what, count in totals.items()))
    print("Buttons never pressed:", ", ".join(code for code in BUTTON_TYPES if f"[{code}]" not in done) or "none")
    sys.exit(failed)


if __name__ == "__main__":
    main()
