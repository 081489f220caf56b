"""The CPU time of hard's turn in long nardy, against that of bgsage's hard in backgammon.

    python -m benchmarks.turn_cost

Each plays first games of a match to 5 against itself, and they alternate, so that both meet the same noise. A turn is
its play, forced or not, and in backgammon the cube decision before it.
"""

import argparse
import gc
import time
from random import Random

import numpy as np

from bot.computer import Level, sage, selfplay
from bot.computer.advice import decide
from bot.engine import BACKGAMMON, LONG_NARDY, Match, Opened, Phase, Played, Rolled, apply


def play_game(judge, variant, rng):
    """The seconds spent on plays, those spent on the cube, and the number of turns."""
    match, spent = apply(Match.new(variant, 5), Opened((2, 1))), np.zeros(3)
    while match.game.phase is not Phase.OVER:
        seat, start = match.game.to_act, time.process_time()
        event = decide(judge, match, seat, Level.HARD, rng)
        spent[0 if match.game.phase is Phase.MOVE else 1] += time.process_time() - start
        spent[2] += isinstance(event, Played)
        match = apply(match, event or Rolled(seat, (rng.randint(1, 6), rng.randint(1, 6))))
    return spent


def with_error(games, seconds):
    turns = games[:, 2]
    mean = seconds.sum() / turns.sum()
    error = np.std(seconds - mean * turns, ddof=1) / len(games) ** 0.5 / turns.mean()
    return f"{mean * 1000:.1f} ± {error * 1000:.1f} ms"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--games", type=int, default=50)
    games, rng = parser.parse_args().games, Random(1)
    judges = {LONG_NARDY: selfplay.load_judge(LONG_NARDY), BACKGAMMON: sage.load_judge(BACKGAMMON)}
    gc.freeze()
    spent = np.array([[play_game(judge, variant, rng) for variant, judge in judges.items()] for _ in range(games)])
    means = []
    for variant, rows in zip(judges, spent.swapaxes(0, 1), strict=True):
        whole = rows[:, 0] + rows[:, 1]
        means.append(whole.sum() / rows[:, 2].sum())
        print(f"{variant.name}: {with_error(rows, whole)} a turn, of which the play {with_error(rows, rows[:, 0])}")
    print(f"ratio {means[0] / means[1]:.2f}")


if __name__ == "__main__":
    main()
