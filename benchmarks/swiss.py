"""Whole Swiss tournaments with random results: the CPU time to pair a round, and how many pairs met twice.

python -m benchmarks.swiss [--runs 3]
"""

import argparse
import statistics
import time
from collections.abc import Iterator
from random import Random

import networkx  # noqa: F401  The first round would otherwise be charged for loading it.

from bot.features.tournament.model import progress, swiss, swiss_pairing
from bot.features.tournament.model.tournament import Entrant, Format, Tournament

EVENTS = ((8, 7), (14, 13), (16, 15), (20, 15), (28, 15), (256, 8))


def rounds_of(size: int, rounds: int, chance: Random) -> Iterator[tuple[float, int]]:
    """Each round's seconds, and its rematches and second byes."""
    signed_up = Tournament(Format.SWISS, rounds, entrants=(Entrant(),) * size)
    tournament = progress.started(signed_up, dict.fromkeys(range(size), 0))
    while field := swiss.field_to_pair(tournament):
        began = time.process_time()
        pairs = swiss_pairing.pair(field, swiss.rounds_left(tournament))
        took = time.process_time() - began
        tournament = progress.advanced(swiss.with_round(tournament, field, pairs))
        yield took, len(swiss.repeats(tournament))
        for pairing in tournament.unsettled:
            tournament = progress.with_verdict(tournament, pairing, progress.Verdict(chance.randrange(2)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--runs", type=int, default=3)
    runs = parser.parse_args().runs
    for size, rounds in EVENTS:
        measured = [each for seed in range(runs) for each in rounds_of(size, rounds, Random(seed))]
        seconds = [took for took, _ in measured]
        print(
            f"{size:3} players, {rounds:2} rounds: median {statistics.median(seconds):.3f} s,"
            f" slowest {max(seconds):.3f} s, {sum(repeats for _, repeats in measured)} rematches",
            flush=True,
        )


if __name__ == "__main__":
    main()
