"""How many of a full review's checker blunders get a reason, with each fact recounted by other code.

python -m benchmarks.reasons MATCH_FILE...
"""

import argparse
import time
from collections import Counter
from functools import cache
from pathlib import Path
from statistics import median

from bot.computer.analysis import examine
from bot.computer.engines import load_judge
from bot.computer.reasons import Fact, reasons
from bot.computer.review import BLUNDER
from bot.engine import Played
from bot.formats import read_match
from tests.computer import recount

judge_of = cache(load_judge)


def blunders(record):
    """Judged as a review judges them, leaving out only the cube and the luck."""
    judge = judge_of(record.start.variant)
    for match, event, _ in record.walk():
        if isinstance(event, Played) and ((finding := examine(judge, match, event)).loss or 0) > BLUNDER:
            yield match, finding.played, finding.candidates[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    explained, seconds, kinds, untrue = [], [], Counter(), 0
    for file in parser.parse_args().files:
        for match, made, best in blunders(read_match(file.read_bytes())):
            began = time.process_time()
            found = reasons(match, made.play, best.play, made.prospects.chances, best.prospects.chances)
            seconds.append(time.process_time() - began)
            explained.append(bool(found))
            kinds.update(Fact(reason.template).name for reason in found)
            untrue += sum(not recount.holds(reason, match, made, best) for reason in found)
    print(f"{sum(explained)} of {len(explained)} checker blunders get a reason ({sum(explained) / len(explained):.0%})")
    print(f"{kinds.total()} facts, of which {untrue} are untrue: {dict(kinds.most_common())}")
    print(f"CPU for one blunder: median {1000 * median(seconds):.1f} ms, most {1000 * max(seconds):.0f} ms")


if __name__ == "__main__":
    main()
