"""Backgammon rollouts against GNU Backgammon's: how often they agree, and the CPU that each needs for the same error.

    python -m benchmarks.rollouts [--positions 50] [--trials 144] [--their-trials 108] [--seed 1] [--log FILE]

The positions are from medium's games for money and in matches, with each kind that `/progress` knows in turn. Those
that are as good as decided are left out, since they would agree for nothing. Both programs roll out the equity after
gnubg's play: cubeful and to the end, with plays at a glance, the cube one roll ahead, variance reduction, and dice that
are not stratified, so that both standard errors are plain ones. Each uses its own network and usual table.

Two rollouts agree if they differ by at most 1.96 joint standard errors, as 95% would if both played alike. The cost of
a rollout is its CPU time times its squared standard error, which does not depend on the number of trials.
"""

import argparse
import json
import math
import re
import time
from itertools import cycle, islice
from pathlib import Path
from random import Random
from statistics import fmean, median, stdev

from benchmarks.backgammon_strength import is_unforced, sample
from bot.computer import Engine, Rollout
from bot.computer.engines import load_judge
from bot.computer.rollouts import Batch, make_plan, play_batch
from bot.engine import BACKGAMMON, parse_play
from bot.features.coach.model.kinds import kind_of
from bot.formats import write_xgid
from tests import gnubg
from tests.conftest import program

KINDS = ("opening", "middle", "holding", "blitz", "prime", "backgame", "race", "bearoff")
DECIDED = 0.9
"""The equity, either way, beyond which a position is left out."""
ROLL_OUT = """
for setting in ("cubeful on", "varredn on", "quasirandom off", "initial off", "truncation enable off",
                "later enable off", "limit enable off", "jsd stop off", "cube-equal-chequer off",
                "chequerplay plies 0", "cubedecision plies 1"):
    gnubg.command("set rollout " + setting)
gnubg.command("set output digits 5")
gnubg.command("set output mwc off")

def answer(question):
    gnu_id, trials, seed = question
    gnubg.command("set gnubgid " + gnu_id)
    gnubg.command("set rollout trials %d" % trials)
    gnubg.command("set rollout seed %d" % seed)
    gnubg.command("hint 1")
    play, began = gnubg.hint(1)["hint"][0]["move"], time.process_time()
    gnubg.command("analyse rollout move 1")
    seconds = time.process_time() - began
    gnubg.command("hint 1")
    return play, seconds
"""


def positions(judge, count, rng):
    """Each state with its kind. A game gives at most a few, since most of its turns are passed over."""
    states = sample(judge, is_unforced, rng)
    for kind in islice(cycle(KINDS), count):
        for match in states:
            if kind_of(BACKGAMMON, match.game.position) == kind and rng.random() < 1 / 4:
                prospects = judge.rank(match)[0].prospects
                if abs(prospects.equity) < DECIDED and 0.05 < prospects.chances.win < 0.95:
                    yield kind, match
                    break


def ours(judge, match, plan):
    """The equity after the plan's one play, its standard error, and the CPU seconds."""
    batch, began = Batch(Rollout(plan.trials)), time.process_time()
    while not batch.rollout.finished:
        batch = play_batch(judge, match, plan, batch)
    return batch.rollout.hint.prospects.equity, batch.rollout.error, time.process_time() - began


def theirs(referee, match, trials, seed):
    """gnubg's best play, and the same figures for it."""
    ((words, seconds),), printed = gnubg.ask(referee, ROLL_OUT, [(gnubg.write_gnu_id(match), trials, seed)])
    equity, error = map(float, re.findall(r"CF\s+([-+]?[\d.]+)", printed)[-2:])
    return parse_play(match.tree, words), (equity, error, seconds)


def agrees(row):
    (equity, error, _), (their_equity, their_error, _) = row["ours"], row["theirs"]
    return abs(equity - their_equity) <= 1.96 * math.hypot(error, their_error)


def report(rows):
    share = fmean(map(agrees, rows))
    spread = (share * (1 - share) / len(rows)) ** 0.5
    print(f"{sum(map(agrees, rows))} of {len(rows)} agree: {share:.0%} ± {100 * spread:.0f}")
    for key in ("kind", "scoring"):
        groups = {row[key]: [agrees(other) for other in rows if other[key] == row[key]] for row in rows}
        print("  " + ", ".join(f"{name} {sum(found)} of {len(found)}" for name, found in groups.items()))
    gaps = [row["ours"][0] - row["theirs"][0] for row in rows]
    joint = [1.96 * math.hypot(row["ours"][1], row["theirs"][1]) for row in rows]
    print(f"Ours less gnubg's: {fmean(gaps):+.4f} ± {stdev(gaps) / len(gaps) ** 0.5:.4f}")
    print(f"The median difference is {median(map(abs, gaps)):.4f}, and the median 95% interval ±{median(joint):.4f}")

    mine, other = ([row[side][2] * row[side][1] ** 2 for row in rows] for side in ("ours", "theirs"))
    ratio = sum(mine) / sum(other)
    error = stdev(one - ratio * two for one, two in zip(mine, other, strict=True)) / len(rows) ** 0.5 / fmean(other)
    cheaper = sum(one <= two for one, two in zip(mine, other, strict=True))
    print(f"For the same error we need {ratio:.2f} ± {error:.2f} of gnubg's CPU, and no more in {cheaper} positions")
    print(*(f"{side}: {sum(row[side][2] for row in rows):.0f} s of CPU" for side in ("ours", "theirs")), sep="; ")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--positions", type=int, default=50)
    parser.add_argument("--trials", type=int, default=144)
    parser.add_argument("--their-trials", type=int, default=108)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--log", type=Path, help="a file that keeps each position, so that the same command resumes")
    options = parser.parse_args()
    referee, judge, sage = program("gnubg"), load_judge(BACKGAMMON, Engine.OWN), load_judge(BACKGAMMON, Engine.SAGE)
    rows = [*map(json.loads, options.log.read_text().splitlines())] if options.log and options.log.exists() else []
    chosen = enumerate(positions(judge, options.positions, Random(options.seed)), 1000 * options.seed)
    for seed, (kind, match) in islice(chosen, len(rows), None):
        row = {"id": write_xgid(match), "kind": kind, "scoring": "match" if match.length else "money"}
        play, row["theirs"] = theirs(referee, match, options.their_trials, seed)
        row["ours"] = ours(judge, match, make_plan(sage, match, options.trials)._replace(plays=(play,), seed=seed))
        rows.append(row)
        figures = (
            f"{equity:+.4f} ± {error:.4f} in {cpu:4.1f} s" for equity, error, cpu in (row["ours"], row["theirs"])
        )
        print(f"{kind:9}", *figures, "agree " if agrees(row) else "DIFFER", row["id"], sep="  ", flush=True)
        if options.log:
            options.log.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    report(rows)


if __name__ == "__main__":
    main()
