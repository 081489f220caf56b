"""The browser monkey of tests/monkey, for long.

python -m benchmarks.web_monkey [--seeds 10] [--first 1] [--steps 2000] [--home | --guests]
"""

import argparse
import asyncio
import shutil
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from playwright.async_api import async_playwright

from tests.adapters.web.hands import QUIET_BROWSER
from tests.monkey import let_loose
from tests.monkey.boards import match_scenes
from tests.monkey.guests import guest_scenes
from tests.monkey.home import home_scenes


async def run(seeds, steps, scenes):
    """Returns how many seeds found a fault."""
    done, failed, began = Counter(), 0, time.monotonic()
    async with async_playwright() as playwright:
        chromium = shutil.which("chromium-headless-shell") or shutil.which("chromium")
        browser = await playwright.chromium.launch(executable_path=chromium, args=QUIET_BROWSER)
        for seed in seeds:
            with tempfile.TemporaryDirectory() as folder:
                try:
                    done += await let_loose(browser, Path(folder), seed, steps, scenes=scenes)
                    print(f"Seed {seed} found nothing.", flush=True)
                except AssertionError as error:
                    failed += 1
                    print(f"Seed {seed} failed after:\n{error}\n", flush=True)
    print(f"{done.pop('steps', 0)} steps without a fault, in {time.monotonic() - began:.0f} s")
    print(", ".join(f"{what} {count}" for what, count in sorted(done.items())))
    return failed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--first", type=int, default=1)
    parser.add_argument("--steps", type=int, default=2000, help="for each seed")
    parser.add_argument("--home", action="store_true", help="at the home, instead of at boards")
    parser.add_argument("--guests", action="store_true", help="at guests' links and boards")
    options = parser.parse_args()
    scenes = home_scenes if options.home else guest_scenes if options.guests else match_scenes
    sys.exit(asyncio.run(run(range(options.first, options.first + options.seeds), options.steps, scenes)))


if __name__ == "__main__":
    main()
