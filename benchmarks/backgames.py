"""How well our backgammon network judges backgames, and how its ordinary play compares with other weights'.

    python -m benchmarks.backgames [ROLLOUT_FILE...] [--weights FOLDER] [--against FOLDER] [--plays 3000]

The first part is the mean error in cubeless equity, two rolls ahead, against rollouts that bgsage made. A line of a
file has bgsage's board after a play, and then that side's five chances. With no file, bgsage rolls out `--positions`
backgames here. That takes about 12 s each, and the rollouts' own luck then adds to every error.

The second part needs `--against`. Hard plays ordinary turns by both networks, and where they differ, GNU Backgammon
judges both plays at 2-ply.
"""

import argparse
from itertools import islice
from pathlib import Path
from random import Random
from statistics import fmean

import bgsage
import numpy as np

from benchmarks.backgammon_strength import is_unforced, sample, values, with_error
from bot.computer import Level, sage, selfplay
from bot.computer.cube import averaged
from bot.computer.score import Stakes
from bot.computer.selfplay.network import SHIPPED
from bot.engine import BACKGAMMON, BAR, Played, Position, apply
from bot.engine.position import HOME, pips, side_of
from tests.conftest import program

# From bgsage's chances of a win, its gammon and its backgammon, and of the two lost, to an equity plus 1.
POINTS = np.array([2, 1, 1, -1, -1])
TRIALS, LEAST_PIPS_BEHIND = 288, 50


def read_rollouts(path):
    """The equity of each position in the file, for the side that has just played."""
    equities = {}
    for row in np.loadtxt(path, ndmin=2):
        board = row[: BAR + 1].astype(int).tolist()
        mover = {point: max(board[point], 0) for point in range(1, BAR + 1)}
        opponent = {point: max(-board[BAR - point], 0) for point in range(1, BAR)} | {BAR: board[0]}
        equities[Position(side_of(mover), side_of(opponent))] = row[BAR + 1 :] @ POINTS - 1
    return equities


def is_backgame(match):
    """Whether a side is far behind, and holds two points of the other's home board."""
    sides = match.game.position[:2]
    return is_unforced(match) and any(
        sum(count > 1 for count in side[BAR - HOME : BAR]) > 1 and pips(side) > pips(other) + LEAST_PIPS_BEHIND
        for side, other in (sides, sides[::-1])
    )


def make_rollouts(judge, number, rng):
    """bgsage's rollouts to the end of the game, of backgames that arise when its medium plays itself."""
    analyzer = bgsage.BgBotAnalyzer(
        eval_level="rollout", cubeful=False, cubeful_trial_moves=False, n_trials=TRIALS, parallel_threads=1
    )
    turns = islice(sample(judge, lambda match: is_backgame(match) and rng.random() < 1 / 3, rng), number)
    results = [judge.choose(match, Level.MEDIUM, rng).result for match in turns]
    found = [analyzer.post_move_analytics(sage.for_sage(result)) for result in results]
    print(f"{number} rollouts of {TRIALS} trials, with a mean error of {fmean(one.cubeless_se for one in found):.4f}")
    return {result: one.cubeless_equity for result, one in zip(results, found, strict=True)}


def errors_of(judge, rollouts):
    stakes = Stakes(judge.evaluator.table)
    equities = averaged(judge.evaluator.outlook(list(rollouts), stakes, 2)) @ stakes.payoff()
    return abs(equities - list(rollouts.values())).tolist()


def compare_plays(ours, other, number, rng):
    """Print what our hard gains over the other's, in the unforced turns of the other's medium against itself."""
    turns, pairs = list(islice(sample(other, is_unforced, rng), number)), []
    for match in turns:
        plays = [judge.choose(match, Level.HARD, rng) for judge in (ours, other)]
        if plays[0].result != plays[1].result:
            pairs += [apply(match, Played(match.game.mover, play.steps)) for play in plays]
    equities = values(program("gnubg"), pairs)
    gains = np.subtract(equities[::2], equities[1::2]).tolist()
    differing, gains = len(gains), gains + [0.0] * (number - len(gains))
    print(f"{number} ordinary plays, of which {differing} differ: ours gains {with_error(gains)} a play")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--weights", type=Path, default=SHIPPED, help="a folder from `nardbot train`")
    parser.add_argument("--against", type=Path, help="a folder of other weights, such as a release's")
    parser.add_argument("--positions", type=int, default=100)
    parser.add_argument("--plays", type=int, default=3000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    judges = {"ours": selfplay.load_judge(BACKGAMMON, options.weights), "bgsage": sage.load_judge(BACKGAMMON)}
    if options.against:
        judges["the other weights"] = selfplay.load_judge(BACKGAMMON, options.against)

    rollouts = {position: equity for path in options.files for position, equity in read_rollouts(path).items()}
    rollouts = rollouts or make_rollouts(judges["bgsage"], options.positions, Random(options.seed))
    for name, judge in judges.items():
        print(f"{len(rollouts)} backgames, {name}: off by {with_error(errors_of(judge, rollouts))}", flush=True)
    if options.against and options.plays:
        compare_plays(judges["ours"], judges["the other weights"], options.plays, Random(options.seed))


if __name__ == "__main__":
    main()
