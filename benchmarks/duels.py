"""Duels between the computer's levels in long nardy, Nard and Nardshir, and against a sparring partner.

    python -m benchmarks.duels                      # the ladder in all three games, then the sparring partner
    python -m benchmarks.duels --game nard --duel hard:medium --games 200

Every play is chosen by the judge that plays in the chat and checked by the referee. Each sequence of dice is played
twice, with the players changing seats, and standard errors are taken over those pairs.
"""

import argparse
import gc
import importlib.util
import sys
import time
from pathlib import Path
from random import Random

import numpy as np

from bot.computer.judge import Level
from bot.computer.selfplay import load_judge
from bot.engine import LONG_NARDY, NARD, NARDSHIR, Match, Opened, Played, Rolled, apply, parse_variant

LADDER = ["hard:medium", "medium:easy", "easy:random"]
SPARRING = Path(__file__).resolve().parents[2] / "shared" / "sparring"


def level_player(judge, level):
    return lambda match, rng: judge.choose(match, level, rng)


def random_player(match, rng):
    return rng.choice(match.tree.plays)


def sparring_player(folder):
    """The player of `folder`/baseline.py, whose `value(mover, opponent)` rates the result of a play."""
    spec = importlib.util.spec_from_file_location("baseline", folder / "baseline.py")
    baseline = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(baseline)
    return lambda match, _: max(match.tree.plays, key=lambda play: baseline.value(*play.result[:2]))


def play_game(variant, players, seed, times):
    """The points that seat 0 wins. Each seat's CPU time for a turn is added to its list in `times`."""
    dice, noise = Random(f"dice {seed}"), Random(f"noise {seed}")
    match = apply(Match.new(variant), Opened((2, 1)))
    while not match.is_over:
        seat = match.game.mover
        match = apply(match, Rolled(seat, (dice.randint(1, 6), dice.randint(1, 6))))
        start = time.process_time()
        play = players[seat](match, noise)
        times[seat].append(time.process_time() - start)
        match = apply(match, Played(seat, play.steps))
    return match.score[0] - match.score[1]


def duel(variant, one, other, games, seed):
    """Play until `games` are decided. Returns `one`'s points, a row for each pair of games, and its turn times."""
    pairs, times, decided = [], [], 0
    while decided < games:
        dice = f"{seed} {len(pairs)}"
        pair = play_game(variant, (one, other), dice, (times, [])), -play_game(variant, (other, one), dice, ([], times))
        pairs.append(pair)
        decided += np.count_nonzero(pair)
    return np.array(pairs), times


def summary(pairs, times):
    wins, decided = (pairs > 0).sum(axis=1), (pairs != 0).sum(axis=1)
    share = wins.sum() / decided.sum()
    root = len(pairs) ** 0.5
    share_error = np.std(wins - share * decided, ddof=1) / root / decided.mean()
    points_error = np.std(pairs.mean(axis=1), ddof=1) / root
    return (
        f"wins {share:.1%} ± {share_error:.1%} of {decided.sum()} decided games ({(pairs == 0).sum()} drawn), "
        f"{pairs.mean():+.3f} ± {points_error:.3f} points a game; "
        f"CPU a turn: 95th percentile {np.percentile(times, 95) * 1000:.1f} ms, longest {max(times) * 1000:.0f} ms"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--game", action="append", choices=[variant.name for variant in (LONG_NARDY, NARD, NARDSHIR)])
    parser.add_argument("--duel", action="append", help="two of easy, medium, hard, random, sparring and shipped")
    parser.add_argument("--games", type=int, help="decided games a duel (1,000, or 2,000 against sparring)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--sparring", type=Path, default=SPARRING, help="the folder of a long nardy baseline.py")
    parser.add_argument("--weights", type=Path, help="a folder from `nardbot train`; `shipped` is hard without it")
    options = parser.parse_args()

    for variant in map(parse_variant, options.game) if options.game else (NARDSHIR, NARD, LONG_NARDY):
        shipped = load_judge(variant)
        judge = load_judge(variant, options.weights) if options.weights else shipped
        players = {level.value: level_player(judge, level) for level in Level}
        players |= {"random": random_player, "shipped": level_player(shipped, Level.HARD)}
        duels = options.duel or LADDER
        if variant is LONG_NARDY and (options.sparring / "baseline.py").is_file():
            players["sparring"] = sparring_player(options.sparring)
            duels = options.duel or [*LADDER, "hard:sparring"]
        elif variant is LONG_NARDY:
            print(f"No sparring partner: there is no baseline.py in {options.sparring}.", file=sys.stderr)
        gc.freeze()  # Or the collector spends much of the run walking over Numba's objects.
        for names in duels:
            one, _, other = names.partition(":")
            if not {one, other} <= players.keys():
                parser.error(f"a duel in {variant.name} is A:B, each one of {', '.join(players)}; not {names}")
            games = options.games or (2000 if other == "sparring" else 1000)
            result = summary(*duel(variant, players[one], players[other], games, options.seed))
            print(f"{variant.name}: {one} against {other} {result}", flush=True)


if __name__ == "__main__":
    main()
