"""Our review beside GNU Backgammon's 2-ply analysis of the same files, in the same run.

python -m benchmarks.review_agreement MATCH_FILE... [--easy-games 20] [--engine own] [--seed 1]
"""

import argparse
import tempfile
import time
from pathlib import Path
from random import Random
from statistics import correlation, fmean

from benchmarks.backgammon_strength import self_play
from bot.computer import Engine, Level
from bot.computer.analysis import examine
from bot.computer.engines import load_judge
from bot.engine import BACKGAMMON, Played
from bot.formats import read_match, write_match
from tests import gnubg
from tests.conftest import program

THEIR_BLUNDER, OUR_BLUNDER = 0.16, 0.08


def our_losses(judge, record):
    """The loss of every play, None where it is forced; and the CPU seconds of the whole review, cube and luck too."""
    began = time.process_time()
    match, losses = record.start, []
    for event in record.events:
        finding = examine(judge, match, event)
        if isinstance(event, Played):
            losses.append((finding.loss or 0.0) if len(match.tree.plays) > 1 else None)
        match = finding.after
    return losses, time.process_time() - began


def their_losses(analysed):
    losses = []
    for action in (action for game in analysed["games"] for action in game["game"] if action["action"] == "move"):
        plays = action.get("analysis", {}).get("moves")
        losses.append(plays[0]["score"] - plays[action["analysis"]["imove"]]["score"] if plays else 0.0)
    return losses


def compare(referee, judge, records):
    """Pairs of gnubg's loss and ours for the unforced plays, and each side's CPU seconds."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{number}.mat") for number in range(len(records))]
        for path, record in zip(paths, records, strict=True):
            path.write_text(write_match(record)[1], encoding="utf-8")
        analyses, _ = gnubg.import_matches(referee, paths, analyse=True)
    pairs, our_seconds = [], 0.0
    for record, analysed in zip(records, analyses, strict=True):
        ours, seconds = our_losses(judge, record)
        our_seconds += seconds
        pairs += [pair for pair in zip(their_losses(analysed), ours, strict=True) if pair[1] is not None]
    return pairs, sum(analysed["seconds"] for analysed in analyses), our_seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--easy-games", type=int, default=20)
    parser.add_argument("--engine", type=Engine, default=Engine.SAGE)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    referee, judge, rng = program("gnubg"), load_judge(BACKGAMMON, options.engine), Random(options.seed)

    pairs, their_seconds, our_seconds = compare(referee, judge, [read_match(f.read_bytes()) for f in options.files])
    theirs, ours = zip(*pairs, strict=True)
    print(f"{len(options.files)} files, {len(pairs)} unforced plays: correlation {correlation(theirs, ours):.3f}")
    print(f"mean loss {fmean(ours):.4f}, and by gnubg {fmean(theirs):.4f}")
    print(f"CPU {our_seconds:.0f} s, which is {our_seconds / their_seconds:.2f} times gnubg's", flush=True)

    pairs += compare(referee, judge, [self_play(judge, 0, Level.EASY, rng) for _ in range(options.easy_games)])[0]
    found = [ours >= OUR_BLUNDER for theirs, ours in pairs if theirs >= THEIR_BLUNDER]
    print(f"with {options.easy_games} easy games: of {len(found)} plays that gnubg puts at {THEIR_BLUNDER} or worse,")
    print(f"we put {sum(found)} ({fmean(found):.1%}) at {OUR_BLUNDER} or worse")


if __name__ == "__main__":
    main()
